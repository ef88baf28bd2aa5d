//! A move in a results folder that a user names, and the entrant that their script stands for there.

use std::path::PathBuf;

use plotwright_arena::{Record, Results, StoredEntrant};
use plotwright_core::text::counted;
use plotwright_core::{Error, Registry, Result};
use plotwright_script::Strategy;

use super::options::check_range;

#[derive(Clone)]
pub struct StoredMove {
    pub folder: PathBuf,
    pub game: u64,
    pub move_number: u64,
}

impl StoredMove {
    pub fn open(&self, registry: &Registry) -> Result<(Results, Record)> {
        check_range("move", Some(self.move_number), 1..=u64::MAX)?;
        let results = Results::open(std::slice::from_ref(&self.folder), registry)?;
        let record = results.game(self.game)?;
        Ok((results, record))
    }

    /// Fails unless the game has this seat, and the seat got as far as the move.
    pub fn check_seat(&self, record: &Record, seat: usize) -> Result<()> {
        let Some(side) = record.sides.get(seat) else {
            return Err(Error::input(format!("game {} has seats 0 to {}", record.game, record.sides.len() - 1)));
        };
        // A seat may have been deciding one more move when it forfeited or was knocked out.
        if self.move_number > side.moves + 1 {
            let moves = counted(side.moves, "move");
            let error = Error::input(format!("seat {seat} made {moves} in game {}", record.game));
            return Err(error.help(format!("that was `{}`; `--seat N` picks another", side.name)));
        }
        Ok(())
    }
}

/// How a script is related to an entrant, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    SameName,
    SameText,
    /// Another version of the script on a ladder or in a sweep, as `mine@3` and `mine@width=4` are of `mine`.
    OtherVersion,
    /// The script extends the entrant's file.
    Child,
    Stranger,
}

impl Kinship {
    pub fn of(strategy: &Strategy, entrant: &StoredEntrant) -> Self {
        if entrant.name == strategy.name() {
            Self::SameName
        } else if entrant.fingerprint == strategy.fingerprint() {
            Self::SameText
        } else if entrant.name.strip_prefix(strategy.name()).is_some_and(|rest| rest.starts_with(['@', '#'])) {
            Self::OtherVersion
        } else if strategy.paths().any(|file| file.file_stem().is_some_and(|stem| *stem == *entrant.name)) {
            Self::Child
        } else {
            Self::Stranger
        }
    }
}

/// The weights, search and plot that the entrant played with, as far as the script still has them and the
/// command line does not say otherwise.
pub fn with_settings_of(entrant: &StoredEntrant, strategy: &Strategy) -> Result<Strategy> {
    let declarations = strategy.declarations();
    let mut settings = entrant.overrides.clone();
    settings.weights.retain(|key, _| declarations.weight_key(key).is_ok());
    settings.plot.take_if(|plot| declarations.plot_index(plot).is_err());
    let given = strategy.overrides().clone();
    settings.weights.extend(given.weights);
    settings.search.extend(given.search);
    settings.plot = given.plot.or(settings.plot);
    settings.caps = given.caps.or(settings.caps);
    strategy.with_overrides(settings)
}
