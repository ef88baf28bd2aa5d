//! The random end of a playout, past the tree.

use plotwright_core::{Actor, Result, Rng, limits};

use crate::{Steering, Walker};

/// If the script sets no `rollout`, a rollout may take this many moves to end the game.
const LONGEST_USUAL_ROLLOUT: u64 = 10_000;
/// If one fails to, the game may be endless, so later rollouts get this many times the longest that did end.
const ROLLOUT_MARGIN: u64 = 4;
const SHORTEST_USUAL_ROLLOUT: u64 = 200;

pub struct Rollouts {
    /// The limit on a rollout's length. `None` plays to the end of the game, within `LONGEST_USUAL_ROLLOUT`.
    length: Option<u64>,
    longest_to_end: u64,
    has_met_no_end: bool,
}

impl Rollouts {
    pub fn new(length: Option<u64>, walker: &Walker<'_>) -> Self {
        let only_evaluates = walker.scores_anything() && !walker.steers(Steering::Playout);
        Self { length: length.or(only_evaluates.then_some(0)), longest_to_end: 0, has_met_no_end: false }
    }

    /// Plays on from a position `depth` moves from the root, to `deepest` at most. Returns how many moves it made.
    pub fn play(&mut self, walker: &mut Walker<'_>, rng: &mut Rng, depth: u32, deepest: u64) -> Result<u64> {
        let usual = if self.has_met_no_end {
            (ROLLOUT_MARGIN * self.longest_to_end).clamp(SHORTEST_USUAL_ROLLOUT, LONGEST_USUAL_ROLLOUT)
        } else {
            LONGEST_USUAL_ROLLOUT
        };
        let most = self.length.unwrap_or(usual).min(deepest - u64::from(depth));
        if most == 0 {
            return Ok(0);
        }
        let made = if walker.steers(Steering::Playout) {
            play_by_weights(walker, rng, depth, most)?
        } else {
            walker.line.play_out(rng, most)?
        };
        walker.count(made)?;
        if walker.line.actor() == Actor::Nobody {
            self.longest_to_end = self.longest_to_end.max(made);
        } else {
            self.has_met_no_end |= most == LONGEST_USUAL_ROLLOUT;
        }
        Ok(made)
    }
}

/// Like `Line::play_out`, with the odds that the strategy's `playout` gives.
fn play_by_weights(walker: &mut Walker<'_>, rng: &mut Rng, depth: u32, most: u64) -> Result<u64> {
    let (mut made, mut made_by_seats) = (0, 0);
    while made_by_seats < most && made < limits::MOVES_OF_A_SEAT {
        match walker.line.actor() {
            Actor::Nobody => break,
            Actor::Chance => walker.line.sample(rng)?,
            Actor::Seat(mover) => {
                let index = draw(walker.steer(Steering::Playout, mover, depth + made_by_seats as u32 + 1)?, rng);
                walker.line.play(index)?;
                made_by_seats += u64::from(!walker.is_within_joint_move()?);
            }
        }
        made += 1;
    }
    Ok(made)
}

/// Draws an index with odds in proportion to its weight, or with even odds if all the weights are 0.
#[inline]
fn draw(weights: &[f64], rng: &mut Rng) -> usize {
    // Going four weights at a time shortens the chain of additions that each wait for the last.
    let (fours, rest) = weights.as_chunks::<4>();
    let sum_of = |[a, b, c, d]: &[f64; 4]| (a + b) + (c + d);
    let total = fours.iter().map(sum_of).sum::<f64>() + rest.iter().sum::<f64>();
    if total <= 0.0 {
        return rng.below(weights.len() as u64) as usize;
    }
    let mut left = rng.unit() * total;
    let mut first = 0;
    for sum in fours.iter().map(sum_of) {
        if left < sum {
            break;
        }
        (left, first) = (left - sum, first + 4);
    }
    let drawn = weights[first..].iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    // Rounding can leave a little over.
    drawn.map_or_else(|| weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0), |index| first + index)
}
