//! Placements as tapes store them.

use crate::tetris::rules::board::WIDTH;
use crate::tetris::rules::fields::Mode;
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
