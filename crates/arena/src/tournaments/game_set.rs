//! A sparse bit set of game numbers.

use std::collections::BTreeMap;
use std::ops::Range;

/// Stores only the non-zero 64-bit words, by index, so that a huge number costs no more than a small one.
#[derive(Clone, Debug, Default)]
pub struct GameSet(BTreeMap<u64, u64>);

impl GameSet {
    /// Adds a game, and returns false if it was already in the set.
    pub fn insert(&mut self, game: u64) -> bool {
        let word = self.0.entry(game / 64).or_default();
        let bit = 1 << (game % 64);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    pub fn contains(&self, game: u64) -> bool {
        self.0.get(&(game / 64)).is_some_and(|word| word >> (game % 64) & 1 != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> u64 {
        self.0.values().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The games in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let games_in = |(&index, &word): (&u64, &u64)| {
            (0..64).filter(move |bit| word >> bit & 1 != 0).map(move |bit| 64 * index + bit)
        };
        self.0.iter().flat_map(games_in)
    }

    /// The ranges of numbers in `within` that are missing from the set, in ascending order.
    pub fn gaps(&self, within: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let mut next = within.start;
        let end = within.end;
        let stops = self.iter().filter(move |game| within.contains(game)).chain([end]);
        stops.map(move |stop| std::mem::replace(&mut next, stop.saturating_add(1))..stop).filter(|gap| !gap.is_empty())
    }
}
