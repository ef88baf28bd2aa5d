//! A readable list of everything that happens in a match. Unlike a tape, it includes the moves of chance.

use serde::Serialize;

use crate::{Action, Actor, Move, Position, Result};

/// One move of a seat or of chance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedMove {
    pub kind: MoveKind,
    /// The seat that moved. For chance, the seat on whose own board it acted, if each seat has a board.
    pub seat: Option<usize>,
    pub name: String,
    /// `None` for what a `State` cannot be asked to play, such as an attack or a row of garbage.
    pub action: Option<Action>,
}

/// What a move in a game's list of moves is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveKind {
    /// A seat's own move.
    Move,
    /// A seat's move that was drawn at random, as part of an opening.
    Opening,
    /// Lines that a seat sent from its bank, in a Tetris battle.
    Attack,
    /// A card, a throw, a new tile or piece, or a row of garbage.
    Chance,
}

impl ListedMove {
    /// Describes one of the legal moves of `position`, before it is played.
    pub fn of(position: &dyn Position, mv: Move, kind: MoveKind) -> Result<Self> {
        let seat = if let Actor::Seat(seat) = position.actor() { Some(seat) } else { None };
        Ok(Self { kind, seat, name: position.move_name(mv)?, action: Some(position.action(mv)) })
    }
}
