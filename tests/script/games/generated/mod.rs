//! Small games of every kind, written at random.

mod graphs;
mod programs;
mod searches;
mod secrets;

use plotwright_core::{Rng, Stream};

struct Dice(Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Rng::new(seed, Stream::SCRIPT, 0))
    }

    /// A random integer from `low` to `high`, inclusive.
    fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.0.below((high - low + 1) as u64) as i64
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
