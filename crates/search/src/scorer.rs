//! The interface through which a search calls a strategy's reward and evaluation functions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use plotwright_core::{Line, MoveBatch, Result, Weighted};

/// A hook that tells a search where to spend its effort. It judges a move for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    /// How promising a move is, as a logit.
    Prior,
    /// Whether alpha-beta follows a move past its depth, as 0 or not.
    Noisy,
    /// A move's weight in a rollout.
    Playout,
}

impl Steering {
    pub const ALL: [Self; 3] = [Self::Prior, Self::Noisy, Self::Playout];
}

/// Computes a strategy's rewards for moves, and its evaluations of positions.
pub trait Scorer: Send {
    /// Scores a batch of moves that are `depth` moves from the root. If `evaluate` is false, only rewards are needed.
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>>;

    /// Evaluates a batch that holds just a board, with no move leading to it.
    fn score_board(&mut self, board: &dyn MoveBatch, depth: u32) -> Result<Scores<'_>> {
        self.score(board, depth, true)
    }

    /// The terms of the evaluation, if that is nothing but a weighted sum of the game's own primitives.
    fn evaluation_terms(&self) -> Option<&[Weighted]> {
        None
    }

    /// True if scoring has no side effects and makes no moves of its own, so that batches may be joined freely.
    fn is_pure(&self) -> bool {
        false
    }

    /// False if every reward is 0.
    fn has_rewards(&self) -> bool {
        true
    }

    /// False if every board evaluates to 0.
    fn has_evaluation(&self) -> bool {
        true
    }

    /// Whether the strategy has this hook.
    fn steers(&self, _by: Steering) -> bool {
        false
    }

    /// Calls a hook that `steers` says is there, for each move. Its results are in `Scores::values`.
    fn steer(&mut self, _by: Steering, batch: &dyn MoveBatch, depth: u32) -> Result<Scores<'_>> {
        self.score(batch, depth, true)
    }

    /// Whether the strategy has a policy network.
    fn has_policy(&self) -> bool {
        false
    }

    /// Asks the policy network about the line's current position, in which `mover` is to move.
    fn advise(&mut self, _line: &mut dyn Line, _mover: usize, _advice: &mut Advice) -> Result<()> {
        Ok(())
    }

    /// Fails if the decision must stop. A search calls this when it may run for long without scoring anything.
    fn check_time(&mut self) -> Result<()> {
        Ok(())
    }
}

/// What a policy network says of a position.
#[derive(Default)]
pub struct Advice {
    /// One for each legal move.
    pub logits: Vec<f64>,
    /// The strategy's evaluation for each seat. It is empty if that is more than the network's value.
    pub values: Vec<f64>,
}

/// The scores of a batch, with one finite number for each lane.
#[derive(Clone, Copy)]
pub struct Scores<'a> {
    /// The reward of each move, or `None` if all are zero.
    pub rewards: Option<&'a [f64]>,
    /// The evaluation of the board after each move.
    pub values: &'a [f64],
    /// The nodes that scoring cost: the batch's own moves, plus any lookahead by the script.
    pub nodes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best {
    pub lane: usize,
    /// The lane's reward plus its evaluation.
    pub worth: f64,
}

impl Scores<'_> {
    #[inline]
    pub fn reward(&self, lane: usize) -> f64 {
        self.rewards.map_or(0.0, |rewards| rewards[lane])
    }

    /// Finds the lane with the highest reward plus evaluation, or the first of several. The batch must not be empty.
    #[inline]
    pub fn best(&self) -> Best {
        let lane = if self.values.len() < 4 {
            let worth = |lane: usize| self.reward(lane) + self.values[lane];
            (1..self.values.len()).fold(0, |best, lane| if worth(lane) > worth(best) { lane } else { best })
        } else {
            dispatch!(Level::new(), simd => self.best_of_many(simd))
        };
        Best { lane, worth: self.reward(lane) + self.values[lane] }
    }

    /// A SIMD argmax. The last four lanes are loaded separately, which may repeat some but needs no padding.
    #[inline(always)]
    fn best_of_many<S: Simd>(&self, simd: S) -> usize {
        let values = self.values;
        let last_four = values.len() - 4;
        // If there are no rewards, load the values in their place and multiply them by 0, to avoid a branch.
        let rewards = &self.rewards.unwrap_or(values)[..values.len()];
        let rewards_count = f64::from(u8::from(self.rewards.is_some()));
        let mut lanes = f64x4::simd_from(simd, [0.0, 1.0, 2.0, 3.0]);
        let mut best = f64x4::splat(simd, f64::NEG_INFINITY);
        let mut best_lanes = lanes;
        let tail = f64x4::from_slice(simd, &rewards[last_four..]) * rewards_count;
        let tail = tail + f64x4::from_slice(simd, &values[last_four..]);
        let tail_lanes = lanes + f64::from(last_four as u32);
        for (rewards, values) in rewards.chunks_exact(4).zip(values.chunks_exact(4)) {
            let worths = f64x4::from_slice(simd, rewards) * rewards_count + f64x4::from_slice(simd, values);
            best_lanes = worths.simd_gt(best).select(lanes, best_lanes);
            best = best.max(worths);
            lanes += 4.0;
        }
        best_lanes = tail.simd_gt(best).select(tail_lanes, best_lanes);
        best = best.max(tail);
        best.simd_eq(best.reduce_max()).select(best_lanes, lanes + 4.0).reduce_min() as u32 as usize
    }
}
