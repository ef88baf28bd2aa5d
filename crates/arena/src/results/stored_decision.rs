//! Explains a decision in a stored game. The script is first run through all its earlier decisions, so that it has the
//! same plot, notes and random state as it had in the game.

use std::sync::mpsc;
use std::sync::mpsc::Sender;

use plotwright_core::{Decision, Error, Explanation, Move, Player, Question, Result, Turn, Wanted};
use plotwright_script::{ScriptAgent, Strategy};

use super::reader::Results;
use crate::{MatchRunner, Record};

pub struct StoredDecision<'a> {
    pub results: &'a Results,
    pub record: &'a Record,
    pub seat: usize,
    /// The move to explain, from 1.
    pub move_number: u64,
    /// The seed for the script's random numbers. The default is the game's seed.
    pub seed: Option<u64>,
}

impl StoredDecision<'_> {
    /// Explains the decision with `strategy`, which need not be the one that played. Its prints in this decision are
    /// left for `take_prints`.
    pub fn explain(&self, strategy: &Strategy) -> Result<Explanation> {
        let config = &self.results.config;
        let seat_in_match = config.assignment(self.record.sides.len(), self.seat).seat;
        let seed = self.record.seed_of(self.seat);
        let agent = ScriptAgent::new(strategy.clone(), self.seed.unwrap_or(seed), seat_in_match);
        if !config.rules.properties().clock.is_some_and(|clock| clock.tapes_keys) {
            return self.explain_in_replay(agent, None);
        }
        // The tape holds key presses and not decisions, so the original script must play the game again.
        let entrant = self.record.sides[self.seat].entrant;
        let stored = &self.results.manifest.entrants[entrant];
        // A folder's copy of a Python file is never run, but the user may have given the same file.
        let same = || strategy.with_overrides(stored.overrides.clone()).ok();
        let same = || same().filter(|strategy| strategy.fingerprint() == stored.fingerprint);
        match self.results.strategy(entrant).or_else(same) {
            Some(original) => self.explain_in_replay(agent, Some(ScriptAgent::new(original, seed, seat_in_match))),
            None => self.without_history(agent),
        }
    }

    fn explain_in_replay(&self, agent: ScriptAgent, original: Option<ScriptAgent>) -> Result<Explanation> {
        let live_seat = original.is_some().then_some(self.seat);
        let mut runner =
            MatchRunner::replay_except(&self.results.config, self.record.seed, &self.record.sides, live_seat)?;
        let (sender, findings) = mpsc::channel();
        let explainer = Explainer { agent, original, move_number: self.move_number, findings: sender };
        runner.seats_mut()[self.seat].player = Some(Box::new(explainer));
        let mut nothing = Error::input("there is no decision to explain");
        if runner.moves_made(self.seat) >= self.move_number {
            let first = runner.moves_made(self.seat) + 1;
            nothing = nothing
                .help(format!("that move was part of the random opening; the seat's own begin at `--move {first}`"));
        }
        let mut answer = Err(nothing);
        while runner.moves_made(self.seat) < self.move_number && !runner.is_over() {
            runner.advance()?;
            // In a real-time game a move can be decided more than once, and the last decision is the one played.
            for finding in findings.try_iter() {
                answer = Ok(finding?);
            }
        }
        answer
    }

    /// The fallback when the original script is unavailable. Each position is taken from just after the previous move.
    fn without_history(&self, mut agent: ScriptAgent) -> Result<Explanation> {
        let mut runner = MatchRunner::replay(&self.results.config, self.record.seed, &self.record.sides)?;
        for earlier in 1..self.move_number {
            let view = runner.view(self.seat)?;
            plotwright_language::without_prints(|| agent.catch_up(view.turn()))?;
            while runner.moves_made(self.seat) < earlier && !runner.is_over() {
                runner.advance()?;
            }
        }
        agent.explain(runner.view(self.seat)?.turn())
    }
}

/// A player that runs `agent` on each decision of one seat of a replay, without affecting the game.
struct Explainer {
    agent: ScriptAgent,
    /// The original script, which makes the moves when the tape cannot supply them.
    original: Option<ScriptAgent>,
    move_number: u64,
    /// Receives the explanations of the requested move, and any error before it.
    findings: Sender<Result<Explanation>>,
}

impl Explainer {
    fn report_failure<T>(&self, outcome: Result<T>, turn: Turn<'_>) {
        if let Err(error) = outcome {
            let _ = self.findings.send(Err(error.note(format!("at move {} of the stored game", turn.move_number()))));
        }
    }
}

impl Player for Explainer {
    fn decide(&mut self, turn: Turn<'_>, _wanted: Wanted) -> Result<Decision> {
        let original = self.original.as_mut().ok_or_else(|| Error::input("no script plays this seat"))?;
        let decision = plotwright_language::without_prints(|| original.decide(turn, Wanted::Move));
        self.observe_replay(turn, decision.as_ref().ok().map(|decision| decision.choice.mv));
        decision
    }

    fn observe_replay(&mut self, turn: Turn<'_>, played: Option<Move>) {
        if turn.move_number() == self.move_number {
            let explanation = self.agent.explain(turn).map(|explanation| Explanation { played, ..explanation });
            let _ = self.findings.send(explanation);
        } else {
            let outcome = plotwright_language::without_prints(|| self.agent.catch_up(turn));
            self.report_failure(outcome, turn);
        }
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        let own = plotwright_language::without_prints(|| self.agent.answer(turn, question));
        if turn.move_number() <= self.move_number {
            self.report_failure(own, turn);
        }
        match &mut self.original {
            Some(original) => plotwright_language::without_prints(|| original.answer(turn, question)),
            None => Ok(None),
        }
    }
}
