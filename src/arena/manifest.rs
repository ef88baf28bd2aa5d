//! `manifest.json`: what a results folder is the results of.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Contestant, Format, MatchConfig, Schedule};
use crate::script::Overrides;
use crate::text::{Source, counted};
use crate::{Error, Result, Rules, limits, stored};

pub const FILE: &str = "manifest.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Of the whole folder, journal included.
    version: u32,
    /// Every field, as RON.
    pub rules: String,
    #[serde(flatten)]
    pub schedule: Schedule,
    pub max_moves: u64,
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub fingerprint: String,
    /// The copy of its script, relative to the folder; none for an outside bot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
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
            source: None,
            overrides,
        }
    }
}

impl Manifest {
    pub fn new(rules: &Rules, schedule: Schedule, max_moves: u64, entrants: Vec<Entrant>) -> Self {
        Self { version: VERSION, rules: rules.to_ron(), schedule, max_moves, entrants }
    }

    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let manifest: Option<Self> = stored::read(&folder.join(FILE), VERSION)?;
        let is_too_large = |manifest: &Self| {
            manifest.entrants.len() > limits::LADDER_VERSIONS
                || manifest.schedule.total_games(manifest.entrants.len()) > limits::GAMES
        };
        match manifest {
            Some(manifest) if is_too_large(&manifest) => {
                Err(Error::stored(format!("{} has more entrants or games than the limit", folder.join(FILE).display())))
            }
            manifest => Ok(manifest),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        stored::write(&folder.join(FILE), self)
    }

    pub fn config(&self) -> Result<MatchConfig> {
        Ok(MatchConfig {
            rules: Rules::from_ron(&Source::new(FILE, &self.rules))?,
            max_moves: Some(self.max_moves),
            record: true,
        })
    }

    /// Why this run's games cannot be pooled with `other`'s, if they cannot. It completes "it has ...".
    pub fn difference(&self, other: &Self) -> Result<Option<String>> {
        let (own, theirs) = (&self.schedule, &other.schedule);
        let (own_rules, their_rules) = (self.config()?.rules, other.config()?.rules);
        Ok(Some(match () {
            _ if own_rules.to_ron() != their_rules.to_ron() => format!("other rules: {own_rules}, not {their_rules}"),
            _ if own.format != theirs.format => {
                format!("another format: {}, not {}", own.format.name(), theirs.format.name())
            }
            _ if own.seed != theirs.seed => format!("another seed: {}, not {}", own.seed, theirs.seed),
            _ if self.max_moves != other.max_moves => {
                format!("another cap: {} moves, not {}", self.max_moves, other.max_moves)
            }
            _ if own.format == Format::Live => return Ok(None),
            _ if !own.format.is_fixed() && own.games != theirs.games => {
                format!(
                    "{} for each pairing, and more or fewer would change who meets in a {}",
                    counted(own.games, "game"),
                    own.format.name()
                )
            }
            _ => return Ok(self.difference_in_entrants(other)),
        }))
    }

    fn difference_in_entrants(&self, other: &Self) -> Option<String> {
        let names = |manifest: &Self| manifest.entrants.iter().map(|entrant| entrant.name.clone()).collect::<Vec<_>>();
        if names(self) != names(other) {
            return Some(format!("other entrants, or another order of them: {}", names(self).join(", ")));
        }
        self.entrants.iter().zip(&other.entrants).find_map(|(own, theirs)| match () {
            _ if own.fingerprint != theirs.fingerprint => {
                Some(format!("another version of the script or command of `{}`", own.name))
            }
            _ if own.overrides != theirs.overrides => Some(format!("other weights, search or plot for `{}`", own.name)),
            _ => None,
        })
    }
}
