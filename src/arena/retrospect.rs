//! Explains a decision of a stored game as it was faced: the script is taken through every earlier one
//! first, so that it comes with the same plot, notes and random numbers.

use std::sync::mpsc::{self, Sender};

use super::{MatchRunner, Player, Record, Results};
use crate::game::{Attack, Contest, Decision, Fact, Move, Rng, Stream, Turn};
use crate::script::{self, Explanation, ScriptAgent, Strategy};
use crate::{Error, Result};

pub struct Question<'a> {
    pub results: &'a Results,
    pub record: &'a Record,
    pub seat: usize,
    /// From 1.
    pub move_number: u64,
    /// For the script's random numbers; by default the game's.
    pub seed: Option<u64>,
}

impl Question<'_> {
    /// `strategy` need not be the one that played. What it prints in this decision is left for `take_prints`.
    pub fn explain(&self, strategy: &Strategy) -> Result<Explanation> {
        let rules = &self.results.config.rules.set;
        let stream = if rules.contest() == Contest::Race { 0 } else { self.seat };
        let mind = |strategy: Strategy, seed: u64| ScriptAgent::new(strategy, Rng::new(seed, Stream::Script, stream));
        // With a clock, a tape holds keys and not decisions, so the script that pressed them plays again.
        let entrant = self.record.sides[self.seat].entrant;
        let original = if rules.has_clock() { self.results.strategy(entrant) } else { None };
        let takes_over = original.is_some();
        let (sender, findings) = mpsc::channel();
        let shadow = Shadow {
            mind: mind(strategy.clone(), self.seed.unwrap_or(self.record.seed)),
            leader: original.map(|original| mind(original, self.record.seed)),
            move_number: self.move_number,
            findings: sender,
        };
        if rules.has_clock() && !takes_over {
            return self.without_history(shadow.mind);
        }
        let mut runner =
            MatchRunner::replay_with(&self.results.config, self.record, self.seat, Box::new(shadow), takes_over);
        let mut answer = Err(Error::input("there is no decision to explain"));
        while runner.moves()[self.seat] < self.move_number && !runner.is_over() {
            runner.advance();
            // A piece that is knocked off its route is decided on again, and the last decision is the one played.
            for finding in findings.try_iter() {
                answer = Ok(finding?);
            }
        }
        answer
    }

    fn without_history(&self, mut mind: ScriptAgent) -> Result<Explanation> {
        let mut runner = MatchRunner::replay(&self.results.config, self.record.seed, &self.record.sides);
        for earlier in 0..self.move_number {
            while runner.moves()[self.seat] < earlier && !runner.is_over() {
                runner.advance();
            }
            if earlier + 1 < self.move_number {
                runner.with_turn(self.seat, |turn| script::without_prints(|| mind.intend(turn))).transpose()?;
            }
        }
        let explanation = runner.with_turn(self.seat, |turn| mind.explain(turn));
        explanation.unwrap_or_else(|| Err(Error::input("there is no decision to explain")))
    }
}

/// Thinks along with one seat, and changes nothing in the game.
struct Shadow {
    mind: ScriptAgent,
    /// Makes the moves, where no tape does.
    leader: Option<ScriptAgent>,
    move_number: u64,
    /// The explanations of the move in question, and any failure on the way there.
    findings: Sender<Result<Explanation>>,
}

impl Shadow {
    fn report_failure<T>(&self, outcome: Result<T>, turn: &dyn Turn) {
        if let Err(error) = outcome {
            let _ = self.findings.send(Err(error.note(format!("at move {} of the stored game", move_number(turn)))));
        }
    }
}

impl Player for Shadow {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        let leader = self.leader.as_mut().ok_or_else(|| Error::input("no script plays this seat"))?;
        let decision = script::without_prints(|| leader.decide(turn));
        self.witness(turn, decision.as_ref().ok().map(|decision| decision.mv));
        decision
    }

    fn witness(&mut self, turn: &mut dyn Turn, played: Option<Move>) {
        if move_number(turn) == self.move_number {
            let explanation = self.mind.explain(turn).map(|explanation| Explanation { played, ..explanation });
            let _ = self.findings.send(explanation);
        }
        let intent = script::without_prints(|| self.mind.intend(turn));
        self.report_failure(intent, turn);
    }

    fn attack(&mut self, turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        let own = script::without_prints(|| self.mind.attack(turn));
        if move_number(turn) <= self.move_number {
            self.report_failure(own, turn);
        }
        self.leader.as_mut().map_or(Ok(None), |leader| script::without_prints(|| leader.attack(turn)))
    }
}

fn move_number(turn: &dyn Turn) -> u64 {
    match turn.facts().iter().find(|fact| fact.0 == "move_number") {
        Some(&(_, Fact::Int(number))) => number as u64,
        _ => 0,
    }
}
