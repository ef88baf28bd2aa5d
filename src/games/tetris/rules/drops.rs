//! The moves of `mode: drops`, where a piece only falls straight down.

use super::board::{Board, WIDTH};
use super::piece::{Location, Piece};

/// Visits the drops that end below `height`, in order of rotation and x.
#[inline(always)]
pub fn straight_drops(board: &Board, piece: Piece, height: u32, mut visit: impl FnMut(Location)) {
    let mut heights = [0i8; 20];
    for (x, height) in heights[..WIDTH].iter_mut().enumerate() {
        *height = board.height(x) as i8;
    }
    for rotation in 0..piece.shapes() {
        let form = piece.form(rotation);
        // The centre's row for each column that the piece's left edge may take.
        let mut rows = [0i8; 16];
        for &(dx, dy) in &form.cells {
            let under = &heights[((dx - form.corner.0) & 3) as usize..][..16];
            rows = std::array::from_fn(|left| rows[left].max(under[left].wrapping_sub(dy)));
        }
        let highest = height as i8 - form.height as i8 - form.corner.1;
        for (left, &y) in rows[..=WIDTH - usize::from(form.width)].iter().enumerate() {
            if y <= highest {
                visit(Location { piece, rotation, x: left as i8 - form.corner.0, y });
            }
        }
    }
}
