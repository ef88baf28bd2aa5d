//! The values that one pass of expectimax has found already.

use std::time::Duration;

/// A newer entry replaces an older, so the size is bounded. It depends on the settings alone, so that no
/// decision depends on those before it.
#[derive(Default)]
pub struct TranspositionTable {
    entries: Vec<Entry>,
    shift: u32,
    pass: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    value: f64,
    pass: u32,
    depth: u32,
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
            self.entries = vec![Entry::default(); 1 << bits];
            self.pass = 1;
        }
    }

    #[inline]
    pub fn get(&self, key: u64, depth: u32) -> Option<f64> {
        let entry = &self.entries[(key >> self.shift) as usize];
        (entry.key == key && entry.pass == self.pass && entry.depth == depth).then_some(entry.value)
    }

    #[inline]
    pub fn put(&mut self, key: u64, depth: u32, value: f64) {
        self.entries[(key >> self.shift) as usize] = Entry { key, value, pass: self.pass, depth };
    }
}
