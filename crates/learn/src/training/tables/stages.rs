//! Multi-stage training (Yeh and others, 2017), with Jaśkowski's weight promotion and carousel shaping (2016).

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use plotwright_model::SharedFloats;

/// A stage can be owed at most this many moves, so that a single lucky game is not replayed for ever.
const MOST_MOVES_OWED: i64 = 100_000;

/// Which stages have tables of their own so far. Boards of a later stage use the last of those.
pub struct OpenStages {
    last: AtomicUsize,
    /// The moves made in stages that are not open, since the last one was opened.
    moves_beyond: AtomicU64,
    entries_each: usize,
}

impl OpenStages {
    pub fn new(count: usize, entries_each: usize) -> Self {
        Self { last: AtomicUsize::new(count - 1), moves_beyond: AtomicU64::new(0), entries_each }
    }

    pub fn last(&self) -> usize {
        self.last.load(Ordering::Acquire)
    }

    /// Opens the next stage once it has had a move for each of its entries. It starts as a copy of the stage before,
    /// which by then knows something of the larger tiles.
    pub fn count_moves_beyond(&self, moves: u64, values: SharedFloats<'_>) {
        let before = self.moves_beyond.fetch_add(moves, Ordering::Relaxed);
        let last = self.last();
        let has_room = (last + 2) * self.entries_each <= values.count();
        if has_room && (before..before + moves).contains(&(self.entries_each as u64)) {
            for entry in last * self.entries_each..(last + 1) * self.entries_each {
                values.set(entry + self.entries_each, values.get(entry));
            }
            self.last.store(last + 1, Ordering::Release);
            self.moves_beyond.store(0, Ordering::Relaxed);
        }
    }
}

/// Gives every stage as many moves as the first, though few games reach the later ones.
pub struct Carousel {
    /// For each stage, how many moves it has had fewer than the first.
    owed: Vec<i64>,
}

impl Carousel {
    pub fn new(stages: usize) -> Self {
        Self { owed: vec![0; stages] }
    }

    #[inline]
    pub fn count_move(&mut self, stage: usize) {
        if stage > 0 {
            self.owed[stage] -= 1;
        } else {
            self.owed[1..].iter_mut().for_each(|owed| *owed = (*owed + 1).clamp(-MOST_MOVES_OWED, MOST_MOVES_OWED));
        }
    }

    /// The stage to play again, in a game that has reached the stage `reached`.
    pub fn next(&self, reached: usize) -> Option<usize> {
        (1..=reached).filter(|&stage| self.owed[stage] > 0).max_by_key(|&stage| self.owed[stage])
    }
}
