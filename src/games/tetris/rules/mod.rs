//! Pieces, the stack, the moves that can be made, and what they do.

pub mod bag;
pub mod board;
pub mod colours;
pub mod drops;
pub mod fields;
mod flood;
pub mod luck;
pub mod movegen;
pub mod perft;
pub mod piece;
mod places;
pub mod state;
pub mod well;
