//! The transposition table of alpha-beta.

use super::value::Bound;

const FEWEST_ENTRIES: usize = 256;
const MOST_BYTES: usize = 24 << 20;

/// A direct-mapped table in which new entries replace old. Each search starts it empty and small and lets it grow, so
/// that a small search pays little, and no search depends on earlier ones.
#[derive(Default)]
pub struct TranspositionTable<V> {
    entries: Vec<TableEntry<V>>,
    /// A byte of each entry's key. These fit in the processor's cache, so that most lookups that fail never wait for
    /// memory.
    tags: Vec<u8>,
    /// The number of entries stored since the table last grew.
    stored: usize,
}

#[derive(Clone, Copy, Default)]
pub struct TableEntry<V> {
    pub key: u64,
    pub value: V,
    pub best_move: u32,
    /// The depth of the pass that stored the entry, or 0 if the slot is empty.
    pub pass: u8,
    /// This is 0 unless the probability cutoff affected the value. Then it is the `rarity` of the position, and the
    /// value may be reused only where the position is at least as rare.
    pub rarity: u8,
    pub bound: Bound,
    /// True if no line below the position reached the depth limit, so that the value holds for any deeper pass.
    pub is_final: bool,
}

impl<V: Copy + Default> TranspositionTable<V> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.entries.resize(FEWEST_ENTRIES, TableEntry::default());
        self.tags.clear();
        self.tags.resize(FEWEST_ENTRIES, 0);
        self.stored = 0;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TableEntry<V>> {
        let index = self.index(key);
        if self.tags[index] != tag_of(key) {
            return None;
        }
        let entry = self.entries[index];
        (entry.key == key && entry.pass > 0).then_some(entry)
    }

    #[inline]
    pub fn put(&mut self, entry: TableEntry<V>) {
        self.stored += 1;
        if self.stored > self.entries.len() / 4 && 2 * size_of_val(&self.entries[..]) <= MOST_BYTES {
            // Doubling by copying needs no rehash, since one of each entry's two copies is in the right slot.
            self.entries.extend_from_within(..);
            self.tags.extend_from_within(..);
            self.stored = 0;
        }
        let index = self.index(entry.key);
        self.entries[index] = entry;
        self.tags[index] = tag_of(entry.key);
    }

    #[inline]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.entries.len() - 1)
    }
}

#[inline]
fn tag_of(key: u64) -> u8 {
    key.to_be_bytes()[0]
}
