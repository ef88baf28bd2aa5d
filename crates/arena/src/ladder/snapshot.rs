//! A snapshot of the ladder's table for display, and the comparison of each version with the one before it.

use std::collections::HashMap;

use plotwright_core::Ranking;

use crate::stats::{Differences, Estimate, Pentanomial};

pub struct Snapshot {
    pub ranking: Ranking,
    /// The rows, best first.
    pub rungs: Vec<LadderRow>,
    pub games: u64,
    /// Whether every pairing has played all its games.
    pub is_resting: bool,
}

/// One version's row in the ladder's table.
pub struct LadderRow {
    pub name: String,
    pub is_current: bool,
    /// The mean score when ranking by score, and otherwise the Elo rating.
    pub merit: Estimate,
    pub games: u64,
    pub points: f64,
    pub mean_score: f64,
    pub forfeits: u64,
    /// How this version compares with the previous version of its script.
    pub trend: Option<Trend>,
}

pub struct Trend {
    pub previous: String,
    /// The lead over the previous version, in the same unit as `LadderRow::merit`.
    pub lead: Estimate,
    /// `None` until the lead is statistically significant.
    pub is_better: Option<bool>,
}

/// A version's games against the previous version of its script.
#[derive(Default)]
pub struct HeadToHead {
    /// The half points from each game whose pair is not yet complete, by the number of the pair.
    waiting: HashMap<u64, u8>,
    pairs: Pentanomial,
    /// Each pair's half points minus 2, so that an even split is 0.
    pub surplus: Differences,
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
}
