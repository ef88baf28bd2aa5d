//! Encodes a board for `parts/board.js`, as a string with one line of text per board row.

use plotwright_core::{Cell, Colour, GameInfo, Grid};
use serde::Serialize;
use serde_json::{Value, json};

/// How the cells of a row are encoded.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardKind {
    /// One letter per cell, for its colour: lower case for a block and upper case for an outline. Trailing empty cells
    /// are left out.
    Blocks,
    /// The numbers on the tiles, separated by spaces.
    Tiles,
    /// The game's own text, unchanged.
    Text,
}

impl BoardKind {
    pub fn of(grid: &Grid) -> Self {
        if grid.has_tiles() {
            Self::Tiles
        } else if grid.has_text() || grid.0.is_empty() {
            Self::Text
        } else {
            Self::Blocks
        }
    }

    pub fn text(self, grid: &Grid) -> String {
        let mut text = String::new();
        for (index, row) in grid.0.iter().enumerate() {
            if index > 0 {
                text.push('\n');
            }
            for &cell in row {
                match cell {
                    Cell::Empty => text.push('.'),
                    Cell::Block(_, colour) => text.push(letter(colour)),
                    Cell::Outline(colour) => text.push(letter(colour).to_ascii_uppercase()),
                    Cell::Trail => text.push(':'),
                    Cell::Tile(number) => text += &format!("{number} "),
                    Cell::Text(character) => text.push(character),
                }
            }
            let filler = if self == Self::Blocks { '.' } else { ' ' };
            text.truncate(text.trim_end_matches(filler).len());
        }
        text
    }
}

/// The game's piece shapes, as pairs of a piece's letter and its encoded blocks.
pub fn shapes(game: &GameInfo) -> Value {
    game.shapes.iter().map(|shape| json!([shape.letter, BoardKind::Blocks.text(&shape.grid)])).collect()
}

pub fn letter(colour: Colour) -> char {
    match colour {
        Colour::Grey => 'x',
        Colour::Cyan => 'c',
        Colour::Yellow => 'y',
        Colour::Purple => 'p',
        Colour::Orange => 'o',
        Colour::Blue => 'b',
        Colour::Green => 'g',
        Colour::Red => 'r',
    }
}
