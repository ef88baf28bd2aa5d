//! N-tuple networks. A board's value is the sum of one table entry for each tuple of cells in each of 8 symmetries.

use fearless_simd::{Level, dispatch};
use plotwright_core::{LANE_BLOCK, Moment, MoveBatch};

use crate::{EntryOrder, TableShape, order};

/// A number for each lane of a block.
type Lanes = [u32; LANE_BLOCK];

pub const SYMMETRIES: usize = 8;
/// This many independent sums are computed at once, to hide the latency of addition.
const LANES_TOGETHER: usize = 4;

/// Computes which table entries each board of a batch uses.
pub struct TupleIndexer {
    level: Level,
    cells: usize,
    ranks: u32,
    order: EntryOrder,
    /// The tables of the first stage. Those of each later stage lie `stage_entries` further on.
    tables: Vec<Table>,
    stage_entries: u32,
    stages: Vec<u64>,
}

/// How boards with large tiles are looked up.
#[derive(Clone, Copy)]
pub struct LargeTiles {
    /// A board with a tile of this rank or more is looked up as its downgraded copy.
    pub downgrade: Option<u8>,
    /// Boards of later stages use this one's tables.
    pub last_stage: usize,
}

/// What `locate` found out about a board's large tiles.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub stage: u8,
    pub is_downgraded: bool,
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
    /// Empty unless there are stages or downgrading.
    standings: Vec<Standing>,
    /// Scratch space for the current block: each cell's rank, and that rank with its bits spread for interleaving.
    ranks: Vec<Lanes>,
    digits: Vec<Lanes>,
}

/// Maps a cell through a symmetry. The three bits of `symmetry` select a mirror, a flip and a transposition.
pub fn reflected(cell: usize, symmetry: usize, side: usize) -> usize {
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
        let (stage_entries, stages) = (shape.entries() as u32, shape.stages.clone());
        Self { level, cells: shape.side * shape.side, ranks: shape.ranks as u32, order, tables, stage_entries, stages }
    }

    /// How many entries make up one board's value.
    pub fn count(&self) -> usize {
        SYMMETRIES * self.tables.len()
    }

    pub fn locate(&self, batch: &dyn MoveBatch, moment: Moment, large: LargeTiles, places: &mut Places) {
        places.lanes = batch.moves().len();
        places.lookups = self.count();
        places.standings.clear();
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
            dispatch!(self.level, _ => {
                let mut offsets = Lanes::default();
                if !self.stages.is_empty() || large.downgrade.is_some() {
                    let standings = self.standings(&mut places.ranks, large.downgrade);
                    let stages = standings.map(|standing| usize::from(standing.stage).min(large.last_stage));
                    offsets = stages.map(|stage| stage as u32 * self.stage_entries);
                    places.standings.extend(standings);
                }
                self.locate_block(&mut places.ranks, &mut places.digits, offsets, block);
            });
        }
    }

    /// Downgrades the boards that need it, and finds the stage of each.
    #[inline(always)]
    fn standings(&self, ranks: &mut [Lanes], downgrade: Option<u8>) -> [Standing; LANE_BLOCK] {
        let mut standings = [Standing::default(); LANE_BLOCK];
        let mut sums = distinct_tiles(ranks);
        if let Some(from_rank) = downgrade
            && sums.iter().fold(0, |all, sum| all | sum) >> from_rank != 0
        {
            for lane in (0..LANE_BLOCK).filter(|&lane| sums[lane] >> from_rank != 0) {
                let mut board = Vec::from_iter(ranks.iter().map(|cell| cell[lane] as u8));
                plotwright_core::downgrade(&mut board, from_rank);
                ranks.iter_mut().zip(board).for_each(|(cell, rank)| cell[lane] = rank.into());
                standings[lane].is_downgraded = true;
            }
            sums = distinct_tiles(ranks);
        }
        for &start in &self.stages {
            for (standing, sum) in standings.iter_mut().zip(sums) {
                standing.stage += u8::from(sum >= start);
            }
        }
        standings
    }

    #[inline(always)]
    fn locate_block(&self, ranks: &mut [Lanes], digits: &mut [Lanes], offsets: Lanes, block: &mut [Lanes]) {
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
                *places = std::array::from_fn(|lane| offsets[lane] + table.start + within[lane]);
            }
        }
    }
}

/// For each lane, the sum of the board's distinct tiles.
#[inline(always)]
fn distinct_tiles(ranks: &[Lanes]) -> [u64; LANE_BLOCK] {
    let mut sums = [0; LANE_BLOCK];
    for cell in ranks {
        for (sum, rank) in sums.iter_mut().zip(cell) {
            *sum |= 1 << (rank % u64::BITS) & !1;
        }
    }
    sums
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
    pub fn standing(&self, lane: usize) -> Standing {
        self.standings.get(lane).copied().unwrap_or_default()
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
