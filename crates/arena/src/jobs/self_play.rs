//! Has a policy's training games played by workers. The model changes as it learns, so each round is a lineup of its
//! own.

use std::time::Duration;

use plotwright_core::{Error, Result};
use plotwright_script::{SelfPlay, SelfPlayLimits, Strategy, TrainingGame};
use serde::{Deserialize, Serialize};

use super::{Executor, Job, JobQueue};
use crate::{Lineup, MatchConfig, PackedLineup, silent};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelfPlayOrder {
    pub limits: SelfPlayLimits,
    /// One for each game.
    pub seeds: Vec<u64>,
}

impl SelfPlayOrder {
    pub(super) fn play(&self, lineup: &Lineup) -> Result<Vec<TrainingGame>> {
        let strategy = lineup.contestants.first().and_then(|contestant| contestant.strategy());
        let with_policy = strategy.as_ref().and_then(|strategy| Some((strategy, strategy.program().policy()?)));
        let (strategy, network) = with_policy.ok_or_else(|| Error::input("the job is for another lineup"))?;
        let mut player = SelfPlay::new(strategy);
        self.seeds.iter().map(|&seed| player.play(&[network], self.limits, seed)).collect()
    }
}

/// The jobs that are played with one version of a model.
pub struct RoundOfSelfPlay {
    packed: PackedLineup,
    queue: Box<dyn JobQueue>,
    submitted: u64,
    pub unfinished: usize,
}

impl RoundOfSelfPlay {
    pub fn open(executor: &dyn Executor, strategy: Strategy) -> Result<Self> {
        let config = MatchConfig::new(strategy.rules().clone(), None);
        let packed = Lineup { config, contestants: vec![silent(strategy)] }.pack()?;
        Ok(Self { queue: executor.open(packed.clone())?, packed, submitted: 0, unfinished: 0 })
    }

    /// How many jobs the workers can play at once.
    pub fn slots(&self) -> usize {
        self.queue.slots()
    }

    pub fn submit(&mut self, order: SelfPlayOrder) -> Result<()> {
        self.queue.submit(self.submitted, Job { self_play: Some(order), ..self.packed.job(Vec::new()) })?;
        self.submitted += 1;
        self.unfinished += 1;
        Ok(())
    }

    /// Waits for a job to finish, and returns its games and the seconds that they took.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<(Vec<TrainingGame>, f64)>> {
        let finished = self.queue.wait(timeout)?;
        self.unfinished -= usize::from(finished.is_some());
        Ok(finished.map(|(_, result)| (result.training_games, result.seconds)))
    }
}
