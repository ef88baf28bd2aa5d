//! A cache of values that a script has computed, keyed by a hash of the position.

/// Identifies one evaluation function: a script with its weights. A cached value is found only under the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EvaluatorId(pub u64);

/// A direct-mapped cache in which new entries replace old. It starts small and grows, so a short game pays little.
#[derive(Default)]
pub struct ValueCache {
    entries: Vec<CachedValue>,
    shift: u32,
    /// The number of entries stored since the table last grew.
    stored: usize,
}

#[derive(Clone, Copy, Default)]
struct CachedValue {
    tag: u64,
    value: f64,
}

/// The result of a cache lookup. It is not an `Option`, so that callers can use it without branching.
#[derive(Clone, Copy)]
pub struct CacheLookup {
    pub is_known: bool,
    pub value: f64,
}

const FEWEST_ENTRIES: usize = 256;

impl ValueCache {
    #[inline(always)]
    pub fn get(&self, evaluator_id: EvaluatorId, key: u64) -> CacheLookup {
        match self.entries.get(self.index(key)) {
            Some(entry) => CacheLookup { is_known: entry.tag == key ^ evaluator_id.0, value: entry.value },
            None => CacheLookup { is_known: false, value: 0.0 },
        }
    }

    /// Stores a value. The table may grow up to `most_entries`, which must be a power of four.
    #[inline(always)]
    pub fn put(&mut self, evaluator_id: EvaluatorId, key: u64, value: f64, most_entries: usize) {
        if self.stored >= self.entries.len() / 4 && self.entries.len() < most_entries {
            self.grow();
        }
        self.stored += 1;
        let index = self.index(key);
        self.entries[index] = CachedValue { tag: key ^ evaluator_id.0, value };
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((key ^ key >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> self.shift) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let length = FEWEST_ENTRIES.max(4 * self.entries.len());
        *self = Self { entries: vec![CachedValue::default(); length], shift: 64 - length.ilog2(), stored: 0 };
    }
}
