//! What the searches along a line share: making moves, counting them, and finding what a position is worth.

use plotwright_core::{Actor, Line, Result, limits};

use crate::found::too_large;
use crate::{Query, Scale, Scorer};

const NODES_BETWEEN_CHECKS: u64 = 1024;

pub struct Walker<'a> {
    pub(super) line: &'a mut dyn Line,
    /// The one that is deciding.
    pub(super) seat: usize,
    pub(super) nodes: u64,
    pub(super) has_rewards: bool,
    pub(super) has_evaluation: bool,
    pub(super) scale: Scale<'a>,
    /// Whether a strategy with no evaluation and no rewards judges an unfinished game by its payoffs so far.
    pub(super) reads_running_payoffs: bool,
    scorer: &'a mut dyn Scorer,
    /// Of the position that was last judged by them.
    payoffs: Vec<i64>,
    next_check: u64,
}

impl<'a> Walker<'a> {
    pub fn new(line: &'a mut dyn Line, scorer: &'a mut dyn Scorer, seat: usize, scale: Scale<'a>) -> Self {
        Self {
            line,
            seat,
            nodes: 0,
            has_rewards: scorer.has_rewards(),
            has_evaluation: scorer.has_evaluation(),
            scale,
            reads_running_payoffs: false,
            scorer,
            payoffs: Vec::new(),
            next_check: NODES_BETWEEN_CHECKS,
        }
    }

    /// The indexes of the moves at the start that may be chosen.
    pub(super) fn allowed_moves(&self, query: Query<'_>) -> impl Iterator<Item = usize> {
        (0..self.line.move_count()).filter(move |&index| query.allows(self.line.move_at(index)))
    }

    #[inline]
    pub(super) fn play(&mut self, index: usize) -> Result<()> {
        self.count(1)?;
        self.line.play(index)
    }

    #[inline]
    pub(super) fn count(&mut self, nodes: u64) -> Result<()> {
        self.nodes += nodes;
        if self.nodes >= self.next_check { self.check() } else { Ok(()) }
    }

    /// Whether the strategy scores anything.
    #[inline]
    pub(super) fn has_opinion(&self) -> bool {
        self.has_evaluation || self.has_rewards
    }

    /// What the position, `depth` moves into the line, is worth to the deciding seat if the line ends here.
    ///
    /// `rewards` are those of the line so far, where the scale is bounded. They count as part of the evaluation, so
    /// that they cannot outweigh a win either.
    #[inline]
    pub(super) fn worth(&mut self, depth: u32, rewards: f64) -> Result<f64> {
        self.read_payoffs_if_they_count()?;
        self.worth_to(self.seat, depth, rewards)
    }

    /// The same for every seat. Where one seat's worth does not follow from the decider's, that seat is taken to judge
    /// by the same evaluation, from its own side.
    pub(super) fn worths(&mut self, depth: u32, rewards: f64, out: &mut [f64]) -> Result<()> {
        let own = self.worth(depth, rewards)?;
        for (seat, worth) in out.iter_mut().enumerate() {
            *worth = match self.scale.objective.stake_in(self.seat, seat) {
                Some(stake) => stake * own,
                None => self.worth_to(seat, depth, 0.0)?,
            };
        }
        Ok(())
    }

    /// What a seat gains by one of the decider's rewards, for each unit of it.
    #[inline]
    pub(super) fn stake_of(&self, seat: usize) -> f64 {
        self.scale.objective.stake_in(self.seat, seat).unwrap_or(0.0)
    }

    /// How a finished game has gone for a seat, as `Objective::result` gives it.
    pub(super) fn result(&mut self, seat: usize) -> Result<f64> {
        self.read_payoffs_if_they_count()?;
        Ok(self.scale.objective.result(&self.payoffs, seat))
    }

    #[inline]
    fn goes_by_running_payoffs(&self) -> bool {
        self.reads_running_payoffs && !self.has_opinion()
    }

    #[inline]
    fn read_payoffs_if_they_count(&mut self) -> Result<()> {
        if self.line.actor() == Actor::Nobody || self.goes_by_running_payoffs() {
            self.payoffs.clear();
            for seat in 0..self.line.seats() {
                self.payoffs.push(self.line.payoff(seat)?);
            }
        }
        Ok(())
    }

    #[inline]
    fn worth_to(&mut self, seat: usize, depth: u32, rewards: f64) -> Result<f64> {
        if self.line.actor() == Actor::Nobody {
            return Ok(self.scale.of_ending(&self.payoffs, seat, depth));
        }
        if self.goes_by_running_payoffs() {
            return Ok(self.scale.of_unfinished(&self.payoffs, seat));
        }
        let evaluation = self.evaluate(seat, depth)?;
        Ok(self.scale.of_evaluation(rewards + evaluation))
    }

    /// What the strategy makes of the position, as `seat` sees it.
    #[inline]
    pub(super) fn evaluate(&mut self, seat: usize, depth: u32) -> Result<f64> {
        if !self.has_evaluation {
            return Ok(0.0);
        }
        let scores = self.scorer.score_board(self.line.board(seat)?, depth)?;
        // The move that made the board has been counted.
        self.nodes += scores.nodes - 1;
        Ok(scores.values[0])
    }

    /// Adds the reward of each legal move to `out`. Only the deciding seat's moves have any.
    pub(super) fn add_rewards(&mut self, mover: usize, depth: u32, out: &mut Vec<f64>) -> Result<()> {
        let length = out.len() + self.line.move_count();
        if self.has_rewards && mover == self.seat {
            let scores = self.scorer.score(self.line.steps()?, depth, false)?;
            self.nodes += scores.nodes;
            out.extend_from_slice(scores.rewards.unwrap_or_default());
        }
        out.resize(length, 0.0);
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
        if self.nodes > limits::DECISION_NODES {
            return Err(too_large(limits::DECISION_NODES, "`depth` or `playouts`"));
        }
        self.scorer.check_time()
    }
}
