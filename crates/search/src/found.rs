//! What a search is asked, and what it gives back.

use std::sync::atomic::AtomicBool;

use plotwright_core::text::grouped;
use plotwright_core::{Error, Move};

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    /// The first moves to choose from; empty for all.
    pub among: &'a [Move],
    /// It changes neither the best move nor the count of nodes.
    pub wants_ranking: bool,
    /// `Found::value` is wanted even of a move that is forced. It changes neither the move nor the count of nodes.
    pub wants_value: bool,
    /// The ranking is what is wanted, so whatever it takes counts as nodes.
    pub pays_for_ranking: bool,
    /// For a search that draws random numbers.
    pub seed: u64,
    /// Lines that a beam follows whatever their rank, for as far as they are legal.
    pub leads: &'a [Vec<Move>],
    /// How many of its best lines a beam gives back.
    pub lines_wanted: usize,
    /// The search stops short of passing so many nodes, and is otherwise the same. The first moves are always scored.
    pub cap: Option<u64>,
    /// Once it is set, the search fails.
    pub halt: Option<&'a AtomicBool>,
}

impl Query<'_> {
    #[inline]
    pub(super) fn most_nodes(&self) -> u64 {
        self.cap.unwrap_or(u64::MAX)
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.among.is_empty() || self.among.contains(&mv)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// `None` if there is no legal move.
    pub best: Option<Move>,
    /// What the best move is worth.
    pub value: f64,
    /// How many moves were made.
    pub nodes: u64,
    /// A beam or an expectimax was stopped by the query's `cap`.
    pub was_cut: bool,
    /// Every move searched, best first; empty unless it was asked for.
    pub ranking: Vec<RankedMove>,
    /// Best first, to lead a later search.
    pub lines: Vec<Vec<Move>>,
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
    /// What the value has besides the line's rewards, unless that is its last board or a loss.
    pub rest: Option<String>,
}

pub fn too_large(limit: u64, what_to_lower: &str) -> Error {
    Error::script(format!("one decision searched more than {} moves", grouped(limit)))
        .help(format!("lower {what_to_lower}, or give `nodes` a budget"))
}
