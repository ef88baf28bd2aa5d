//! The moves of `mode: drops`, where a piece only falls straight down.

use super::board::{Board, WIDTH};
use super::piece::{Location, Piece, Placement, Spin};
use crate::game::Move;

/// Adds the drops that end below `height`, in order of rotation and x.
#[inline(always)]
pub fn straight_drops(board: &Board, piece: Piece, held: bool, height: u32, moves: &mut Vec<Move>) {
    let mut heights = [0i8; 20];
    for (x, height) in heights[..WIDTH].iter_mut().enumerate() {
        *height = board.height(x) as i8;
    }
    let headroom = height.saturating_sub(board.max_height());
    for rotation in 0..piece.shapes() {
        let form = piece.form(rotation);
        // The centre's row for each column that the piece's left edge may take.
        let mut rows = [0i8; 16];
        for &(dx, dy) in &form.cells {
            let under = &heights[((dx - form.corner.0) & 3) as usize..][..16];
            rows = std::array::from_fn(|left| rows[left].max(under[left].wrapping_sub(dy)));
        }
        let rows = rows[..=WIDTH - usize::from(form.width)].iter().enumerate();
        let to_move = |(left, &y): (usize, &i8)| {
            let location = Location { piece, rotation, x: left as i8 - form.corner.0, y };
            Move::from(Placement { location, spin: Spin::None, held })
        };
        // Usually all fit, and adding a known number of moves is much the quicker.
        if u32::from(form.height) <= headroom {
            moves.extend(rows.map(to_move));
        } else {
            let highest = height as i8 - form.height as i8 - form.corner.1;
            moves.extend(rows.filter(|&(_, &y)| y <= highest).map(to_move));
        }
    }
}
