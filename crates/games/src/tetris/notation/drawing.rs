//! Draws a well as a grid of cells with read-outs, for the terminal and the web pages.

use std::collections::BTreeSet;

use plotwright_core::{Cell, Colour, Grid, Look, Panel, PieceShape, Readout};

use crate::tetris::rules::{Board, GARBAGE, Location, Mode, Piece, WIDTH, Well};

/// The parts of the current piece to draw: the piece itself, its route and its ghost (`landing`).
#[derive(Default)]
pub struct PieceInPlay<'a> {
    pub falling: Option<Location>,
    /// The locations that the piece will pass through.
    pub route: &'a [Location],
    pub landing: Option<Location>,
}

/// Draws a board without colours. The grid has `rows` rows, or more if the stack is higher.
pub fn grid(board: &Board, rows: u32) -> Grid {
    let row = |y| (0..WIDTH).map(|x| if board.filled(x, y) { cell(GARBAGE) } else { Cell::Empty }).collect();
    Grid((0..rows.max(board.max_height())).rev().map(row).collect())
}

pub fn panel(well: &Well, piece: &PieceInPlay<'_>) -> Panel {
    let room_to_spawn = if well.rules.mode == Mode::Drops { 0 } else { 2 + well.rules.spawn_above as usize };
    let shown = &well.colours[..well.rules.height as usize + room_to_spawn];
    let mut rows: Vec<Vec<Cell>> = shown.iter().map(|row| row.map(cell).to_vec()).collect();
    if well.is_playing() {
        paint_piece(&mut rows, piece);
    }
    rows.reverse();
    Panel::new(Grid(rows), readouts(well))
}

/// Draws a piece in its spawn orientation, for the previews and the hold.
pub fn shape(piece: Piece) -> PieceShape {
    let cells = Location::spawn(piece, 0).cells();
    let columns: BTreeSet<i8> = cells.iter().map(|&(x, _)| x).collect();
    let rows: BTreeSet<i8> = cells.iter().map(|&(_, y)| y).collect();
    let block = Cell::Block(piece.letter(), colour(piece));
    let row = |&y: &i8| columns.iter().map(|&x| if cells.contains(&(x, y)) { block } else { Cell::Empty }).collect();
    PieceShape { letter: piece.letter(), grid: Grid(rows.iter().rev().map(row).collect()) }
}

/// Draws the route, the ghost and the piece onto `rows`, which start with the bottom row.
fn paint_piece(rows: &mut [Vec<Cell>], piece: &PieceInPlay<'_>) {
    let mut paint = |x: i8, y: i8, cell: Cell| {
        if let Some(row) = rows.get_mut(y as usize) {
            row[x as usize] = cell;
        }
    };
    for step in piece.route {
        paint(step.x, step.y, Cell::Trail);
    }
    if let Some(landing) = piece.landing {
        for (x, y) in landing.cells() {
            paint(x, y, Cell::Outline(colour(landing.piece)));
        }
    }
    if let Some(falling) = piece.falling {
        for (x, y) in falling.cells() {
            paint(x, y, Cell::Block(falling.piece.letter(), colour(falling.piece)));
        }
    }
}

fn cell(letter: u8) -> Cell {
    if letter == 0 {
        return Cell::Empty;
    }
    let letter = char::from(letter);
    Cell::Block(letter, Piece::from_letter(letter).map_or(Colour::Grey, colour))
}

fn colour(piece: Piece) -> Colour {
    match piece {
        Piece::I => Colour::Cyan,
        Piece::O => Colour::Yellow,
        Piece::T => Colour::Purple,
        Piece::L => Colour::Orange,
        Piece::J => Colour::Blue,
        Piece::S => Colour::Green,
        Piece::Z => Colour::Red,
    }
}

fn readouts(well: &Well) -> Vec<Readout> {
    let counters = well.state.counters;
    // In `battle` the current piece is drawn on the board, so it is left out of the previews.
    let on_board = usize::from(well.rules.mode == Mode::Ticks);
    let next: String = well.queue.iter().skip(on_board).map(|piece| piece.letter()).collect();
    let mut readouts = vec![Readout::of_position("next", next).drawn_as(Look::Shapes)];
    if well.rules.hold {
        readouts.push(Readout::of_position("hold", well.state.hold.map_or("-", Piece::name)).drawn_as(Look::Shapes));
    }
    readouts.push(Readout::new(well.rules.score_name(), well.score));
    readouts.push(Readout::new("pieces", well.moves));
    match well.rules.mode {
        Mode::Drops => {}
        Mode::Ticks => readouts.push(Readout::new("bank", counters.bank)),
        Mode::Turns | Mode::Timed => {
            let streak = match counters.b2b_chain {
                0 => String::new(),
                2.. if well.rules.surge_from > 0 => format!(" B2B x{}", counters.b2b_chain - 1),
                _ => " B2B".to_owned(),
            };
            readouts.push(Readout::new("incoming", counters.incoming).drawn_as(Look::Gauge));
            readouts.push(Readout::new("combo", format!("{}{streak}", counters.combo)));
        }
    }
    readouts
}
