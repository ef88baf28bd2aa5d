//! Encodes a board for `parts/board.js`, as a string with one line of text per board row.

use plotwright_core::{Cell, Colour, GameInfo, Grid, Panel};
use serde::Serialize;
use serde_json::{Value, json};

use crate::picture::{SeatNames, scene_svg};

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
    /// The SVG of a scene.
    Scene,
}

impl BoardKind {
    pub fn of_panel(panel: &Panel) -> Self {
        if panel.scene.is_some() { Self::Scene } else { Self::of(&panel.grid) }
    }

    pub fn board_of(self, panel: &Panel, names: &SeatNames) -> String {
        panel.scene.as_ref().map_or_else(|| self.text(&panel.grid), |scene| scene_svg(scene, names))
    }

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

/// The colour of a panel's seat and the name of that colour, or null in a game without scenes.
pub fn colour(panel: &Panel) -> Value {
    json!(panel.seat_colour.map(|own| json!({ "css": own.colour.to_string(), "name": own.colour.name() })))
}

pub fn heading<'a>(panels: impl IntoIterator<Item = &'a Panel>) -> Option<&'a str> {
    panels.into_iter().find_map(|panel| Some(panel.scene.as_ref()?.heading.as_ref()?.text.as_str()))
}

/// What the parts of a game are called: "hand", if their headings are like "hand 3 of 100".
pub fn word_for_a_chapter(heading: &str) -> &str {
    heading.split(|letter: char| !letter.is_alphabetic()).next().filter(|word| !word.is_empty()).unwrap_or("part")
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
