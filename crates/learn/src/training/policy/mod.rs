//! Trains a policy network by self-play with search, after AlphaZero (Silver and others, 2018).
//!
//! Each thread plays games with the latest network. When it has enough new examples and no other thread is training, it
//! trains on the replay buffer and publishes the result. With a cluster, one thread trains and the workers play.

mod calibration;
mod cluster;
mod rating;
mod symmetries;
mod trainer;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use fearless_simd::Level;
use plotwright_arena::Pool;
use plotwright_core::threads::lock;
use plotwright_core::{CancelToken, Result, Rng};
use plotwright_model::{Example, Floats, Form, History, PolicyNetwork, PolicyShape};
use plotwright_script::{Event, SelfPlay, SelfPlayLimits, TrainingGame};

use self::calibration::RandomPlay;
pub use self::rating::curve_unit;
use self::rating::{Rating, is_rated};
use self::trainer::Trainer;
use super::progress::Progress;
use super::{Learner, Plan};

/// A thread tries to train once it has this many new examples.
const EXAMPLES_BETWEEN_TRAININGS: usize = 256;

pub struct PolicyLearner<'a> {
    plan: &'a Plan<'a>,
    pool: &'a Pool,
    limits: SelfPlayLimits,
    trainer: Mutex<Trainer>,
    /// The network that games are played with: a copy of the trainer's.
    published: Mutex<Arc<PolicyNetwork>>,
    rating: Mutex<Rating>,
    /// Whether a thread has taken on the cluster.
    has_driver: AtomicBool,
}

impl<'a> PolicyLearner<'a> {
    pub fn new(
        plan: &'a Plan<'a>,
        shape: &PolicyShape,
        earlier: Option<&[f32]>,
        history: &History,
        pool: &'a Pool,
    ) -> Result<Self> {
        let (mut player, mut rng) = (SelfPlay::new(plan.strategy), plan.rng(0, usize::MAX));
        let random_play = RandomPlay::observe(plan, shape, &mut player, &mut rng)?;
        let network = match earlier {
            Some(numbers) => PolicyNetwork::new(shape, numbers, Level::new())?,
            None => random_play.untrained(shape, &mut rng)?,
        };
        let warn = |warning| (pool.log)(Event::Warning { warning });
        let symmetries = symmetries::usable(plan, shape, &mut player, warn)?;
        let published = Arc::new(network.duplicate()?);
        Ok(Self {
            plan,
            pool,
            limits: random_play.limits(plan),
            trainer: Mutex::new(Trainer::new(network, symmetries)?),
            rating: Mutex::new(Rating::new(published.clone(), history)),
            published: Mutex::new(published),
            has_driver: AtomicBool::new(false),
        })
    }

    fn latest(&self) -> Arc<PolicyNetwork> {
        lock(&self.published).clone()
    }
}

/// One thread's part of the run.
struct Actor<'a> {
    learner: &'a PolicyLearner<'a>,
    progress: &'a Progress,
    halt: &'a CancelToken,
    player: SelfPlay,
    rng: Rng,
    /// The examples that the trainer has not been given yet.
    fresh: Vec<Example>,
}

impl Actor<'_> {
    fn should_stop(&self) -> bool {
        self.progress.should_stop(self.halt)
    }

    fn play_here(&mut self) -> Result<()> {
        while !self.should_stop() && self.progress.begin_game().is_some() {
            let game = self.player.play(&[&self.learner.latest()], self.learner.limits, self.rng.below(u64::MAX))?;
            self.keep(game);
            if self.fresh.len() >= EXAMPLES_BETWEEN_TRAININGS
                && let Ok(trainer) = self.learner.trainer.try_lock()
            {
                self.train(trainer)?;
                self.rate(false)?;
            }
        }
        Ok(())
    }

    fn keep(&mut self, game: TrainingGame) {
        self.progress.count_game();
        self.progress.count_moves(game.examples.len() as u64);
        if !is_rated(self.learner.plan) && !game.is_opened_at_random {
            self.progress.note_score(self.learner.plan.strategy.rules().properties().objective.score(&game.payoffs, 0));
        }
        self.fresh.extend(game.examples);
    }

    fn train(&mut self, mut trainer: MutexGuard<'_, Trainer>) -> Result<()> {
        trainer.train(self.fresh.drain(..), self.progress.share_remaining(), &mut self.rng);
        *lock(&self.learner.published) = Arc::new(trainer.network.duplicate()?);
        Ok(())
    }

    /// Adds a point to the curve if one is due, and no other thread is at it.
    fn rate(&mut self, is_last: bool) -> Result<()> {
        let Self { learner, progress, player, rng, .. } = self;
        match learner.rating.try_lock() {
            Ok(mut rating) if is_rated(learner.plan) && (is_last || rating.is_due(progress)) => {
                rating.measure(learner, progress, player, rng)
            }
            _ => Ok(()),
        }
    }
}

impl Learner for PolicyLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        let is_first = !self.has_driver.swap(true, Ordering::Relaxed);
        let player = SelfPlay::new(self.plan.strategy);
        let mut actor = Actor { learner: self, progress, halt, player, rng, fresh: Vec::new() };
        match &self.pool.executor {
            Some(executor) if is_first => actor.play_on(&**executor)?,
            Some(_) => return Ok(()),
            None => actor.play_here()?,
        }
        actor.train(lock(&self.trainer))?;
        if is_first && !halt.is_cancelled() { actor.rate(true) } else { Ok(()) }
    }

    fn snapshot(&self) -> Result<(Form, Floats)> {
        let network = self.latest();
        Ok((Form::Policy(network.shape().clone()), network.exported()?))
    }
}
