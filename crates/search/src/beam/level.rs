//! The candidates that end at one level, handed out best first. Each thread fills and sorts a shard of its own.

use std::cmp::Ordering;

use plotwright_core::Move;

use crate::share_out;

/// Fewer candidates are sorted sooner than a thread starts.
const WORTH_SORTING_APART: usize = 16_384;

/// A line and one more move.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub value: f64,
    pub rewards: f64,
    /// With `lane`, the order in which one thread makes them, which breaks ties.
    pub parent: u32,
    pub lane: u32,
    pub mv: Move,
    pub is_lost: bool,
}

#[derive(Default)]
pub struct Level {
    pub shards: Vec<Shard>,
}

/// A cache line to itself, since its thread writes to it all the time.
#[derive(Default)]
#[repr(align(128))]
pub struct Shard {
    pub candidates: Vec<Candidate>,
    /// How many at the front are the best, in order; and how many of those have been handed out.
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

    /// Hands them out again from the best.
    pub fn rewind(&mut self) {
        for shard in &mut self.shards {
            shard.taken = 0;
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.shards.iter().flat_map(|shard| &shard.candidates)
    }

    /// Drops those that follow the lines from this one on.
    pub fn drop_from(&mut self, line: usize) {
        for Shard { candidates, .. } in &mut self.shards {
            candidates.truncate(candidates.partition_point(|candidate| (candidate.parent as usize) < line));
        }
    }

    /// Sorts about as many as are `likely` to be taken, on a thread for each shard if that is quicker.
    pub fn prepare(&mut self, likely: usize) {
        let count = self.shards.len();
        let total: usize = self.shards.iter().map(|shard| shard.candidates.len()).sum();
        if count == 1 || total < WORTH_SORTING_APART || self.shards.iter().any(|shard| shard.sorted > 0) {
            return;
        }
        let shards: Vec<_> = self.shards.iter_mut().map(std::sync::Mutex::new).collect();
        let sort = |(): &mut (), index: usize| {
            if let Ok(mut shard) = shards[index].lock() {
                shard.sort_more(likely / count + likely / 8);
            }
        };
        share_out(vec![(); count], count, sort, |()| false);
    }

    /// The best that is left. Only as many are sorted as are `likely` to be taken.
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
