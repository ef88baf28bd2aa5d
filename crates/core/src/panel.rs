//! A game-independent description of what to draw. The terminal and the report render it without knowing the game.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::scene::{Rgb, Scene};

/// One seat's part of the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub grid: Grid,
    pub readouts: Vec<Readout>,
    /// What to show in place of `grid` where there are pictures. `Position::draw` leaves this empty.
    #[serde(skip)]
    pub scene: Option<Arc<Scene>>,
    /// `None` unless the game has scenes.
    #[serde(skip)]
    pub seat_colour: Option<SeatColour>,
}

/// The number that the game gives a seat, and the colour of that seat in its scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatColour {
    pub seat: usize,
    pub colour: Rgb,
}

/// A labelled value beside the board, such as the score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    pub label: Cow<'static, str>,
    pub value: String,
    /// True if the value is needed, along with the board, to set the position up again.
    pub is_part_of_position: bool,
    pub look: Look,
}

/// How a readout is drawn where there is room for more than its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    Text,
    /// Each letter of the value is drawn as its entry in `GameInfo::shapes`.
    Shapes,
    /// The value is drawn as a gauge, such as for rows of incoming garbage.
    Gauge,
}

/// The drawing that a letter stands for, such as a Tetris piece.
#[derive(Clone, Debug)]
pub struct PieceShape {
    pub letter: char,
    pub grid: Grid,
}

/// Rows of cells, top row first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid(pub Vec<Vec<Cell>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    Empty,
    /// A filled cell, with the letter that stands for it in plain text.
    Block(char, Colour),
    /// The outline of where a block is planned to land.
    Outline(Colour),
    /// A cell on the path that a block takes to its planned place.
    Trail,
    /// A numbered tile; 0 is an empty place among tiles.
    Tile(u64),
    /// A character of a board that is drawn as text.
    Text(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Grey,
    Cyan,
    Yellow,
    Purple,
    Orange,
    Blue,
    Green,
    Red,
}

impl Panel {
    pub fn new(grid: Grid, readouts: Vec<Readout>) -> Self {
        Self { grid, readouts, ..Self::default() }
    }
}

impl Readout {
    pub fn new(label: impl Into<Cow<'static, str>>, value: impl ToString) -> Self {
        Self { label: label.into(), value: value.to_string(), is_part_of_position: false, look: Look::Text }
    }

    pub fn of_position(label: impl Into<Cow<'static, str>>, value: impl ToString) -> Self {
        Self { is_part_of_position: true, ..Self::new(label, value) }
    }

    pub fn drawn_as(self, look: Look) -> Self {
        Self { look, ..self }
    }
}

impl Grid {
    pub fn of_text(text: &str) -> Self {
        Self(text.lines().map(|line| line.chars().map(Cell::Text).collect()).collect())
    }

    pub fn has_tiles(&self) -> bool {
        self.cells().any(|cell| matches!(cell, Cell::Tile(_)))
    }

    pub fn has_text(&self) -> bool {
        self.cells().any(|cell| matches!(cell, Cell::Text(_)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flatten().copied()
    }

    /// The grid as plain text, one string for each row, in the format of a board file.
    pub fn lines(&self) -> Vec<String> {
        let widest = self.cells().map(|cell| cell.text().chars().count()).max().unwrap_or(1);
        let gap = if self.has_tiles() { " " } else { "" };
        let line = |row: &Vec<Cell>| {
            let cells: Vec<String> = row.iter().map(|cell| format!("{:>widest$}", cell.text())).collect();
            cells.join(gap)
        };
        self.0.iter().map(line).collect()
    }

    /// The rows, top first: as lists of numbers if the grid has tiles, and otherwise as text.
    pub fn to_json(&self) -> serde_json::Value {
        let tile = |cell: &Cell| if let Cell::Tile(value) = cell { *value } else { 0 };
        if self.has_tiles() {
            self.0.iter().map(|row| row.iter().map(tile).collect::<serde_json::Value>()).collect()
        } else {
            self.lines().into()
        }
    }

    /// How many rows at the top are empty.
    pub fn headroom(&self) -> usize {
        self.0.iter().take_while(|row| row.iter().all(|&cell| cell == Cell::Empty)).count()
    }
}

impl Cell {
    pub fn text(self) -> String {
        match self {
            Self::Block(letter, _) | Self::Text(letter) => letter.to_string(),
            Self::Tile(value) if value > 0 => value.to_string(),
            _ => ".".to_owned(),
        }
    }
}
