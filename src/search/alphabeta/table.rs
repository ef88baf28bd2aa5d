//! What alpha-beta has found of the positions that it has met.

const FEWEST_ENTRIES: usize = 256;
const MOST_ENTRIES: usize = 1 << 20;

/// A newer entry replaces an older. Each search starts it small and lets it grow, so that a small search pays little,
/// and none depends on those before it.
#[derive(Default)]
pub struct Table {
    entries: Vec<Entry>,
    /// Since it last grew.
    stored: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub key: u64,
    pub value: f64,
    pub best_move: u32,
    /// The depth of the pass that found it; 0 for an empty place.
    pub pass: u16,
    pub bound: Bound,
    /// No line that the value rests on was ended by the depth, so it is good for any deeper pass.
    pub is_final: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Exact,
    AtLeast,
    AtMost,
}

impl Table {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.entries.resize(FEWEST_ENTRIES, Entry::default());
        self.stored = 0;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let entry = self.entries[self.index(key)];
        (entry.key == key && entry.pass > 0).then_some(entry)
    }

    #[inline]
    pub fn put(&mut self, entry: Entry) {
        self.stored += 1;
        if self.stored > self.entries.len() / 4 && self.entries.len() < MOST_ENTRIES {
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
