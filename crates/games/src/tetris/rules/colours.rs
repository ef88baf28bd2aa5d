//! The stack with the letter of the piece that filled each cell. Only people and protocols need it.

use super::board::{Board, CEILING, WIDTH};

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
