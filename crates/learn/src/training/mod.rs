//! Trains a script's model, either n-tuple tables or a neural network, by reinforcement learning.

pub mod evaluation;
mod network;
pub mod output;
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
use plotwright_model::Floats;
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

    /// Copies the current parameters, as the model's tensors concatenated.
    fn snapshot(&self) -> Result<Floats>;
}

impl Plan<'_> {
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
