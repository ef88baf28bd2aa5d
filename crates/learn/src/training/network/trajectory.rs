//! One seat's recent boards in a training game, kept until their TD(λ) targets can be computed.

use plotwright_core::LearningGoal;

use super::objective::Objective;
use super::trainer::Sample;

/// The λ of TD(λ): the factor by which each later move's weight in the target decays.
const LAMBDA: f64 = 0.7;
const MAX_PENDING_BOARDS: usize = 12;

pub struct Trajectory {
    /// The probability ε of a random move, which explores boards that greedy play avoids.
    pub epsilon: f64,
    /// The boards without a target yet, oldest first. Each follows from the previous one by a greedy move.
    pending: Vec<Board>,
}

pub struct Board {
    pub inputs: Vec<f64>,
    /// The reward of the move that produced this board.
    pub reward: f64,
    /// The reward plus the network's value of the board when the move was played.
    pub action_value: f64,
}

impl Trajectory {
    pub fn new(epsilon: f64) -> Self {
        Self { epsilon, pending: Vec::new() }
    }

    pub fn push(&mut self, board: Board) {
        self.pending.push(board);
    }

    /// Whether to compute the targets now. Survival uses one-step targets, since rare losses make longer ones noisy.
    pub fn is_full(&self, goal: LearningGoal) -> bool {
        goal == LearningGoal::Survival || self.pending.len() >= MAX_PENDING_BOARDS
    }

    /// Turns the pending boards into samples with λ-return targets. `tail_return` is the return after the newest board.
    /// If it is `None`, that board yields no sample, and the others bootstrap from its value.
    pub fn flush(&mut self, tail_return: Option<f64>, objective: &Objective, samples: &mut Vec<Sample>) {
        let Some(mut tail_return) = tail_return.or_else(|| Some(self.pending.pop()?.action_value)) else { return };
        while let Some(Board { inputs, reward, action_value }) = self.pending.pop() {
            let target = objective.target(&[tail_return]);
            tail_return = (1.0 - LAMBDA) * action_value + LAMBDA * (reward + target.value);
            samples.push(Sample { inputs, target });
        }
    }
}
