//! What the searches along a line share: making moves, counting them, and asking the strategy.

use super::found::{Query, too_large};
use super::scorer::Scorer;
use crate::game::Line;
use crate::{Result, limits};

const NODES_BETWEEN_CHECKS: u64 = 1024;

pub struct Walker<'a> {
    pub(super) line: &'a mut dyn Line,
    /// The one that is deciding.
    pub(super) seat: usize,
    pub(super) nodes: u64,
    pub(super) has_rewards: bool,
    pub(super) has_evaluation: bool,
    scorer: &'a mut dyn Scorer,
    next_check: u64,
}

impl<'a> Walker<'a> {
    pub fn new(line: &'a mut dyn Line, scorer: &'a mut dyn Scorer, seat: usize) -> Self {
        Self {
            line,
            seat,
            nodes: 0,
            has_rewards: scorer.has_rewards(),
            has_evaluation: scorer.has_evaluation(),
            scorer,
            next_check: NODES_BETWEEN_CHECKS,
        }
    }

    /// The indexes of the moves at the start that may be chosen.
    pub(super) fn allowed_moves(&self, query: Query<'_>) -> impl Iterator<Item = usize> {
        (0..self.line.move_count()).filter(move |&index| query.allows(self.line.move_at(index)))
    }

    #[inline]
    pub(super) fn play(&mut self, index: usize) -> Result<()> {
        self.count(1)?;
        self.line.play(index)
    }

    #[inline]
    pub(super) fn count(&mut self, nodes: u64) -> Result<()> {
        self.nodes += nodes;
        if self.nodes >= self.next_check { self.check() } else { Ok(()) }
    }

    /// What the strategy makes of the position, which lies `depth` moves into the line.
    #[inline]
    pub(super) fn evaluate(&mut self, depth: u32) -> Result<f64> {
        if !self.has_evaluation {
            return Ok(0.0);
        }
        let scores = self.scorer.score_board(self.line.board()?, depth)?;
        // The move that made the board has been counted.
        self.nodes += scores.nodes - 1;
        Ok(scores.values[0])
    }

    /// Adds the reward of each legal move to `out`. Only the deciding seat's moves have any.
    pub(super) fn add_rewards(&mut self, mover: usize, depth: u32, out: &mut Vec<f64>) -> Result<()> {
        let length = out.len() + self.line.move_count();
        if self.has_rewards && mover == self.seat {
            let scores = self.scorer.score(self.line.steps()?, depth, false)?;
            self.nodes += scores.nodes;
            out.extend_from_slice(scores.rewards.unwrap_or_default());
        }
        out.resize(length, 0.0);
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
        if self.nodes > limits::DECISION_NODES {
            return Err(too_large(limits::DECISION_NODES, "`depth` or `playouts`"));
        }
        self.scorer.check_time()
    }
}
