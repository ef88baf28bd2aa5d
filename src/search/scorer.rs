//! What a search asks of a strategy.

use crate::Result;
use crate::game::{MoveBatch, Opinion};

/// A strategy's opinion of moves and positions.
pub trait Scorer {
    /// Scores a batch of moves that stand at `depth` in their lines. Without `evaluate`, the
    /// values may be left out.
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>>;

    fn reads(&self) -> Reads {
        Reads::Moves
    }
}

/// What a score depends on.
#[derive(Clone, Copy)]
pub enum Reads {
    /// The move too; or else scoring has effects, so that none may be left out.
    Moves,
    /// The board alone. The opinion is given where values are worth remembering.
    Boards(Option<Opinion>),
}

/// A number for each lane.
#[derive(Clone, Copy)]
pub struct Scores<'a> {
    /// Of the moves; `None` where all are zero.
    pub rewards: Option<&'a [f64]>,
    /// Of the boards after them.
    pub values: &'a [f64],
    /// The moves that were made to score them, theirs included.
    pub nodes: u64,
}

impl Scores<'_> {
    #[inline]
    pub(super) fn reward(&self, lane: usize) -> f64 {
        self.rewards.map_or(0.0, |rewards| rewards[lane])
    }
}
