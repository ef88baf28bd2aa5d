//! Games that users of the library write in Rust. They implement `TurnGame` one state at a time, and this module adapts
//! that to the engine's traits.

pub mod fields;
pub mod interface;
pub mod objective;
pub mod position;
pub mod primitives;
pub mod rule_set;
pub mod tree;
pub mod validation;
