//! `manifest.json`, which records the rules, schedule and entrants of a results folder.

use std::path::Path;

use plotwright_core::text::{Source, counted};
use plotwright_core::{Error, Ranking, Registry, Result, StoredGame, Teams, limits};
use plotwright_files::stored;
use plotwright_script::Overrides;
use serde::{Deserialize, Serialize};

use super::revision;
use crate::{Contestant, EntryConditions, Format, Lineup, MatchConfig, Openings, Schedule};

pub const FILE: &str = "manifest.json";
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the folder's file format, which covers the journal too.
    version: u32,
    /// The revision of play that its games were played under. See `revision.rs`.
    #[serde(default = "first_revision")]
    pub revision: u32,
    /// The rules with every field written out, in RON syntax.
    pub rules: String,
    /// A copy of the game's script, if the game is scripted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<StoredGame>,
    #[serde(flatten)]
    pub schedule: Schedule,
    /// Whether the seed was drawn at random. Only then do resubmitted entrants get a `StoredEntrant::salt`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seed_was_drawn: bool,
    /// The teams that the games were played with.
    #[serde(default, skip_serializing_if = "Teams::is_empty")]
    teams: Teams,
    pub max_moves: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening: Option<u32>,
    #[serde(default, skip_serializing_if = "Openings::is_empty")]
    openings: Openings,
    #[serde(flatten)]
    pub admission: EntryConditions,
    pub entrants: Vec<StoredEntrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredEntrant {
    pub name: String,
    pub fingerprint: String,
    /// The path of the copy of the entrant's script, relative to the folder. An outside bot has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The path of the copy of the entrant's model, relative to the folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The path of the original script file, relative to the folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// A random number that is mixed into the seeds of an entrant that was added or changed by an update. Earlier
    /// results reveal what the run's own seeds deal, and the entrant could have been written to exploit that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub salt: Option<u64>,
    #[serde(flatten)]
    pub overrides: Overrides,
}

fn first_revision() -> u32 {
    revision::FIRST
}

impl StoredEntrant {
    pub fn of(contestant: &dyn Contestant) -> Self {
        let overrides = contestant.strategy().map(|strategy| strategy.overrides().clone()).unwrap_or_default();
        let (name, fingerprint) = (contestant.name().to_owned(), contestant.fingerprint());
        Self { name, fingerprint, script: None, model: None, source: None, salt: None, overrides }
    }

    pub fn is_bundled(&self) -> bool {
        let folder = self.script.as_ref().and_then(|copy| Path::new(copy).parent());
        self.source.is_none() && folder.is_some_and(|folder| folder.ends_with("bundled"))
    }

    /// Whether the two are the same entrant, so that the games of one can be reused for the other.
    pub fn plays_as(&self, other: &Self) -> bool {
        self.name == other.name && self.fingerprint == other.fingerprint && self.overrides == other.overrides
    }
}

impl Manifest {
    pub fn new(Lineup { config, contestants }: &Lineup, schedule: Schedule, admission: EntryConditions) -> Self {
        Self {
            version: VERSION,
            revision: revision::CURRENT,
            seed_was_drawn: false,
            teams: config.teams.clone(),
            rules: config.rules.to_ron(),
            game: config.rules.stored_game(),
            schedule,
            max_moves: config.max_moves.unwrap_or(u64::MAX),
            opening: (config.opening > 0).then_some(config.opening),
            openings: config.openings.clone(),
            admission,
            entrants: contestants.iter().map(|contestant| StoredEntrant::of(&**contestant)).collect(),
        }
    }

    /// Reads a folder's manifest, or returns `None` if it has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let Some(mut manifest) = stored::read::<Self>(&path, VERSION)? else { return Ok(None) };
        if manifest.version == 1 {
            manifest.schedule.double_forfeits_draw = manifest.schedule.format.has_rounds();
            manifest.version = VERSION;
        }
        if manifest.entrants.len() > limits::LADDER_VERSIONS || manifest.total_games() > limits::GAMES {
            return Err(Error::stored(format!("{} has more entrants or games than the limit", path.display())));
        }
        Ok(Some(manifest))
    }

    /// Merges in the manifest of the run being resumed. The schedule never shrinks, and the old title is the default.
    pub fn resume_from(&mut self, stored: &Self) {
        self.schedule.games = self.schedule.games.max(stored.schedule.games);
        if stored.total_games() > self.schedule.total_games(stored.entrants.len()) {
            self.schedule.rounds = stored.schedule.rounds;
        }
        self.schedule.double_forfeits_draw = stored.schedule.double_forfeits_draw;
        self.seed_was_drawn = stored.seed_was_drawn;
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
        let seats = *rules.properties().seats.end();
        if !self.teams.is_empty() && Teams::new(self.teams.seats().to_vec(), seats).is_err() {
            return Err(Error::stored(format!("{FILE} is damaged: its teams do not fit the game's seats")));
        }
        Ok(MatchConfig {
            opening: self.opening.unwrap_or(0),
            openings: self.openings.clone(),
            teams: self.teams.clone(),
            ..MatchConfig::new(rules, Some(self.max_moves)).recorded()
        })
    }

    /// Why this run's games cannot be pooled with those of `other`, if they cannot, as a phrase to follow "it has".
    pub fn difference(&self, other: &Self, registry: &Registry) -> Result<Option<String>> {
        let is_same_deal = self.entrants.iter().zip(&other.entrants).all(|(own, theirs)| own.salt == theirs.salt);
        let of_luck = (!is_same_deal).then(|| "other luck for an entrant that came in by an update".to_owned());
        Ok(self.difference_in_terms(other, registry)?.or_else(|| self.difference_in_entrants(other)).or(of_luck))
    }

    /// Like `difference`, but it ignores the entrants.
    pub fn difference_in_terms(&self, other: &Self, registry: &Registry) -> Result<Option<String>> {
        let [own, theirs] = [self.config(registry)?.rules, other.config(registry)?.rules];
        // Games had no goals in revision 1, so goals are not compared. Outdated games are excluded separately.
        let is_from_before_goals = self.revision.min(other.revision) == revision::FIRST;
        let of_rules = if is_from_before_goals { own.difference_in_moves(&theirs) } else { own.difference(&theirs) };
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
        if own.format.has_rounds() && own.rank != theirs.rank {
            let [rank, other_rank] = [own.rank, theirs.rank].map(Ranking::name);
            return Some(format!("rounds that were paired by {rank}, not by {other_rank}"));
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
        if self.openings != other.openings {
            return Some("other `--openings`".to_owned());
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
