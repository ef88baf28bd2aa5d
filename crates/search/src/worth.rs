//! The one scale on which a search sets finished games beside the strategy's evaluations.
//!
//! In a game that is played for score, both are payoffs. In one that is played to win, a win is worth `win`, a loss
//! minus that, and every evaluation is kept between the two. So no evaluation outweighs a sure win, and a mean over
//! chance weighs a small chance of winning as the small thing that it is.

use plotwright_core::Objective;

/// What a win is worth where nothing is averaged. Only the order of values counts there, so no evaluation need come
/// near.
pub const UNBOUNDED_WIN: f64 = 1e15;
/// A win is worth this share less for each move that it takes, and a loss as much more.
const COST_OF_A_MOVE: f64 = 1e-9;
/// As shares of a win: evaluations up to the first are taken as they are, and larger ones squeezed under the second.
const PLAIN_UP_TO: f64 = 0.999;
const CEILING: f64 = 0.9999;
/// As a share of a win: what it is worth to be ahead in a game that is not over.
const WORTH_OF_A_LEAD: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Scale<'a> {
    pub objective: &'a Objective,
    /// What a win is worth, in the units of the evaluation. `None` where a finished game is worth its payoff.
    pub win: Option<f64>,
}

impl<'a> Scale<'a> {
    pub fn new(objective: &'a Objective, win: f64) -> Self {
        Self { objective, win: objective.plays_to_win().then_some(win) }
    }

    /// Of a game that has ended, `moves` into the line.
    #[inline]
    pub fn of_ending(self, payoffs: &[i64], seat: usize, moves: u32) -> f64 {
        let worth = self.objective.worth(payoffs, seat);
        self.win.map_or(worth, |win| worth * win * (1.0 - COST_OF_A_MOVE * f64::from(moves)))
    }

    /// Of an unfinished game, by its payoffs so far. It serves a strategy that has no evaluation.
    #[inline]
    pub fn of_unfinished(self, payoffs: &[i64], seat: usize) -> f64 {
        let worth = self.objective.worth(payoffs, seat);
        let is_level = || (0..payoffs.len()).all(|other| self.objective.worth(payoffs, other) == worth);
        match self.win {
            Some(_) if is_level() => 0.0,
            Some(win) => worth * win * WORTH_OF_A_LEAD,
            None => worth,
        }
    }

    /// A higher evaluation is always worth more, however large both are.
    #[inline]
    pub fn of_evaluation(self, evaluation: f64) -> f64 {
        match self.win {
            Some(win) if self.squeezes(evaluation) => {
                let gap = (CEILING - PLAIN_UP_TO) * PLAIN_UP_TO * win / evaluation.abs();
                (win * (CEILING - gap)).copysign(evaluation)
            }
            _ => evaluation,
        }
    }

    #[inline]
    pub fn squeezes(self, evaluation: f64) -> bool {
        self.win.is_some_and(|win| evaluation.abs() > PLAIN_UP_TO * win)
    }

    /// Whether it is the value of a game that is sure to be won, or lost, within so many moves.
    pub fn is_decisive(self, value: f64, moves: u32) -> bool {
        self.win.is_some_and(|win| value.abs() >= win * (1.0 - COST_OF_A_MOVE * f64::from(moves + 1)))
    }
}
