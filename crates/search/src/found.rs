//! The input of a search, `Query`, and its result, `SearchResult`.

use std::sync::atomic::AtomicBool;

use plotwright_core::text::grouped;
use plotwright_core::{Error, Move};

use crate::{KeptTree, Settings};

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    /// The root moves to choose from. If this is empty, all legal moves are allowed.
    pub among: &'a [Move],
    /// Asks for `SearchResult::ranking`. This changes neither the best move nor the node count.
    pub wants_ranking: bool,
    /// Asks for `SearchResult::value` even if the move is forced. This changes neither the move nor the node count.
    pub wants_value: bool,
    /// True if the ranking is the purpose of the search, so that the work of making it counts as nodes.
    pub pays_for_ranking: bool,
    /// The seed for a search that draws random numbers.
    pub seed: u64,
    /// Lines from an earlier search, which a beam follows whatever their rank, for as long as they are legal.
    pub leads: &'a [Vec<Move>],
    /// How many of its best lines a beam returns in `SearchResult::lines`.
    pub lines_wanted: usize,
    /// What MCTS kept from the player's last decision. If this is given, even empty, it fills in `SearchResult::kept`.
    pub kept: Option<&'a KeptTree>,
    /// A hard limit on nodes, which does not affect a search that stays within it. Root moves are always scored.
    pub cap: Option<u64>,
    /// Another thread can set this flag to make the search stop with an error.
    pub halt: Option<&'a AtomicBool>,
}

/// What one search is asked to do: the strategy's settings, and the query for this position.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub settings: &'a Settings,
    pub query: &'a Query<'a>,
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
pub struct SearchResult {
    /// The best move, or `None` if there is no legal move.
    pub best: Option<Move>,
    /// The value of the best move.
    pub value: f64,
    /// The number of moves that the search made.
    pub nodes: u64,
    /// True if the query's `cap` stopped a beam or an expectimax search.
    pub was_cut: bool,
    /// Every move searched, best first; empty unless it was asked for.
    pub ranking: Vec<RankedMove>,
    /// A beam's best lines, best first, which a later search can take as its `Query::leads`.
    pub lines: Vec<Vec<Move>>,
    /// The tree to give the player's next search, if it is to replace the one that this search was given.
    pub kept: Option<Box<KeptTree>>,
}

/// The result of the search for one root move.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedMove {
    pub value: f64,
    /// How many moves deep this move was searched. A beam drops weak moves early.
    pub depth: u32,
    /// The principal variation: the move itself, and those expected to follow it.
    pub line: Vec<Move>,
    /// True if the line ends in a lost game, in which case its last board was not evaluated.
    pub is_lost: bool,
    /// Names what the value holds besides rewards, such as "wins the game". `None` for an evaluation or a loss.
    pub rest: Option<String>,
    /// The move's probability before the search, if MCTS had priors.
    pub prior: Option<f64>,
}

/// The error for a search that exceeds a node limit, with advice on which settings to lower.
pub fn too_large(limit: u64, what_to_lower: &str) -> Error {
    Error::script(format!("one decision searched more than {} moves", grouped(limit)))
        .help(format!("lower {what_to_lower}, or give `nodes` a budget"))
}
