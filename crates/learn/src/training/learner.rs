//! What the two kinds of training share.

use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Contest, LearningGoal, Ranking, Result, Rng, Stream, mix};
use plotwright_model::Floats;
use plotwright_script::{Strategy, StrategySpec};

use super::progress::Progress;

pub struct Plan<'a> {
    /// With its model unread.
    pub strategy: &'a Strategy,
    /// To load it again, with the model as it stands.
    pub spec: &'a StrategySpec,
    pub goal: LearningGoal,
    /// Among rivals: whether it plays to win, or for its score.
    pub ranking: Ranking,
    /// Without any, it plays itself where the game has rivals.
    pub rivals: &'a [Arc<dyn Contestant>],
    pub seed: u64,
    pub max_moves: Option<u64>,
    pub opening: u32,
}

/// A model's numbers, while threads improve them.
pub trait Learner: Sync {
    /// Plays and learns until the budget is spent.
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()>;

    /// Those of the shape's tensors, end to end.
    fn snapshot(&self) -> Result<Floats>;
}

impl Plan<'_> {
    /// Whether other sides share its games.
    pub(super) fn has_rivals(&self) -> bool {
        self.strategy.rules().properties().contest != Contest::Race
    }

    /// Whether a finished game is worth its score, and not its result.
    pub(super) fn counts_score(&self) -> bool {
        !self.has_rivals() || self.strategy.rules().properties().is_cooperative() || self.ranking == Ranking::Score
    }

    /// A run that goes on from another meets other games, even with the same seed.
    pub(super) fn rng(&self, moves_before: u64, index: usize) -> Rng {
        Rng::new(mix(self.seed, moves_before), Stream::TRAINING, index)
    }
}
