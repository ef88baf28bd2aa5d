//! The transposition table of one expectimax pass.

use std::time::Duration;

use crate::cutoff::rarity;

/// A direct-mapped table in which new entries replace old. Its size depends only on the settings, so that no decision
/// depends on earlier ones.
#[derive(Default)]
pub struct TranspositionTable {
    entries: Vec<StoredValue>,
    shift: u32,
    pass: u32,
}

#[derive(Clone, Copy, Default)]
struct StoredValue {
    key: u64,
    value: f64,
    pass: u32,
    depth: u8,
    /// This is 0 unless the `cutoff` ended a line below the position. Then it is the `rarity` of the position.
    rarity: u8,
}

/// The result of a successful table lookup.
pub struct TableHit {
    pub value: f64,
    pub has_cut_lines: bool,
}

impl TranspositionTable {
    /// Empties the table, and sizes it for a pass of this depth.
    pub fn reset(&mut self, depth: u32, time: Option<Duration>) {
        let mut bits = (4 * depth).saturating_sub(2).min(20);
        if let Some(time) = time {
            // Under a short time limit, a large table would take too long to clear and would never fill.
            bits = bits.min(time.as_micros().max(1).ilog2() + 2);
        }
        self.shift = 64 - bits;
        self.pass = self.pass.wrapping_add(1);
        if self.entries.len() < 1 << bits || self.pass == 0 {
            self.entries = vec![StoredValue::default(); 1 << bits];
            self.pass = 1;
        }
    }

    /// Looks up a position. A value that the cutoff affected is reused only if the position is at least as rare now.
    #[inline]
    pub fn get(&self, key: u64, depth: u32, probability: f64) -> Option<TableHit> {
        let entry = &self.entries[(key >> self.shift) as usize];
        let is_same = entry.key == key && entry.pass == self.pass && u32::from(entry.depth) == depth;
        (is_same && entry.rarity <= rarity(probability))
            .then_some(TableHit { value: entry.value, has_cut_lines: entry.rarity > 0 })
    }

    #[inline]
    pub fn put(&mut self, key: u64, depth: u32, probability: f64, known: TableHit) {
        let rarity = if known.has_cut_lines { rarity(probability) } else { 0 };
        let entry = StoredValue { key, value: known.value, pass: self.pass, depth: depth as u8, rarity };
        self.entries[(key >> self.shift) as usize] = entry;
    }
}
