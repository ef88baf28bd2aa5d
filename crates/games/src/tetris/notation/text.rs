//! Queues, placements and positions as text.

use std::fmt::Write;

use plotwright_core::{Error, Result, WrittenPosition};

use crate::tetris::rules::{GARBAGE, Piece, Placement, Spin, WIDTH, Well};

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
    // A bot is sent the name of every legal move, so this allocates only once.
    let mut name = String::with_capacity(40);
    name.extend([hold, location.piece.name(), facing]);
    let _ = match form.width {
        1 => write!(name, " x{left} y{}", location.bottom()),
        width => write!(name, " x{left}-{} y{}", left + width as i8 - 1, location.bottom()),
    };
    if spin != Spin::None {
        name.extend([", ", Spin::NAMES[spin as usize], " spin"]);
    }
    name
}

/// Writes a well as the board text and command-line options that would set it up again.
pub fn written_position(well: &Well) -> WrittenPosition {
    let mut written = WrittenPosition { board: Some(board(well)), ..WrittenPosition::default() };
    let mut give = |name: &str, value: String| written.options.insert(name.to_owned(), value);
    give("queue", well.queue.iter().map(|piece| piece.letter()).collect());
    if let Some(piece) = well.state.hold {
        give("hold", piece.name().to_owned());
    }
    if !well.rules.has_spins() {
        return written;
    }
    let counters = well.state.counters;
    for (name, count) in
        [("incoming", counters.incoming), ("combo", counters.combo), ("solid", well.state.solid.into())]
    {
        if count > 0 {
            give(name, count.to_string());
        }
    }
    if counters.b2b_chain > 0 {
        give("back-to-back", String::new());
    }
    written
}

/// The stack as text, with one empty row on top and without the solid rows.
fn board(well: &Well) -> String {
    let stack = &well.colours[usize::from(well.state.solid)..];
    let height = stack.iter().rposition(|row| *row != [0; WIDTH]).map_or(0, |top| top + 1);
    let mut text = ".".repeat(WIDTH) + "\n";
    for row in stack[..height].iter().rev() {
        text.extend(row.iter().map(|&cell| mark(cell)));
        text.push('\n');
    }
    text
}

fn mark(cell: u8) -> char {
    match cell {
        0 => '.',
        GARBAGE => 'X',
        letter => letter.into(),
    }
}
