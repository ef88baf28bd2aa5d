//! Reads a board as people and programs print it: plain rows, lists, a drawn grid, or exponents.

use plotwright_core::text::Source;
use plotwright_core::{Error, Result};

use super::rules::MAX_RANK;
use super::{ByteBoard, TileBoard, rank_of};

const BARS: [char; 3] = ['|', '│', '║'];
const EMPTY_CELLS: [&str; 6] = ["", ".", "-", "_", "None", "null"];
const AS_EXPONENTS: &str = "the board is read as exponents: 1 for a tile of 2, 2 for 4, and so on";

/// Parses a board. If its numbers make sense only as exponents, it is read that way and `tell` gets a notice.
pub fn read(source: &Source, size: usize, tell: impl Fn(&str)) -> Result<ByteBoard> {
    let reader = Reader { source, size };
    let rows = rows(source.text());
    let ranks = match digit_ranks(&rows, size) {
        Some(ranks) => {
            tell(AS_EXPONENTS);
            ranks
        }
        None => reader.ranks(&reader.cells(&rows)?, tell)?,
    };
    let mut board = ByteBoard::empty(size);
    for (index, rank) in ranks.into_iter().enumerate().filter(|&(_, rank)| rank != 0) {
        board = board.with(index / size, index % size, rank);
    }
    Ok(board)
}

struct Row<'a> {
    text: &'a str,
    cells: Vec<&'a str>,
}

fn rows(text: &str) -> Vec<Row<'_>> {
    // Text outside the outermost brackets is ignored, so that output such as `array([..], dtype=int32)` can be pasted.
    let texts: Vec<&str> = match (text.find('['), text.rfind(']')) {
        (Some(first), Some(last)) if first < last => text[first..last].split(']').collect(),
        _ => text.lines().filter(|line| !is_rule_or_comment(line.trim())).collect(),
    };
    let rows = texts.into_iter().map(|text| Row { text: text.trim(), cells: cells(text.trim()) });
    rows.filter(|row| !row.cells.is_empty()).collect()
}

fn is_rule_or_comment(line: &str) -> bool {
    let is_rule = ["--", "==", "─", "═"].iter().any(|stroke| line.contains(stroke));
    line.starts_with('#') || (is_rule && !line.contains(char::is_alphanumeric))
}

fn cells(row: &str) -> Vec<&str> {
    let inside = row.strip_prefix(BARS).and_then(|rest| rest.strip_suffix(BARS)).unwrap_or(row);
    if inside.contains(BARS) {
        return inside.split(BARS).map(str::trim).collect();
    }
    inside.split(|c: char| c.is_whitespace() || ",;/[(){}".contains(c)).filter(|cell| !cell.is_empty()).collect()
}

/// Reads a board written as one hexadecimal exponent per cell, either all in one word or in one word per row.
fn digit_ranks(rows: &[Row<'_>], size: usize) -> Option<Vec<u8>> {
    let words: Vec<&str> = rows.iter().flat_map(|row| row.cells.iter().copied()).collect();
    let is_one_word = words.len() == 1 && words[0].len() == size * size;
    let is_word_a_row = words.len() == size && words.iter().all(|word| word.len() == size);
    if !is_one_word && !is_word_a_row {
        return None;
    }
    words.concat().chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect()
}

struct Reader<'a> {
    source: &'a Source,
    size: usize,
}

impl Reader<'_> {
    fn error_at(&self, part: &str, message: String) -> Error {
        Error::input(message).at(self.source, self.source.span_of(part))
    }

    /// Checks that the rows have the right shape, and returns every cell, row by row from the top left.
    fn cells<'t>(&self, rows: &[Row<'t>]) -> Result<Vec<&'t str>> {
        let size = self.size;
        match rows {
            [only] if only.cells.len() == size * size => return Ok(only.cells.clone()),
            [only] if only.text.starts_with("0x") => {
                let message = "this looks like a bitboard, whose order of cells differs between programs".to_owned();
                return Err(self.error_at(only.text, message).help("write its digits from the top left, with no `0x`"));
            }
            [only] if only.cells.len() != size => {
                let message = format!("the board has {} cells, and these rules have {}", only.cells.len(), size * size);
                return Err(self.error_at(only.text, message).help("`--rule size=N` changes the size"));
            }
            _ => {}
        }
        if rows.len() != size {
            let message = format!("the board has {} rows, and these rules have {size}", rows.len());
            let place = rows.last().map_or(self.source.text(), |row| row.text);
            return Err(self.error_at(place, message).help("`--rule size=N` changes the size"));
        }
        if let Some(row) = rows.iter().find(|row| row.cells.len() != size) {
            let message = format!("a row has {size} cells, and this one has {}", row.cells.len());
            return Err(self.error_at(row.text, message).help("write 0 or `.` for an empty cell"));
        }
        Ok(rows.iter().flat_map(|row| row.cells.iter().copied()).collect())
    }

    fn ranks(&self, cells: &[&str], tell: impl Fn(&str)) -> Result<Vec<u8>> {
        let as_tile = |cell: &str| number(cell).and_then(|tile| if tile == 0 { Some(0) } else { rank_of(tile) });
        let non_tiles: Vec<&str> = cells.iter().copied().filter(|cell| as_tile(cell).is_none()).collect();
        let Some(non_tile) = non_tiles.first() else {
            return Ok(cells.iter().filter_map(|cell| as_tile(cell)).collect());
        };
        let highest = u64::from(MAX_RANK).min((self.size * self.size) as u64 + 1);
        let as_exponent = |cell: &&str| number(cell).filter(|&rank| rank <= highest).map(|rank| rank as u8);
        let not_a_tile = self.error_at(non_tile, format!("`{non_tile}` is not a tile: 2, 4, 8, ..."));
        match cells.iter().map(as_exponent).collect::<Option<Vec<u8>>>() {
            // A single number that is not a tile is as likely to be a typo, so it takes two to switch to exponents.
            Some(ranks) if non_tiles.len() > 1 => {
                tell(AS_EXPONENTS);
                Ok(ranks)
            }
            Some(_) => Err(not_a_tile.help("if these are exponents, write the tiles: 2 for 1, 4 for 2, and so on")),
            None => Err(not_a_tile),
        }
    }
}

/// Parses a cell as a whole number. Floats such as `2.0` are accepted, and a mark for an empty cell gives 0.
fn number(cell: &str) -> Option<u64> {
    if EMPTY_CELLS.contains(&cell) {
        return Some(0);
    }
    cell.parse::<f64>().ok().filter(|&number| number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}
