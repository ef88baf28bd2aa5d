//! Tetris on column bitboards: solo, turn-based versus, and versus in real time.
//!
//! A well is one player's playfield. Each folder builds on those before it: `rules`, `notation`, `evaluation`, `modes`.

pub mod evaluation;
pub mod info;
pub mod modes;
pub mod notation;
pub mod rule_set;
pub mod rules;
pub mod set_up;

pub use modes::position::TetrisPosition;
pub use rule_set::Tetris;
pub use rules::bag::Bag;
pub use rules::board::{CEILING, WIDTH};
pub use rules::colours::{Colours, GARBAGE, clear_full_rows};
pub use rules::fields::{MAX_PREVIEWS, Randomizer, TetrisRules};
pub use rules::piece::{Location, Piece, Placement, Spin};
pub use rules::well::Well;
