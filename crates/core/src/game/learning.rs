//! What a game offers to training.

use serde::{Deserialize, Serialize};

use crate::{MoveBatch, Rng};

/// What a model learns to foretell of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LearningGoal {
    /// The script's rewards that are still to come.
    Reward,
    /// How far off losing is.
    Survival,
    /// What the game will be worth when it ends: its score, or a win or a loss, as the game is played for.
    Result,
}

impl LearningGoal {
    pub const ALL: [Self; 3] = [Self::Reward, Self::Survival, Self::Result];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reward => "reward",
            Self::Survival => "survival",
            Self::Result => "result",
        }
    }
}

/// Solo games whose moves make one batch, so that the waits for memory of one overlap those of the others.
pub trait SideBySide {
    /// Starts a game, after the others.
    fn add(&mut self, rng: &mut Rng);

    fn score(&self, game: usize) -> i64;

    /// Puts the last game in its place.
    fn remove(&mut self, game: usize);

    /// Takes back all but a game's first `moves`. Its score then means nothing.
    fn rewind(&mut self, game: usize, moves: usize);

    /// The moves of every game. `ends` gets the lane after each one's last.
    fn expand(&mut self, ends: &mut Vec<usize>) -> &dyn MoveBatch;

    /// Plays a lane of the last batch, and lets chance act. False if the game can be followed no further.
    fn play(&mut self, game: usize, lane: usize, rng: &mut Rng) -> bool;
}
