//! Games as values that can be serialised, so that they can be played in another process.
//!
//! A `Lineup` holds what many games share: the rules and the contestants. A `Job` lists a few games by seed and
//! seating. So a lineup, which may hold large models, is sent to a worker only once.

pub mod packed;

use std::sync::Arc;

use plotwright_core::{Error, Result, threads};
use serde::{Deserialize, Serialize};

use crate::{Contestant, MatchConfig, Side, play_game};

/// The rules and the contestants that the jobs of a run have in common.
#[derive(Clone)]
pub struct Lineup {
    #[doc(hidden)]
    pub config: MatchConfig,
    #[doc(hidden)]
    pub contestants: Vec<Arc<dyn Contestant>>,
}

/// A batch of games to play with a [`Lineup`]. The results are the same wherever it is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job(#[doc(hidden)] pub Vec<JobGame>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobGame {
    pub seed: u64,
    /// Indexes into the lineup's contestants, in seat order.
    pub entrants: Vec<usize>,
}

/// Each side's result in each game of a [`Job`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult(pub(crate) Vec<Vec<Side>>);

/// Plays jobs somewhere else, such as in other processes.
pub trait Executor: Send + Sync {
    /// Plays `job` and returns what [`Lineup::run`] would. A workflow's threads call it concurrently, one job each.
    ///
    /// # Errors
    /// An error ends the workflow.
    fn run(&self, lineup: &Lineup, job: &Job) -> Result<JobResult>;
}

impl Lineup {
    /// Plays a job on this thread. A player that fails forfeits its game, which is part of the result.
    ///
    /// # Errors
    /// If the job is for another lineup, the game's own rules fail, or the work is cancelled.
    pub fn run(&self, job: &Job) -> Result<JobResult> {
        let play = |JobGame { seed, entrants }: &JobGame| {
            let seated: Option<Vec<&dyn Contestant>> =
                entrants.iter().map(|&entrant| Some(&**self.contestants.get(entrant)?)).collect();
            let has_room = (1..=self.config.most_sides().unwrap_or(usize::MAX)).contains(&entrants.len());
            let seated = seated.filter(|_| has_room).ok_or_else(|| Error::input("the job is for another lineup"))?;
            play_game(&self.config, *seed, &seated)
        };
        threads::with_large_stack(|| job.0.iter().map(play).collect()).map(JobResult)
    }
}
