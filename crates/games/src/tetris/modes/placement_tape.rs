//! How a placement is encoded as a number, for tapes and for actions.

use crate::tetris::rules::board::{CEILING, WIDTH};
use crate::tetris::rules::fields::{Mode, TetrisRules};
use crate::tetris::rules::piece::Placement;

/// Encodes a placement as a number, for tapes and actions. A straight drop's row is implied, so it is left out.
#[inline]
pub fn placement_code(mode: Mode, Placement { location, spin, held }: Placement) -> u32 {
    let mut number = if mode == Mode::Drops { 0 } else { location.y as u32 };
    number = 3 * number + spin as u32;
    number = 2 * number + u32::from(held);
    number = 4 * number + u32::from(location.rotation);
    WIDTH as u32 * number + location.x as u32
}

/// An exclusive upper bound on `placement_code` under these rules.
pub fn placement_code_count(rules: &TetrisRules) -> usize {
    let straight_drops = WIDTH * 4 * if rules.hold { 2 } else { 1 };
    if rules.mode == Mode::Drops { straight_drops } else { WIDTH * 4 * 2 * 3 * CEILING as usize }
}
