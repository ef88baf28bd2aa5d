//! Fumen, the text format in which Tetris players share boards. We read only the first page, and write any number.
//!
//! A page lists its cells from the top left, as run-length-encoded differences from the previous page. A piece with
//! flags follows, and then an optional comment. Numbers are in base 64, lowest digit first.

use percent_encoding::percent_decode_str;

use crate::tetris::rules::{Colours, GARBAGE, WIDTH};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const COLOURS: [u8; 9] = [0, b'I', b'L', b'O', b'Z', b'T', b'J', b'S', GARBAGE];
/// This is added to each difference between colours, so that the stored number is never negative.
const NO_CHANGE: usize = 8;
/// Each version's prefix, and the number of rows above its floor. One more row, for garbage, lies below the floor.
const VERSIONS: [(&str, usize); 2] = [("115@", 23), ("110@", 21)];
const CELLS: usize = (VERSIONS[0].1 + 1) * WIDTH;
/// A page's piece is one of 8 kinds in one of 4 rotations, at a cell. The flags are the higher digits of that number.
const PIECES_PER_CELL: usize = 32;
const GUIDELINE_COLOURS_FLAG: usize = 4;
const COMMENT_FLAG: usize = 8;

pub struct Page {
    pub colours: Colours,
    pub comment: String,
}

/// Whether a fumen of any version starts in this line, alone or in a web address.
pub fn starts_in(line: &str) -> bool {
    let decoded = percent_decode_str(line).decode_utf8_lossy();
    let is_mark = |mark: &[u8]| mark[..3].iter().all(u8::is_ascii_digit) && mark[3] == b'@';
    decoded.as_bytes().windows(4).any(is_mark)
}

/// Decodes the first page of the fumen that starts in `lines[0]`. The fumen may wrap onto the following lines.
pub fn first_page(lines: &[&str]) -> Result<Page, &'static str> {
    let wrapped = lines.iter().skip(1).take_while(|line| !starts_in(line));
    let joined: String = lines.iter().take(1).chain(wrapped).copied().collect();
    let text = percent_decode_str(&joined).decode_utf8_lossy();
    let marks = VERSIONS.iter().filter_map(|&(mark, rows)| Some((text.find(mark)? + mark.len(), rows)));
    let (start, rows) = marks.min().ok_or("only fumens of versions 115 and 110 can be read")?;
    let mut reader = Reader { text: text[start..].bytes(), cells: (rows + 1) * WIDTH };
    let (colours, is_blank) = reader.field().ok_or("this is not a valid fumen")?;
    Ok(Page { colours, comment: reader.comment(is_blank).unwrap_or_default() })
}

struct Reader<'a> {
    text: std::str::Bytes<'a>,
    cells: usize,
}

impl Reader<'_> {
    fn number(&mut self, digits: u32) -> Option<usize> {
        let mut number = 0;
        for place in 0..digits {
            // Question marks are only there to let a long fumen wrap, so they are skipped.
            let byte = self.text.find(|&byte| byte != b'?')?;
            number += DIGITS.iter().position(|&digit| digit == byte)? * DIGITS.len().pow(place);
        }
        Some(number)
    }

    /// Reads a page's board, and whether it was written as a single run of empty cells.
    fn field(&mut self) -> Option<(Colours, bool)> {
        let mut cells: Vec<u8> = Vec::new();
        let mut runs = 0;
        while cells.len() < self.cells {
            let run = self.number(2)?;
            let colour = COLOURS.get((run / self.cells).checked_sub(NO_CHANGE)?)?;
            cells.extend(std::iter::repeat_n(colour, run % self.cells + 1));
            runs += 1;
        }
        if cells.len() != self.cells {
            return None;
        }
        let mut colours = Colours::default();
        for (row, stored) in colours.iter_mut().zip(cells.as_chunks().0.iter().rev().skip(1)) {
            *row = *stored;
        }
        Some((colours, runs == 1 && cells[0] == 0))
    }

    fn comment(&mut self, is_blank: bool) -> Option<String> {
        const CHARACTERS: usize = 96;
        if is_blank {
            // Skip the count of following pages that have the same field.
            self.number(1)?;
        }
        let flags = self.number(3)? / (PIECES_PER_CELL * self.cells);
        if flags & COMMENT_FLAG == 0 {
            return None;
        }
        let length = self.number(2)?;
        let mut escaped: Vec<u8> = Vec::new();
        while escaped.len() < length {
            let four = self.number(5)?;
            escaped.extend((0..4).map(|place| b' ' + (four / CHARACTERS.pow(place) % CHARACTERS) as u8));
        }
        Some(percent_encoding::percent_decode(&escaped[..length]).decode_utf8_lossy().into_owned())
    }
}

/// Encodes a fumen one page at a time.
#[derive(Default)]
pub struct Writer {
    text: String,
    last_page: Option<[usize; CELLS]>,
}

impl Writer {
    /// Appends a page with the lowest 23 rows of a board, which is all that a fumen can show.
    pub fn add_page(&mut self, colours: &Colours) {
        let mut page = [0; CELLS];
        for (cell, letter) in page.iter_mut().zip(colours[..VERSIONS[0].1].iter().rev().flatten()) {
            *cell = COLOURS.iter().position(|colour| colour == letter).unwrap_or(0);
        }
        let before = self.last_page.replace(page);
        let changes: [usize; CELLS] =
            std::array::from_fn(|cell| NO_CHANGE + page[cell] - before.as_ref().map_or(0, |before| before[cell]));
        for run in changes.chunk_by(usize::eq) {
            self.number(run[0] * CELLS + run.len() - 1, 2);
        }
        if changes == [NO_CHANGE; CELLS] {
            self.number(0, 1);
        }
        let flags = if before.is_none() { GUIDELINE_COLOURS_FLAG } else { 0 };
        self.number(flags * PIECES_PER_CELL * CELLS, 3);
    }

    pub fn finish(self) -> String {
        format!("v{}{}", VERSIONS[0].0, self.text)
    }

    fn number(&mut self, number: usize, digits: u32) {
        self.text.extend((0..digits).map(|place| char::from(DIGITS[number / DIGITS.len().pow(place) % DIGITS.len()])));
    }
}
