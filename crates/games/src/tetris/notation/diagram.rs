//! Reads a board as people paste it: rows of text, or a fumen, with whatever comes around them.

use plotwright_core::text::{Source, counted};
use plotwright_core::{Error, Result};

use super::fumen;
use super::text::parse_queue;
use crate::tetris::rules::{Colours, GARBAGE, Piece, WIDTH, clear_full_rows};

#[derive(Default)]
pub struct Diagram {
    pub colours: Colours,
    /// The pieces of a fumen's quiz, the current one first.
    pub queue: Vec<Piece>,
    pub hold: Option<Piece>,
    /// Messages for the user about how the input was interpreted.
    pub notices: Vec<String>,
}

impl Diagram {
    /// Parses a board. It is an error if the stack is more than `rows` rows high.
    pub fn read(source: &Source, rows: u32) -> Result<Self> {
        let lines: Vec<&str> = source.text().lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let uncommented: Vec<&str> = lines.iter().copied().filter(|line| !line.starts_with(['#', '/'])).collect();
        let (mut diagram, top_line) = match uncommented.iter().position(|line| fumen::starts_in(line)) {
            Some(index) => {
                let first = lines.iter().position(|line| std::ptr::eq(*line, uncommented[index])).unwrap_or(0);
                (Self::from_fumen(source, &lines[first..])?, lines[first])
            }
            None => Self::from_rows(source, &lines)?,
        };
        let cleared = clear_full_rows(&mut diagram.colours);
        if cleared > 0 {
            diagram.notices.push(format!("cleared {} from the board", counted(cleared as u64, "full row")));
        }
        match diagram.colours.iter().rposition(|row| *row != [0; WIDTH]) {
            Some(top) if top >= rows as usize => Err(too_high(source, top_line, top + 1, rows as usize)),
            _ => Ok(diagram),
        }
    }

    fn from_fumen(source: &Source, lines: &[&str]) -> Result<Self> {
        let page = fumen::first_page(lines).map_err(|cause| error_at(source, lines[0], cause))?;
        let mut diagram = Self { colours: page.colours, ..Self::default() };
        if let Some(quiz) = page.comment.strip_prefix("#Q=")
            && diagram.read_quiz(quiz).is_none()
        {
            diagram.notices.push(format!("the fumen's quiz is not `#Q=[HOLD](PIECE)NEXT`, and is ignored: {quiz}"));
        }
        Ok(diagram)
    }

    fn read_quiz(&mut self, quiz: &str) -> Option<()> {
        let (hold, rest) = quiz.split(';').next()?.trim().strip_prefix('[')?.split_once(']')?;
        let hold = parse_queue(hold).ok()?;
        self.queue = parse_queue(&rest.replace(['(', ')'], "")).ok()?;
        self.hold = hold.first().copied();
        // With nothing left to swap it for, the held piece is the one to place.
        if self.queue.is_empty() {
            self.queue.extend(self.hold.take());
        }
        Some(())
    }

    /// Also returns the line of text that holds the top of the stack, for error messages.
    fn from_rows<'a>(source: &Source, lines: &[&'a str]) -> Result<(Self, &'a str)> {
        let mut rows: Vec<(&str, [u8; WIDTH])> = Vec::new();
        for &line in lines {
            // solution-finder's files begin with the height to clear.
            let is_height = rows.is_empty() && before_comment(line).parse::<u8>().is_ok();
            match parse_row(source, line).or_else(|error| parse_row(source, before_comment(line)).or(Err(error))) {
                Ok(row) => rows.push((line, row)),
                Err(_) if is_height || is_comment(line) || is_frame(line) => {}
                Err(error) => return Err(error),
            }
        }
        let stack = &rows[rows.iter().take_while(|(_, row)| *row == [0; WIDTH]).count()..];
        let top_line = stack.first().map_or("", |(line, _)| line);
        let mut diagram = Self::default();
        if stack.len() > diagram.colours.len() {
            return Err(too_high(source, top_line, stack.len(), diagram.colours.len()));
        }
        for (row, (_, cells)) in diagram.colours.iter_mut().zip(stack.iter().rev()) {
            *row = *cells;
        }
        Ok((diagram, top_line))
    }
}

fn error_at(source: &Source, part: &str, message: impl AsRef<str>) -> Error {
    Error::input(message).at(source, source.span_of(part))
}

fn too_high(source: &Source, line: &str, height: usize, room: usize) -> Error {
    error_at(source, line, format!("the stack reaches row {height}, and there is room for {room}"))
}

fn parse_row(source: &Source, line: &str) -> Result<[u8; WIDTH]> {
    let line = line.trim_matches('|');
    let mut cells: Vec<u8> = Vec::new();
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        let Some(cell) = parse_cell(c) else {
            return Err(error_at(source, &line[at..at + c.len_utf8()], format!("`{c}` is not a cell"))
                .help("write `#` or a piece's letter for a filled cell, and `.` for an empty one"));
        };
        cells.push(cell);
    }
    let count = cells.len();
    cells.try_into().map_err(|_| error_at(source, line, format!("a row has {WIDTH} cells, and this one has {count}")))
}

fn parse_cell(c: char) -> Option<u8> {
    match c.to_ascii_uppercase() {
        '.' | '_' => Some(0),
        '#' | 'X' | 'G' => Some(GARBAGE),
        letter => Piece::from_letter(letter).map(|_| letter as u8),
    }
}

/// Whether a line is a comment. `#` also marks a filled cell, so a line that starts with it must look like words.
/// Anything else is parsed as a row, so that a typo in it is reported.
fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    let words = rest.trim_start_matches('#');
    let other_letters = words.chars().filter(|&c| c.is_alphabetic() && parse_cell(c).is_none()).count();
    let has_cell_marks = words.contains(['#', '.', '_']);
    if words.starts_with(char::is_whitespace) {
        return other_letters > 0 || !has_cell_marks;
    }
    rest.is_empty() || (words.starts_with(char::is_alphabetic) && other_letters > 1 && !words.contains('#'))
}

fn before_comment(line: &str) -> &str {
    let mut starts = line.match_indices(char::is_whitespace).map(|(at, _)| at);
    starts.find(|&at| is_comment(line[at..].trim_start())).map_or(line, |at| &line[..at])
}

/// Whether a line is the top or bottom edge of a box drawn around the board.
fn is_frame(line: &str) -> bool {
    line.starts_with('+') && line.chars().all(|c| matches!(c, '+' | '-' | '='))
}
