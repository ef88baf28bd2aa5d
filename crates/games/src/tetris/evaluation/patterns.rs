//! SIMD kernels that look for shapes in the stack: the main well, T-spin slots, and places where a piece fits flush.

use fearless_simd::prelude::*;

use super::kernels::{Boards, sum};
use super::word::Word;
use crate::tetris::rules::WIDTH;

impl<S: Simd, W: Word> Boards<S, W> {
    /// The index of the lowest column. Ties go to the leftmost.
    #[inline(always)]
    pub fn well_column(&self) -> W::Lanes<S> {
        let mut lowest = self.splat(!0);
        for x in 0..WIDTH {
            lowest = lowest.min(self.heights[x] << 4u32 | self.splat(x as u32));
        }
        lowest & self.splat(15)
    }

    #[inline(always)]
    pub fn well_depth(&self) -> W::Lanes<S> {
        let floor = self.min_height();
        let ready = self.rows_lacking()[0] | self.rows_below(floor);
        (ready & !(ready + self.splat(1))).count_ones() - floor
    }

    /// The sum of the height differences, or of their squares, as if the lowest column were not there.
    #[inline(always)]
    pub fn stack_bumpiness(&self, squared: bool) -> W::Lanes<S> {
        let heights = self.heights;
        let well = self.well_column();
        let mut stack = heights;
        for x in 0..WIDTH - 1 {
            stack[x] = well.simd_gt(W::truncated(x as u32)).select(heights[x], heights[x + 1]);
        }
        sum!(self, x in 1..WIDTH - 1 => {
            let gap = self.distance(stack[x - 1], stack[x]);
            if squared { gap * gap } else { gap }
        })
    }

    #[inline(always)]
    pub fn t_slots(&self) -> W::Lanes<S> {
        let sky = self.sky();
        sum!(self, x in 1..WIDTH - 1 => self.one_if(self.t_slot_rows(&sky, x).simd_ne(W::truncated(0))))
    }

    #[inline(always)]
    pub fn t_slot_lines(&self) -> W::Lanes<S> {
        let sky = self.sky();
        let mut slots = self.splat(0);
        for x in 1..WIDTH - 1 {
            slots |= self.t_slot_rows(&sky, x);
        }
        let [one, _, three] = self.rows_lacking();
        let upper = slots & three;
        let lower = slots & (one << 1u32);
        self.one_if((upper | lower).simd_ne(W::truncated(0))) + self.one_if((upper & lower).simd_ne(W::truncated(0)))
    }

    /// Counts the places that have the floor of a T-slot and room for the T's arms, but no overhang yet.
    #[inline(always)]
    pub fn t_notches(&self) -> W::Lanes<S> {
        let h = self.heights;
        sum!(self, x in 1..WIDTH - 1 => {
            let is_notch = h[x - 1].simd_eq(h[x + 1]) & h[x].simd_lt(h[x - 1]);
            // An overhang needs a higher column to rest on.
            let mut support = self.splat(0);
            for side in [x.wrapping_sub(2), x + 2] {
                if side < WIDTH {
                    support = support.max(h[side]);
                }
            }
            self.one_if(is_notch & support.simd_gt(h[x - 1]))
        })
    }

    /// The most lines that a vertical T would clear when kicked in under an overhang, as in a T-spin triple.
    #[inline(always)]
    pub fn t_twist_lines(&self) -> W::Lanes<S> {
        let c = &self.columns;
        let sky = self.sky();
        let mut slots = self.splat(0);
        for x in 0..WIDTH - 2 {
            for (stem, nose, approach, back) in [(x, x + 1, x + 2, x.wrapping_sub(1)), (x + 2, x + 1, x, x + 3)] {
                let wall = if back < WIDTH { c[back] } else { self.splat(!0) };
                // Rows are counted from the slot's lowest cell.
                let shaft = !(c[stem] | c[stem] >> 1u32 | c[stem] >> 2u32 | c[stem] >> 3u32) & c[stem] >> 4u32;
                let notch = c[nose] & !(c[nose] >> 1u32) & c[nose] >> 2u32;
                slots |= shaft & notch & (sky[nose] & sky[approach]) >> 3u32 & wall & wall >> 2u32;
            }
        }
        if !self.any(slots) {
            return slots;
        }
        let [one, two, _] = self.rows_lacking();
        let low = slots & one;
        let middle = slots & two >> 1u32;
        let high = slots & one >> 2u32;
        let at_least_two = (low & middle) | (low & high) | (middle & high);
        self.one_if((low | middle | high).simd_ne(W::truncated(0)))
            + self.one_if(at_least_two.simd_ne(W::truncated(0)))
            + self.one_if((low & middle & high).simd_ne(W::truncated(0)))
    }

    /// How many of the seven pieces can be dropped somewhere without leaving a hole.
    #[inline(always)]
    pub fn fitting_pieces(&self) -> W::Lanes<S> {
        let heights = self.heights;
        // Bit x of `by_rise[r + 2]` is set where column x + 1 is r higher than column x.
        let mut by_rise = [self.splat(0); 5];
        for x in 0..WIDTH - 1 {
            let rise = heights[x + 1] - heights[x] + self.splat(2);
            for (index, columns) in by_rise.iter_mut().enumerate() {
                *columns |= rise.simd_eq(W::truncated(index as u32)).select(self.splat(1 << x), self.splat(0));
            }
        }
        let [down_two, down, flat, up, up_two] = by_rise;
        // A vertical I always fits. Any other surface that a piece fits contains one of the patterns tested here.
        let s = down | (flat & up >> 1u32);
        let z = up | (down & flat >> 1u32);
        let t = up | down | (flat & flat >> 1u32);
        let others = [flat, s, z, t, flat | down_two, flat | up_two];
        sum!(self, piece in others => self.one_if(piece.simd_ne(W::truncated(0)))) + self.splat(1)
    }

    /// Sums, over the seven pieces, the row of the lowest drop that leaves no hole (`max_height` + 1 if there is none).
    #[inline(always)]
    pub fn flush_heights(&self) -> W::Lanes<S> {
        let h = self.heights;
        let [mut o, mut s, mut z, mut t, mut l, mut j] = [self.max_height() + self.splat(1); 6];
        let never = self.splat(!0);
        for x in 0..WIDTH - 1 {
            let rise = h[x + 1] - h[x];
            let flat = rise.simd_eq(W::truncated(0)).select(h[x], never);
            let up = rise.simd_eq(W::truncated(1)).select(h[x], never);
            let down = rise.simd_eq(W::truncated(!0)).select(h[x + 1], never);
            o = o.min(flat);
            s = s.min(down);
            z = z.min(up);
            t = t.min(up).min(down);
            l = l.min(flat).min(rise.simd_eq(W::truncated(!1)).select(h[x + 1], never));
            j = j.min(flat).min(rise.simd_eq(W::truncated(2)).select(h[x], never));
            // Orientations three columns wide. A T pointing down is skipped: it never lies lower than a vertical T.
            if x + 2 < WIDTH {
                let next = h[x + 2] - h[x + 1];
                s = s.min(next.simd_eq(W::truncated(1)).select(flat, never));
                t = t.min(next.simd_eq(W::truncated(0)).select(flat, never));
                z = z.min(next.simd_eq(W::truncated(0)).select(down, never));
                l = l.min(next.simd_eq(W::truncated(0)).select(up, never));
                j = j.min((rise.simd_eq(W::truncated(0)) & next.simd_eq(W::truncated(!0))).select(h[x + 2], never));
            }
        }
        o + s + z + t + l + j + self.min_height()
    }

    /// The rows of column `x` that are the centre of a T-slot: a place under an overhang for a T that points down.
    #[inline(always)]
    fn t_slot_rows(&self, sky: &[W::Lanes<S>; WIDTH], x: usize) -> W::Lanes<S> {
        let left = self.columns[x - 1];
        let right = self.columns[x + 1];
        let floor = (left & right & sky[x]) << 1u32;
        let roofed = (sky[x + 1] & !left & left >> 1u32) | (sky[x - 1] & !right & right >> 1u32);
        floor & roofed
    }

    /// For each column, a mask of the cells above its highest filled cell.
    #[inline(always)]
    fn sky(&self) -> [W::Lanes<S>; WIDTH] {
        let mut sky = self.heights;
        for column in &mut sky {
            *column = !self.rows_below(*column);
        }
        sky
    }

    /// Masks of the rows that have exactly one, two and three empty cells.
    #[inline(always)]
    fn rows_lacking(&self) -> [W::Lanes<S>; 3] {
        let mut at_least = [self.splat(0); 4];
        for column in self.columns {
            for count in (1..4).rev() {
                at_least[count] |= at_least[count - 1] & !column;
            }
            at_least[0] |= !column;
        }
        [at_least[0] & !at_least[1], at_least[1] & !at_least[2], at_least[2] & !at_least[3]]
    }
}
