//! 2048, on boards from 2x2 to 8x8.

mod batch;
mod diagram;
mod general;
mod leaves;
mod mechanics;
mod onward;
mod packed;
mod position;
mod primitives;
mod rule_set;
mod rules;
mod side_by_side;
mod table_leaves;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;

pub use rule_set::G2048;
