//! Candidate moves with their boards, a lane each, so that one virtual call measures dozens of positions.

use std::sync::Arc;

use super::drawing::Grid;
use super::moves::Move;

/// Columns of values are padded to a multiple of this, so that kernels store whole vectors.
pub const LANE_BLOCK: usize = 16;
/// A line table has an entry for every four ranks below 16, the first cell in the lowest bits.
pub const LINE_TABLE_LEN: usize = 1 << 16;

/// Which board of a move is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Before,
    After,
}

/// A `primitive` here is an index into the game's `GameInfo::primitives`.
pub trait MoveBatch: Send + Sync {
    fn moves(&self) -> &[Move];

    /// The lanes whose move loses the game, in order.
    fn lost(&self) -> &[usize];

    /// Computes one primitive for every lane: its columns lie end to end in `out`, `stride` apart.
    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]);

    /// Answers a `ValueType::Cell` primitive; `None` outside the board.
    fn cell(&self, _primitive: usize, _moment: Moment, _lane: usize, _a: i64, _b: i64) -> Option<i64> {
        None
    }

    /// For a game with a `HookKind::Lines` hook: sums the scores of each board's lines.
    fn sum_lines(&self, _moment: Moment, _scores: &mut dyn LineScores, _out: &mut [f64]) {}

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

/// A script's opinion of lines of cells. A failed call scores NaN, and the script host reports why.
pub trait LineScores {
    fn table(&self) -> Option<&[f64; LINE_TABLE_LEN]>;
    fn score(&mut self, ranks: &[u8]) -> f64;
}
