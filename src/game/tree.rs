//! The moves ahead of one position, as search and scripts see them.

use std::sync::Arc;

use super::Grid;

/// A move, in its game's own encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move(pub u32);

/// A position held by a `Tree`.
pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// Columns of values are padded to a multiple of this, so that kernels store whole vectors.
pub const LANE_BLOCK: usize = 16;
/// A line table has an entry for every four ranks below 16, the first cell in the lowest bits.
pub const LINE_TABLE_LEN: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookahead {
    /// This many own moves can be planned with certainty: beam search.
    Known(u32),
    /// Chance acts after every move: expectimax.
    Chance,
}

/// One thing that chance may do. Its replies are the lanes from the last outcome's `end` to this one's.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub probability: f64,
    pub end: usize,
}

/// The positions of one search, kept by the game in its own representation.
pub trait Tree {
    fn lookahead(&self) -> Lookahead;

    /// The legal moves from `node`, in the game's documented order, which breaks ties.
    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch;

    /// Adds the position that `mv` leads to, before chance acts.
    fn child(&mut self, node: NodeId, mv: Move) -> NodeId;

    /// Equal for positions that play alike from here on.
    fn key(&self, node: NodeId) -> u64;

    /// Forgets the positions from `node` on.
    fn truncate(&mut self, node: NodeId);

    /// Every legal reply to everything that chance may do at `node`, as one batch.
    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> &dyn MoveBatch {
        let steps = self.expand(node);
        chances.push(Chance { probability: 1.0, end: steps.moves().len() });
        steps
    }

    /// Adds the position of every lane of the last batch, in order, and returns the first.
    fn keep_batch(&mut self) -> NodeId;
}

/// Which board of a step is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Before,
    After,
}

/// A batch of candidate moves with their boards, one to a lane.
pub trait MoveBatch: Send + Sync {
    fn moves(&self) -> &[Move];

    /// The lanes whose move loses the game, in order.
    fn lost(&self) -> &[usize];

    /// Computes one primitive for every lane: its columns lie end to end in `out`, `stride` apart.
    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]);

    /// Answers a `Shape::Cell` primitive; `None` outside the board.
    fn cell(&self, _primitive: usize, _side: Moment, _lane: usize, _a: i64, _b: i64) -> Option<i64> {
        None
    }

    /// Sums the script's scores for each board's lines.
    fn line_total(&self, _side: Moment, _scores: &mut dyn LineScores, _out: &mut [f64]) {}

    /// A copy that a script may keep.
    fn share(&self) -> Arc<dyn MoveBatch>;

    /// A few words on a lane's move, for people.
    fn label(&self, lane: usize) -> String;

    /// The board after a lane's move.
    fn grid(&self, lane: usize) -> Grid;

    fn stride(&self) -> usize {
        self.moves().len().next_multiple_of(LANE_BLOCK)
    }
}

/// The script's `line` hook. A failed call scores NaN, and the script host reports why.
pub trait LineScores {
    fn table(&self) -> Option<&[f64; LINE_TABLE_LEN]>;
    fn score(&mut self, ranks: &[u8]) -> f64;
}
