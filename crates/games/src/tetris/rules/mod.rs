//! Pieces, the stack, the moves that can be made, and what they do.

mod bag;
mod board;
mod counters;
mod drops;
mod field_table;
mod fields;
mod flood;
mod kick_text;
mod kicks;
mod movegen;
pub mod perft;
mod piece;
mod places;
mod routes;
mod seat_rng;
mod state;
mod timing;
mod well;

pub use bag::Bag;
pub use board::{Board, CEILING, Colours, GARBAGE, WIDTH, board_of, clear_full_rows, rows_below};
pub use counters::{Attacks, Clear, Counters, Effect};
pub use drops::straight_drops;
pub use field_table::TetrisRules;
pub use fields::{FRAMES_A_SECOND, LONGEST_QUEUE, MAX_HEIGHT, MAX_PREVIEWS, Mode, Moveset, Randomizer};
pub use kicks::Rotation;
pub use movegen::MoveGenerator;
pub use piece::{FORMS, Location, Piece, Placement, Spin};
pub use routes::with_routes;
pub use seat_rng::SeatRng;
pub use state::{WellState, locks_out};
pub use timing::Timing;
pub use well::Well;
