//! Who moves, a move, and a seat's choice of one.

use serde::{Deserialize, Serialize};

/// Who moves next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// A player, by its seat, from 0.
    Seat(usize),
    /// Dice, a shuffle or a new tile.
    Chance,
    /// The game is over.
    Nobody,
}

/// A move of a seat or of chance, in whatever encoding is fastest for its game. It may be just an index into the legal
/// moves, so it is valid only in its own position. An `Action` means the same in every position.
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

/// A move, by a number that means the same in every position of its game.
///
/// | game | number |
/// | --- | --- |
/// | a script | the integer that its `moves` gives, shifted up to start from 0 if some are negative |
/// | a [`TurnGame`](crate::TurnGame) | the move's place in its `move_names` |
/// | 2048 | 0 to 3 for up, down, left and right |
/// | Tetris | `x + 10 × (rotation + 4 × (held + 2 × (spin + 3 × y)))`, for the cell that the piece turns about |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Action(pub i64);
