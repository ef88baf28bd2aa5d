//! Board primitives, each written once for a vector of boards. They use only integer lanes, so
//! every instruction set gives the same bits.

use fearless_simd::prelude::*;

use super::batch::Block;
use crate::games::tetris::rules::board::{WIDTH, rows_below};

/// A board in each lane.
#[derive(Clone, Copy)]
pub struct Boards<S: Simd> {
    pub(super) simd: S,
    pub(super) columns: [S::u32s; WIDTH],
    pub(super) rows: u32,
}

/// Adds up `$term` for each `$x`. A macro, because a closure would lose the vector target features.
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

impl<S: Simd> Boards<S> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block, first: usize, rows: u32) -> Self {
        let mut columns = [S::u32s::splat(simd, 0); WIDTH];
        for (column, lanes) in columns.iter_mut().zip(&block.columns) {
            *column = S::u32s::from_slice(simd, &lanes[first..first + S::u32s::LEN]);
        }
        Self { simd, columns, rows }
    }

    #[inline(always)]
    pub fn holes(&self) -> S::u32s {
        match self.paired(&self.columns) {
            Some(pairs) => self.total_height() - sum!(self, pair in pairs => pair.count_ones()),
            None => sum!(self, x in 0..WIDTH => self.height(x) - self.columns[x].count_ones()),
        }
    }

    #[inline(always)]
    pub fn row_transitions(&self) -> S::u32s {
        let c = &self.columns;
        let rows = rows_below(self.rows);
        // Going along a row from wall to wall, filled turns to empty as often as empty to filled.
        let openings = sum!(self, x in 0..WIDTH / 2 => {
            let before = if x == 0 { self.splat(!0) } else { c[2 * x - 1] };
            // Two openings are never side by side, so one word holds those of two columns.
            (((before & !c[2 * x]) | (c[2 * x] & !c[2 * x + 1])) & rows).count_ones()
        });
        openings + openings
    }

    #[inline(always)]
    pub fn column_transitions(&self) -> S::u32s {
        match self.paired(&self.columns) {
            Some(pairs) => sum!(self, pair in pairs => (pair ^ (pair << 1u32 | 0x0001_0001)).count_ones()),
            None => sum!(self, column in self.columns => (column ^ (column << 1u32 | 1)).count_ones()),
        }
    }

    #[inline(always)]
    pub fn wells(&self) -> S::u32s {
        let cells = self.well_cells();
        match (self.paired(&cells), self.paired(&self.columns)) {
            (Some(cells), Some(columns)) => self.falls(cells, columns, 0x7fff_7fff),
            _ => self.falls(cells, self.columns, !0),
        }
    }

    /// For each of `cells`, 1 plus the empty cells straight below it that lie within `rows`.
    #[inline(always)]
    fn falls<const N: usize>(&self, mut cells: [S::u32s; N], mut open: [S::u32s; N], rows: u32) -> S::u32s {
        for column in &mut open {
            *column = !*column & rows;
        }
        let mut total = self.splat(0);
        loop {
            let mut any = self.splat(0);
            for (cells, open) in cells.iter_mut().zip(open) {
                total += cells.count_ones();
                *cells = (*cells >> 1u32) & open;
                any |= *cells;
            }
            if !self.any(any) {
                return total;
            }
        }
    }

    /// Two columns to a word, which halves the counting, if every stack leaves the top of a half empty.
    #[inline(always)]
    fn paired(&self, words: &[S::u32s; WIDTH]) -> Option<[S::u32s; WIDTH / 2]> {
        let mut pairs = [self.splat(0); WIDTH / 2];
        let mut any = self.splat(0);
        for (x, pair) in pairs.iter_mut().enumerate() {
            *pair = words[2 * x] | words[2 * x + 1] << 16u32;
            any |= self.columns[2 * x] | self.columns[2 * x + 1];
        }
        if self.any(any >> 15u32) { None } else { Some(pairs) }
    }

    #[inline(always)]
    pub fn well_runs(&self) -> S::u32s {
        let mut runs = self.well_cells();
        for (run, column) in runs.iter_mut().zip(self.columns) {
            *run = flood_down::<S>(*run, !column);
        }
        let mut total = self.splat(0);
        loop {
            total += sum!(self, x in 0..WIDTH / 2 => self.count_both(runs[2 * x], runs[2 * x + 1]));
            let mut any = self.splat(0);
            for run in &mut runs {
                *run &= *run >> 1u32;
                any |= *run;
            }
            if !self.any(any) {
                return total;
            }
        }
    }

    #[inline(always)]
    pub fn hole_depth(&self) -> S::u32s {
        sum!(self, x in 0..WIDTH => (self.columns[x] & (self.columns[x] + 1)).count_ones())
    }

    #[inline(always)]
    pub fn covered_cells(&self) -> S::u32s {
        sum!(self, x in 0..WIDTH => {
            let holes = self.hole_cells(x);
            holes.simd_eq(0).select(holes, self.height(x) - top::<S>(holes))
        })
    }

    #[inline(always)]
    pub fn rows_with_holes(&self) -> S::u32s {
        let mut rows = self.splat(0);
        for x in 0..WIDTH {
            rows |= self.hole_cells(x);
        }
        rows.count_ones()
    }

    #[inline(always)]
    pub fn sealed_holes(&self) -> S::u32s {
        let mut sealed = self.columns;
        for (x, sealed) in sealed.iter_mut().enumerate() {
            *sealed = self.hole_cells(x);
        }
        loop {
            let mut opened = self.splat(0);
            for x in 0..WIDTH {
                let air = !(self.columns[x] | sealed[x]);
                let mut beside = air << 1u32 | air >> 1u32;
                for neighbour in [x.wrapping_sub(1), x + 1] {
                    if neighbour < WIDTH {
                        beside |= !(self.columns[neighbour] | sealed[neighbour]);
                    }
                }
                opened |= sealed[x] & beside;
                sealed[x] &= !beside;
            }
            if !self.any(opened) {
                return sum!(self, x in 0..WIDTH => sealed[x].count_ones());
            }
        }
    }

    #[inline(always)]
    pub fn max_height(&self) -> S::u32s {
        let mut any = self.splat(0);
        for column in self.columns {
            any |= column;
        }
        top::<S>(any)
    }

    #[inline(always)]
    pub fn min_height(&self) -> S::u32s {
        let mut lowest = self.columns[0];
        for column in self.columns {
            lowest = lowest.min(column);
        }
        top::<S>(lowest)
    }

    #[inline(always)]
    pub fn total_height(&self) -> S::u32s {
        sum!(self, x in 0..WIDTH => self.height(x))
    }

    #[inline(always)]
    pub fn free_rows(&self) -> S::u32s {
        self.splat(self.rows).saturating_sub(self.max_height())
    }

    /// Signed: a stack may be highest at its edges.
    #[inline(always)]
    pub fn edge_drop(&self) -> S::u32s {
        let mut inner = self.splat(0);
        for x in 1..WIDTH - 1 {
            inner |= self.columns[x];
        }
        top::<S>(inner) - top::<S>(self.columns[0].min(self.columns[WIDTH - 1]))
    }

    #[inline(always)]
    pub fn bumpiness(&self) -> S::u32s {
        let heights = self.heights();
        sum!(self, x in 1..WIDTH => distance::<S>(heights[x - 1], heights[x]))
    }

    #[inline(always)]
    pub fn pattern_diversity(&self) -> S::u32s {
        let heights = self.heights();
        let mut seen = self.splat(0);
        for x in 1..WIDTH {
            // Differences outside -2..=2 wrap or exceed 4, and all land on bit 5.
            seen |= self.splat(1) << (heights[x] - heights[x - 1] + 2).min(5);
        }
        (seen & 31).count_ones()
    }

    /// Neighbouring pairs in which the right column is `rise` higher.
    #[inline(always)]
    pub fn rises(&self, rise: i32) -> S::u32s {
        let heights = self.heights();
        sum!(self, x in 1..WIDTH => self.one_if((heights[x] - heights[x - 1]).simd_eq(rise as u32)))
    }

    /// Neighbouring pairs whose heights differ by `low` to `high`, either way.
    #[inline(always)]
    pub fn gaps(&self, low: u32, high: u32) -> S::u32s {
        let heights = self.heights();
        sum!(self, x in 1..WIDTH => self.one_if((distance::<S>(heights[x - 1], heights[x]) - low).simd_le(high - low)))
    }

    #[inline(always)]
    pub fn height(&self, x: usize) -> S::u32s {
        top::<S>(self.columns[x])
    }

    #[inline(always)]
    pub(super) fn heights(&self) -> [S::u32s; WIDTH] {
        let mut heights = self.columns;
        for height in &mut heights {
            *height = top::<S>(*height);
        }
        heights
    }

    #[inline(always)]
    pub(super) fn splat(&self, value: u32) -> S::u32s {
        S::u32s::splat(self.simd, value)
    }

    #[inline(always)]
    pub(super) fn one_if(&self, mask: S::mask32s) -> S::u32s {
        mask.select(self.splat(1), self.splat(0))
    }

    #[inline(always)]
    pub(super) fn any(&self, words: S::u32s) -> bool {
        !words.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn hole_cells(&self, x: usize) -> S::u32s {
        ((self.splat(1) << self.height(x)) - 1) ^ self.columns[x]
    }

    #[inline(always)]
    fn well_cells(&self) -> [S::u32s; WIDTH] {
        let c = &self.columns;
        let mut cells = self.columns;
        for x in 0..WIDTH {
            cells[x] = !c[x] & c[if x == 0 { 1 } else { x - 1 }] & c[if x == WIDTH - 1 { x - 1 } else { x + 1 }];
        }
        cells
    }

    /// The bits of two words that seldom overlap, at the usual cost of counting one.
    #[inline(always)]
    fn count_both(&self, a: S::u32s, b: S::u32s) -> S::u32s {
        let either = (a | b).count_ones();
        if self.any(a & b) { either + (a & b).count_ones() } else { either }
    }
}

/// One more than the index of the highest set bit, or 0.
#[inline(always)]
pub(super) fn top<S: Simd>(words: S::u32s) -> S::u32s {
    // Read from the exponent of a float. With the bit below the highest cleared, rounding cannot
    // carry into it.
    let sparse: S::i32s = (words & !(words >> 1u32)).bitcast();
    let float: S::f32s = sparse.to_float();
    (float.bitcast::<S::u32s>() >> 23u32).saturating_sub(126)
}

#[inline(always)]
pub(super) fn distance<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    a.max(b) - a.min(b)
}

/// `cells`, and all that is connected below them through `open`.
#[inline(always)]
fn flood_down<S: Simd>(mut cells: S::u32s, mut open: S::u32s) -> S::u32s {
    for distance in [1u32, 2, 4, 8, 16] {
        cells |= open & (cells >> distance);
        open &= open >> distance;
    }
    cells
}
