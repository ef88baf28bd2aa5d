//! Counts the places where a script's picture matches, in a vector of boards.

use fearless_simd::prelude::*;

use super::kernels::Boards;
use super::readers::Kernel;
use crate::game::Picture;
use crate::games::tetris::rules::board::{WIDTH, rows_below};

/// The well with a wall on each side.
const WALLED_WIDTH: usize = WIDTH + 2;

impl Kernel for Picture {
    #[inline(always)]
    fn run<S: Simd>(&self, boards: &Boards<S>) -> S::u32s {
        // Bit 0 is the floor.
        let mut filled = [boards.splat(!0); WALLED_WIDTH];
        let mut empty = [boards.splat(0); WALLED_WIDTH];
        for x in 0..WIDTH {
            filled[x + 1] = boards.columns[x] << 1u32 | 1;
            empty[x + 1] = !filled[x + 1];
        }
        let margin = usize::from(!self.has_walls);
        let lefts = margin..(WALLED_WIDTH + 1 - margin).saturating_sub(self.width);
        let bottoms = rows_below((boards.rows + 2).saturating_sub(self.height as u32)) & !rows_below(margin as u32);

        let mut count = boards.splat(0);
        for image in &self.images {
            for left in lefts.clone() {
                let mut matches = boards.splat(bottoms);
                for cell in image {
                    let columns = if cell.is_filled { &filled } else { &empty };
                    matches &= columns[left + cell.x] >> cell.y as u32;
                }
                count += matches.count_ones();
            }
        }
        count
    }
}
