//! What a network's value means under each goal, and so what it should have been.

use plotwright_arena::Side;
use plotwright_core::{Contest, End, LearningGoal};

/// How much less a loss counts for each move that it is further off.
const DISCOUNT_OF_A_LOSS: f64 = 0.96;
const DISCOUNT_OF_A_REWARD: f64 = 0.99;

#[derive(Clone, Copy)]
pub struct Objective {
    pub goal: LearningGoal,
    pub contest: Contest,
    /// Under the goal "result", a finished game is worth its score, and not a win or a loss.
    pub counts_score: bool,
}

/// What a board should be worth.
#[derive(Clone, Copy)]
pub struct Target {
    pub value: f64,
    /// It is minus the logarithm of a chance. Boards that look alike must have their chances averaged, not these.
    pub is_logarithm: bool,
    /// It is a payoff, whose mean may rest on outcomes that are rare and large.
    pub is_payoff: bool,
}

impl Objective {
    /// Of a board that loses, if that does not depend on the board. `scale` is that of the network's values.
    pub fn loss(self, scale: f64) -> Option<f64> {
        match (self.goal, self.contest) {
            (LearningGoal::Reward, Contest::Survival) => Some(-scale),
            (LearningGoal::Reward | LearningGoal::Survival, _) => Some(0.0),
            (LearningGoal::Result, _) if self.counts_score => None,
            (LearningGoal::Result, _) => Some(-1.0),
        }
    }

    /// Of a board that ends the game with these payoffs.
    pub fn ending(self, game: &plotwright_core::Objective, payoffs: &[i64], seat: usize) -> f64 {
        match self.goal {
            LearningGoal::Reward | LearningGoal::Survival => 0.0,
            LearningGoal::Result if self.counts_score => game.score(payoffs, seat) as f64,
            LearningGoal::Result => game.result(payoffs, seat),
        }
    }

    /// From the worth of the best reply to each of some equally likely things that may follow.
    pub fn target(self, replies: &[f64]) -> Target {
        let mean = |of: fn(f64) -> f64| replies.iter().map(|&reply| of(reply)).sum::<f64>() / replies.len() as f64;
        let value = match self.goal {
            // Logarithms tell a safe board from a safer one, where the moves that are left would be too noisy to.
            LearningGoal::Survival => {
                -libm::log(DISCOUNT_OF_A_LOSS * mean(|reply| libm::exp(-reply.clamp(0.0, 500.0))))
            }
            LearningGoal::Reward => DISCOUNT_OF_A_REWARD * mean(|reply| reply),
            LearningGoal::Result if self.counts_score => mean(|reply| reply),
            // The best of several guesses is too high, and values that are learned from it would climb without end.
            LearningGoal::Result => mean(|reply| reply.clamp(-1.0, 1.0)),
        };
        let is_payoff = self.goal == LearningGoal::Result && self.counts_score;
        Target { value, is_logarithm: self.goal == LearningGoal::Survival, is_payoff }
    }

    /// Of what followed a seat's last board. `None` if the game's end does not say.
    pub fn last_worth(self, game: &plotwright_core::Objective, sides: &[Side], seat: usize, scale: f64) -> Option<f64> {
        let own = &sides[seat];
        let worth = match (self.goal, own.end) {
            (_, End::Unfinished | End::Capped | End::Forfeit) => return None,
            (LearningGoal::Result, _) if self.contest == Contest::Survival && !self.counts_score => {
                f64::from(own.half_points_in(sides)) - 1.0
            }
            (LearningGoal::Result, _) => {
                self.ending(game, &sides.iter().map(|side| side.score).collect::<Vec<i64>>(), seat)
            }
            (_, End::Survived) => return None,
            (_, End::Lost) => self.loss(scale)?,
            (_, End::Finished) => 0.0,
        };
        Some(worth)
    }
}
