//! `manifest.json`: what a results folder is the results of.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::arena::{Admission, Contestant, Format, MatchConfig, Schedule};
use crate::game::{Registry, StoredGame};
use crate::script::Overrides;
use crate::text::{Source, counted};
use crate::{Error, Result, limits, stored};

pub const FILE: &str = "manifest.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Of the whole folder, journal included.
    version: u32,
    /// Every field, as RON.
    pub rules: String,
    /// If it is a script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<StoredGame>,
    #[serde(flatten)]
    pub schedule: Schedule,
    pub max_moves: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening: Option<u32>,
    #[serde(flatten)]
    pub admission: Admission,
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub fingerprint: String,
    /// The copy of its script, relative to the folder; none for an outside bot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The same for its model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// In a ladder, the file that it was saved in, relative to the folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(flatten)]
    pub overrides: Overrides,
}

impl Entrant {
    pub fn of(contestant: &dyn Contestant) -> Self {
        let overrides = contestant.strategy().map(|strategy| strategy.overrides().clone()).unwrap_or_default();
        Self {
            name: contestant.name().to_owned(),
            fingerprint: contestant.fingerprint(),
            script: None,
            model: None,
            source: None,
            overrides,
        }
    }

    /// Whether the games of one stand for the other's.
    pub fn plays_as(&self, other: &Self) -> bool {
        self.name == other.name && self.fingerprint == other.fingerprint && self.overrides == other.overrides
    }
}

impl Manifest {
    pub fn new(config: &MatchConfig, schedule: Schedule, admission: Admission, entrants: Vec<Entrant>) -> Self {
        Self {
            version: VERSION,
            rules: config.rules.to_ron(),
            game: config.rules.stored_game(),
            schedule,
            max_moves: config.max_moves.unwrap_or(u64::MAX),
            opening: (config.opening > 0).then_some(config.opening),
            admission,
            entrants,
        }
    }

    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let Some(manifest) = stored::read::<Self>(&path, VERSION)? else { return Ok(None) };
        if manifest.entrants.len() > limits::LADDER_VERSIONS || manifest.total_games() > limits::GAMES {
            return Err(Error::stored(format!("{} has more entrants or games than the limit", path.display())));
        }
        Ok(Some(manifest))
    }

    /// A run that goes on never has fewer games than it had, and keeps its title unless it is given one.
    pub fn go_on_from(&mut self, stored: &Self) {
        self.schedule.games = self.schedule.games.max(stored.schedule.games);
        if stored.total_games() > self.schedule.total_games(stored.entrants.len()) {
            self.schedule.rounds = stored.schedule.rounds;
        }
        if self.admission.title.is_none() {
            self.admission.title.clone_from(&stored.admission.title);
        }
    }

    pub fn total_games(&self) -> u64 {
        self.schedule.total_games(self.entrants.len())
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        stored::write(&folder.join(FILE), self)
    }

    pub fn config(&self, registry: &Registry) -> Result<MatchConfig> {
        let rules = registry.rules_from_stored(&Source::new(FILE, &self.rules), self.game.as_ref())?;
        Ok(MatchConfig {
            opening: self.opening.unwrap_or(0),
            ..MatchConfig::new(rules, Some(self.max_moves)).recorded()
        })
    }

    /// Why this run's games cannot be pooled with `other`'s, if they cannot. It completes "it has ...".
    pub fn difference(&self, other: &Self, registry: &Registry) -> Result<Option<String>> {
        Ok(self.difference_in_terms(other, registry)?.or_else(|| self.difference_in_entrants(other)))
    }

    /// The same, whoever has entered.
    pub fn difference_in_terms(&self, other: &Self, registry: &Registry) -> Result<Option<String>> {
        let of_rules = self.config(registry)?.rules.difference(&other.config(registry)?.rules);
        Ok(of_rules
            .or_else(|| self.difference_in_schedule(other))
            .or_else(|| self.admission.difference(&other.admission)))
    }

    fn difference_in_schedule(&self, other: &Self) -> Option<String> {
        let own = &self.schedule;
        let theirs = &other.schedule;
        if own.format != theirs.format {
            return Some(format!("another format: {}, not {}", own.format.name(), theirs.format.name()));
        }
        if own.seed != theirs.seed {
            return Some(format!("another seed: {}, not {}", own.seed, theirs.seed));
        }
        if self.max_moves != other.max_moves {
            return Some(format!("another cap: {} moves, not {}", self.max_moves, other.max_moves));
        }
        if self.opening != other.opening {
            let [own, theirs] = [self.opening, other.opening].map(Option::unwrap_or_default);
            return Some(format!("another opening: {}, not {theirs}", counted(own.into(), "random move")));
        }
        if !own.format.is_fixed() && own.format != Format::Live && own.games != theirs.games {
            let games = counted(own.games, "game");
            let format = own.format.name();
            return Some(format!("{games} for each pairing, and more or fewer would change who meets in a {format}"));
        }
        None
    }

    pub fn difference_in_entrants(&self, other: &Self) -> Option<String> {
        if self.schedule.format == Format::Live {
            return None;
        }
        if self.names() != other.names() {
            return Some(format!("other entrants, or another order of them: {}", self.names().join(", ")));
        }
        for (own, theirs) in self.entrants.iter().zip(&other.entrants) {
            if own.fingerprint != theirs.fingerprint {
                return Some(format!("another version of the script, model or command of `{}`", own.name));
            }
            if own.overrides != theirs.overrides {
                return Some(format!("other weights, search or plot for `{}`", own.name));
            }
        }
        None
    }

    pub fn names(&self) -> Vec<String> {
        self.entrants.iter().map(|entrant| entrant.name.clone()).collect()
    }
}
