//! The values that one pass of expectimax has found already.

use std::time::Duration;

use crate::cutoff::rarity;

/// A newer entry replaces an older, so the size is bounded. It depends on the settings alone, so that no
/// decision depends on those before it.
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
    /// As in alpha-beta's table: 0 unless the `cutoff` ended a line below it, and then how unlikely the position was.
    rarity: u8,
}

/// A value that was found before.
pub struct Known {
    pub value: f64,
    pub has_cut_lines: bool,
}

impl TranspositionTable {
    /// Forgets everything, and takes the size for a pass of this depth.
    pub fn reset(&mut self, depth: u32, time: Option<Duration>) {
        let mut bits = (4 * depth).saturating_sub(2).min(20);
        if let Some(time) = time {
            // Clearing a larger one would take much of the time, and too little is left to fill it.
            bits = bits.min(time.as_micros().max(1).ilog2() + 2);
        }
        self.shift = 64 - bits;
        self.pass = self.pass.wrapping_add(1);
        if self.entries.len() < 1 << bits || self.pass == 0 {
            self.entries = vec![StoredValue::default(); 1 << bits];
            self.pass = 1;
        }
    }

    /// A value that lines were cut from serves only where the position is no likelier than it was then.
    #[inline]
    pub fn get(&self, key: u64, depth: u32, probability: f64) -> Option<Known> {
        let entry = &self.entries[(key >> self.shift) as usize];
        let is_same = entry.key == key && entry.pass == self.pass && u32::from(entry.depth) == depth;
        (is_same && entry.rarity <= rarity(probability))
            .then_some(Known { value: entry.value, has_cut_lines: entry.rarity > 0 })
    }

    #[inline]
    pub fn put(&mut self, key: u64, depth: u32, probability: f64, known: Known) {
        let rarity = if known.has_cut_lines { rarity(probability) } else { 0 };
        let entry = StoredValue { key, value: known.value, pass: self.pass, depth: depth as u8, rarity };
        self.entries[(key >> self.shift) as usize] = entry;
    }
}
