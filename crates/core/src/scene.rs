//! What a game shows of itself. The terminal and the report draw these, and know no game.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// One seat's part of the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub grid: Grid,
    pub readouts: Vec<Readout>,
}

/// A labelled value beside the board, such as the score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    pub label: Cow<'static, str>,
    pub value: String,
    /// Someone who sets the position up again needs it as well as the board.
    pub is_part_of_position: bool,
    pub look: Look,
}

/// How a readout is drawn where there is room for more than its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    Text,
    /// Each letter is one of `GameInfo::shapes`.
    Shapes,
    /// A number of rows that threaten the board.
    Gauge,
}

/// What a letter stands for, such as a piece.
#[derive(Clone, Debug)]
pub struct Shape {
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
    /// Where a block is meant to go.
    Outline(Colour),
    /// On the way there.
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

    /// As a board file writes it.
    pub fn lines(&self) -> Vec<String> {
        let widest = self.cells().map(|cell| cell.text().chars().count()).max().unwrap_or(1);
        let gap = if self.has_tiles() { " " } else { "" };
        let line = |row: &Vec<Cell>| {
            let cells: Vec<String> = row.iter().map(|cell| format!("{:>widest$}", cell.text())).collect();
            cells.join(gap)
        };
        self.0.iter().map(line).collect()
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
