//! The candidates at one depth of a beam, taken best first. Each thread fills and sorts its own shard of them.

use std::cmp::Ordering;

use plotwright_core::{Move, MoveBatch, Result};

use super::state::Line;
use crate::{Scores, Worker, run_jobs};

/// With fewer candidates than this, starting threads would take longer than sorting.
const MIN_CANDIDATES_FOR_THREADS: usize = 16_384;

/// A line extended by one more move.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub value: f64,
    pub rewards: f64,
    /// The index of the line that is extended. Ties are broken by `parent` and then `lane`, whatever the thread count.
    pub parent: u32,
    pub lane: u32,
    pub mv: Move,
    pub is_lost: bool,
}

#[derive(Default)]
pub struct Level {
    pub shards: Vec<Shard>,
}

/// One thread's candidates. The alignment prevents false sharing, since the thread writes here constantly.
#[derive(Default)]
#[repr(align(128))]
pub struct Shard {
    pub candidates: Vec<Candidate>,
    /// The first `sorted` candidates are the best, in order, and the first `taken` of those have been handed out.
    sorted: usize,
    taken: usize,
}

impl Candidate {
    pub fn order(&self) -> u64 {
        u64::from(self.parent) << 32 | u64::from(self.lane)
    }

    #[inline]
    pub fn best_first(&self, other: &Self) -> Ordering {
        other.value.total_cmp(&self.value).then(self.order().cmp(&other.order()))
    }
}

impl Level {
    pub fn reset(&mut self, shards: usize) {
        self.shards.resize_with(shards, Shard::default);
        for shard in &mut self.shards {
            shard.candidates.clear();
            shard.sorted = 0;
            shard.taken = 0;
        }
    }

    /// Makes `take_best` start again from the best candidate.
    pub fn rewind(&mut self) {
        for shard in &mut self.shards {
            shard.taken = 0;
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.shards.iter().flat_map(|shard| &shard.candidates)
    }

    /// Drops the candidates that extend the line at this index, or any later line.
    pub fn drop_from(&mut self, line: usize) {
        for Shard { candidates, .. } in &mut self.shards {
            candidates.truncate(candidates.partition_point(|candidate| (candidate.parent as usize) < line));
        }
    }

    /// Sorts about the best `likely` candidates ahead of time, with a thread for each shard, if the level is large.
    pub fn prepare(&mut self, likely: usize) {
        let count = self.shards.len();
        let total: usize = self.shards.iter().map(|shard| shard.candidates.len()).sum();
        if count == 1 || total < MIN_CANDIDATES_FOR_THREADS || self.shards.iter().any(|shard| shard.sorted > 0) {
            return;
        }
        let shards: Vec<_> = self.shards.iter_mut().map(std::sync::Mutex::new).collect();
        let sort = |(): &mut (), index: usize| {
            if let Ok(mut shard) = shards[index].lock() {
                shard.sort_more(likely / count + likely / 8);
            }
        };
        run_jobs(vec![(); count], count, sort, |()| false);
    }

    /// Takes the best remaining candidate. Sorting is lazy, and handles `likely` candidates at a time.
    #[inline]
    pub fn take_best(&mut self, likely: usize) -> Option<Candidate> {
        for shard in &mut self.shards {
            if shard.taken == shard.sorted && shard.sorted < shard.candidates.len() {
                shard.sort_more(likely);
            }
        }
        let unspent = self.shards.iter_mut().filter(|shard| shard.taken < shard.sorted);
        let best = unspent.min_by(|a, b| a.candidates[a.taken].best_first(&b.candidates[b.taken]))?;
        best.taken += 1;
        Some(best.candidates[best.taken - 1])
    }
}

impl Shard {
    /// Adds a candidate for every move after `line`, which has this `index` in the beam. Returns the number of nodes
    /// that this cost, or `None` if there is no move.
    #[inline]
    pub fn expand(&mut self, worker: &mut Worker<'_>, line: Line, index: usize, loss: f64) -> Result<Option<u64>> {
        let batch = worker.tree.expand(line.node)?;
        let lanes = batch.moves().len();
        if lanes == 0 {
            return Ok(None);
        }
        let scores = worker.scorer.score(batch, line.depth + 1, true)?;
        self.add(batch, scores, &[line], index, &[lanes], loss);
        Ok(Some(scores.nodes))
    }

    /// Adds a candidate for every lane of a batch. It holds the moves after `lines`, of which the first has this
    /// `index` in the beam, and `ends` has the end of each line's lanes.
    #[inline]
    pub fn add(
        &mut self,
        batch: &dyn MoveBatch,
        scores: Scores<'_>,
        lines: &[Line],
        index: usize,
        ends: &[usize],
        loss: f64,
    ) {
        let first = self.candidates.len();
        let mut start = 0;
        for ((line, parent), &end) in lines.iter().zip(index as u32..).zip(ends) {
            let scored = batch.moves()[start..end].iter().zip(&scores.values[start..end]);
            self.candidates.extend(scored.enumerate().map(|(lane, (&mv, &value))| {
                let rewards = line.rewards + scores.reward(start + lane);
                Candidate { value: rewards + value, rewards, parent, lane: lane as u32, mv, is_lost: false }
            }));
            start = end;
        }
        for &lane in batch.lost() {
            let candidate = &mut self.candidates[first + lane];
            candidate.value = candidate.rewards + loss;
            candidate.is_lost = true;
        }
    }

    fn sort_more(&mut self, count: usize) {
        let rest = &mut self.candidates[self.sorted..];
        let count = count.min(rest.len());
        if count < rest.len() {
            rest.select_nth_unstable_by(count, Candidate::best_first);
        }
        rest[..count].sort_unstable_by(Candidate::best_first);
        self.sorted += count;
    }
}
