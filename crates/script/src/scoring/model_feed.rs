//! Gives training access to a script's rewards and to its network's inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use plotwright_core::{Moment, MoveBatch, PrimitiveKind, Result};
use plotwright_language::{meter, prints};
use plotwright_model::Inputs;
use plotwright_search::Scorer;

use super::learned::{InputReader, while_reading_inputs};
use super::scorer::Workspace;
use crate::Strategy;
use crate::strategy::weights::{Boards, Weights};

/// Computes rewards and inputs with the weights of the strategy's first plot. Anything the script prints is dropped.
pub struct ModelFeed {
    weights: Arc<Weights>,
    for_rewards: Workspace,
    reader: InputReader,
}

impl ModelFeed {
    pub fn new(strategy: &Strategy) -> Self {
        let program = strategy.program();
        let weights = strategy.weights(strategy.first_plot()).clone();
        Self { weights, for_rewards: Workspace::new(program), reader: InputReader::new(program) }
    }

    pub fn has_rewards(&mut self) -> bool {
        self.for_rewards.scorer(&self.weights).has_rewards()
    }

    /// The nonzero weights of the step primitives, by name.
    pub fn step_weights(&self) -> BTreeMap<String, f64> {
        let all = self.weights.declarations.primitives.iter().zip(&self.weights.values);
        let nonzero = all.filter(|&(primitive, &weight)| primitive.kind == PrimitiveKind::Step && weight != 0.0);
        nonzero.map(|(primitive, &weight)| (primitive.name.to_string(), weight)).collect()
    }

    /// Replaces the contents of `out` with the reward of each move in `batch`.
    pub fn rewards(&mut self, batch: &dyn MoveBatch, out: &mut Vec<f64>) -> Result<()> {
        out.clear();
        if batch.moves().is_empty() {
            return Ok(());
        }
        meter::start_decision();
        let mut scorer = self.for_rewards.scorer(&self.weights);
        let scores = prints::without_prints(|| scorer.score(batch, 1, false))?;
        out.extend_from_slice(scores.rewards.unwrap_or_default());
        out.resize(batch.moves().len(), 0.0);
        Ok(())
    }

    pub fn inputs(&mut self, batch: &dyn MoveBatch) -> Result<Inputs<'_>> {
        meter::start_decision();
        let reader = &mut self.reader;
        let boards = Boards { weights: &self.weights, batch, moment: Moment::After };
        while_reading_inputs(|| prints::without_prints(move || reader.read(boards)))
    }
}
