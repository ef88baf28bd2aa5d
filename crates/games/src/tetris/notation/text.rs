//! Queues and placements as text.

use plotwright_core::{Error, Result};

use crate::tetris::rules::piece::{Piece, Placement, Spin};

/// Reads pieces such as `TIO`; spaces and commas may separate them.
pub fn parse_queue(text: &str) -> Result<Vec<Piece>> {
    let unknown = |letter: char| {
        Error::input(format!("`{letter}` in `{text}` is not a piece")).help("the pieces are I, O, T, L, J, S and Z")
    };
    let letters = text.chars().filter(|&c| !c.is_whitespace() && c != ',');
    letters.map(|letter| Piece::from_letter(letter).ok_or_else(|| unknown(letter))).collect()
}

/// Describes a placement by its orientation, columns and lowest row, as in `T down x3-5 y0, full spin`.
pub fn describe(Placement { location, spin, held }: Placement) -> String {
    let hold = if held { "hold, " } else { "" };
    let facing = match location.piece.shapes() {
        1 => "",
        2 => [" flat", " upright"][usize::from(location.rotation % 2)],
        _ => [" up", " right", " down", " left"][usize::from(location.rotation % 4)],
    };
    let form = location.form();
    let left = location.x + form.corner.0;
    let columns = if form.width == 1 { format!("{left}") } else { format!("{left}-{}", left + form.width as i8 - 1) };
    let spin = if spin == Spin::None { String::new() } else { format!(", {} spin", Spin::NAMES[spin as usize]) };
    format!("{hold}{}{facing} x{columns} y{}{spin}", location.piece.name(), location.bottom())
}
