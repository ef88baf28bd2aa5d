//! The batches that compiled code holds as it looks ahead. Their memory is used again, so a move allocates nothing.

use plotwright_core::{Moment, MoveBatch, Onward, PrimitiveKind, Result, Rng, limits};
use plotwright_language::Term;

/// A call that holds more at once is interpreted, and the interpreter holds it to the limit on memory.
const MOST_BATCHES_HELD: usize = 4096;
const MOST_BYTES_HELD: usize = limits::SCRIPT_BYTES_HELD as usize;
/// Of batches that nothing holds, kept only to be used again.
const MOST_SPARE_BYTES: usize = 16 << 20;

/// A board or a step: its batch's number in the high half, then its lane, then a bit for the board after.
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

/// A batch, and the place of its moves in their line. A board alone has that of the move that led to it.
#[derive(Clone, Copy)]
pub struct PlacedBatch<'a> {
    pub batch: &'a dyn MoveBatch,
    pub depth: u32,
}

/// The depth of the move that led to a board.
pub fn depth_of_board(depth_of_batch: u32, moment: Moment) -> u32 {
    if moment == Moment::After { depth_of_batch } else { depth_of_batch.saturating_sub(1) }
}

/// The primitives that have columns, with the weights in force.
pub trait Columned {
    fn columns_of(&self, primitive: usize) -> usize;
    fn fill(&self, primitive: usize, batch: &dyn MoveBatch, moment: Moment, out: &mut [f64]) -> Result<()>;
    fn terms(&self, kind: PrimitiveKind) -> &[Term];
}

/// Working memory, kept between calls.
#[derive(Default)]
pub struct Shelf {
    /// One for each batch that a call is given.
    given: Vec<Measured>,
    places: Vec<Place>,
    /// Indexes into `places`, oldest first.
    held: Vec<usize>,
    free: Vec<usize>,
    /// The sums of the `bytes` of the places that are held, and of every place's `most_bytes`.
    bytes_held: usize,
    bytes_taken: usize,
}

#[derive(Default)]
struct Place {
    batch: Option<Box<dyn MoveBatch>>,
    depth: u32,
    /// The next sweep is to spare it.
    is_kept: bool,
    measured: Measured,
    /// Of its batch and what has been measured of it.
    bytes: usize,
    /// Memory that is used again does not shrink.
    most_bytes: usize,
}

/// The primitives of one batch that have been read so far.
#[derive(Default)]
struct Measured {
    inputs: Vec<MeasuredInput>,
    values: Vec<f64>,
    values_in_use: usize,
}

#[derive(Clone, Copy)]
struct MeasuredInput {
    primitive: usize,
    moment: Moment,
    start: usize,
    stride: usize,
}

/// The batches that were given have the first numbers.
pub struct Explorer<'a> {
    shelf: &'a mut Shelf,
    given: &'a [PlacedBatch<'a>],
    primitives: &'a dyn Columned,
    pub rng: Option<Rng>,
    pub moves_made: u64,
}

pub enum Way<'a> {
    Moves,
    MovesOf(&'a str),
    Sample,
    MovesAfterSample,
}

/// A batch that has just been made.
pub struct Made {
    pub first: Handle,
    pub lanes: usize,
}

impl Measured {
    #[inline]
    fn forget(&mut self) {
        self.inputs.clear();
        self.values_in_use = 0;
    }

    #[inline]
    fn find_or_fill(
        &mut self,
        primitive: usize,
        moment: Moment,
        batch: &dyn MoveBatch,
        primitives: &dyn Columned,
    ) -> Option<MeasuredInput> {
        if let Some(&known) = self.inputs.iter().find(|known| known.primitive == primitive && known.moment == moment) {
            return Some(known);
        }
        let input = MeasuredInput { primitive, moment, start: self.values_in_use, stride: batch.stride() };
        self.values_in_use += primitives.columns_of(primitive) * input.stride;
        if self.values.len() < self.values_in_use {
            self.values.resize(self.values_in_use, 0.0);
        }
        primitives.fill(primitive, batch, moment, &mut self.values[input.start..self.values_in_use]).ok()?;
        self.inputs.push(input);
        Some(input)
    }
}

impl Shelf {
    /// For after a call, so that a seat that waits for its turn holds little.
    #[inline]
    pub fn trim(&mut self) {
        if self.bytes_taken > MOST_SPARE_BYTES {
            *self = Self::default();
        }
    }

    /// Notes that a place holds so much more. `None` if that is too much in all.
    #[inline]
    fn charge(&mut self, index: usize, bytes: usize) -> Option<()> {
        let place = &mut self.places[index];
        place.bytes += bytes;
        self.bytes_held += bytes;
        self.bytes_taken += place.bytes.saturating_sub(place.most_bytes);
        place.most_bytes = place.most_bytes.max(place.bytes);
        (self.bytes_held <= MOST_BYTES_HELD).then_some(())
    }

    #[cold]
    fn drop_spares(&mut self) {
        for &index in &self.free {
            self.bytes_taken -= std::mem::take(&mut self.places[index]).most_bytes;
        }
    }
}

impl<'a> Explorer<'a> {
    pub fn new(shelf: &'a mut Shelf, given: &'a [PlacedBatch<'a>], primitives: &'a dyn Columned) -> Self {
        if shelf.given.len() < given.len() {
            shelf.given.resize_with(given.len(), Measured::default);
        }
        for measured in &mut shelf.given[..given.len()] {
            measured.forget();
        }
        let mut explorer = Self { shelf, given, primitives, rng: None, moves_made: 0 };
        explorer.sweep(0);
        explorer
    }

    #[inline]
    pub fn batch(&self, number: usize) -> Option<PlacedBatch<'_>> {
        let Some(index) = number.checked_sub(self.given.len()) else { return Some(self.given[number]) };
        let place = self.shelf.places.get(index)?;
        Some(PlacedBatch { batch: place.batch.as_deref()?, depth: place.depth })
    }

    #[inline]
    pub fn batches_held(&self) -> usize {
        self.shelf.held.len()
    }

    /// One column of a primitive.
    #[inline]
    pub fn read(&mut self, handle: Handle, primitive: usize, column: usize) -> Option<f64> {
        let number = handle.batch();
        let index = number.checked_sub(self.given.len());
        let (batch, measured) = match index {
            None => (self.given[number].batch, &mut self.shelf.given[number]),
            Some(index) => {
                let place = self.shelf.places.get_mut(index)?;
                (place.batch.as_deref()?, &mut place.measured)
            }
        };
        let known = measured.values_in_use;
        let input = measured.find_or_fill(primitive, handle.moment(), batch, self.primitives)?;
        let value = measured.values.get(input.start + column * input.stride + handle.lane()).copied();
        if let (Some(index), more @ 1..) = (index, measured.values_in_use - known) {
            self.shelf.charge(index, more * size_of::<f64>())?;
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
    pub fn go_on(&mut self, from: Handle, way: Way<'_>) -> Option<Made> {
        let index = self.take_place()?;
        let mut spare = self.shelf.places[index].batch.take();
        let source = match from.batch().checked_sub(self.given.len()) {
            None => self.given[from.batch()],
            Some(source) => {
                let place = self.shelf.places.get(source)?;
                PlacedBatch { batch: place.batch.as_deref()?, depth: place.depth }
            }
        };
        let is_move = !matches!(way, Way::Sample);
        let how = match way {
            Way::Moves => Onward::Moves,
            Way::MovesOf(name) => Onward::MovesOf(name),
            Way::Sample => Onward::Sample(self.rng.as_mut()?),
            Way::MovesAfterSample => Onward::MovesAfterSample(self.rng.as_mut()?),
        };
        source.batch.go_on(from.moment(), from.lane(), how, &mut spare).ok()?;
        let depth = depth_of_board(source.depth, from.moment()).saturating_add(is_move.into());
        let lanes = if is_move { spare.as_ref()?.moves().len() } else { 0 };
        self.moves_made += lanes as u64;

        self.shelf.charge(index, spare.as_ref()?.bytes())?;
        let place = &mut self.shelf.places[index];
        place.batch = spare;
        place.depth = depth;
        place.measured.forget();
        Some(Made { first: Handle::new(self.given.len() + index, 0, Moment::After), lanes })
    }

    #[inline]
    pub fn keep(&mut self, handle: Handle) {
        if let Some(index) = handle.batch().checked_sub(self.given.len())
            && let Some(place) = self.shelf.places.get_mut(index)
        {
            place.is_kept = true;
        }
    }

    /// Lets go of the batches that came after the `first` few, but for those that `keep` has named.
    pub fn sweep(&mut self, first: usize) {
        let Shelf { places, held, free, bytes_held, .. } = &mut *self.shelf;
        let mut kept = first;
        for position in first..held.len() {
            let index = held[position];
            if std::mem::take(&mut places[index].is_kept) {
                held[kept] = index;
                kept += 1;
            } else {
                *bytes_held -= std::mem::take(&mut places[index].bytes);
                free.push(index);
            }
        }
        held.truncate(kept);
        for &index in &held[..first.min(kept)] {
            places[index].is_kept = false;
        }
        if self.shelf.bytes_taken > self.shelf.bytes_held + MOST_SPARE_BYTES {
            self.shelf.drop_spares();
        }
    }

    #[inline(always)]
    fn take_place(&mut self) -> Option<usize> {
        let shelf = &mut *self.shelf;
        let index = match shelf.free.pop() {
            Some(index) => index,
            None if shelf.places.len() == MOST_BATCHES_HELD => return None,
            None => {
                shelf.places.push(Place::default());
                shelf.places.len() - 1
            }
        };
        shelf.held.push(index);
        Some(index)
    }
}
