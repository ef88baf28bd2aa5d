//! Placements as tapes store them.

use crate::tetris::rules::board::{CEILING, WIDTH};
use crate::tetris::rules::fields::{Mode, TetrisRules};
use crate::tetris::rules::piece::Placement;

/// A straight drop needs no row.
#[inline]
pub fn tape_number(mode: Mode, Placement { location, spin, held }: Placement) -> u32 {
    let mut number = if mode == Mode::Drops { 0 } else { location.y as u32 };
    number = 3 * number + spin as u32;
    number = 2 * number + u32::from(held);
    number = 4 * number + u32::from(location.rotation);
    WIDTH as u32 * number + location.x as u32
}

/// Every `tape_number` under these rules is below this.
pub fn tape_number_count(rules: &TetrisRules) -> usize {
    let straight_drops = WIDTH * 4 * if rules.hold { 2 } else { 1 };
    if rules.mode == Mode::Drops { straight_drops } else { WIDTH * 4 * 2 * 3 * CEILING as usize }
}
