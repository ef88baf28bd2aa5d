//! The code that alpha-beta and MCTS share: making moves on a `Line`, counting nodes and evaluating leaves.

use plotwright_core::{Actor, Line, Result, limits};

use crate::found::too_large;
use crate::{Advice, Query, Scale, Scorer, Steering};

const NODES_BETWEEN_CHECKS: u64 = 1024;

pub struct Walker<'a> {
    pub(super) line: &'a mut dyn Line,
    /// The seat that is deciding at the root.
    pub(super) seat: usize,
    pub(super) seats: usize,
    pub(super) nodes: u64,
    pub(super) has_rewards: bool,
    pub(super) has_evaluation: bool,
    pub(super) has_joint_moves: bool,
    pub(super) scale: Scale<'a>,
    /// Whether a strategy with no evaluation and no rewards judges an unfinished game by its payoffs so far.
    pub(super) reads_running_payoffs: bool,
    /// Whether a policy network gives the priors.
    pub(super) has_policy: bool,
    /// What the policy network last said, and whether `evaluate` may take its values for the current position's.
    advice: Advice,
    is_advised: bool,
    scorer: &'a mut dyn Scorer,
    line_can_evaluate: bool,
    /// Whether the strategy has each of the `Steering` hooks.
    steers: [bool; 3],
    /// The payoffs of the last position that was valued by its payoffs.
    payoffs: Vec<i64>,
    next_check: u64,
}

impl<'a> Walker<'a> {
    pub fn new(line: &'a mut dyn Line, scorer: &'a mut dyn Scorer, seat: usize, scale: Scale<'a>) -> Self {
        let terms = scorer.evaluation_terms();
        if let Some(terms) = terms {
            line.prepare_sum(terms);
        }
        Self {
            line_can_evaluate: terms.is_some(),
            steers: Steering::ALL.map(|by| scorer.steers(by)),
            seats: line.seats(),
            has_joint_moves: line.has_joint_moves(),
            line,
            seat,
            nodes: 0,
            has_rewards: scorer.has_rewards(),
            has_evaluation: scorer.has_evaluation(),
            scale,
            reads_running_payoffs: false,
            has_policy: scorer.has_policy(),
            advice: Advice::default(),
            is_advised: false,
            scorer,
            payoffs: Vec::new(),
            next_check: NODES_BETWEEN_CHECKS,
        }
    }

    /// The indexes of the root moves that the query allows.
    pub(super) fn allowed_moves(&self, query: &Query<'_>) -> impl Iterator<Item = usize> {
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

    /// See `Line::joint_move`.
    #[inline]
    pub(super) fn joint_move(&mut self) -> Result<Option<u64>> {
        if self.has_joint_moves && matches!(self.line.actor(), Actor::Seat(_)) {
            self.line.joint_move()
        } else {
            Ok(None)
        }
    }

    /// Whether some seats have chosen their part of a joint move, and the seat to move is still to.
    #[inline]
    pub(super) fn is_within_joint_move(&mut self) -> Result<bool> {
        Ok(matches!(self.joint_move()?, Some(1..)))
    }

    #[inline]
    pub(super) fn steers(&self, by: Steering) -> bool {
        self.steers[by as usize] || (by == Steering::Prior && self.has_policy)
    }

    /// What a steering hook says of each legal move. Only lookahead by the script counts as nodes.
    #[inline]
    pub(super) fn steer(&mut self, by: Steering, mover: usize, depth: u32) -> Result<&[f64]> {
        if by == Steering::Prior && self.has_policy {
            return self.ask_policy(mover, depth);
        }
        let scores = self.scorer.steer(by, self.line.steps(mover)?, depth)?;
        self.nodes += scores.nodes - scores.values.len() as u64;
        Ok(scores.values)
    }

    /// The policy's logits, plus those of the `prior` hook.
    #[inline(never)]
    fn ask_policy(&mut self, mover: usize, depth: u32) -> Result<&[f64]> {
        self.scorer.advise(self.line, mover, &mut self.advice)?;
        if self.steers[Steering::Prior as usize] {
            let scores = self.scorer.steer(Steering::Prior, self.line.steps(mover)?, depth)?;
            self.nodes += scores.nodes - scores.values.len() as u64;
            self.advice.logits.iter_mut().zip(scores.values).for_each(|(logit, own)| *logit += own);
        }
        Ok(&self.advice.logits)
    }

    /// Whether the strategy has an evaluation or any rewards.
    #[inline]
    pub(super) fn scores_anything(&self) -> bool {
        self.has_evaluation || self.has_rewards
    }

    /// The value of the current position to the deciding seat, as a leaf that is `depth` moves from the root.
    ///
    /// In a game played to win, `rewards` is the sum of the rewards along the line. It is treated as part of the
    /// evaluation, so that rewards cannot outweigh a win either.
    #[inline]
    pub(super) fn value(&mut self, depth: u32, rewards: f64) -> Result<f64> {
        self.read_payoffs_if_they_count()?;
        self.value_to(self.seat, depth, rewards)
    }

    /// The `value` after a legal move, if the line has a short cut to it. The move is not made.
    #[inline]
    pub(super) fn value_after(&mut self, index: usize, rewards: f64) -> Result<Option<f64>> {
        if !(self.has_evaluation && self.line_can_evaluate) {
            return Ok(None);
        }
        let Some(sum) = self.line.sum_after(index, self.seat) else { return Ok(None) };
        self.count(1)?;
        Ok(Some(self.scale.of_evaluation(rewards + sum)))
    }

    /// Like `value`, for every seat. In a general-sum game, the other seats are assumed to use the same evaluation
    /// function, each from its own side.
    ///
    /// `has_priors` says that the position's priors were the last that were asked for. A policy gave its values too.
    pub(super) fn values(&mut self, depth: u32, rewards: f64, has_priors: bool, out: &mut [f64]) -> Result<()> {
        self.is_advised = has_priors && !self.advice.values.is_empty();
        let own = self.value(depth, rewards)?;
        for (seat, value) in out.iter_mut().enumerate() {
            *value = match self.scale.objective.stake_in(self.seat, seat) {
                Some(stake) => stake * own,
                None => self.value_to(seat, depth, 0.0)?,
            };
        }
        self.is_advised = false;
        Ok(())
    }

    /// How much a seat gains for each unit of the deciding seat's reward: 1, -1, or 0 if the two are unrelated.
    #[inline]
    pub(super) fn stake_of(&self, seat: usize) -> f64 {
        self.scale.objective.stake_in(self.seat, seat).unwrap_or(0.0)
    }

    /// The result of a finished game for a seat, as defined by `Objective::result`.
    pub(super) fn result(&mut self, seat: usize) -> Result<f64> {
        self.read_payoffs_if_they_count()?;
        Ok(self.scale.objective.result(&self.payoffs, seat))
    }

    #[inline]
    pub(super) fn goes_by_running_payoffs(&self) -> bool {
        self.reads_running_payoffs && !self.scores_anything()
    }

    #[inline]
    fn read_payoffs_if_they_count(&mut self) -> Result<()> {
        if self.line.actor() == Actor::Nobody || self.goes_by_running_payoffs() {
            self.payoffs.clear();
            for seat in 0..self.seats {
                self.payoffs.push(self.line.payoff(seat)?);
            }
        }
        Ok(())
    }

    #[inline]
    fn value_to(&mut self, seat: usize, depth: u32, rewards: f64) -> Result<f64> {
        if self.line.actor() == Actor::Nobody {
            return Ok(self.scale.of_ending(&self.payoffs, seat, depth));
        }
        if self.goes_by_running_payoffs() {
            return Ok(self.scale.of_unfinished(&self.payoffs, seat));
        }
        let evaluation = self.evaluate(seat, depth)?;
        Ok(self.scale.of_evaluation(rewards + evaluation))
    }

    /// The strategy's evaluation of the current position, from the side of `seat`.
    #[inline]
    pub(super) fn evaluate(&mut self, seat: usize, depth: u32) -> Result<f64> {
        if !self.has_evaluation {
            return Ok(0.0);
        }
        if self.is_advised {
            return Ok(self.advice.values[seat]);
        }
        if self.line_can_evaluate
            && let Some(sum) = self.line.sum(seat)
        {
            return Ok(sum);
        }
        let scores = self.scorer.score_board(self.line.board(seat)?, depth)?;
        // Subtract the move that led to this board, which `play` has already counted.
        self.nodes += scores.nodes - 1;
        Ok(scores.values[0])
    }

    /// Appends the reward of each legal move to `out`. The rewards are 0 unless `mover` is the deciding seat.
    pub(super) fn add_rewards(&mut self, mover: usize, depth: u32, out: &mut Vec<f64>) -> Result<()> {
        let length = out.len() + self.line.move_count();
        if self.has_rewards && mover == self.seat {
            let scores = self.scorer.score(self.line.steps(mover)?, depth, false)?;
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
