//! The pool of move batches that compiled code creates when a script looks ahead with `moves()` or `sample()`. Batches
//! are recycled, so that making a move does not allocate.

use plotwright_core::{Moment, MoveBatch, PrimitiveKind, Result, Rng, Successor, limits};
use plotwright_language::Term;

/// A call that holds more batches than this bails to the interpreter, which enforces the script's memory limit.
const MOST_BATCHES_HELD: usize = 1 << 16;
const MOST_BYTES_HELD: usize = limits::SCRIPT_BYTES_HELD as usize;
/// The most memory that free batches may keep for reuse.
const MOST_SPARE_BYTES: usize = 16 << 20;

/// Identifies a board or a step in one integer. The high 32 bits are the number of its batch, bits 1 to 31 are its lane
/// (its move's index in the batch), and bit 0 is set for the board after the move.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handle(pub i64);

impl Handle {
    pub const BATCH_SHIFT: i64 = 32;
    pub const NEXT_LANE: i64 = 2;
    pub const AFTER: i64 = 1;

    pub fn new(batch: usize, lane: usize, moment: Moment) -> Self {
        let after = if moment == Moment::After { Self::AFTER } else { 0 };
        Self(((batch as i64) << Self::BATCH_SHIFT) + lane as i64 * Self::NEXT_LANE + after)
    }

    pub fn batch(self) -> usize {
        (self.0 >> Self::BATCH_SHIFT) as usize
    }

    pub fn lane(self) -> usize {
        self.0 as u32 as usize / Self::NEXT_LANE as usize
    }

    pub fn moment(self) -> Moment {
        if self.0 & Self::AFTER == 0 { Moment::Before } else { Moment::After }
    }
}

/// A batch and the search depth of its moves. A batch that is a lone board has the depth of the move that led to it.
#[derive(Clone, Copy)]
pub struct BatchAtDepth<'a> {
    pub batch: &'a dyn MoveBatch,
    pub depth: u32,
}

/// The depth of the move that led to a board.
pub fn depth_of_board(depth_of_batch: u32, moment: Moment) -> u32 {
    if moment == Moment::After { depth_of_batch } else { depth_of_batch.saturating_sub(1) }
}

/// Computes primitives (the features that scripts read) as columns over a batch, and lists their current weights.
pub trait PrimitiveColumns {
    fn columns_of(&self, primitive: usize) -> usize;
    fn fill(&self, primitive: usize, batch: &dyn MoveBatch, moment: Moment, out: &mut [f64]) -> Result<()>;
    fn terms(&self, kind: PrimitiveKind) -> &[Term];
}

/// The explorer's memory, which is kept between calls so that it can be reused.
#[derive(Default)]
pub struct BatchPool {
    /// One cache for each batch that the caller passed in.
    given: Vec<PrimitiveCache>,
    slots: Vec<PoolSlot>,
    /// The slots in use, oldest first, as indexes into `slots`.
    held: Vec<usize>,
    free: Vec<usize>,
    /// The total `bytes` of the slots in use.
    bytes_held: usize,
    /// The total `peak_bytes` of all slots, free ones included.
    bytes_allocated: usize,
}

#[derive(Default)]
struct PoolSlot {
    batch: Option<Box<dyn MoveBatch>>,
    depth: u32,
    /// The mark bit: the next sweep must not free this slot.
    is_marked: bool,
    cache: PrimitiveCache,
    /// The size of the batch and of its cached primitives.
    bytes: usize,
    /// The largest that `bytes` has been, which is the real size because reused buffers never shrink.
    peak_bytes: usize,
    /// The part of `bytes` that is the batch itself, which may grow as its boards are read.
    batch_bytes: usize,
}

/// The columns of the primitives that have been computed so far for one batch.
#[derive(Default)]
struct PrimitiveCache {
    inputs: Vec<CachedColumns>,
    values: Vec<f64>,
    values_in_use: usize,
}

#[derive(Clone, Copy)]
struct CachedColumns {
    primitive: usize,
    moment: Moment,
    start: usize,
    stride: usize,
}

/// Resolves handles and creates batches during one call. The caller's batches are numbered first, then the pool's.
pub struct Explorer<'a> {
    pool: &'a mut BatchPool,
    given: &'a [BatchAtDepth<'a>],
    primitives: &'a dyn PrimitiveColumns,
    pub rng: Option<Rng>,
    pub moves_made: u64,
}

/// How to derive a new batch from a board: by listing its moves, by sampling chance, or both.
pub enum Expansion<'a> {
    Moves,
    MovesOf(&'a str),
    Sample,
    MovesAfterSample,
}

pub struct NewBatch {
    pub first: Handle,
    pub lanes: usize,
}

impl PrimitiveCache {
    #[inline]
    fn clear(&mut self) {
        self.inputs.clear();
        self.values_in_use = 0;
    }

    #[inline]
    fn find_or_fill(
        &mut self,
        primitive: usize,
        moment: Moment,
        batch: &dyn MoveBatch,
        primitives: &dyn PrimitiveColumns,
    ) -> Option<CachedColumns> {
        if let Some(&known) = self.inputs.iter().find(|known| known.primitive == primitive && known.moment == moment) {
            return Some(known);
        }
        let input = CachedColumns { primitive, moment, start: self.values_in_use, stride: batch.stride() };
        self.values_in_use += primitives.columns_of(primitive) * input.stride;
        if self.values.len() < self.values_in_use {
            self.values.resize(self.values_in_use, 0.0);
        }
        primitives.fill(primitive, batch, moment, &mut self.values[input.start..self.values_in_use]).ok()?;
        self.inputs.push(input);
        Some(input)
    }
}

impl BatchPool {
    /// Frees the pool if it has grown large. Called after each call, so that a waiting player holds little memory.
    #[inline]
    pub fn trim(&mut self) {
        if self.bytes_allocated > MOST_SPARE_BYTES {
            *self = Self::default();
        }
    }

    /// Adds `bytes` to a slot's size. Returns `None` if the slots in use then exceed the memory limit.
    #[inline]
    fn charge(&mut self, index: usize, bytes: usize) -> Option<()> {
        let slot = &mut self.slots[index];
        slot.bytes += bytes;
        self.bytes_held += bytes;
        self.bytes_allocated += slot.bytes.saturating_sub(slot.peak_bytes);
        slot.peak_bytes = slot.peak_bytes.max(slot.bytes);
        (self.bytes_held <= MOST_BYTES_HELD).then_some(())
    }

    #[cold]
    fn drop_spares(&mut self) {
        for &index in &self.free {
            self.bytes_allocated -= std::mem::take(&mut self.slots[index]).peak_bytes;
        }
    }
}

impl<'a> Explorer<'a> {
    pub fn new(pool: &'a mut BatchPool, given: &'a [BatchAtDepth<'a>], primitives: &'a dyn PrimitiveColumns) -> Self {
        if pool.given.len() < given.len() {
            pool.given.resize_with(given.len(), PrimitiveCache::default);
        }
        for cache in &mut pool.given[..given.len()] {
            cache.clear();
        }
        let mut explorer = Self { pool, given, primitives, rng: None, moves_made: 0 };
        explorer.sweep(0);
        explorer
    }

    #[inline]
    pub fn batch(&self, number: usize) -> Option<BatchAtDepth<'_>> {
        let Some(index) = number.checked_sub(self.given.len()) else { return Some(self.given[number]) };
        let slot = self.pool.slots.get(index)?;
        Some(BatchAtDepth { batch: slot.batch.as_deref()?, depth: slot.depth })
    }

    #[inline]
    pub fn batches_held(&self) -> usize {
        self.pool.held.len()
    }

    /// Reads one column of a primitive for this board or step, computing it for the whole batch on first use.
    #[inline]
    pub fn read(&mut self, handle: Handle, primitive: usize, column: usize) -> Option<f64> {
        let number = handle.batch();
        let index = number.checked_sub(self.given.len());
        let (batch, cache) = match index {
            None => (self.given[number].batch, &mut self.pool.given[number]),
            Some(index) => {
                let slot = self.pool.slots.get_mut(index)?;
                (slot.batch.as_deref()?, &mut slot.cache)
            }
        };
        let known = cache.values_in_use;
        let input = cache.find_or_fill(primitive, handle.moment(), batch, self.primitives)?;
        let value = cache.values.get(input.start + column * input.stride + handle.lane()).copied();
        if let (Some(index), more @ 1..) = (index, cache.values_in_use - known) {
            self.pool.charge(index, more * size_of::<f64>())?;
        }
        value
    }

    pub fn weighted(&mut self, handle: Handle, kind: PrimitiveKind) -> Option<f64> {
        let mut sum = 0.0;
        for term in self.primitives.terms(kind) {
            sum += term.weight * self.read(handle, term.slot, 0)?;
        }
        Some(sum)
    }

    #[inline(always)]
    pub fn expand(&mut self, from: Handle, expansion: Expansion<'_>) -> Option<NewBatch> {
        let index = self.take_slot()?;
        let mut spare = self.pool.slots[index].batch.take();
        let source = match from.batch().checked_sub(self.given.len()) {
            None => self.given[from.batch()],
            Some(source) => {
                let slot = self.pool.slots.get(source)?;
                BatchAtDepth { batch: slot.batch.as_deref()?, depth: slot.depth }
            }
        };
        let is_move = !matches!(expansion, Expansion::Sample);
        let how = match expansion {
            Expansion::Moves => Successor::Moves,
            Expansion::MovesOf(name) => Successor::MovesOf(name),
            Expansion::Sample => Successor::Sample(self.rng.as_mut()?),
            Expansion::MovesAfterSample => Successor::MovesAfterSample(self.rng.as_mut()?),
        };
        source.batch.successors(from.moment(), from.lane(), how, &mut spare).ok()?;
        let depth = depth_of_board(source.depth, from.moment()).saturating_add(is_move.into());
        let lanes = if is_move { spare.as_ref()?.moves().len() } else { 0 };
        self.moves_made += lanes as u64;

        let bytes = spare.as_ref()?.bytes();
        self.pool.slots[index].batch_bytes = bytes;
        self.pool.charge(index, bytes)?;
        let slot = &mut self.pool.slots[index];
        slot.batch = spare;
        slot.depth = depth;
        slot.cache.clear();
        Some(NewBatch { first: Handle::new(self.given.len() + index, 0, Moment::After), lanes })
    }

    #[inline]
    pub fn keep(&mut self, handle: Handle) {
        if let Some(index) = handle.batch().checked_sub(self.given.len())
            && let Some(slot) = self.pool.slots.get_mut(index)
        {
            slot.is_marked = true;
        }
    }

    /// Frees every batch in use, except the oldest `first` of them and those that `keep` has marked.
    pub fn sweep(&mut self, first: usize) {
        let BatchPool { slots, held, free, bytes_held, .. } = &mut *self.pool;
        let mut kept = first;
        for position in first..held.len() {
            let index = held[position];
            if std::mem::take(&mut slots[index].is_marked) {
                held[kept] = index;
                kept += 1;
            } else {
                *bytes_held -= std::mem::take(&mut slots[index].bytes);
                free.push(index);
            }
        }
        held.truncate(kept);
        for &index in &held[..first.min(kept)] {
            slots[index].is_marked = false;
        }
        for position in first..kept {
            let index = self.pool.held[position];
            let slot = &mut self.pool.slots[index];
            let growth = slot.batch.as_ref().map_or(0, |batch| batch.bytes()).saturating_sub(slot.batch_bytes);
            slot.batch_bytes += growth;
            // If that passes the limit, the next batch is refused.
            self.pool.charge(index, growth);
        }
        if self.pool.bytes_allocated > self.pool.bytes_held + MOST_SPARE_BYTES {
            self.pool.drop_spares();
        }
    }

    #[inline(always)]
    fn take_slot(&mut self) -> Option<usize> {
        let pool = &mut *self.pool;
        let index = match pool.free.pop() {
            Some(index) => index,
            None if pool.slots.len() == MOST_BATCHES_HELD => return None,
            None => {
                pool.slots.push(PoolSlot::default());
                pool.slots.len() - 1
            }
        };
        pool.held.push(index);
        Some(index)
    }
}
