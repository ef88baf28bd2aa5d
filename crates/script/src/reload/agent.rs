//! An agent that takes up each save at its next decision, and falls back on an earlier one when that fails.

use plotwright_core::{Move, Question, Result, Turn, interrupt};

use super::live::{Failure, LiveStrategy, Version};
use crate::agent::state::AgentState;
use crate::{Decision, Listener, Memory, ScriptAgent, Stats, Thought, Wanted};

pub struct LiveAgent {
    agent: ScriptAgent,
    live: LiveStrategy,
    version: u32,
    /// Of the live strategy, when the agent last took it up.
    revision: u32,
    /// Whether this version has made a decision here.
    is_proven: bool,
}

impl LiveAgent {
    pub fn new(live: LiveStrategy, seed: u64, stream: usize) -> Self {
        let revision = live.revision();
        let Version { number, strategy, .. } = live.version();
        Self { agent: ScriptAgent::new(strategy, seed, stream), live, version: number, revision, is_proven: false }
    }

    pub fn agent(&self) -> &ScriptAgent {
        &self.agent
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let decision = self.ask(|agent| agent.decide(turn, wanted))?;
        self.prove();
        Ok(decision)
    }

    pub fn ponder(&mut self, turn: Turn<'_>, listener: &mut Listener<'_>) -> Result<()> {
        let mut has_thought = false;
        let halt = listener.halt;
        let mut hear = |thought: Thought| {
            has_thought = true;
            (listener.hear)(thought);
        };
        self.ask(|agent| agent.ponder(turn, &mut Listener { halt, hear: &mut hear }))?;
        if has_thought {
            self.prove();
        }
        Ok(())
    }

    pub fn recall(&mut self, memory: Memory) {
        self.agent.recall(memory);
    }

    pub fn note_played(&mut self, mv: Move) {
        self.agent.note_played(mv);
    }

    pub fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>> {
        self.ask(|agent| agent.answer(turn, question))
    }

    pub fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        self.ask(|agent| agent.finish(turn))
    }

    /// Asks the newest version, then older ones until one answers. Only then are the newer ones
    /// withdrawn: a failure that they all share is no fault of the latest save.
    fn ask<T>(&mut self, mut question: impl FnMut(&mut ScriptAgent) -> Result<T>) -> Result<T> {
        if self.live.revision() != self.revision {
            self.revision = self.live.revision();
            self.take_up(self.live.version(), self.agent.state().clone());
        }
        let before = self.agent.state().clone();
        let first_error = match question(&mut self.agent) {
            Err(error) if !interrupt::is_requested() => error.in_play(),
            answer => return answer,
        };
        if let Some(saved) = self.live.without_adjustments(self.version) {
            self.take_up(saved, before.clone());
            if let Ok(answer) = question(&mut self.agent) {
                self.live.blame_adjustments(first_error);
                return Ok(answer);
            }
        }
        let mut failures = vec![Failure { version: self.version, error: first_error.clone() }];
        for version in self.live.others(self.version) {
            self.take_up(version, before.clone());
            match question(&mut self.agent) {
                Ok(answer) => {
                    self.live.withdraw(failures);
                    return Ok(answer);
                }
                Err(error) => failures.push(Failure { version: self.version, error: error.in_play() }),
            }
        }
        // The newest version stays in force.
        self.take_up(self.live.version(), before);
        Err(first_error)
    }

    fn prove(&mut self) {
        if !self.is_proven {
            self.is_proven = true;
            self.live.prove(self.version);
        }
    }

    fn take_up(&mut self, version: Version, state: AgentState) {
        self.agent.switch_to(version.strategy, state);
        self.version = version.number;
        self.is_proven = false;
    }
}
