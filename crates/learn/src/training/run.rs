//! One training run: starts the worker threads, and saves the model periodically.

use std::time::{Duration, Instant};

use plotwright_arena::{Order, Pool, Update};
use plotwright_core::Result;
use plotwright_core::cancel::CancelToken;
use plotwright_model::{Form, History};

use super::network::NetworkLearner;
use super::output::ModelOutput;
use super::policy::PolicyLearner;
use super::progress::{Budget, Progress, SaveStatus};
use super::resume::resumed_history;
use super::{Learner, Plan, tables};
use crate::equilibrium;

/// The interval between saves grows with the run's age, within these limits, and with the time that a save takes.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const SHARE_OF_THE_RUN_TO_WAIT: f64 = 0.25;
const WAIT_FOR_EACH_SECOND_OF_SAVING: u32 = 30;

pub enum TrainingEvent<'a> {
    Tick(&'a Progress),
    Saved(&'a SaveStatus),
}

/// Trains until the budget is spent or `tell` returns false. The model is saved however the run stops.
pub fn train(
    plan: &Plan<'_>,
    budget: Budget,
    pool: &Pool,
    output: &mut ModelOutput,
    tell: impl FnMut(TrainingEvent<'_>) -> bool,
) -> Result<History> {
    let history = resumed_history(plan, output)?;
    let (earlier_form, earlier) = output.earlier.take().map(|model| (model.shape.form, model.numbers)).unzip();
    let form = match (&output.shape.form, earlier_form) {
        // The file has the codes that its first run chose for the inputs, or the situations that were met.
        (Form::Policy(_) | Form::Equilibrium(_), Some(form)) => form,
        (form, _) => form.clone(),
    };
    let run = |learner: &dyn Learner, history| run(learner, plan, Progress::start(budget, history), pool, output, tell);
    match form {
        Form::Tables(shape) => tables::train(plan, &shape, earlier, history, run),
        Form::Network(shape) => run(&NetworkLearner::new(plan, &shape, earlier.as_deref())?, history),
        Form::Policy(shape) => run(&PolicyLearner::new(plan, &shape, earlier.as_deref(), &history, pool)?, history),
        Form::Equilibrium(shape) => equilibrium::train(plan, &shape, earlier.as_deref(), history, run),
    }
}

fn run(
    learner: &dyn Learner,
    plan: &Plan<'_>,
    progress: Progress,
    pool: &Pool,
    output: &mut ModelOutput,
    mut tell: impl FnMut(TrainingEvent<'_>) -> bool,
) -> Result<History> {
    let History { games: games_before, moves: moves_before, .. } = progress.history();
    let work = |thread: usize, halt: &CancelToken| Ok(learner.work(plan.rng(moves_before, thread), &progress, halt));
    let mut next_save = SHORTEST_WAIT;
    let mut failure = None;
    pool.run(Order::Finished, 0..pool.threads, work, |update| {
        Ok(match update {
            Update::Done(outcome) => {
                failure = outcome.err();
                failure.is_none()
            }
            Update::Tick if progress.elapsed() < next_save => tell(TrainingEvent::Tick(&progress)),
            Update::Tick => {
                let started = Instant::now();
                let history = progress.history();
                let status = progress.take_status(&history);
                output.save(learner.snapshot()?, history)?;
                let usual = progress.elapsed().mul_f64(SHARE_OF_THE_RUN_TO_WAIT).clamp(SHORTEST_WAIT, LONGEST_WAIT);
                next_save = progress.elapsed() + usual.max(WAIT_FOR_EACH_SECOND_OF_SAVING * started.elapsed());
                tell(TrainingEvent::Saved(&status))
            }
        })
    })?;

    // Save even after a script error, because the updates made before it are valid.
    let history = progress.history();
    // A short game of self-play may give no move to learn from, and the file must exist after it all the same.
    if history.moves > moves_before || history.games > games_before {
        output.save(learner.snapshot()?, history.clone())?;
        tell(TrainingEvent::Saved(&progress.take_status(&history)));
    }
    match failure {
        Some(error) if !plotwright_core::cancel::is_cancelled() => Err(error),
        _ => Ok(history),
    }
}
