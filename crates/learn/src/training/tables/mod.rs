//! Trains n-tuple tables by temporal-difference learning on afterstates, the boards right after a move.
//!
//! The methods are those of Szubert and Jaśkowski (2014), with Jaśkowski's delayed temporal coherence (2016),
//! Matsuzaki's restarts (2017), and the optimistic start of Guei, Chen and Wu (2021).

mod entries;
mod stages;
mod trajectory;
mod worker;

use fearless_simd::Level;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, Rng};
use plotwright_model::{EntryOrder, Floats, History, TableShape, TupleIndexer};

use self::entries::Entries;
use self::stages::OpenStages;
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
    open: OpenStages,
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
    let each = shape.entries();
    let mut values = Floats::zeros((shape.stages.len() + 1) * each)?;
    let mut errors = Floats::zeros(2 * values.len())?;
    let open = OpenStages::new(earlier.as_ref().map_or(1, |earlier| earlier.len() / each), each);
    if let Some(earlier) = earlier {
        for (values, earlier) in values.chunks_mut(each).zip(earlier.chunks(each)) {
            order.for_each_entry(shape, |plain, own| values[own] = earlier[plain]);
        }
        entries::estimate_errors(&values[..earlier.len()], history.first_entry, lookups.count(), &mut errors);
    } else {
        let reward = Worker::new(plan, shape, &lookups, plan.rng(0, usize::MAX))?.mean_reward_at_random()?;
        // Stages say how long games should last, since the tiles grow by about 2 with each move. More optimism pays
        // only in a long run, which stages need anyway.
        let moves = shape.stages.last().map_or(0.0, |&start| start as f64 / 2.0).max(OPTIMISTIC_MOVES);
        history.first_entry = (moves * reward.max(0.0) / lookups.count() as f64) as f32;
        values[..each].fill(history.first_entry);
    }
    let entries = Entries { values: values.share(), errors: errors.share() };
    run(&TableLearner { plan, shape, lookups: &lookups, entries, open }, history)
}

impl Learner for TableLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        Worker::new(self.plan, self.shape, self.lookups, rng)?.learn(self.entries, &self.open, progress, halt)
    }

    fn snapshot(&self) -> Result<Floats> {
        let each = self.shape.entries();
        let mut numbers = Floats::zeros((self.open.last() + 1) * each)?;
        let order = EntryOrder::for_training(self.shape);
        for (stage, copy) in numbers.chunks_mut(each).enumerate() {
            order.for_each_entry(self.shape, |plain, own| copy[plain] = self.entries.values.get(stage * each + own));
        }
        Ok(numbers)
    }
}
