//! What alpha-beta has found of the positions that it has met.

use super::value::Bound;

const FEWEST_ENTRIES: usize = 256;
const MOST_BYTES: usize = 24 << 20;

/// A newer entry replaces an older. Each search starts it small and lets it grow, so that a small search pays little,
/// and none depends on those before it.
#[derive(Default)]
pub struct Table<V> {
    entries: Vec<Transposition<V>>,
    /// Since it last grew.
    stored: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Transposition<V> {
    pub key: u64,
    pub value: V,
    pub best_move: u32,
    /// The depth of the pass that found it; 0 for an empty place.
    pub pass: u8,
    /// 0 unless the value rests on lines that were too unlikely to follow in full. Then it is how unlikely the position
    /// was itself, and the value serves only where the position is no likelier.
    pub rarity: u8,
    pub bound: Bound,
    /// No line that the value rests on was ended by the depth, so it is good for any deeper pass.
    pub is_final: bool,
}

impl<V: Copy + Default> Table<V> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.entries.resize(FEWEST_ENTRIES, Transposition::default());
        self.stored = 0;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Transposition<V>> {
        let entry = self.entries[self.index(key)];
        (entry.key == key && entry.pass > 0).then_some(entry)
    }

    #[inline]
    pub fn put(&mut self, entry: Transposition<V>) {
        self.stored += 1;
        if self.stored > self.entries.len() / 4 && 2 * size_of_val(&self.entries[..]) <= MOST_BYTES {
            // Each entry belongs in one of its two copies' places, and is never looked for in the other.
            self.entries.extend_from_within(..);
            self.stored = 0;
        }
        let index = self.index(entry.key);
        self.entries[index] = entry;
    }

    #[inline]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.entries.len() - 1)
    }
}
