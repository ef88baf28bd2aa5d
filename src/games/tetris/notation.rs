//! Boards, queues and placements as text.

use fumen::{CellColor, Fumen};

use super::board::{Board, WIDTH};
use super::piece::{Piece, Placement, Spin};
use super::well::{Colours, GARBAGE};
use crate::game::{Cell, Grid};
use crate::text::Source;
use crate::{Error, Result};

const FUMEN_COLOURS: [(u8, CellColor); 9] = [
    (0, CellColor::Empty),
    (b'I', CellColor::I),
    (b'O', CellColor::O),
    (b'T', CellColor::T),
    (b'L', CellColor::L),
    (b'J', CellColor::J),
    (b'S', CellColor::S),
    (b'Z', CellColor::Z),
    (GARBAGE, CellColor::Grey),
];

/// Reads a board file, top row first, or the first page of a fumen. It may have up to `rows` rows.
pub fn parse_board(source: &Source, rows: u32) -> Result<Colours> {
    let complain = |part: &str, message: String| Error::input(message).at(source, source.span_of(part));
    let lines: Vec<&str> = source.text().lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let parsed: Vec<(&str, [u8; WIDTH])> = match lines[..] {
        [line] if line.contains("115@") => {
            let rows = fumen_rows(line).ok_or_else(|| complain(line, "this is not a valid fumen".to_owned()))?;
            rows.into_iter().map(|row| (line, row)).collect()
        }
        _ => lines.iter().rev().map(|&line| Ok((line, parse_row(line, &complain)?))).collect::<Result<_>>()?,
    };
    let mut colours = Colours::default();
    for (y, &(line, row)) in parsed.iter().enumerate().filter(|(_, (_, row))| *row != [0; WIDTH]) {
        if y >= rows as usize {
            return Err(complain(line, format!("the stack reaches row {}, and there is room for {rows}", y + 1)));
        }
        if !row.contains(&0) {
            return Err(complain(line, format!("row {} from the bottom is full, and would have been cleared", y + 1)));
        }
        colours[y] = row;
    }
    Ok(colours)
}

fn parse_row(line: &str, complain: &dyn Fn(&str, String) -> Error) -> Result<[u8; WIDTH]> {
    let cell = |(at, c): (usize, char)| match c.to_ascii_uppercase() {
        '.' | '_' => Ok(0),
        '#' | 'X' | 'G' => Ok(GARBAGE),
        letter if Piece::from_letter(letter).is_some() => Ok(letter as u8),
        _ => Err(complain(&line[at..at + c.len_utf8()], format!("`{c}` is not a cell"))
            .help("write `#` or a piece's letter for a filled cell, and `.` for an empty one")),
    };
    let cells: Vec<u8> = line.char_indices().filter(|(_, c)| !c.is_whitespace()).map(cell).collect::<Result<_>>()?;
    let count = cells.len();
    cells.try_into().map_err(|_| complain(line, format!("a row has {WIDTH} cells, and this one has {count}")))
}

/// The first page's rows, from the bottom. The `fumen` crate's decoder panics on damaged text.
fn fumen_rows(line: &str) -> Option<Vec<[u8; WIDTH]>> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    // 23 rows from the top, and one below the floor.
    const CELLS: usize = 24 * WIDTH;
    // A fumen is often pasted with the address of the page that shows it.
    let mut digits = line.split_once("115@")?.1.chars().filter(|&c| c != '?').map(|c| DIGITS.find(c));
    let mut cells = Vec::new();
    while cells.len() < CELLS {
        // Two digits give a length, and 8 more than the colour of that many cells.
        let run = digits.next()?? + DIGITS.len() * digits.next()??;
        let colour = FUMEN_COLOURS.iter().find(|pair| pair.1 as usize + 8 == run / CELLS)?;
        cells.extend(std::iter::repeat_n(colour.0, run % CELLS + 1));
    }
    (cells.len() == CELLS).then(|| cells.as_chunks().0.iter().rev().skip(1).copied().collect())
}

/// A fumen with a page for each grid. Fumen shows the lowest 23 rows.
pub fn fumen(grids: &[Grid]) -> String {
    let mut fumen = Fumen::default();
    for grid in grids {
        let page = fumen.add_page();
        page.field = [[CellColor::Empty; WIDTH]; 23];
        for (row, cells) in page.field.iter_mut().zip(grid.0.iter().rev()) {
            for (colour, cell) in row.iter_mut().zip(cells) {
                let known = FUMEN_COLOURS.iter().find(|pair| *cell == Cell::Block(pair.0.into()));
                *colour = known.map_or(CellColor::Empty, |pair| pair.1);
            }
        }
    }
    fumen.encode()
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
