//! What a network's value means under each goal, and so what it should have been.

use crate::arena::Side;
use crate::game::{Contest, End, Ending, Goal};

/// How much less a loss counts for each move that it is further off.
const DISCOUNT_OF_A_LOSS: f64 = 0.96;
const DISCOUNT_OF_A_REWARD: f64 = 0.99;

#[derive(Clone, Copy)]
pub struct Objective {
    pub goal: Goal,
    pub contest: Contest,
}

/// What a board should be worth.
#[derive(Clone, Copy)]
pub struct Target {
    pub value: f64,
    /// It is minus the logarithm of a chance. Boards that look alike must have their chances averaged, not these.
    pub is_logarithm: bool,
}

impl Objective {
    /// Of a board that loses, if that does not depend on the board. `scale` is that of the network's values.
    pub fn loss(self, scale: f64) -> Option<f64> {
        match (self.goal, self.contest) {
            (Goal::Reward, Contest::Survival) => Some(-scale),
            (Goal::Reward | Goal::Survival, _) => Some(0.0),
            (Goal::Result, Contest::Race) => None,
            (Goal::Result, _) => Some(-1.0),
        }
    }

    /// Of a board that ends the game.
    pub fn ending(self, ending: Ending) -> f64 {
        match (self.goal, self.contest) {
            (Goal::Reward | Goal::Survival, _) => 0.0,
            (Goal::Result, Contest::Race) => ending.payoff as f64,
            (Goal::Result, _) => ending.result.into(),
        }
    }

    /// From the worth of the best reply to each of some equally likely things that may follow.
    pub fn target(self, replies: &[f64]) -> Target {
        let mean = |of: fn(f64) -> f64| replies.iter().map(|&reply| of(reply)).sum::<f64>() / replies.len() as f64;
        let value = match self.goal {
            // Logarithms tell a safe board from a safer one, where the moves that are left would be too noisy to.
            Goal::Survival => -(DISCOUNT_OF_A_LOSS * mean(|reply| (-reply.clamp(0.0, 500.0)).exp())).ln(),
            Goal::Reward => DISCOUNT_OF_A_REWARD * mean(|reply| reply),
            Goal::Result if self.contest == Contest::Race => mean(|reply| reply),
            // The best of several guesses is too high, and values that are learned from it would climb without end.
            Goal::Result => mean(|reply| reply.clamp(-1.0, 1.0)),
        };
        Target { value, is_logarithm: self.goal == Goal::Survival }
    }

    /// Of what followed a seat's last board. `None` if the game's end does not say.
    pub fn last_worth(self, sides: &[Side], seat: usize, scale: f64) -> Option<f64> {
        let own = &sides[seat];
        let worth = match (self.goal, own.end) {
            (_, End::Unfinished | End::Capped | End::Forfeit) => return None,
            (Goal::Result, _) if sides.len() == 1 => own.score as f64,
            (Goal::Result, _) => {
                let rivals = sides.iter().enumerate().filter(|&(other, _)| other != seat);
                let lead: f64 = rivals.map(|(_, rival)| f64::from(own.half_points(rival)) - 1.0).sum();
                lead / (sides.len() - 1) as f64
            }
            (_, End::Survived) => return None,
            (_, End::Lost) => self.loss(scale)?,
            (_, End::Finished) => 0.0,
        };
        Some(worth)
    }
}
