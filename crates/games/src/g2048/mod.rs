//! 2048, on boards from 2x2 to 8x8.

pub mod batch;
pub mod bitboard;
pub mod byte_board;
pub mod diagram;
pub mod leaves;
pub mod lookahead;
pub mod mechanics;
pub mod position;
pub mod primitives;
pub mod rule_set;
pub mod rules;
pub mod side_by_side;
pub mod table_leaves;
pub mod tiles;
pub mod tree;

pub use rule_set::G2048;
