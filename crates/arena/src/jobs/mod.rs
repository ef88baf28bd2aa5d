//! Plays games in other processes, which need share no file with this one.
//!
//! A `PackedLineup` holds what many games have in common, as files that are named by a hash of their contents. A `Job`
//! lists some games, and the names of those files. A `Worker` keeps each file that it is given, so a large model is
//! sent to it once, however many jobs and lineups use it.

mod batching;
pub mod dispatch;
pub mod packed;
pub mod self_play;
pub mod worker;

use std::time::Duration;

use plotwright_core::Result;
use plotwright_script::{Event, TrainingGame};
use serde::{Deserialize, Serialize};

use self::packed::PackedLineup;
use self::self_play::SelfPlayOrder;
use crate::{SeatedGame, Side};

/// A batch of games for a [`Worker`](crate::Worker). The results are the same wherever it is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The version of Plotwright that made the job.
    version: String,
    /// The names of the lineup's files. The first describes the lineup.
    files: Vec<String>,
    games: Vec<SeatedGame>,
    /// Training games for the first contestant to play against itself.
    self_play: Option<SelfPlayOrder>,
}

/// The results of the games of a [`Job`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult {
    games: Vec<Vec<Side>>,
    training_games: Vec<TrainingGame>,
    /// How long the games took, without the time to load the lineup.
    seconds: f64,
    /// The prints and warnings, each with the index of its contestant.
    events: Vec<(usize, Event)>,
}

/// Has games played somewhere else, such as on a cluster.
pub trait Executor: Send + Sync {
    /// Opens a queue for jobs that need the files of `lineup`. A workflow may open several, one after another.
    ///
    /// # Errors
    /// An error, here or from the queue, ends the workflow.
    fn open(&self, lineup: PackedLineup) -> Result<Box<dyn JobQueue>>;
}

/// The jobs of one lineup. Once it is dropped, those that are unfinished are no longer wanted.
pub trait JobQueue {
    /// How many jobs can be played at once. That may change as workers come and go.
    fn slots(&self) -> usize;

    /// Starts a job without waiting for it. `number` identifies it in `wait`.
    ///
    /// # Errors
    /// If no more jobs can be played.
    fn submit(&mut self, number: u64, job: Job) -> Result<()>;

    /// Waits up to `timeout` for any job to finish, and returns its number and its result.
    ///
    /// # Errors
    /// If a job has failed, or no more can be played.
    fn wait(&mut self, timeout: Duration) -> Result<Option<(u64, JobResult)>>;
}

/// What must agree between two processes for them to play the same games.
fn version() -> String {
    format!("{} (revision {} of play)", env!("CARGO_PKG_VERSION"), crate::results::revision::CURRENT)
}
