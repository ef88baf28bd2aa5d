//! Pieces, the stack, the moves that can be made, and what they do.

pub mod bag;
pub mod board;
pub mod counters;
pub mod drops;
mod field_table;
pub mod fields;
mod flood;
mod kick_text;
pub mod kicks;
pub mod movegen;
pub mod perft;
pub mod piece;
mod places;
pub mod routes;
pub mod seat_rng;
pub mod state;
pub mod timing;
pub mod well;
