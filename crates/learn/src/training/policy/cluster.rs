//! Has the games played by a cluster's workers, in rounds. Each round takes the latest network with it.

use std::time::Duration;

use plotwright_arena::{Executor, RoundOfSelfPlay, SelfPlayOrder};
use plotwright_core::threads::lock;
use plotwright_core::{Error, Result};
use plotwright_script::Event;

use super::Actor;
use crate::training::Learner;

/// Long enough that sending the model adds little, and short enough that games are not played by a stale one.
const SECONDS_PER_JOB: f64 = 0.5;
/// Each slot has a job waiting while this thread trains on the one before.
const JOBS_PER_SLOT: usize = 2;
/// A job may have this many times the games of the last.
const GROWTH: f64 = 4.0;
const WAIT: Duration = Duration::from_millis(50);

impl Actor<'_> {
    pub(super) fn play_on(&mut self, executor: &dyn Executor) -> Result<()> {
        let learner = self.learner;
        let (mut games_per_job, mut had_workers) = (1, true);
        while !self.should_stop() {
            let mut round = RoundOfSelfPlay::open(executor, learner.plan.strategy_with(learner.snapshot()?)?)?;
            if std::mem::replace(&mut had_workers, round.slots() > 0) && !had_workers {
                let warning = Error::input("the cluster has no worker, so the run waits for one");
                (learner.pool.log)(Event::Warning { warning });
            }
            for _ in 0..JOBS_PER_SLOT * round.slots().max(1) {
                let games = (0..games_per_job).map_while(|_| self.progress.begin_game());
                let seeds = Vec::from_iter(games.map(|_| self.rng.below(u64::MAX)));
                if !seeds.is_empty() {
                    round.submit(SelfPlayOrder { limits: learner.limits, seeds })?;
                }
            }
            if round.unfinished == 0 {
                break;
            }
            // The workers are busy now, so this is the time to learn from the end of the round before.
            self.train(lock(&learner.trainer))?;
            self.rate(false)?;
            while round.unfinished > 0 && !self.should_stop() {
                let Some((games, seconds)) = round.wait(WAIT)? else { continue };
                games_per_job = (games.len() as f64 * (SECONDS_PER_JOB / seconds).min(GROWTH)).ceil().max(1.0) as usize;
                games.into_iter().for_each(|game| self.keep(game));
                if round.unfinished > round.slots() {
                    self.train(lock(&learner.trainer))?;
                }
            }
        }
        Ok(())
    }
}
