//! N-tuple networks. A board's value is the sum of one table entry for each tuple of cells in each of 8 symmetries.

use fearless_simd::{Level, dispatch};
use plotwright_core::{LANE_BLOCK, Moment, MoveBatch};

use crate::{EntryOrder, TableShape, order};

/// A number for each lane of a block.
type Lanes = [u32; LANE_BLOCK];

const SYMMETRIES: usize = 8;
/// This many independent sums are computed at once, to hide the latency of addition.
const LANES_TOGETHER: usize = 4;

/// Computes which table entries each board of a batch uses.
pub struct TupleIndexer {
    level: Level,
    cells: usize,
    ranks: u32,
    order: EntryOrder,
    tables: Vec<Table>,
}

struct Table {
    /// The table's offset among the model's parameters.
    start: u32,
    /// The table's tuple under each symmetry, in the order in which their entries are added.
    tuples: [Vec<usize>; SYMMETRIES],
}

/// The indexes, among a model's parameters, of the entries that a batch's boards use.
#[derive(Default)]
pub struct Places {
    /// All the lookups of the first block of lanes, then those of the second, and so on.
    blocks: Vec<Lanes>,
    lookups: usize,
    lanes: usize,
    /// Scratch space for the current block: each cell's rank, and that rank with its bits spread for interleaving.
    ranks: Vec<Lanes>,
    digits: Vec<Lanes>,
}

/// Maps a cell through a symmetry. The three bits of `symmetry` select a mirror, a flip and a transposition.
fn reflected(cell: usize, symmetry: usize, side: usize) -> usize {
    let mut row = cell / side;
    let mut column = cell % side;
    if symmetry & 1 != 0 {
        column = side - 1 - column;
    }
    if symmetry & 2 != 0 {
        row = side - 1 - row;
    }
    if symmetry & 4 != 0 { column * side + row } else { row * side + column }
}

impl TupleIndexer {
    pub fn new(shape: &TableShape, order: EntryOrder, level: Level) -> Self {
        let mut tables = Vec::new();
        for (tuple, tensor) in shape.tuples.iter().zip(shape.tensors()) {
            let in_symmetry = |symmetry| tuple.iter().map(|&cell| reflected(cell, symmetry, shape.side)).collect();
            tables.push(Table { start: tensor.start as u32, tuples: std::array::from_fn(in_symmetry) });
        }
        Self { level, cells: shape.side * shape.side, ranks: shape.ranks as u32, order, tables }
    }

    /// How many entries make up one board's value.
    pub fn count(&self) -> usize {
        SYMMETRIES * self.tables.len()
    }

    pub fn locate(&self, batch: &dyn MoveBatch, moment: Moment, places: &mut Places) {
        places.lanes = batch.moves().len();
        places.lookups = self.count();
        places.ranks.resize(self.cells, Lanes::default());
        places.digits.resize(self.cells, Lanes::default());
        let needed = places.lanes.div_ceil(LANE_BLOCK) * self.count();
        if places.blocks.len() < needed {
            places.blocks.resize(needed, Lanes::default());
        }
        for (index, block) in places.blocks[..needed].chunks_exact_mut(self.count()).enumerate() {
            if let Some(squares) = batch.squares() {
                squares.fill_ranks(moment, index * LANE_BLOCK, &mut places.ranks);
            }
            dispatch!(self.level, _ => self.locate_block(&mut places.ranks, &mut places.digits, block));
        }
    }

    #[inline(always)]
    fn locate_block(&self, ranks: &mut [Lanes], digits: &mut [Lanes], block: &mut [Lanes]) {
        for rank in ranks.as_flattened_mut() {
            *rank = (*rank).min(self.ranks - 1);
        }
        let mut length = 0;
        for (table, block) in self.tables.iter().zip(block.chunks_exact_mut(SYMMETRIES)) {
            if self.order == EntryOrder::Interleaved && length != table.tuples[0].len() {
                length = table.tuples[0].len();
                for (digit, &rank) in digits.as_flattened_mut().iter_mut().zip(ranks.as_flattened()) {
                    *digit = order::spread_bits(rank, length);
                }
            }
            for (tuple, places) in table.tuples.iter().zip(block) {
                let within = match self.order {
                    EntryOrder::Plain => number_of(tuple, ranks, self.ranks),
                    EntryOrder::Interleaved => number_of(tuple, digits, 2),
                };
                *places = within.map(|within| table.start + within);
            }
        }
    }
}

/// For each lane, the number in `base` whose digits are the values of these cells.
#[inline(always)]
fn number_of(cells: &[usize], digits: &[Lanes], base: u32) -> Lanes {
    let mut numbers = Lanes::default();
    for &cell in cells {
        for (number, digit) in numbers.iter_mut().zip(&digits[cell]) {
            *number = *number * base + digit;
        }
    }
    numbers
}

impl Places {
    /// Writes the value of each board. `out` is padded as a batch's columns are.
    #[inline(always)]
    pub fn add_up(&self, entry: impl Fn(usize) -> f32, out: &mut [f64]) {
        for first in (0..self.lanes).step_by(LANES_TOGETHER) {
            let group = first % LANE_BLOCK / LANES_TOGETHER;
            let mut sums = [0.0_f32; LANES_TOGETHER];
            for places in self.block_of(first) {
                for (sum, &place) in sums.iter_mut().zip(&places.as_chunks::<LANES_TOGETHER>().0[group]) {
                    *sum += entry(place as usize);
                }
            }
            out[first..first + LANES_TOGETHER].copy_from_slice(&sums.map(f64::from));
        }
    }

    #[inline(always)]
    pub fn of_lane(&self, lane: usize) -> impl Iterator<Item = u32> {
        self.block_of(lane).iter().map(move |places| places[lane % LANE_BLOCK])
    }

    #[inline(always)]
    fn block_of(&self, lane: usize) -> &[Lanes] {
        &self.blocks[lane / LANE_BLOCK * self.lookups..][..self.lookups]
    }
}
