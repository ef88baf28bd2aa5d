//! Who moves, a move, and a seat's choice of one.

use serde::{Deserialize, Serialize};

/// Who moves next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Seat(usize),
    Chance,
    /// The game is over.
    Nobody,
}

/// A move of a seat or of chance, in its game's own encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move(pub u32);

/// How a move is to be carried out: a value for each of the game's `GameInfo::move_options`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveOptions(pub [u32; 4]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub mv: Move,
    pub options: MoveOptions,
}

impl From<Move> for Choice {
    fn from(mv: Move) -> Self {
        Self { mv, options: MoveOptions::default() }
    }
}
