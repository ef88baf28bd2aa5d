//! The table that a tournament ends in.

use std::fmt;

use plotwright_ui::text::standings::ranking_table;

use crate::{Ranking, Standing};

/// The results of a tournament. It displays as a table.
#[derive(Clone, Debug)]
pub struct Standings(pub(crate) plotwright_arena::Standings);

impl Standings {
    /// A row for each entrant, best first.
    pub fn rows(&self) -> &[Standing] {
        &self.0.rows
    }

    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.0.games
    }

    /// What the rows are ordered by. In a knockout they go by the round reached first.
    pub fn ranking(&self) -> Ranking {
        self.0.ranking()
    }

    /// False if any scheduled game is missing, as after a cancellation or in one shard of several.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished
    }

    /// What a reader must know to trust the table, such as that games are missing or hit the move cap.
    pub fn notices(&self) -> &[String] {
        &self.0.notices
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ranking_table(&self.0))
    }
}
