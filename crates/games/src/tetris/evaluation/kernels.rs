//! SIMD kernels for the board primitives, each of which measures a vector of boards. They use only integer arithmetic,
//! so every instruction set gives the same results. `primitives.rs` defines what each one measures.

use fearless_simd::prelude::*;

use super::blocks::Block;
use super::word::Word;
use crate::tetris::rules::{WIDTH, rows_below};

/// A vector of boards, one in each SIMD lane.
pub struct Boards<S: Simd, W: Word> {
    pub(super) simd: S,
    pub(super) columns: [W::Lanes<S>; WIDTH],
    pub(super) heights: [W::Lanes<S>; WIDTH],
    cells: W::Lanes<S>,
    pub(super) rows: u32,
}

/// Sums `$term` over `$x`. This is a macro because a closure would not inherit the SIMD target features.
macro_rules! sum {
    ($boards:expr, $x:ident in $range:expr => $term:expr) => {{
        let mut total = $boards.splat(0);
        for $x in $range {
            total += $term;
        }
        total
    }};
}
pub(super) use sum;

impl<S: Simd, W: Word> Boards<S, W> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block<W>, first: usize, rows: u32) -> Self {
        let lanes = first..first + W::Lanes::<S>::LEN;
        let zeros = [W::splat(simd, 0); WIDTH];
        let cells = W::Lanes::from_slice(simd, &block.cells[lanes.clone()]);
        let mut boards = Self { simd, columns: zeros, heights: zeros, cells, rows };
        for x in 0..WIDTH {
            boards.columns[x] = W::Lanes::from_slice(simd, &block.columns[x][lanes.clone()]);
            boards.heights[x] = W::Lanes::from_slice(simd, &block.heights[x][lanes.clone()]);
        }
        boards
    }

    #[inline(always)]
    pub fn holes(&self) -> W::Lanes<S> {
        self.total_height() - self.cells
    }

    #[inline(always)]
    pub fn row_transitions(&self) -> W::Lanes<S> {
        let c = &self.columns;
        let rows = self.splat(rows_below(self.rows));
        // Count the openings (a filled cell or wall with an empty cell to its right). Each makes two transitions.
        let openings = sum!(self, x in 0..WIDTH / 2 => {
            let before = if x == 0 { self.splat(!0) } else { c[2 * x - 1] };
            // Two openings are never adjacent, so one population count covers two columns.
            (((before & !c[2 * x]) | (c[2 * x] & !c[2 * x + 1])) & rows).count_ones()
        });
        // Rows too high for the word are empty, and have one opening each.
        (openings + self.splat(self.rows.saturating_sub(W::ROWS))) << 1u32
    }

    #[inline(always)]
    pub fn column_transitions(&self) -> W::Lanes<S> {
        let c = &self.columns;
        let floor = self.splat(1);
        // Going up a column from the floor, filled turns to empty once more often than empty turns to filled.
        let openings = sum!(self, x in 0..WIDTH => ((c[x] << 1u32 | floor) & !c[x]).count_ones());
        openings + openings - self.splat(WIDTH as u32)
    }

    #[inline(always)]
    pub fn wells(&self) -> W::Lanes<S> {
        let mut cells = self.well_cells();
        // Well cells are never adjacent in a row, so one population count covers two columns.
        let mut total = sum!(self, x in 0..WIDTH / 2 => (cells[2 * x] | cells[2 * x + 1]).count_ones());
        loop {
            let mut any_fell = self.splat(0);
            for (cells, column) in cells.iter_mut().zip(self.columns) {
                *cells = (*cells >> 1u32) & !column;
                any_fell |= *cells;
            }
            if !self.any(any_fell) {
                return total;
            }
            total += self.count_sparse(&cells);
        }
    }

    #[inline(always)]
    pub fn well_runs(&self) -> W::Lanes<S> {
        let mut runs = self.well_cells();
        for (run, column) in runs.iter_mut().zip(self.columns) {
            *run = self.flood_down(*run, !column);
        }
        let mut total = self.splat(0);
        loop {
            let cells = self.count_sparse(&runs);
            total += cells;
            if !self.any(cells) {
                return total;
            }
            for run in &mut runs {
                *run &= *run >> 1u32;
            }
        }
    }

    #[inline(always)]
    pub fn hole_depth(&self) -> W::Lanes<S> {
        sum!(self, x in 0..WIDTH => (self.columns[x] & (self.columns[x] + self.splat(1))).count_ones())
    }

    #[inline(always)]
    pub fn covered_cells(&self) -> W::Lanes<S> {
        sum!(self, x in 0..WIDTH => {
            let holes = self.hole_cells(x);
            holes.simd_eq(W::truncated(0)).select(holes, self.heights[x] - W::bit_length::<S>(holes))
        })
    }

    #[inline(always)]
    pub fn rows_with_holes(&self) -> W::Lanes<S> {
        let mut rows = self.splat(0);
        for x in 0..WIDTH {
            rows |= self.hole_cells(x);
        }
        rows.count_ones()
    }

    #[inline(always)]
    pub fn sealed_holes(&self) -> W::Lanes<S> {
        let mut sealed = self.columns;
        for (x, sealed) in sealed.iter_mut().enumerate() {
            *sealed = self.hole_cells(x);
        }
        // The empty cells that are known to be open, with a column of wall on either side.
        let mut air = [self.splat(0); WIDTH + 2];
        for x in 0..WIDTH {
            air[x + 1] = !(self.columns[x] | sealed[x]);
        }
        loop {
            let mut opened = self.splat(0);
            for x in 0..WIDTH {
                let reached = sealed[x] & (air[x + 1] << 1u32 | air[x + 1] >> 1u32 | air[x + 2] | air[x]);
                opened |= reached;
                sealed[x] ^= reached;
                air[x + 1] |= reached;
            }
            if !self.any(opened) {
                return sum!(self, x in 0..WIDTH => sealed[x].count_ones());
            }
        }
    }

    #[inline(always)]
    pub fn max_height(&self) -> W::Lanes<S> {
        let mut highest = self.heights[0];
        for height in self.heights {
            highest = highest.max(height);
        }
        highest
    }

    #[inline(always)]
    pub fn min_height(&self) -> W::Lanes<S> {
        let mut lowest = self.heights[0];
        for height in self.heights {
            lowest = lowest.min(height);
        }
        lowest
    }

    #[inline(always)]
    pub fn total_height(&self) -> W::Lanes<S> {
        sum!(self, x in 0..WIDTH => self.heights[x])
    }

    #[inline(always)]
    pub fn free_rows(&self) -> W::Lanes<S> {
        self.splat(self.rows).saturating_sub(self.max_height())
    }

    /// The result is signed, because the edge columns may be higher than all the inner ones.
    #[inline(always)]
    pub fn edge_drop(&self) -> W::Lanes<S> {
        let mut inner = self.splat(0);
        for x in 1..WIDTH - 1 {
            inner = inner.max(self.heights[x]);
        }
        inner - self.heights[0].min(self.heights[WIDTH - 1])
    }

    #[inline(always)]
    pub fn bumpiness(&self) -> W::Lanes<S> {
        let heights = self.heights;
        sum!(self, x in 1..WIDTH => self.distance(heights[x - 1], heights[x]))
    }

    #[inline(always)]
    pub fn pattern_diversity(&self) -> W::Lanes<S> {
        let heights = self.heights;
        let mut seen = self.splat(0);
        for x in 1..WIDTH {
            // Differences outside -2..=2 wrap or exceed 4, and all land on bit 5.
            seen |= W::bit(self.simd, (heights[x] - heights[x - 1] + self.splat(2)).min(self.splat(5)));
        }
        (seen & self.splat(31)).count_ones()
    }

    /// The number of adjacent pairs of columns in which the right one is `rise` rows higher.
    #[inline(always)]
    pub fn rises(&self, rise: i32) -> W::Lanes<S> {
        let heights = self.heights;
        sum!(self, x in 1..WIDTH => self.one_if((heights[x] - heights[x - 1]).simd_eq(W::truncated(rise as u32))))
    }

    /// The number of adjacent pairs of columns whose heights differ by `low` to `high` rows, in either direction.
    #[inline(always)]
    pub fn gaps(&self, low: u32, high: u32) -> W::Lanes<S> {
        let heights = self.heights;
        sum!(self, x in 1..WIDTH => {
            let beyond_low = self.distance(heights[x - 1], heights[x]) - self.splat(low);
            self.one_if(beyond_low.simd_le(self.splat(high - low)))
        })
    }

    #[inline(always)]
    pub(super) fn distance(&self, a: W::Lanes<S>, b: W::Lanes<S>) -> W::Lanes<S> {
        a.max(b) - a.min(b)
    }

    /// A mask of the lowest `count` rows.
    #[inline(always)]
    pub(super) fn rows_below(&self, count: W::Lanes<S>) -> W::Lanes<S> {
        W::bit(self.simd, count) - self.splat(1)
    }

    #[inline(always)]
    pub(super) fn splat(&self, value: u32) -> W::Lanes<S> {
        W::splat(self.simd, value)
    }

    #[inline(always)]
    pub(super) fn one_if(&self, mask: <W::Lanes<S> as SimdBase<S>>::Mask) -> W::Lanes<S> {
        mask.select(self.splat(1), self.splat(0))
    }

    #[inline(always)]
    pub(super) fn any(&self, words: W::Lanes<S>) -> bool {
        !words.simd_eq(W::truncated(0)).all_true()
    }

    #[inline(always)]
    fn hole_cells(&self, x: usize) -> W::Lanes<S> {
        self.rows_below(self.heights[x]) ^ self.columns[x]
    }

    #[inline(always)]
    fn well_cells(&self) -> [W::Lanes<S>; WIDTH] {
        let c = &self.columns;
        let mut cells = self.columns;
        for x in 0..WIDTH {
            cells[x] = !c[x] & c[if x == 0 { 1 } else { x - 1 }] & c[if x == WIDTH - 1 { x - 1 } else { x + 1 }];
        }
        cells
    }

    /// Counts the bits of ten columns. Adjacent columns seldom share a row, so five population counts usually suffice.
    #[inline(always)]
    fn count_sparse(&self, cells: &[W::Lanes<S>; WIDTH]) -> W::Lanes<S> {
        let mut shared = self.splat(0);
        for x in 0..WIDTH / 2 {
            shared |= cells[2 * x] & cells[2 * x + 1];
        }
        let either = sum!(self, x in 0..WIDTH / 2 => (cells[2 * x] | cells[2 * x + 1]).count_ones());
        if !self.any(shared) {
            return either;
        }
        either + sum!(self, x in 0..WIDTH / 2 => (cells[2 * x] & cells[2 * x + 1]).count_ones())
    }

    /// Extends each of `cells` downwards for as long as the cells below it are in `open`.
    #[inline(always)]
    fn flood_down(&self, mut cells: W::Lanes<S>, mut open: W::Lanes<S>) -> W::Lanes<S> {
        for step in 0..W::ROWS.ilog2() {
            cells |= open & (cells >> (1u32 << step));
            open &= open >> (1u32 << step);
        }
        cells
    }
}
