//! What a search asks of a strategy.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use plotwright_core::{MoveBatch, Result};

/// A strategy's opinion of moves and positions.
pub trait Scorer: Send {
    /// Scores a batch of moves that stand at `depth` in their lines. Without `evaluate`, the
    /// values may be left out.
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>>;

    /// Scores a board alone, to which no move leads.
    fn score_board(&mut self, board: &dyn MoveBatch, depth: u32) -> Result<Scores<'_>> {
        self.score(board, depth, true)
    }

    /// False if every reward is 0.
    fn has_rewards(&self) -> bool {
        true
    }

    /// False if every board is worth 0.
    fn has_evaluation(&self) -> bool {
        true
    }

    /// Fails if the decision must stop. It is for a search that may go long without scoring.
    fn check_time(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A finite number for each lane.
#[derive(Clone, Copy)]
pub struct Scores<'a> {
    /// Of the moves; `None` where all are zero.
    pub rewards: Option<&'a [f64]>,
    /// Of the boards after them.
    pub values: &'a [f64],
    /// The moves that were made to score them, theirs included.
    pub nodes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best {
    pub lane: usize,
    /// Its reward and its value.
    pub worth: f64,
}

impl Scores<'_> {
    #[inline]
    pub fn reward(&self, lane: usize) -> f64 {
        self.rewards.map_or(0.0, |rewards| rewards[lane])
    }

    /// The first of equals. There must be a lane.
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

    /// The last four are read apart, so that no padding is needed. A lane that is read twice does no harm.
    #[inline(always)]
    fn best_of_many<S: Simd>(&self, simd: S) -> usize {
        let values = self.values;
        let last_four = values.len() - 4;
        // Without rewards, the values count for nothing in their place.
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
