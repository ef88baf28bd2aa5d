//! 2048, on boards from 2x2 to 8x8.

mod batch;
mod bitboard;
mod byte_board;
pub mod diagram;
mod joint;
mod leaves;
mod mechanics;
mod position;
mod primitives;
pub mod rule_set;
mod rules;
mod side_by_side;
mod table_leaves;
mod tiles;
mod tree;

pub use batch::Batch;
pub use bitboard::Bitboard;
pub use byte_board::{ByteBoard, Slide};
pub use mechanics::{DIRECTIONS, Mechanics};
pub use position::TilePosition;
pub use rule_set::G2048;
pub use rules::{MAX_SIZE, rank_of, tile_of};
pub use tiles::TileBoard;
pub use tree::{Afterstate, SlideTree};
