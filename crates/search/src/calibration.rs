//! Finds how large a strategy's evaluations get, which tells a search what a win is worth beside them.

use plotwright_core::{Actor, Result, Rng, Stream};

use crate::Walker;

const POSITIONS: u32 = 400;
/// Random moves lie between two positions, up to this many, so that the sample reaches the ends of long games.
const LONGEST_STRIDE: u64 = 8;
/// For an evaluation that looks far ahead itself.
const MOST_NODES: u64 = 200_000;
/// Rewards add up along a line. This is about how many a search sees.
const REWARDS_IN_A_LINE: f64 = 4.0;

/// The largest evaluation in some random games from the walker's start, and at least 1. The most lopsided positions of
/// random play are as good as won, and an evaluation that never leaves -1 to 1 is an expected result already.
pub fn worth_of_a_win(mut walker: Walker<'_>) -> f64 {
    let mut largest = Largest::default();
    // A script that fails here fails in play too, where that is reported with its position.
    let _ = largest.sample(&mut walker);
    (largest.evaluation + REWARDS_IN_A_LINE * largest.reward).clamp(1.0, f64::MAX)
}

#[derive(Default)]
struct Largest {
    evaluation: f64,
    reward: f64,
}

impl Largest {
    fn sample(&mut self, walker: &mut Walker<'_>) -> Result<()> {
        let mut rng = Rng::new(0, Stream::SEARCH, 0);
        let mut rewards = Vec::new();
        let mut stride = LONGEST_STRIDE;
        let mut has_stopped_in_game = false;
        for _ in 0..POSITIONS {
            if let Actor::Seat(mover) = walker.line.actor() {
                rewards.clear();
                walker.add_rewards(mover, 1, &mut rewards)?;
                self.reward = rewards.iter().fold(self.reward, |largest, reward| reward.abs().max(largest));
            }
            let moves = 1 + rng.below(stride);
            walker.line.play_out(&mut rng, moves)?;
            if walker.line.actor() == Actor::Nobody {
                // A game that is over in one stride needs shorter ones.
                stride = if has_stopped_in_game { stride } else { stride.div_ceil(2) };
                has_stopped_in_game = false;
                walker.line.restart(&mut rng)?;
            } else {
                has_stopped_in_game = true;
                self.evaluation = self.evaluation.max(walker.evaluate(walker.seat, 1)?.abs());
            }
            if walker.nodes > MOST_NODES {
                break;
            }
        }
        Ok(())
    }
}
