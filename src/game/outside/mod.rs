//! Games defined outside this crate. They deal in single states, which this folder presents as the model.

mod fields;
mod primitives;
mod rule_set;
mod solo;
mod soundness;
mod state;
mod tree;
mod turn_game;

pub use fields::RuleFields;
pub use primitives::{PrimitiveTable, Reading};
pub use solo::{Game, Primitives, Solo};
pub use turn_game::TurnGame;
