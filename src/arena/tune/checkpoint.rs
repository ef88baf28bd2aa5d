//! A tuning run's state after a generation, so that a killed run resumes and a finished one extends.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cma::Cma;
use super::{Space, Tuning};
use crate::arena::Entrant;
use crate::text::Source;
use crate::{Error, Result, Rules, stored};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    pub seed: u64,
    rules: String,
    max_moves: Option<u64>,
    /// The strategy, then its rivals.
    entrants: Vec<Entrant>,
    weights: Vec<String>,
    population: usize,
    /// Generations finished.
    pub generation: u64,
    /// Games for each candidate in the next one, unless the user gives a number.
    pub games: u64,
    pub cma: Cma,
    /// The script as this run has written it, to tell it from one that the user has edited since.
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

    pub(super) fn start(tuning: &Tuning<'_>, space: &Space) -> Self {
        let own = crate::arena::fixed(tuning.strategy.clone(), std::sync::Arc::new(drop));
        let (entrants, weights) =
            (std::iter::once(&own).chain(tuning.rivals).map(|entrant| Entrant::of(&**entrant)).collect(), space.keys());
        let population = tuning.population.unwrap_or((4 * weights.len()).clamp(16, 64));
        let (seed, rules, max_moves, cma) =
            (tuning.seed, tuning.config.rules.to_ron(), tuning.config.max_moves, Cma::new(weights.len()));
        Self {
            version: VERSION,
            seed,
            rules,
            max_moves,
            entrants,
            weights,
            population,
            generation: 0,
            games: 0,
            cma,
            written: Vec::new(),
        }
    }

    pub fn population(&self) -> usize {
        self.population
    }

    /// The stored state, if it belongs to the run that `self` starts.
    pub(super) fn resume(self, path: &Path) -> Result<Self> {
        let Some(stored) = Self::read(path)? else { return Ok(self) };
        let difference = match () {
            _ if Rules::from_ron(&Source::new("checkpoint", &stored.rules))?.to_ron() != self.rules => "other rules",
            _ if stored.entrants.first() != self.entrants.first() => {
                "another version of the script, or other settings for it"
            }
            _ if stored.entrants != self.entrants => "other rivals",
            _ if stored.seed != self.seed => "another seed",
            _ if stored.max_moves != self.max_moves => "another `--max-moves`",
            _ if stored.population != self.population => "another `--population`",
            _ if stored.weights != self.weights || !stored.cma.has_size(self.weights.len()) => "other weights",
            _ => return Ok(stored),
        };
        Err(Error::stored(format!("{} is from a run with {difference}", path.display()))
            .help("choose another `--out`, or delete it and its script to start again"))
    }
}
