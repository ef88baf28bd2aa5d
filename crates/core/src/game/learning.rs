//! The parts of a game's interface that only training uses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{MoveBatch, Rng};

/// The target that a model learns to predict for a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LearningGoal {
    /// The sum of the script's future rewards.
    Reward,
    /// How long the player will survive before losing.
    Survival,
    /// The game's final result: its score, or a win or a loss, depending on what the game is played for.
    Result,
    /// No value, but a mixed strategy that no rival can exploit.
    Equilibrium,
}

impl LearningGoal {
    pub const ALL: [Self; 4] = [Self::Reward, Self::Survival, Self::Result, Self::Equilibrium];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reward => "reward",
            Self::Survival => "survival",
            Self::Result => "result",
            Self::Equilibrium => "equilibrium",
        }
    }
}

/// A way to turn or mirror a position that leaves the game the same. Each list says where each item goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// The actions beyond the list stay as they are.
    pub actions: Vec<usize>,
    /// By the name of a network's input. A list that is shorter than its input applies to each run of that length.
    pub inputs: BTreeMap<String, Vec<usize>>,
}

/// Many one-player games whose moves are evaluated in one batch, so that their cache misses overlap.
pub trait BatchedGames {
    /// Starts a new game, and appends it to the list.
    fn add(&mut self, rng: &mut Rng);

    /// Appends a game that starts as `game` stood after `moves` moves, with every tile from a rank up doubled.
    fn add_doubled(&mut self, game: usize, moves: usize, from_rank: u8);

    fn score(&self, game: usize) -> i64;

    fn highest_rank(&self, game: usize) -> u8;

    /// Removes a game and moves the last one to its index, like `Vec::swap_remove`.
    fn remove(&mut self, game: usize);

    /// Undoes all but the first `moves` moves of a game. The game's score is meaningless afterwards.
    fn rewind(&mut self, game: usize, moves: usize);

    /// Lists the moves of all the games as one batch. `ends` receives the end of each game's range of lanes.
    fn expand(&mut self, ends: &mut Vec<usize>) -> &dyn MoveBatch;

    /// Plays the move in a lane of the last batch, then lets chance act. Returns false if the game cannot continue.
    fn play(&mut self, game: usize, lane: usize, rng: &mut Rng) -> bool;
}

/// Tile downgrading (Guei, Chen and Wu, 2021): while there is a tile of `from_rank` or more, halves every tile above
/// the largest value that is missing. The same tiles can merge as before, so the board plays like the original.
pub fn downgrade(ranks: &mut [u8], from_rank: u8) {
    while let Some(&highest) = ranks.iter().max().filter(|&&highest| highest >= from_rank)
        && let Some(missing) = (1..highest).rfind(|rank| !ranks.contains(rank))
    {
        ranks.iter_mut().filter(|rank| **rank > missing).for_each(|rank| *rank -= 1);
    }
}
