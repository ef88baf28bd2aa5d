//! The transposition table of alpha-beta.

use super::value::Bound;

const FEWEST_BUCKETS: usize = 128;
const MOST_BYTES: usize = 24 << 20;
/// The `pass` of an entry that is good only for its best move. No real pass is so deep.
pub const NEVER_REUSED: u8 = u8::MAX;

/// A table of buckets of two, in which a new entry replaces the one that was searched less deeply. Each search starts
/// it empty and small and lets it grow, so that a small search pays little, and no search depends on earlier ones.
#[derive(Default)]
pub struct TranspositionTable<V> {
    entries: Vec<[TableEntry<V>; 2]>,
    /// These fit in the processor's cache, so that stores and most lookups that fail never wait for memory.
    tags: Vec<[Tag; 2]>,
    /// The number of entries stored since the table last grew.
    stored: usize,
}

#[derive(Clone, Copy, Default)]
struct Tag {
    byte_of_key: u8,
    depth_left: u8,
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
        self.entries.resize(FEWEST_BUCKETS, Default::default());
        self.tags.clear();
        self.tags.resize(FEWEST_BUCKETS, Default::default());
        self.stored = 0;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TableEntry<V>> {
        let bucket = self.bucket(key);
        let entry = self.entries[bucket][self.tagged(bucket, key)?];
        (entry.key == key && entry.pass > 0).then_some(entry)
    }

    #[cold]
    fn grow(&mut self) {
        self.stored = 0;
        if 2 * size_of_val(&self.entries[..]) <= MOST_BYTES {
            // Doubling by copying needs no rehash, since one of each entry's two copies is in the right bucket.
            self.entries.extend_from_within(..);
            self.tags.extend_from_within(..);
        }
    }

    #[inline(always)]
    pub fn put(&mut self, entry: TableEntry<V>, depth_left: u8) {
        self.stored += 1;
        if self.stored > self.entries.len() / 2 {
            self.grow();
        }
        let bucket = self.bucket(entry.key);
        let [first, second] = self.tags[bucket];
        let slot = self.tagged(bucket, entry.key).unwrap_or(usize::from(second.depth_left < first.depth_left));
        self.entries[bucket][slot] = entry;
        self.tags[bucket][slot] = Tag { byte_of_key: byte_of(entry.key), depth_left };
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.entries.len() - 1)
    }

    #[inline]
    fn tagged(&self, bucket: usize, key: u64) -> Option<usize> {
        let [first, second] = self.tags[bucket].map(|tag| tag.byte_of_key == byte_of(key));
        (first | second).then_some(usize::from(!first))
    }
}

#[inline]
fn byte_of(key: u64) -> u8 {
    key.to_be_bytes()[0]
}
