//! One seat of one game, as it learns: its latest boards, until it is known what came of them.

use plotwright_core::LearningGoal;

use super::objective::Objective;
use super::teacher::Lesson;

/// How much each further move counts in a target: the λ of TD(λ).
const LAMBDA: f64 = 0.7;
const MOST_BOARDS_WAITING: usize = 12;

pub struct Pupil {
    /// How often it moves at random, so as to meet boards that good play avoids.
    pub randomness: f64,
    /// Oldest first. Each was made by the best move from the one before.
    waiting: Vec<Board>,
}

pub struct Board {
    pub inputs: Vec<f64>,
    /// Of the move that made it.
    pub reward: f64,
    /// That, and the board's value at the time.
    pub worth: f64,
}

impl Pupil {
    pub fn new(randomness: f64) -> Self {
        Self { randomness, waiting: Vec::new() }
    }

    pub fn wait_with(&mut self, board: Board) {
        self.waiting.push(board);
    }

    /// A loss is rare, so the further a target for survival looks, the more of it is luck.
    pub fn has_waited_enough(&self, goal: LearningGoal) -> bool {
        goal == LearningGoal::Survival || self.waiting.len() >= MOST_BOARDS_WAITING
    }

    /// `to_come` is the worth of what followed the newest board. `None` if that will never be known.
    pub fn conclude(&mut self, to_come: Option<f64>, objective: Objective, lessons: &mut Vec<Lesson>) {
        let Some(mut to_come) = to_come.or_else(|| Some(self.waiting.pop()?.worth)) else { return };
        while let Some(Board { inputs, reward, worth }) = self.waiting.pop() {
            let target = objective.target(&[to_come]);
            to_come = (1.0 - LAMBDA) * worth + LAMBDA * (reward + target.value);
            lessons.push(Lesson { inputs, target });
        }
    }
}
