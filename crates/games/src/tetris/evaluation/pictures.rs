//! Counts the matches of a script's picture (a pattern of filled and empty cells) in a vector of boards.

use fearless_simd::prelude::*;
use plotwright_core::Picture;

use super::kernels::Boards;
use super::readers::Kernel;
use super::word::Word;
use crate::tetris::rules::{WIDTH, rows_below};

/// The width of the board with a wall added on each side.
const WALLED_WIDTH: usize = WIDTH + 2;

impl Kernel for Picture {
    #[inline(always)]
    fn run<S: Simd, W: Word>(&self, boards: &Boards<S, W>) -> W::Lanes<S> {
        // Shift the columns up by one row, so that bit 0 can stand for the floor.
        let mut filled = [boards.splat(!0); WALLED_WIDTH];
        for x in 0..WIDTH {
            filled[x + 1] = boards.columns[x] << 1u32 | boards.splat(1);
        }
        let margin = usize::from(!self.has_walls);
        let lefts = margin..(WALLED_WIDTH + 1 - margin).saturating_sub(self.width);
        let bottoms = rows_below((boards.rows + 2).saturating_sub(self.height as u32)) & !rows_below(margin as u32);
        let bottoms_above_word = (u64::from(bottoms) >> W::ROWS).count_ones();

        let mut count = boards.splat(0);
        for image in &self.images {
            for left in lefts.clone() {
                let mut matches = boards.splat(bottoms);
                let mut matches_the_sky = true;
                for cell in image {
                    let x = left + cell.x;
                    let is_wall = x == 0 || x == WALLED_WIDTH - 1;
                    let column = match cell.y as u32 {
                        _ if is_wall => filled[x],
                        y if y < W::ROWS => filled[x] >> y,
                        _ => boards.splat(0),
                    };
                    matches &= if cell.is_filled { column } else { !column };
                    matches_the_sky &= cell.is_filled == is_wall;
                }
                count += matches.count_ones() + boards.splat(bottoms_above_word * u32::from(matches_the_sky));
            }
        }
        count
    }
}
