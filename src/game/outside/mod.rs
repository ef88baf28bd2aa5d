//! Games defined outside this crate. They deal in single states, which this folder presents as the model.

mod fields;
mod objective;
mod primitives;
mod rule_set;
mod soundness;
mod state;
mod tree;
mod turn_game;

pub use fields::RuleFields;
pub use primitives::{PrimitiveTable, Reading};
pub use turn_game::TurnGame;
