//! Trains a value network by fitted value iteration on afterstates, the boards right after a move.
//!
//! Nearly all the work is playing and computing targets, which each thread's `Actor` does with its own copy of the
//! network. The thread then locks the shared `Trainer`, trains on its samples, and copies the new parameters.

mod actor;
mod curve;
mod episode;
mod objective;
mod trainer;
mod trajectory;

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::Level;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, Rng};
use plotwright_model::{Floats, Form, Network, NetworkShape};

use self::actor::Actor;
use self::curve::Curve;
use self::episode::{Episode, Purpose};
use self::trainer::Trainer;
use super::progress::Progress;
use super::{Learner, Plan};

/// Each thread interleaves this many games, because consecutive samples from one game are strongly correlated.
const GAMES_AT_ONCE: usize = 128;
const CALIBRATION_BOARDS: usize = 2000;
const CALIBRATION_GAMES: u64 = 500;

pub struct NetworkLearner<'a> {
    plan: &'a Plan<'a>,
    trainer: Mutex<Trainer>,
}

impl<'a> NetworkLearner<'a> {
    pub fn new(plan: &'a Plan<'a>, shape: &NetworkShape, earlier: Option<&[f32]>) -> Result<Self> {
        let network = match earlier {
            Some(numbers) => Network::new(shape, numbers, Level::new())?,
            None => untrained(plan, shape)?,
        };
        Ok(Self { plan, trainer: Mutex::new(Trainer::new(network)?) })
    }

    fn trainer(&self) -> MutexGuard<'_, Trainer> {
        self.trainer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Creates a network whose inputs are standardised by their mean and standard deviation under random play.
fn untrained(plan: &Plan<'_>, shape: &NetworkShape) -> Result<Network> {
    let mut rng = plan.rng(0, usize::MAX);
    let mut network = Network::untrained(shape, &mut rng)?;
    let mut actor = Actor::new(plan, network.duplicate()?, rng);
    for number in 0..CALIBRATION_GAMES {
        let mut episode = Episode::start(plan, Purpose::Calibration, number, &mut actor.rng)?;
        while !episode.is_over() && actor.samples.len() < CALIBRATION_BOARDS {
            episode.advance(&mut actor)?;
        }
        episode.finish(&mut actor);
    }
    let boards = actor.samples.len().max(1) as f64;
    for column in 0..network.columns() {
        let values = || actor.samples.iter().map(|sample| sample.inputs[column]);
        let mean = values().sum::<f64>() / boards;
        let spread = (values().map(|value| (value - mean).powi(2)).sum::<f64>() / boards).sqrt();
        network.standardise(column, mean, if spread > 1e-9 * (1.0 + mean.abs()) { spread } else { 1.0 });
    }
    Ok(network)
}

impl Learner for NetworkLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        let plan = self.plan;
        let mut actor = Actor::new(plan, self.trainer().network.duplicate()?, rng);
        let mut episodes: Vec<Episode> = Vec::new();
        let mut curve = Curve::new(plan, progress);
        loop {
            while episodes.len() < GAMES_AT_ONCE
                && let Some(number) = progress.begin_game()
            {
                episodes.push(Episode::start(plan, Purpose::Learning, number, &mut actor.rng)?);
            }
            if episodes.is_empty() {
                return Ok(());
            }
            for episode in &mut episodes {
                if progress.should_stop(halt) {
                    return Ok(());
                }
                episode.advance(&mut actor)?;
            }
            let games_learning = episodes.len();
            for episode in episodes.extract_if(.., |episode| episode.is_over()) {
                episode.finish(&mut actor);
                progress.count_game();
            }

            progress.count_moves(actor.samples.len() as u64);
            let mut trainer = self.trainer();
            trainer.train(actor.samples.drain(..), progress.share_remaining(), &mut actor.rng);
            actor.network.copy_from(&trainer.network);
            drop(trainer);

            curve.advance(&mut actor, games_learning, halt)?;
        }
    }

    fn snapshot(&self) -> Result<(Form, Floats)> {
        snapshot_of(&self.trainer().network)
    }
}

fn snapshot_of(network: &Network) -> Result<(Form, Floats)> {
    Ok((Form::Network(network.shape().clone()), network.exported()?))
}
