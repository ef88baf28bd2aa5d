//! Trains a script's model, n-tuple tables or a neural network with or without a policy, by reinforcement learning.

mod adam;
pub mod evaluation;
mod network;
pub mod output;
mod policy;
pub mod progress;
pub mod resume;
pub mod run;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Contest, LearningGoal, Ranking, Result, Rng, Stream, mix};
use plotwright_language::ModelChoice;
use plotwright_model::{Floats, Form, Model, Precision, Shape};
use plotwright_script::{Strategy, StrategySpec};

use self::progress::Progress;

pub struct Plan<'a> {
    /// The strategy to train, loaded without its model's file.
    pub strategy: &'a Strategy,
    /// Used to reload the strategy with the model's current parameters.
    pub spec: &'a StrategySpec,
    pub goal: LearningGoal,
    /// Whether the objective against rivals is to win or to maximise the score.
    pub ranking: Ranking,
    /// The opponents. If there are none, a multiplayer game is trained by self-play.
    pub rivals: &'a [Arc<dyn Contestant>],
    pub seed: u64,
    pub max_moves: Option<u64>,
    pub opening: u32,
}

/// A model's parameters, shared by the threads that train them.
pub trait Learner: Sync {
    /// Plays and learns until the budget is spent.
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()>;

    /// The model's current form, and a copy of its parameters, as its tensors concatenated.
    fn snapshot(&self) -> Result<(Form, Floats)>;
}

impl Plan<'_> {
    fn has_policy(&self) -> bool {
        self.strategy.program().policy_shape().is_some()
    }

    /// Loads the script with a snapshot of its model.
    fn strategy_with(&self, (form, numbers): (Form, Floats)) -> Result<Strategy> {
        let mut spec = self.spec.clone();
        let shape = Shape { game: self.strategy.rules().info().name.clone(), form };
        spec.options.model = ModelChoice::InMemory(Arc::new(Model::new(shape, numbers, Precision::Floats, None)?));
        // Use the source text from when training began, in case the file has been edited since.
        spec.options.unsaved = self.strategy.texts_on_disk().cloned().collect();
        spec.load()
    }

    /// Whether the game has other players, as opposed to being played solo.
    fn has_rivals(&self) -> bool {
        self.strategy.rules().properties().contest != Contest::Race
    }

    fn sides(&self) -> usize {
        if self.has_rivals() { 2 } else { 1 }
    }

    /// Whether a finished game is valued by its score, rather than as a win or a loss.
    fn counts_score(&self) -> bool {
        !self.has_rivals() || self.strategy.rules().properties().is_cooperative() || self.ranking == Ranking::Score
    }

    /// A worker's random stream. It depends on `moves_before`, so that a resumed run does not replay the same games.
    fn rng(&self, moves_before: u64, index: usize) -> Rng {
        Rng::new(mix(self.seed, moves_before), Stream::TRAINING, index)
    }
}
