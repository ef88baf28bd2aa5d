//! Measures how large a strategy's evaluations get, so that a search can put wins on the same scale.

use plotwright_core::{Actor, Result, Rng, Stream};

use crate::Walker;

const POSITIONS: u32 = 400;
/// Samples are up to this many random moves apart, so that they reach the ends of long games.
const LONGEST_STRIDE: u64 = 8;
/// A node limit, for an evaluation function that does a deep lookahead of its own.
const MOST_NODES: u64 = 200_000;
/// Rewards add up along a line, and this is about how many of them a search sums.
const REWARDS_IN_A_LINE: f64 = 4.0;

/// Estimates the value of a win as the largest evaluation seen in random play, since the most lopsided random positions
/// are as good as won. The result is at least 1, because an evaluation within -1 to 1 is already an expected result.
pub fn calibrate_win_value(mut walker: Walker<'_>) -> f64 {
    let (mut evaluation, mut reward) = (0.0, 0.0);
    // Ignore errors. A script that fails here also fails in play, where the error is reported with its position.
    let _ = find_largest(&mut walker, &mut evaluation, &mut reward);
    (evaluation + REWARDS_IN_A_LINE * reward).clamp(1.0, f64::MAX)
}

/// Plays at random, and raises `evaluation` and `reward` to the largest magnitudes that it sees.
fn find_largest(walker: &mut Walker<'_>, evaluation: &mut f64, reward: &mut f64) -> Result<()> {
    let mut rng = Rng::new(0, Stream::SEARCH, 0);
    let mut rewards = Vec::new();
    let mut stride = LONGEST_STRIDE;
    let mut has_stopped_in_game = false;
    for _ in 0..POSITIONS {
        if let Actor::Seat(mover) = walker.line.actor() {
            rewards.clear();
            walker.add_rewards(mover, 1, &mut rewards)?;
            *reward = rewards.iter().fold(*reward, |largest, reward| reward.abs().max(largest));
        }
        let moves = 1 + rng.below(stride);
        walker.line.play_out(&mut rng, moves)?;
        if walker.line.actor() == Actor::Nobody {
            // If a whole game fits in one stride, shorten the stride.
            stride = if has_stopped_in_game { stride } else { stride.div_ceil(2) };
            has_stopped_in_game = false;
            walker.line.restart(&mut rng)?;
        } else {
            has_stopped_in_game = true;
            *evaluation = evaluation.max(walker.evaluate(walker.seat, 1)?.abs());
        }
        if walker.nodes > MOST_NODES {
            break;
        }
    }
    Ok(())
}
