//! Defines the network's value function for each learning goal, and computes its training targets.

use plotwright_arena::Side;
use plotwright_core::{Contest, End, LearningGoal};

/// The discount factor per move on the probability of losing, under the goal "survival".
const LOSS_DISCOUNT: f64 = 0.96;
const REWARD_DISCOUNT: f64 = 0.99;

pub struct Objective {
    pub goal: LearningGoal,
    pub contest: Contest,
    /// How the game turns its payoffs into a seat's score and result.
    pub game: plotwright_core::Objective,
    /// Whether the goal "result" values a finished game by its score, rather than as a win or a loss.
    pub counts_score: bool,
}

/// The regression target for a board's value.
#[derive(Clone, Copy)]
pub struct Target {
    pub value: f64,
    /// Whether the value is -ln(probability of losing). The loss must then average probabilities, not logarithms.
    pub is_logarithm: bool,
    /// Whether the value is a score, whose mean may depend on rare large outcomes, so errors must not be clipped.
    pub is_payoff: bool,
}

impl Objective {
    /// The value of a lost board, or `None` if that depends on its score. `scale` is the network's output scale.
    pub fn lost_value(&self, scale: f64) -> Option<f64> {
        match (self.goal, self.contest) {
            (LearningGoal::Reward, Contest::Survival) => Some(-scale),
            (LearningGoal::Reward | LearningGoal::Survival, _) => Some(0.0),
            (LearningGoal::Result | LearningGoal::Equilibrium, _) if self.counts_score => None,
            (LearningGoal::Result | LearningGoal::Equilibrium, _) => Some(-1.0),
        }
    }

    /// The value to `seat` of a terminal board with these payoffs.
    pub fn terminal_value(&self, payoffs: &[i64], seat: usize) -> f64 {
        match self.goal {
            LearningGoal::Reward | LearningGoal::Survival => 0.0,
            LearningGoal::Result if self.counts_score => self.game.score(payoffs, seat) as f64,
            LearningGoal::Result | LearningGoal::Equilibrium => self.game.result(payoffs, seat),
        }
    }

    /// Computes a board's target from `replies`: the best move's value after each equally likely chance outcome.
    pub fn target(&self, replies: &[f64]) -> Target {
        let mean = |of: fn(f64) -> f64| replies.iter().map(|&reply| of(reply)).sum::<f64>() / replies.len() as f64;
        let value = match self.goal {
            // The target is minus the log of the probability of losing. Unlike a count of moves survived, that still
            // tells very safe boards apart.
            LearningGoal::Survival => -libm::log(LOSS_DISCOUNT * mean(|reply| libm::exp(-reply.clamp(0.0, 500.0)))),
            LearningGoal::Reward => REWARD_DISCOUNT * mean(|reply| reply),
            LearningGoal::Result if self.counts_score => mean(|reply| reply),
            // The maximum of noisy estimates is biased upwards, so without the clamp the values would diverge.
            LearningGoal::Result | LearningGoal::Equilibrium => mean(|reply| reply.clamp(-1.0, 1.0)),
        };
        let is_payoff = self.goal == LearningGoal::Result && self.counts_score;
        Target { value, is_logarithm: self.goal == LearningGoal::Survival, is_payoff }
    }

    /// The return after a seat's last board, or `None` if the way that the game ended does not determine it.
    pub fn final_return(&self, sides: &[Side], seat: usize, scale: f64) -> Option<f64> {
        let own = &sides[seat];
        let action_value = match (self.goal, own.end) {
            (_, End::Unfinished | End::Capped | End::Forfeit) => return None,
            (LearningGoal::Result | LearningGoal::Equilibrium, _)
                if self.contest == Contest::Survival && !self.counts_score =>
            {
                f64::from(own.half_points_in(sides)) - 1.0
            }
            (LearningGoal::Result | LearningGoal::Equilibrium, _) => {
                self.terminal_value(&sides.iter().map(|side| side.score).collect::<Vec<i64>>(), seat)
            }
            (_, End::Survived) => return None,
            (_, End::Lost) => self.lost_value(scale)?,
            (_, End::Finished) => 0.0,
        };
        Some(action_value)
    }
}
