//! What a script's own search makes of a decision. `review` finds mistakes by comparing these values.

use crate::Move;

/// The values of one position, under one set of weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Valuation {
    /// The move that the search prefers. A `choose` hook may have played another.
    pub best: Move,
    /// The value of the position, which is that of `best`.
    pub value: f64,
    /// The values of `best` and of the move that was played, each searched alone so that they compare. `None` if the
    /// two are the same move.
    pub compared: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appraisal {
    /// The seat's move that is being decided, from 1.
    pub move_number: u64,
    pub played: Move,
    pub now: Valuation,
    pub previous: PreviousValue,
}

/// How the value of the seat's previous move can be compared with this one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PreviousValue {
    /// The weights are the same, so the previous `Appraisal` is on the same scale.
    SameScale,
    /// The `plot` hook has changed the weights. This is the previous position, valued again under the new ones.
    Revalued(Valuation),
    /// There is nothing to compare with, as at the first move or after a reload.
    Unknown,
}
