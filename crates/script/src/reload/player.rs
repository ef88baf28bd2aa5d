//! A script as the player of one seat. With hot reload, it switches to each new save at its next decision, and falls
//! back on an earlier version if that one fails.

use std::sync::Arc;

use plotwright_core::{
    Decision, Explanation, Memory, Move, Player, Policy, PonderListener, PonderUpdate, Question, Result, Stats, Turn,
    Wanted,
};
use plotwright_language::{has_prints, take_prints};

use super::event::{Event, Log};
use super::live::{LiveStrategy, Version};
use crate::agent::state::AgentState;
use crate::{ScriptAgent, Strategy};

pub struct ScriptPlayer {
    agent: ScriptAgent,
    /// `None` for a script that stays as it was loaded.
    following: Option<Following>,
    /// Receives the script's prints and warnings.
    log: Log,
}

/// Which version of a live strategy an agent plays.
struct Following {
    live: LiveStrategy,
    version: u32,
    /// The value of `LiveStrategy::revision` when the agent last checked for a new version.
    revision: u32,
    /// Whether this version has made a decision for this player.
    is_proven: bool,
}

impl ScriptPlayer {
    pub fn fixed(strategy: Strategy, log: Log, seed: u64, seat: usize) -> Self {
        Self { agent: ScriptAgent::new(strategy, seed, seat), following: None, log }
    }

    pub fn following(live: &LiveStrategy, seed: u64, seat: usize) -> Self {
        let revision = live.revision();
        let Version { number, strategy, .. } = live.version();
        let following = Following { live: live.clone(), version: number, revision, is_proven: false };
        Self { following: Some(following), ..Self::fixed(strategy, live.log(), seed, seat) }
    }

    #[inline]
    fn ask<T>(&mut self, mut question: impl FnMut(&mut ScriptAgent) -> Result<T>) -> Result<T> {
        let answer = match &mut self.following {
            Some(following) => following.ask(&mut self.agent, question),
            None => question(&mut self.agent),
        };
        for warning in self.agent.take_warnings() {
            (self.log)(Event::Warning { warning });
        }
        if has_prints() {
            for text in take_prints() {
                (self.log)(Event::Printed { name: self.agent.name().to_owned(), text });
            }
        }
        answer
    }

    #[inline]
    fn note_decided(&mut self) {
        if let Some(following) = self.following.as_mut().filter(|following| !following.is_proven) {
            following.is_proven = true;
            following.live.prove(following.version);
        }
    }
}

impl Player for ScriptPlayer {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let decision = self.ask(|agent| agent.decide(turn, wanted));
        if decision.is_ok() {
            self.note_decided();
        }
        decision
    }

    /// A script that follows its file has none, since a save may change it at any move.
    fn policy(&self) -> Option<Arc<dyn Policy>> {
        self.agent.state.policy().filter(|_| self.following.is_none())
    }

    fn ponder(&mut self, turn: Turn<'_>, listener: &mut PonderListener<'_>) -> Result<()> {
        let mut has_thought = false;
        let halt = listener.halt;
        let mut hear = |thought: PonderUpdate| {
            has_thought = true;
            (listener.hear)(thought);
        };
        self.ask(|agent| agent.ponder(turn, &mut PonderListener { halt, hear: &mut hear }))?;
        if has_thought {
            self.note_decided();
        }
        Ok(())
    }

    fn explain(&mut self, turn: Turn<'_>) -> Result<Explanation> {
        let explanation = self.decide(turn, Wanted::MoveAndExplanation)?.into_explanation()?;
        Ok(Explanation { answers: self.ask(|agent| agent.answers(turn))?, ..explanation })
    }

    fn set_appraising(&mut self, is_wanted: bool) {
        self.agent.set_appraising(is_wanted);
    }

    fn note_played(&mut self, mv: Move) {
        self.agent.note_played(mv);
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        self.ask(|agent| agent.answer(turn, question))
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        self.ask(|agent| agent.finish(turn))
    }

    fn plot(&self) -> &str {
        self.agent.plot_name()
    }

    fn memory(&self) -> Option<Memory> {
        Some(Arc::new(self.agent.state.memory()))
    }

    fn recall(&mut self, memory: &Memory) {
        if let Some(memory) = memory.downcast_ref() {
            self.agent.state.recall(memory);
        }
    }

    fn version(&self) -> Option<u32> {
        Some(self.following.as_ref()?.version)
    }
}

impl Following {
    /// Puts the question to the newest version, and then to older ones until one answers. Failed versions are withdrawn
    /// only if another succeeds, since a failure that they all share is not the latest save's fault.
    #[inline(never)]
    fn ask<T>(
        &mut self,
        agent: &mut ScriptAgent,
        mut question: impl FnMut(&mut ScriptAgent) -> Result<T>,
    ) -> Result<T> {
        if self.live.revision() != self.revision {
            self.revision = self.live.revision();
            let state = agent.state.clone();
            self.switch_version(agent, self.live.version(), state);
        }
        let before = agent.state.clone();
        let first_error = match question(agent) {
            Err(error) if !error.is_fatal() => error.in_play(),
            answer => return answer,
        };
        if let Some(saved) = self.live.without_adjustments(self.version) {
            self.switch_version(agent, saved, before.clone());
            if let Ok(answer) = question(agent) {
                self.live.blame_adjustments(first_error);
                return Ok(answer);
            }
        }
        let mut failures = vec![(self.version, first_error.clone())];
        for version in self.live.others(self.version) {
            self.switch_version(agent, version, before.clone());
            match question(agent) {
                Ok(answer) => {
                    self.live.withdraw(failures);
                    return Ok(answer);
                }
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => failures.push((self.version, error.in_play())),
            }
        }
        // Every version failed, so go back to the newest.
        self.switch_version(agent, self.live.version(), before);
        Err(first_error)
    }

    fn switch_version(&mut self, agent: &mut ScriptAgent, version: Version, state: AgentState) {
        agent.switch_to(version.strategy, state);
        self.version = version.number;
        self.is_proven = false;
    }
}
