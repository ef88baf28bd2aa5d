//! Trains n-tuple tables by temporal-difference learning on afterstates, the boards right after a move.
//!
//! The methods are those of Szubert and Jaśkowski (2014), with Jaśkowski's delayed temporal coherence (2016),
//! Matsuzaki's restarts (2017), and the optimistic start of Guei, Chen and Wu (2021).

mod entries;
mod trajectory;
mod worker;

use fearless_simd::Level;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, Rng};
use plotwright_model::{EntryOrder, Floats, History, TableShape, TupleIndexer};

use self::entries::Entries;
use self::worker::Worker;
use super::progress::Progress;
use super::{Learner, Plan};

/// Optimistic initialisation: an unseen board is valued at this many moves' mean reward, which drives exploration.
const OPTIMISTIC_MOVES: f64 = 1000.0;

struct TableLearner<'a> {
    plan: &'a Plan<'a>,
    shape: &'a TableShape,
    lookups: &'a TupleIndexer,
    entries: Entries<'a>,
}

/// Sets up the tables, from `earlier` or afresh, and lends a learner for them to `run`.
pub fn train(
    plan: &Plan<'_>,
    shape: &TableShape,
    earlier: Option<Floats>,
    mut history: History,
    run: impl FnOnce(&dyn Learner, History) -> Result<History>,
) -> Result<History> {
    let order = EntryOrder::for_training(shape);
    let lookups = TupleIndexer::new(shape, order, Level::new());
    let mut values = Floats::zeros(shape.entries())?;
    let mut errors = Floats::zeros(2 * shape.entries())?;
    if let Some(earlier) = earlier {
        order.for_each_entry(shape, |plain, own| values[own] = earlier[plain]);
        entries::estimate_errors(&values, history.first_entry, lookups.count(), &mut errors);
    } else {
        let reward = Worker::new(plan, shape.ranks, &lookups, plan.rng(0, usize::MAX))?.mean_reward_at_random()?;
        history.first_entry = (OPTIMISTIC_MOVES * reward.max(0.0) / lookups.count() as f64) as f32;
        values.fill(history.first_entry);
    }
    let entries = Entries { values: values.share(), errors: errors.share() };
    run(&TableLearner { plan, shape, lookups: &lookups, entries }, history)
}

impl Learner for TableLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        Worker::new(self.plan, self.shape.ranks, self.lookups, rng)?.learn(self.entries, progress, halt)
    }

    fn snapshot(&self) -> Result<Floats> {
        let mut numbers = Floats::zeros(self.shape.entries())?;
        let order = EntryOrder::for_training(self.shape);
        let copy: &mut [f32] = &mut numbers;
        order.for_each_entry(self.shape, |plain, own| copy[plain] = self.entries.values.get(own));
        Ok(numbers)
    }
}
