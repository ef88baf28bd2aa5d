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

pub use rule_set::Tetris;
