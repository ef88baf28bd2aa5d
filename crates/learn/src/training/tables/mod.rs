//! Trains n-tuple tables by temporal-difference learning on afterstates, the boards right after a move.
//!
//! The methods are those of Szubert and Jaśkowski (2014), with Jaśkowski's delayed temporal coherence (2016),
//! Matsuzaki's restarts (2017), and the optimistic start of Guei, Chen and Wu (2021).

mod entries;
mod redundancy;
mod rehearsal;
mod stages;
mod trajectory;
mod worker;

use fearless_simd::Level;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, Rng};
use plotwright_model::{EntryOrder, Floats, Form, History, SYMMETRIES, TableShape, TupleIndexer};

use self::entries::Entries;
use self::redundancy::Redundancy;
use self::stages::OpenStages;
use self::worker::Worker;
use super::progress::Progress;
use super::{Learner, Plan};

/// Optimistic initialisation: an unseen board is valued at this many moves' mean reward, which drives exploration.
const OPTIMISTIC_MOVES: f64 = 1000.0;

struct TableLearner<'a> {
    plan: &'a Plan<'a>,
    shape: &'a TableShape,
    redundancy: &'a Redundancy,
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
    let redundancy = &Redundancy::new(shape);
    let order = EntryOrder::for_training(shape);
    let lookups = TupleIndexer::new(&redundancy.shape, order, Level::new());
    let (saved, each) = (shape.entries(), redundancy.shape.entries());
    let mut values = Floats::zeros((shape.stages.len() + 1) * each)?;
    let mut errors = Floats::zeros(2 * values.len())?;
    let open = OpenStages::new(earlier.as_ref().map_or(1, |earlier| earlier.len() / saved), each);
    if let Some(earlier) = earlier {
        let mut stage = Floats::zeros(each)?;
        for (values, earlier) in values.chunks_mut(each).zip(earlier.chunks(saved)) {
            stage[..saved].copy_from_slice(earlier);
            redundancy.unfold(&mut stage, history.first_entry);
            order.for_each_entry(&redundancy.shape, |plain, own| values[own] = stage[plain]);
        }
        let in_use = &values[..(open.last() + 1) * each];
        entries::estimate_errors(in_use, history.first_entry, history.moves, lookups.count(), &mut errors);
    } else {
        let reward = Worker::new(plan, shape, &lookups, plan.rng(0, usize::MAX))?.mean_reward_at_random()?;
        history.first_entry = (OPTIMISTIC_MOVES * reward.max(0.0) / (SYMMETRIES * shape.tuples.len()) as f64) as f32;
        values[..saved].fill(history.first_entry);
    }
    let entries = Entries { values: values.share(), errors: errors.share() };
    run(&TableLearner { plan, shape, redundancy, lookups: &lookups, entries, open }, history)
}

impl Learner for TableLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        Worker::new(self.plan, self.shape, self.lookups, rng)?.learn(self.entries, &self.open, progress, halt)
    }

    fn snapshot(&self) -> Result<(Form, Floats)> {
        let trained = &self.redundancy.shape;
        let (saved, each) = (self.shape.entries(), trained.entries());
        let shape = TableShape { stages: self.shape.stages[..self.open.last()].to_vec(), ..self.shape.clone() };
        let mut numbers = Floats::zeros((shape.stages.len() + 1) * saved)?;
        let mut stage = Floats::zeros(each)?;
        let (order, stage): (_, &mut [f32]) = (EntryOrder::for_training(trained), &mut stage);
        for (index, copy) in numbers.chunks_mut(saved).enumerate() {
            order.for_each_entry(trained, |plain, own| stage[plain] = self.entries.values.get(index * each + own));
            self.redundancy.fold(stage);
            copy.copy_from_slice(&stage[..saved]);
        }
        Ok((Form::Tables(shape), numbers))
    }
}
