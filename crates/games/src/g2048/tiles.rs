//! The operations that both board representations, `Bitboard` and `ByteBoard`, provide.

use plotwright_core::{Cell, Grid, Rng, RowScoreTable};

use super::rules::Spawn;
use super::{MAX_SIZE, Mechanics, tile_of};

/// A square of ranks: 0 for an empty cell, else the base-2 logarithm of its tile.
pub trait TileBoard: Copy + Eq + Default + Send + Sync + 'static {
    /// The number of bits that one cell takes in a row's word.
    const CELL_BITS: usize;
    /// The number of cells that a row has room for. Cell numbers use this stride, whatever the board's size.
    const ROW_CELLS: usize;
    /// The distance between the bits of neighbouring cells in `empty_mask`.
    const MASK_STRIDE: usize = 64 / (Self::ROW_CELLS * Self::ROW_CELLS);
    /// The bits of `empty_mask` that belong to the leftmost column.
    const FIRST_COLUMN: u64 = u64::MAX / ((1 << (64 / Self::ROW_CELLS)) - 1);

    fn size(&self) -> usize;
    /// The cells of one row, with the leftmost in the lowest bits.
    fn row(&self, row: usize) -> u64;
    fn set_row(&mut self, row: usize, line: u64);
    /// Returns `line` slid to the left, and slid to the right.
    fn slide_row(&self, mechanics: &Mechanics, line: u64) -> [u64; 2];
    /// Whether the two boards differ in any row other than `row`.
    fn differs_outside(&self, other: &Self, row: usize) -> bool;
    fn transposed(self) -> Self;
    /// A bit for each empty cell, `MASK_STRIDE` apart.
    fn empty_mask(&self) -> u64;
    /// A bit for each empty cell, packed row by row with no padding.
    fn empty_cells(&self) -> u64;
    /// The rows, with one byte for each cell.
    fn rows_as_bytes(&self) -> [u64; MAX_SIZE];
    fn slid(self, mechanics: &Mechanics, direction: usize) -> Self;
    fn gained(self, mechanics: &Mechanics, direction: usize) -> u64;
    fn key(&self) -> u64;

    #[inline(always)]
    fn rank(&self, row: usize, column: usize) -> u8 {
        (self.row(row) >> (column * Self::CELL_BITS) & ((1 << Self::CELL_BITS) - 1)) as u8
    }

    /// The board with a tile added on an empty cell.
    #[inline(always)]
    fn with(mut self, row: usize, column: usize, rank: u8) -> Self {
        self.set_row(row, self.row(row) | u64::from(rank) << (column * Self::CELL_BITS));
        self
    }

    /// The number of the first cell whose bit is set in a mask laid out like `empty_mask`.
    #[inline(always)]
    fn first_cell(mask: u64) -> usize {
        mask.trailing_zeros() as usize % 64 / Self::MASK_STRIDE
    }

    /// Whether one more slide might not fit this representation.
    #[inline(always)]
    fn may_overflow(self) -> bool {
        false
    }

    /// Spawns a random tile, which needs an empty cell. Stored games rely on the cell being drawn before the tile.
    #[inline(always)]
    fn with_random_tile(self, mechanics: &Mechanics, rng: &mut Rng) -> Self {
        let (cell, rank) = self.random_tile(mechanics, rng);
        self.with(cell / self.size(), cell % self.size(), rank)
    }

    /// Draws the cell, counted row by row, and the rank of a new tile.
    #[inline]
    fn random_tile(self, mechanics: &Mechanics, rng: &mut Rng) -> (usize, u8) {
        let mut empty = self.empty_cells();
        for _ in 0..rng.below(empty.count_ones().into()) {
            empty &= empty - 1;
        }
        let cell = empty.trailing_zeros() as usize;
        let spawn = mechanics.spawns[rng.weighted(mechanics.spawns.iter().map(|spawn| spawn.share))];
        (cell, spawn.rank)
    }

    /// Calls `visit` for every possible spawn, with its probability, the new board, and that board's four slides.
    #[inline(always)]
    fn for_each_spawn(self, mechanics: &Mechanics, mut visit: impl FnMut(f64, Self, [Self; 4])) {
        let columns = self.transposed();
        let vertical = columns.rows_slid(mechanics);
        let horizontal = self.rows_slid(mechanics);
        let mut empty = self.empty_mask();
        let share = 1.0 / f64::from(empty.count_ones());
        while empty != 0 {
            let row = Self::first_cell(empty) / Self::ROW_CELLS;
            let column = Self::first_cell(empty) % Self::ROW_CELLS;
            empty &= empty - 1;
            for &Spawn { rank, share: probability } in &mechanics.spawns {
                // A new tile changes one row and one column, so the rest of each slide is reused.
                let spawned = self.with(row, column, rank);
                let [up, down] = columns.with(column, row, rank).one_row_slid(mechanics, column, vertical);
                let [left, right] = spawned.one_row_slid(mechanics, row, horizontal);
                visit(probability * share, spawned, [up.transposed(), down.transposed(), left, right]);
            }
        }
    }

    /// Sums `table` over each board's rows and columns. Returns false if this representation has no fast way to do so.
    fn line_totals(_boards: &[Self], _table: &RowScoreTable, _out: &mut [f64]) -> bool {
        false
    }

    #[inline(always)]
    fn slides(self, mechanics: &Mechanics) -> [Self; 4] {
        let [up, down] = self.transposed().rows_slid(mechanics);
        let [left, right] = self.rows_slid(mechanics);
        [up.transposed(), down.transposed(), left, right]
    }

    /// The board slid to the left, and slid to the right.
    #[inline(always)]
    fn rows_slid(self, mechanics: &Mechanics) -> [Self; 2] {
        (0..self.size()).fold([self; 2], |slid, row| self.one_row_slid(mechanics, row, slid))
    }

    /// Slides one row to the left and to the right, and writes the results into the two boards of `others`.
    #[inline(always)]
    fn one_row_slid(&self, mechanics: &Mechanics, row: usize, mut others: [Self; 2]) -> [Self; 2] {
        let [left, right] = self.slide_row(mechanics, self.row(row));
        others[0].set_row(row, left);
        others[1].set_row(row, right);
        others
    }

    #[inline(always)]
    fn ranks(&self) -> impl Iterator<Item = u8> {
        let size = self.size();
        (0..size * size).map(move |cell| self.rank(cell / size, cell % size))
    }

    /// The ranks of row `index`, or of that column if `is_column`, padded with zeros.
    #[inline(always)]
    fn line(&self, index: usize, is_column: bool) -> [u8; MAX_SIZE] {
        let rank = |at| if is_column { self.rank(at, index) } else { self.rank(index, at) };
        std::array::from_fn(|at| if at < self.size() { rank(at) } else { 0 })
    }

    fn max_rank(&self) -> u8 {
        self.ranks().max().unwrap_or(0)
    }

    fn grid(&self) -> Grid {
        let row = |row| (0..self.size()).map(|column| Cell::Tile(tile_of(self.rank(row, column)))).collect();
        Grid((0..self.size()).map(row).collect())
    }
}
