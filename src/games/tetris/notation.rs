//! Boards, queues and placements as text.

use super::board::{Board, WIDTH};
use super::piece::{Piece, Placement, Spin};
use super::well::Colours;
use crate::game::{Cell, Grid};
use crate::{Error, Result};

/// Returns how many there were.
pub fn clear_full_rows(colours: &mut Colours) -> usize {
    let kept: Vec<[u8; WIDTH]> = colours.iter().copied().filter(|row| row.contains(&0)).collect();
    *colours = Colours::default();
    colours[..kept.len()].copy_from_slice(&kept);
    colours.len() - kept.len()
}

/// Reads pieces such as `TIO`; spaces and commas may separate them.
pub fn parse_queue(text: &str) -> Result<Vec<Piece>> {
    let unknown = |c: char| {
        Error::input(format!("`{c}` in `{text}` is not a piece")).help("the pieces are I, O, T, L, J, S and Z")
    };
    text.chars()
        .filter(|&c| !c.is_whitespace() && c != ',')
        .map(|c| Piece::from_letter(c).ok_or_else(|| unknown(c)))
        .collect()
}

pub fn board(colours: &Colours) -> Board {
    Board(std::array::from_fn(|x| colours.iter().rev().fold(0, |column, row| column << 1 | u32::from(row[x] != 0))))
}

/// At least `rows` rows, and more if the stack is higher.
pub fn grid(board: &Board, rows: u32) -> Grid {
    let row = |y| (0..WIDTH).map(|x| if board.filled(x, y) { Cell::Block('#') } else { Cell::Empty }).collect();
    Grid((0..rows.max(board.max_height())).rev().map(row).collect())
}

/// Such as `T down x3-5 y0, full spin`: the way it points, its columns and its lowest row.
pub fn describe(Placement { location, spin, held }: Placement) -> String {
    let (form, piece) = (location.form(), location.piece);
    let facing = match piece.shapes() {
        1 => "",
        2 => [" flat", " upright"][usize::from(location.rotation % 2)],
        _ => [" up", " right", " down", " left"][usize::from(location.rotation % 4)],
    };
    let left = location.x + form.corner.0;
    let columns = if form.width == 1 { format!("{left}") } else { format!("{left}-{}", left + form.width as i8 - 1) };
    let spin = if spin == Spin::None { String::new() } else { format!(", {} spin", Spin::NAMES[spin as usize]) };
    format!("{}{}{facing} x{columns} y{}{spin}", if held { "hold, " } else { "" }, piece.name(), location.bottom())
}
