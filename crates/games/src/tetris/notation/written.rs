//! A well as the board and the options that set it up again.

use plotwright_core::WrittenPosition;

use crate::tetris::rules::board::WIDTH;
use crate::tetris::rules::colours::GARBAGE;
use crate::tetris::rules::well::Well;

/// Writes a well as the board text and command-line options that would set it up again.
pub fn position(well: &Well) -> WrittenPosition {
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
