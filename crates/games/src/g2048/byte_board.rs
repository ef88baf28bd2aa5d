//! The board representation for any size and any tile: a `u64` for each row, and a byte for each cell.

use plotwright_core::mix;

use super::{MAX_SIZE, Mechanics, TileBoard};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteBoard {
    /// The rows from the top down. The leftmost cell of a row is its lowest byte.
    rows: [u64; MAX_SIZE],
    size: usize,
}

#[derive(Debug, PartialEq)]
pub struct Slide {
    pub after: ByteBoard,
    /// The sum of the merged tiles.
    pub gained: u64,
}

/// The lowest bit of each cell.
const CELLS: u64 = 0x0101_0101_0101_0101;

impl ByteBoard {
    pub fn empty(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn of(board: impl TileBoard) -> Self {
        Self { rows: board.rows_as_bytes(), size: board.size() }
    }

    #[inline(always)]
    fn rows(&self) -> &[u64] {
        &self.rows[..self.size]
    }

    pub fn slide(self, mechanics: &Mechanics, direction: usize) -> Slide {
        let is_vertical = direction < 2;
        let mut after = if is_vertical { self.transposed() } else { self };
        let mut gained = 0;
        for row in &mut after.rows[..self.size] {
            let slides = mechanics.slide_line(*row, self.size);
            *row = slides.slid[direction % 2];
            gained += slides.gained;
        }
        Slide { after: if is_vertical { after.transposed() } else { after }, gained }
    }
}

impl TileBoard for ByteBoard {
    const CELL_BITS: usize = 8;
    const ROW_CELLS: usize = MAX_SIZE;

    #[inline(always)]
    fn size(&self) -> usize {
        self.size
    }

    #[inline(always)]
    fn row(&self, row: usize) -> u64 {
        self.rows[row % MAX_SIZE]
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, line: u64) {
        self.rows[row % MAX_SIZE] = line;
    }

    #[inline(always)]
    fn slide_row(&self, mechanics: &Mechanics, line: u64) -> [u64; 2] {
        mechanics.slide_line(line, self.size).slid
    }

    #[inline(always)]
    fn differs_outside(&self, other: &Self, row: usize) -> bool {
        let differing = (0..MAX_SIZE).filter(|&index| self.rows[index] != other.rows[index]).count();
        differing > usize::from(self.row(row) != other.row(row))
    }

    /// Transposes the 8x8 matrix of bytes by swapping its off-diagonal 1x1, 2x2 and then 4x4 blocks.
    #[inline(always)]
    fn transposed(mut self) -> Self {
        for (span, mask) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0x0000_0000_ffff_ffff)] {
            for pair in 0..MAX_SIZE / 2 {
                let upper = pair / span * 2 * span + pair % span;
                let swapped = (self.rows[upper] >> (8 * span) ^ self.rows[upper + span]) & mask;
                self.rows[upper] ^= swapped << (8 * span);
                self.rows[upper + span] ^= swapped;
            }
        }
        self
    }

    #[inline(always)]
    fn empty_mask(&self) -> u64 {
        let inside = u64::MAX >> (64 - self.size);
        let mut mask = 0;
        for (index, row) in self.rows().iter().enumerate() {
            // Ranks are below 128, so adding 127 sets the top bit of every cell that is not empty.
            let empty = !(row + 127 * CELLS) >> 7 & CELLS;
            mask |= (empty.wrapping_mul(0x0102_0408_1020_4080) >> 56 & inside) << (MAX_SIZE * index);
        }
        mask
    }

    fn empty_cells(&self) -> u64 {
        let mask = self.empty_mask().to_le_bytes();
        mask[..self.size].iter().rev().fold(0, |cells, &row| cells << self.size | u64::from(row))
    }

    #[inline(always)]
    fn rows_as_bytes(&self) -> [u64; MAX_SIZE] {
        self.rows
    }

    fn slid(self, mechanics: &Mechanics, direction: usize) -> Self {
        self.slide(mechanics, direction).after
    }

    fn gained(self, mechanics: &Mechanics, direction: usize) -> u64 {
        self.slide(mechanics, direction).gained
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.rows().iter().fold(0, |key, &row| mix(key, row))
    }
}
