//! What deciding gives back: the move, its cost and, on request, its explanation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Choice, Error, Grid, Move, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Move,
    /// Neither of these changes the move or its cost.
    MoveAndExplanation,
    MoveAndTrace,
}

/// What a script's `finish` says of a game.
pub type Stats = BTreeMap<String, serde_json::Number>;

pub struct Decision {
    pub choice: Choice,
    pub cost: Cost,
    /// From the very search that chose the move. If explaining fails, the move stands.
    pub explanation: Option<Box<Result<Explanation>>>,
    pub trace: Option<Box<Trace>>,
}

/// What a script saw in the move that it made.
#[derive(Clone, Debug)]
pub struct Trace {
    /// `None` if `choose` picked the move.
    pub value: Option<f64>,
    /// Of the primitives that the script reads, but for any that fails here.
    pub readings: Vec<PrimitiveValue>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Moves made by the search, and by the script as it looked ahead.
    pub nodes: u64,
    /// The script looked ahead past its budget, and was broken off.
    pub has_overrun: bool,
}

impl Decision {
    pub fn into_explanation(self) -> Result<Explanation> {
        *self.explanation.ok_or_else(|| Error::input("there is no decision to explain"))?
    }
}

/// Of a player that tells nothing of its thinking.
impl From<Move> for Decision {
    fn from(mv: Move) -> Self {
        Self { choice: mv.into(), cost: Cost::default(), explanation: None, trace: None }
    }
}

/// Why a strategy prefers one move to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub plot: String,
    /// The move decided on, then the rest, best first.
    pub moves: Vec<Candidate>,
    /// `choose` picked the first move, whatever the search thinks of it.
    pub was_chosen: bool,
    /// In a game that has gone on, the move that was made here.
    pub played: Option<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub mv: Move,
    pub label: String,
    pub value: f64,
    /// How many moves deep the value looks.
    pub depth: u32,
    pub grid: Grid,
    /// Of every primitive that needs no arguments.
    pub readings: Vec<PrimitiveValue>,
    /// The parts of the value, from every move of its line and the board that it ends in. They add up to it.
    pub shares: Vec<Share>,
    /// The moves expected to follow.
    pub line: Vec<String>,
    /// The same, as their game has them.
    pub line_moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrimitiveValue {
    pub name: String,
    pub takes_weight: bool,
    pub value: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub name: String,
    /// If the amount is their product.
    pub factors: Option<Factors>,
    pub amount: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factors {
    pub reading: f64,
    pub weight: f64,
}
