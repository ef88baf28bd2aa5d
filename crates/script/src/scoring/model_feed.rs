//! Gives training access to a script's rewards and to its network's inputs.

use std::collections::BTreeMap;

use plotwright_core::{Moment, MoveBatch, PrimitiveKind, Result};
use plotwright_language::{meter, prints};
use plotwright_model::Inputs;
use plotwright_search::Scorer;

use super::learned::while_reading_inputs;
use super::model_inputs::{Boards, InputReader};
use super::scorer::Workspace;
use crate::Strategy;

/// Computes rewards and inputs with the weights of the strategy's first plot. Anything the script prints is dropped.
pub struct ModelFeed {
    strategy: Strategy,
    for_rewards: Workspace,
    reader: InputReader,
}

impl ModelFeed {
    pub fn new(strategy: &Strategy) -> Self {
        let program = strategy.program();
        Self { strategy: strategy.clone(), for_rewards: Workspace::new(program), reader: InputReader::new(program) }
    }

    pub fn has_rewards(&mut self) -> bool {
        let weights = self.strategy.weights(self.strategy.first_plot());
        self.for_rewards.scorer(self.strategy.program(), weights).has_rewards()
    }

    /// The nonzero weights of the step primitives, by name.
    pub fn step_weights(&self) -> BTreeMap<String, f64> {
        let weights = self.strategy.weights(self.strategy.first_plot());
        let mut named = BTreeMap::new();
        for (primitive, &weight) in weights.declarations.primitives.iter().zip(&weights.values) {
            if primitive.kind == PrimitiveKind::Step && weight != 0.0 {
                named.insert(primitive.name.to_string(), weight);
            }
        }
        named
    }

    /// Replaces the contents of `out` with the reward of each move in `batch`.
    pub fn rewards(&mut self, batch: &dyn MoveBatch, out: &mut Vec<f64>) -> Result<()> {
        out.clear();
        if batch.moves().is_empty() {
            return Ok(());
        }
        meter::start_decision();
        let weights = self.strategy.weights(self.strategy.first_plot());
        let mut scorer = self.for_rewards.scorer(self.strategy.program(), weights);
        let scores = prints::without_prints(|| scorer.score(batch, 1, false))?;
        out.extend_from_slice(scores.rewards.unwrap_or_default());
        out.resize(batch.moves().len(), 0.0);
        Ok(())
    }

    pub fn inputs(&mut self, batch: &dyn MoveBatch) -> Result<Inputs<'_>> {
        meter::start_decision();
        let program = self.strategy.program();
        let weights = self.strategy.weights(self.strategy.first_plot());
        let inputs = program.declarations.model.as_ref().map_or(&[][..], |model| &model.inputs);
        let reader = &mut self.reader;
        let boards = Boards { program, weights, batch, moment: Moment::After };
        while_reading_inputs(|| prints::without_prints(move || reader.read(inputs, boards)))
    }
}
