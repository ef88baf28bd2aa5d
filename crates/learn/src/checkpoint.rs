//! A tuning run's state after a generation, so that a killed run resumes and a finished one extends.

use std::path::Path;

use plotwright_arena::{Openings, StoredEntrant, silent};
use plotwright_core::text::Source;
use plotwright_core::{Error, Ranking, Registry, Result, StoredGame};
use plotwright_files::stored;
use serde::{Deserialize, Serialize};

use crate::Tuning;
use crate::cma::Cma;

/// The file format's version. Version 1 has no `rank`: against rivals, it always tuned for wins.
const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    pub seed: u64,
    rules: String,
    /// The game's definition, if the game is a script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game: Option<StoredGame>,
    max_moves: Option<u64>,
    #[serde(default)]
    opening: u32,
    #[serde(default, skip_serializing_if = "Openings::is_empty")]
    openings: Openings,
    /// The strategy, then its rivals.
    entrants: Vec<StoredEntrant>,
    weights: Vec<String>,
    pub population: usize,
    #[serde(default)]
    margin: Option<f64>,
    #[serde(default)]
    pub rank: Ranking,
    /// For each rival, the share of its moves that it makes at random in the next generation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handicaps: Vec<f64>,
    /// The number of generations finished.
    pub generation: u64,
    /// The games per candidate in the next generation, unless the user sets a number.
    pub games: u64,
    pub cma: Cma,
    /// The script texts that this run has written, used to detect whether the user has edited the output since.
    #[serde(default)]
    pub written: Vec<String>,
}

impl Checkpoint {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        stored::read(path, VERSION)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        stored::write(path, self)
    }

    /// The state of a run before its first generation.
    pub(super) fn new(tuning: &Tuning<'_>, weights: Vec<String>) -> Self {
        let Tuning { config, seed, margin, ranking: rank, .. } = *tuning;
        let mut entrants = vec![StoredEntrant::of(&*silent(tuning.strategy.clone()))];
        entrants.extend(tuning.rivals.iter().map(|rival| StoredEntrant::of(&**rival)));
        let population = tuning.population.unwrap_or((4 * weights.len()).clamp(16, 64));
        Self {
            version: VERSION,
            seed,
            rules: config.rules.to_ron(),
            game: config.rules.stored_game(),
            max_moves: config.max_moves,
            opening: config.opening,
            openings: config.openings.clone(),
            entrants,
            cma: Cma::new(weights.len()),
            weights,
            population,
            margin,
            rank,
            handicaps: Vec::new(),
            generation: 0,
            games: 0,
            written: Vec::new(),
        }
    }

    /// Loads the checkpoint at `path`, or returns `self` if there is none. Fails if their settings differ.
    pub(super) fn resume(self, path: &Path, registry: &Registry) -> Result<Self> {
        let Some(stored) = Self::read(path)? else { return Ok(self) };
        let rules_of =
            |run: &Self| registry.rules_from_stored(&Source::new("checkpoint", &run.rules), run.game.as_ref());
        let difference = if rules_of(&stored)?.difference_in_moves(&rules_of(&self)?).is_some() {
            "other rules"
        } else if stored.entrants.first() != self.entrants.first() {
            "another version of the script, or other settings for it"
        } else if stored.entrants != self.entrants {
            "other rivals"
        } else if stored.seed != self.seed {
            "another seed"
        } else if stored.max_moves != self.max_moves {
            "another `--max-moves`"
        } else if stored.opening != self.opening {
            "another `--opening`"
        } else if stored.openings != self.openings {
            "other `--openings`"
        } else if stored.population != self.population {
            "another `--population`"
        } else if stored.margin != self.margin {
            "another `--margin`"
        } else if stored.rank != self.rank && self.entrants.len() > 1 {
            "another `--rank`"
        } else if stored.weights != self.weights || !stored.cma.has_size(self.weights.len()) {
            "other weights"
        } else {
            return Ok(Self { version: VERSION, ..stored });
        };
        Err(Error::stored(format!("{} is from a run with {difference}", path.display()))
            .help("choose another `--out`, or delete it and its script to start again"))
    }
}
