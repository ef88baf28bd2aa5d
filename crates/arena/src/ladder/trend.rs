//! A version's games against the one before it, and whether they show a lead.

use std::collections::HashMap;

use crate::stats::{Differences, Estimate, Pentanomial};

#[derive(Default)]
pub struct HeadToHead {
    /// The half points from each game whose pair is not yet complete, by the number of the pair.
    waiting: HashMap<u64, u8>,
    pairs: Pentanomial,
    /// Each pair's half points minus 2, so that an even split is 0.
    surplus: Differences,
}

impl HeadToHead {
    /// Counts a game. `number` is its number within the pairing, so games `2n` and `2n + 1` form a pair.
    pub fn add(&mut self, number: u64, half_points: u8) {
        let Some(of_other_game) = self.waiting.remove(&(number / 2)) else {
            self.waiting.insert(number / 2, half_points);
            return;
        };
        let of_pair = half_points + of_other_game;
        self.pairs.0[usize::from(of_pair)] += 1;
        self.surplus.add(f64::from(of_pair) - 2.0);
    }

    /// The lead over the previous version, in Elo.
    pub fn lead(&self) -> Estimate {
        if self.pairs.pairs() == 0 {
            return Estimate { value: 0.0, error: f64::INFINITY };
        }
        let lead = self.pairs.lead();
        Estimate { value: lead.elo, error: lead.error }
    }

    pub fn is_clear(&self) -> bool {
        self.surplus.is_clear()
    }
}
