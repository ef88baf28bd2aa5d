//! The stack: as a bitboard with one word for each column, and as a grid of colours.

use super::Location;

pub const WIDTH: usize = 10;
/// No cell is ever filled at or above this row. The two spare bits of each column keep the kernels from overflowing.
pub const CEILING: u32 = 30;
/// The highest row for a piece's centre, whose cells lie at most two above it.
pub const TOP_CENTRE: i8 = CEILING as i8 - 3;

/// Bit y of word x is the cell (x, y).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board(pub [u32; WIDTH]);

/// A mask of the lowest `rows` rows of a column.
#[inline]
pub const fn rows_below(rows: u32) -> u32 {
    (1 << rows) - 1
}

impl Board {
    #[inline]
    pub fn filled(&self, x: usize, y: u32) -> bool {
        self.0[x] >> y & 1 != 0
    }

    #[inline]
    pub fn height(&self, x: usize) -> u32 {
        32 - self.0[x].leading_zeros()
    }

    #[inline]
    pub fn max_height(&self) -> u32 {
        32 - self.0.iter().fold(0, |any, column| any | column).leading_zeros()
    }

    /// The number of filled cells.
    #[inline]
    pub fn cells(&self) -> u32 {
        self.0.chunks_exact(2).map(|pair| (u64::from(pair[0]) | u64::from(pair[1]) << 32).count_ones()).sum()
    }

    /// Whether a cell is filled. The walls and the floor count as filled.
    #[inline]
    pub fn blocked(&self, x: i8, y: i8) -> bool {
        y < 0 || self.0.get(x as usize).is_none_or(|column| column >> y & 1 != 0)
    }

    #[inline]
    pub fn fits(&self, location: Location) -> bool {
        location.y <= TOP_CENTRE && location.cells().iter().all(|&(x, y)| !self.blocked(x, y))
    }

    /// Where a piece that fits lands if it falls straight down.
    pub fn landing(&self, location: Location) -> Location {
        let gap = |(x, y): (i8, i8)| y - (32 - (self.0[x as usize] & rows_below(y as u32)).leading_zeros()) as i8;
        location.shifted(0, -location.cells().map(gap).into_iter().min().unwrap_or(0))
    }

    /// Locks a piece and clears the full rows, except the lowest `solid` ones. Returns a mask of the cleared rows.
    #[inline]
    pub fn lock(&mut self, location: Location, solid: u32) -> u32 {
        let form = location.form();
        let nibbles = u64::from(form.nibbles) << (4 * (location.x + form.corner.0));
        let mut cleared = !rows_below(solid);
        // Changing only the piece's columns would be slower, since reading them all back must wait for those stores.
        for (x, column) in self.0.iter_mut().enumerate() {
            *column |= ((nibbles >> (4 * x)) as u32 & 15) << location.bottom();
            cleared &= *column;
        }
        let mut left = cleared;
        while left != 0 {
            let below = rows_below(31 - left.leading_zeros());
            self.0 = self.0.map(|column| column & below | column >> 1 & !below);
            left &= below;
        }
        cleared
    }

    /// Pushes the stack up by inserting full rows. Returns false if cells were pushed through the ceiling.
    pub fn raise(&mut self, rows: u32) -> bool {
        let fits = self.max_height() + rows <= CEILING;
        self.0 = self.0.map(|column| (column << rows | rows_below(rows)) & rows_below(CEILING));
        fits
    }
}

/// The stack with the letter of the piece that filled each cell, bottom row first, and 0 for an empty cell. Only
/// displays and protocols need this, and searches use `Board`.
pub type Colours = [[u8; WIDTH]; CEILING as usize];
pub const GARBAGE: u8 = b'#';

pub fn board_of(colours: &Colours) -> Board {
    let column = |x: usize| colours.iter().rev().fold(0, |column, row| column << 1 | u32::from(row[x] != 0));
    Board(std::array::from_fn(column))
}

/// Removes the full rows, and returns how many there were.
pub fn clear_full_rows(colours: &mut Colours) -> usize {
    let kept: Vec<[u8; WIDTH]> = colours.iter().copied().filter(|row| row.contains(&0)).collect();
    *colours = Colours::default();
    colours[..kept.len()].copy_from_slice(&kept);
    colours.len() - kept.len()
}
