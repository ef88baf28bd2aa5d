//! The order of a table's entries in memory.

use crate::TableShape;

const BITS_OF_A_RANK: usize = 4;
/// Reordering precomputes the interleaved indexes for this many cells, and reuses them for each run of entries.
const CELLS_OF_A_RUN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryOrder {
    /// The order in files: the ranks of a tuple's cells are the digits of the entry's index.
    Plain,
    /// Morton order: the bits of the ranks are interleaved, lowest bits last. Small tiles are the most common, so the
    /// entries in use fill far fewer cache lines and pages.
    Interleaved,
}

impl EntryOrder {
    pub fn for_training(shape: &TableShape) -> Self {
        if shape.ranks == 1 << BITS_OF_A_RANK { Self::Interleaved } else { Self::Plain }
    }

    /// Calls `visit` for each entry of one stage, with its index in plain order and its index in this order.
    pub fn for_each_entry(self, shape: &TableShape, mut visit: impl FnMut(usize, usize)) {
        for (tuple, tensor) in shape.tuples.iter().zip(shape.tensors()) {
            if self == Self::Plain {
                tensor.span().for_each(|place| visit(place, place));
                continue;
            }
            let run_length = shape.ranks.pow(CELLS_OF_A_RUN.min(tuple.len()) as u32);
            let run: Vec<usize> = (0..run_length).map(|plain| interleaved(plain, tuple.len())).collect();
            for first in tensor.span().step_by(run_length) {
                let first_interleaved = tensor.start + interleaved(first - tensor.start, tuple.len());
                for (plain, interleaved) in run.iter().enumerate() {
                    visit(first + plain, first_interleaved + interleaved);
                }
            }
        }
    }
}

/// Spreads a rank's bits `cells` apart, to leave room for interleaving the ranks of a tuple's other cells.
#[inline(always)]
pub fn spread_bits(rank: u32, cells: usize) -> u32 {
    let mut spread = 0;
    for bit in 0..BITS_OF_A_RANK {
        spread |= (rank >> bit & 1) << (bit * cells);
    }
    spread
}

fn interleaved(plain: usize, cells: usize) -> usize {
    let rank_of = |cell: usize| (plain >> (cell * BITS_OF_A_RANK)) as u32 % (1 << BITS_OF_A_RANK);
    (0..cells).map(|cell| (spread_bits(rank_of(cell), cells) as usize) << cell).sum()
}
