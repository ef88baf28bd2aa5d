//! Queues, placements and positions as text.

use std::fmt::Write;

use plotwright_core::{Error, Result, WrittenPosition};

use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::modes::TetrisPosition;
use crate::tetris::rules::{GARBAGE, Location, Piece, Placement, Randomizer, Spin, WIDTH, Well};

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

/// Writes a seat's view as the boards and options that would set it up again.
pub fn written_position(position: &TetrisPosition, seat: usize) -> WrittenPosition {
    let well = &position.wells[seat];
    let mut written = written_well(well, seat);
    give_counts(&mut written, [("moves-made", well.moves), ("level", position.level), ("frame", position.frame)]);
    let PieceState { falling, may_hold } = position.piece_of(seat);
    if let Some(piece @ Location { x, y, rotation, .. }) = falling
        && falling != well.state.spawn(&well.rules, piece.piece)
    {
        written.options.insert("falling".to_owned(), format!("{x} {y} {rotation}"));
    }
    if !may_hold {
        written.options.insert("hold-used".to_owned(), String::new());
    }
    written.rivals = position.rivals(seat).map(|rival| written_well(&position.wells[rival], rival)).collect();
    written
}

fn written_well(well: &Well, seat: usize) -> WrittenPosition {
    let mut written = WrittenPosition { board: Some(board(well)), ..WrittenPosition::default() };
    let counters = well.state.counters;
    give_counts(&mut written, [("seat", seat as u64), ("score", well.score), ("bank", counters.bank.into())]);
    if well.rules.has_spins() {
        let chain = if counters.b2b_chain > 1 { counters.b2b_chain } else { 0 };
        let solid = well.state.solid.into();
        let counts = [("incoming", counters.incoming), ("combo", counters.combo), ("chain", chain), ("solid", solid)];
        give_counts(&mut written, counts.map(|(name, count)| (name, count.into())));
    }
    let mut give = |name: &str, value: String| written.options.insert(name.to_owned(), value);
    give("queue", well.queue.iter().map(|piece| piece.letter()).collect());
    if well.rules.randomizer != Randomizer::Uniform {
        give("bag", well.bag.pieces().map(Piece::letter).collect());
    }
    if let Some(piece) = well.state.hold {
        give("hold", piece.name().to_owned());
    }
    if well.rules.has_spins() && counters.b2b_chain > 0 {
        give("back-to-back", String::new());
    }
    if counters.opener_pieces > 0 {
        give("opener", format!("{} {}", counters.opener_pieces, counters.opener_sent));
    }
    written
}

/// A count of 0 is left out, since that is the default.
fn give_counts<const N: usize>(written: &mut WrittenPosition, counts: [(&str, u64); N]) {
    let given = counts.into_iter().filter(|&(_, count)| count > 0);
    written.options.extend(given.map(|(name, count)| (name.to_owned(), count.to_string())));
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
