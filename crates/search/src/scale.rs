//! Puts the results of finished games and the strategy's evaluations on one scale.
//!
//! In a game played for score, both are payoffs. In a game played to win, a win is worth `win`, a loss is worth `-win`,
//! and evaluations are kept between the two. So no evaluation outweighs a sure win, and a tiny chance of winning adds
//! only a tiny amount to an expected value.

use plotwright_core::Objective;

/// The value of a win in a search that takes no averages. Only the order of values matters there, so it can be huge.
pub const UNBOUNDED_WIN: f64 = 1e15;
/// A win or a loss shrinks by this fraction for each move before it, so search prefers quick wins and slow losses.
const COST_OF_A_MOVE: f64 = 1e-9;
/// Evaluations up to `PLAIN_UP_TO` times a win are unchanged. Larger ones are compressed to stay below `CEILING`.
const PLAIN_UP_TO: f64 = 0.999;
const CEILING: f64 = 0.9999;
/// Being ahead in an unfinished game is worth this fraction of a win.
const WORTH_OF_A_LEAD: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Scale<'a> {
    pub objective: &'a Objective,
    /// The value of a win, in the units of the evaluation. It is `None` if the game is played for score.
    pub win: Option<f64>,
}

impl<'a> Scale<'a> {
    pub fn new(objective: &'a Objective, win: f64) -> Self {
        Self { objective, win: objective.plays_to_win().then_some(win) }
    }

    /// The value of a game that ended `moves` moves from the root.
    #[inline]
    pub fn of_ending(self, payoffs: &[i64], seat: usize, moves: u32) -> f64 {
        let worth = self.objective.worth(payoffs, seat);
        self.win.map_or(worth, |win| worth * win * (1.0 - COST_OF_A_MOVE * f64::from(moves)))
    }

    /// The value of an unfinished game, from its payoffs so far. This is used when the strategy has no evaluation.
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

    /// Maps an evaluation onto the scale. Very large ones are compressed below a win, and keep their order.
    #[inline]
    pub fn of_evaluation(self, evaluation: f64) -> f64 {
        match self.win {
            Some(win) if self.compresses(evaluation) => {
                let gap = (CEILING - PLAIN_UP_TO) * PLAIN_UP_TO * win / evaluation.abs();
                (win * (CEILING - gap)).copysign(evaluation)
            }
            _ => evaluation,
        }
    }

    #[inline]
    pub fn compresses(self, evaluation: f64) -> bool {
        self.win.is_some_and(|win| evaluation.abs() > PLAIN_UP_TO * win)
    }

    /// Whether `value` means a forced win or loss within `moves` moves.
    pub fn is_decisive(self, value: f64, moves: u32) -> bool {
        self.win.is_some_and(|win| value.abs() >= win * (1.0 - COST_OF_A_MOVE * f64::from(moves + 1)))
    }
}
