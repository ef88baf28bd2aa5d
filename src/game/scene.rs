//! What a game shows of itself. The terminal and the report draw these, and know no game.

/// One seat's part of the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub grid: Grid,
    /// Labelled values, such as `("bank", "3")`.
    pub facts: Vec<(&'static str, String)>,
}

/// Rows of cells, top row first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid(pub Vec<Vec<Cell>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Empty,
    /// A filled cell: a piece's letter, or `#`.
    Block(char),
    /// Where the falling piece is meant to land.
    Landing(char),
    /// On the way there.
    Route,
    /// A numbered tile; 0 is an empty place among tiles.
    Tile(u64),
}

impl Grid {
    pub fn has_tiles(&self) -> bool {
        self.0.iter().flatten().any(|cell| matches!(cell, Cell::Tile(_)))
    }

    /// As a board file writes it.
    pub fn lines(&self) -> Vec<String> {
        let widest = self.0.iter().flatten().map(|cell| cell.text().len()).max().unwrap_or(1);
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
            Self::Block(letter) => letter.to_string(),
            Self::Tile(value) if value > 0 => value.to_string(),
            _ => ".".to_owned(),
        }
    }
}
