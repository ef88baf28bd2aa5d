//! A results folder, opened for reading.

use std::fmt;
use std::path::{Path, PathBuf};

use plotwright_arena::Record;
use plotwright_core::threads::with_large_stack;
use plotwright_core::{Ranking, Result, cancel};
use plotwright_files::protect_input;
use plotwright_ui::text::{csv, standings};

use crate::{Registry, Replay, Standings};

/// The games that a tournament has stored, with their standings. It displays as `plotwright report` prints it.
///
/// # Errors
/// Each method that reads the journal or writes a file fails if it cannot.
pub struct Results {
    pub(crate) stored: plotwright_arena::Results,
    standings: Standings,
}

impl Results {
    /// Opens one folder of a bundled game, or of a game that is a script.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_all(&Registry::bundled(), &[folder.as_ref().to_owned()], None)
    }

    /// Opens the shards of one run as a whole, with the games of `registry`. They are ranked as they were made, unless
    /// a `ranking` is given.
    pub fn open_all(registry: &Registry, folders: &[PathBuf], ranking: Option<Ranking>) -> Result<Self> {
        with_large_stack(|| Self::ranked(plotwright_arena::Results::open(folders, &registry.0)?, ranking))
    }

    pub(crate) fn ranked(stored: plotwright_arena::Results, ranking: Option<Ranking>) -> Result<Self> {
        let standings = cancel::regardless(|| stored.standings_by(ranking.unwrap_or(stored.manifest.schedule.rank)))?;
        Ok(Self { stored, standings: Standings(standings) })
    }

    /// The folder, or the first of several.
    pub fn folder(&self) -> &Path {
        &self.stored.folders[0]
    }

    /// The table of all its games.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// Calls `visit` with each game in turn, so that a folder of any size can be read in little memory.
    pub fn for_each_game(&self, visit: impl FnMut(&Record) + Send) -> Result<()> {
        with_large_stack(|| self.stored.scan(visit).map(drop))
    }

    /// One game, by its number from 1. It fails if the folder does not hold it.
    pub fn game(&self, number: u64) -> Result<Record> {
        with_large_stack(|| self.stored.game(number))
    }

    /// One game, by its number from 1, to be played again. It fails if the folder does not hold it.
    pub fn replay(&self, number: u64) -> Result<Replay> {
        Ok(Replay { config: self.stored.config.clone(), record: self.game(number)? })
    }

    /// Calls `visit` with each game, to be played again, in the order of their numbers.
    pub fn for_each_replay(&self, mut visit: impl FnMut(Replay) -> Result<()> + Send) -> Result<()> {
        let config = &self.stored.config;
        with_large_stack(|| self.stored.for_each_whole_game(|record| visit(Replay { config: config.clone(), record })))
    }

    /// Writes a row for each move of every seat and of chance, in all the games.
    pub fn write_moves(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.protect(path)?;
        with_large_stack(|| csv::write_moves(&self.stored, path))
    }

    /// Writes a row for each game.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.protect(path)?;
        with_large_stack(|| csv::write(&self.stored, path))
    }

    /// Writes the report: one HTML file that needs no network.
    #[cfg(feature = "pages")]
    pub fn write_report(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.protect(path)?;
        // The report of a cancelled run is still wanted.
        cancel::regardless(|| {
            with_large_stack(|| plotwright_ui::web::Report::of_tournament(&self.stored, &self.standings.0)?.write(path))
        })
    }

    /// The standings as `plotwright report --json` prints them. Hand the value to `serde_json::to_writer` or
    /// `to_value`.
    pub fn json(&self) -> impl serde::Serialize {
        self.json_with(serde_json::Map::new())
    }

    #[doc(hidden)]
    pub fn json_with(&self, more: serde_json::Map<String, serde_json::Value>) -> impl serde::Serialize {
        standings::Json::of_results(&self.stored, &self.standings.0, more)
    }

    /// Refuses to let an export replace the results themselves, or a user's script.
    pub(crate) fn protect(&self, export: &Path) -> Result<()> {
        self.stored.protect(export).and_then(|()| protect_input(export))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&standings::text(&self.stored, &self.standings.0))
    }
}
