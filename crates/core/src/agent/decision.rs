//! The result of a player's decision: the move, its cost and, on request, its explanation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Answered, Appraisal, Choice, Error, Grid, Move, Result};

/// How much a player should report along with its move. Asking for more never changes the move or its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Move,
    MoveAndExplanation,
    MoveAndTrace,
}

/// The named statistics that a script's `finish` hook returns at the end of a game.
pub type Stats = BTreeMap<String, serde_json::Number>;

pub struct Decision {
    pub choice: Choice,
    pub cost: Cost,
    /// The explanation comes from the same search that chose the move. If explaining fails, the move is still played.
    pub explanation: Option<Box<Result<Explanation>>>,
    pub trace: Option<Box<Trace>>,
    /// Given only after `Player::set_appraising`, and only by a script whose search has values.
    pub appraisal: Option<Box<Appraisal>>,
}

/// The value and the primitive readings of the move that a script played.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The search's value for the move, or `None` if the script's `choose` hook picked it.
    pub value: Option<f64>,
    /// The value of each primitive that the script reads. A primitive that fails in this position is left out.
    pub readings: Vec<PrimitiveValue>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The number of moves made by the search, and by the script's own lookahead.
    pub nodes: u64,
    /// True if the script's own lookahead passed the node budget and was aborted.
    pub has_overrun: bool,
}

impl Decision {
    pub fn into_explanation(self) -> Result<Explanation> {
        *self.explanation.ok_or_else(|| Error::input("there is no decision to explain"))?
    }
}

/// A bare move is a decision with no cost and no explanation.
impl From<Move> for Decision {
    fn from(mv: Move) -> Self {
        Self { choice: mv.into(), cost: Cost::default(), explanation: None, trace: None, appraisal: None }
    }
}

/// Why a strategy prefers one move to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub plot: String,
    /// The chosen move first, followed by the other moves from best to worst.
    pub moves: Vec<Candidate>,
    /// True if the script's `choose` hook picked the first move, whatever value the search gave it.
    pub was_chosen: bool,
    /// When a recorded game is explained, this is the move that was really played in the position.
    pub played: Option<Move>,
    /// For a script with a solved model, where it looked its move up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub situation: Option<Situation>,
    /// What the script would answer here if the game asked its other questions, such as `attack`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answered>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Situation {
    /// What the script's `situation` returned, if it has one.
    pub numbers: Option<Vec<i64>>,
    pub fit: Fit,
}

/// How well a solved model knows a situation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Met,
    /// Training never met it, but met one that differs in a single number.
    Nearest,
    Unknown,
}

/// One legal move in an explanation, with its value and the reasons for that value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The move, in its game's internal form. It is valid only in the position that was explained.
    pub mv: Move,
    /// The move's name, as shown to people.
    pub label: String,
    /// The value that the search gave the move. Higher is better.
    pub value: f64,
    /// How many moves deep the search looked to find the value.
    pub depth: u32,
    /// The probability that the script's policy or `prior` gives the move before any search, if MCTS used one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prior: Option<f64>,
    /// How often the script plays the move here, if it mixes its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// The board after the move. If that depends on what the seat cannot see, it is the board before, with no
    /// `readings`.
    pub grid: Grid,
    /// The value, for this move, of every primitive that takes no arguments.
    pub readings: Vec<PrimitiveValue>,
    /// The terms that add up to `value`: the rewards along the expected line, and the evaluation of its last board.
    pub shares: Vec<Share>,
    /// The names of the moves that are expected to follow (the principal variation).
    pub line: Vec<String>,
    /// The expected moves in their game's internal form.
    pub line_moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrimitiveValue {
    pub name: String,
    pub takes_weight: bool,
    pub value: serde_json::Value,
}

/// One term of a [`Candidate`]'s value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Where the term comes from, such as the name of a primitive.
    pub name: String,
    /// The primitive's reading and its weight, if `amount` is their product.
    pub factors: Option<Factors>,
    /// How much the term adds to the value.
    pub amount: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factors {
    pub reading: f64,
    pub weight: f64,
}
