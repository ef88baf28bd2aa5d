//! What a search gives back.

use crate::Error;
use crate::game::Move;
use crate::text::grouped;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// `None` if there is no legal move.
    pub best: Option<Move>,
    /// How many moves were scored.
    pub nodes: u64,
    /// Every legal move, best first; empty unless it was asked for.
    pub ranking: Vec<RankedMove>,
}

/// What a search made of one move from the root.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedMove {
    pub value: f64,
    /// How many moves deep the value looks. A beam drops weak moves early.
    pub depth: u32,
    /// The move, and those expected to follow it.
    pub line: Vec<Move>,
    /// The line ends in a lost game, so its last board was not evaluated.
    pub is_lost: bool,
}

pub fn too_large(limit: u64, breadth: &str) -> Error {
    Error::script(format!("one decision searched more than {} moves", grouped(limit)))
        .help(format!("lower `depth` or {breadth}, or give `nodes` a budget"))
}
