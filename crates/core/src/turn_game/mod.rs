//! Games written in Rust by users of the library. They deal in single states, which this folder adapts to the
//! engine's traits.

pub mod fields;
pub mod interface;
pub mod objective;
pub mod position;
pub mod primitives;
pub mod rule_set;
pub mod soundness;
pub mod tree;
