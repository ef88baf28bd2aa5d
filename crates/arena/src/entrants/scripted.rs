//! A script as a contestant.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use plotwright_core::text::grouped;
use plotwright_core::{Move, Question, Result, Turn};
use plotwright_script::{
    Decision, Event, Listener, LiveAgent, LiveStrategy, Log, Memory, ScriptAgent, Stats, Strategy, Wanted,
};

use super::contestant::{Contestant, Player};
use super::time_cap::TimeCapped;

/// A script that stays as it was loaded.
pub fn fixed(strategy: Strategy, log: Log) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy, live: None, log })
}

/// The same, with its prints dropped.
pub fn silent(strategy: Strategy) -> Arc<dyn Contestant> {
    fixed(strategy, Arc::new(drop))
}

/// A script that follows edits, and falls back on its last good version when a new one fails.
pub fn following(live: LiveStrategy) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy: live.current(), log: live.log(), live: Some(live) })
}

/// A log for one entrant, which drops its prints once they would drown everything else.
pub fn with_print_cap(log: Log, cap: usize) -> Log {
    let count = AtomicUsize::new(0);
    Arc::new(move |event| {
        let Event::Printed { name, .. } = &event else { return log(event) };
        let earlier = count.fetch_add(1, Ordering::Relaxed);
        if earlier < cap {
            log(event);
        } else if earlier == cap {
            let text = format!("(printed {} lines; the rest are not shown)", grouped(earlier));
            log(Event::Printed { name: name.clone(), text });
        }
    })
}

struct Scripted {
    strategy: Strategy,
    live: Option<LiveStrategy>,
    log: Log,
}

impl Contestant for Scripted {
    fn name(&self) -> &str {
        self.strategy.name()
    }

    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>> {
        let log = self.log.clone();
        if let Some(live) = &self.live {
            return Some(Box::new(LivePlayer { agent: LiveAgent::new(live.clone(), seed, seat), log }));
        }
        let player = Box::new(ScriptPlayer { agent: ScriptAgent::new(self.strategy.clone(), seed, seat), log });
        match self.strategy.overrides().caps.max_ms {
            Some(max_ms) => Some(Box::new(TimeCapped::new(player, max_ms))),
            None => Some(player),
        }
    }

    fn fingerprint(&self) -> String {
        self.strategy.fingerprint()
    }

    fn strategy(&self) -> Option<Strategy> {
        Some(self.live.as_ref().map_or_else(|| self.strategy.clone(), LiveStrategy::current))
    }

    fn live(&self) -> Option<&LiveStrategy> {
        self.live.as_ref()
    }
}

struct ScriptPlayer {
    agent: ScriptAgent,
    log: Log,
}

impl Player for ScriptPlayer {
    fn ponder(&mut self, turn: Turn<'_>, listener: &mut Listener<'_>) -> Result<()> {
        let outcome = self.agent.ponder(turn, listener);
        pass_on_news(&self.agent, &self.log);
        outcome
    }

    fn note_played(&mut self, mv: Move) {
        self.agent.note_played(mv);
    }

    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let decision = self.agent.decide(turn, wanted);
        pass_on_news(&self.agent, &self.log);
        decision
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>> {
        let answer = self.agent.answer(turn, question);
        pass_on_news(&self.agent, &self.log);
        answer
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        let stats = self.agent.finish(turn);
        pass_on_news(&self.agent, &self.log);
        stats
    }

    fn plot(&self) -> &str {
        self.agent.plot_name()
    }

    fn memory(&self) -> Option<Memory> {
        Some(self.agent.state().memory())
    }

    fn recall(&mut self, memory: Memory) {
        self.agent.recall(memory);
    }
}

struct LivePlayer {
    agent: LiveAgent,
    log: Log,
}

impl Player for LivePlayer {
    fn ponder(&mut self, turn: Turn<'_>, listener: &mut Listener<'_>) -> Result<()> {
        let outcome = self.agent.ponder(turn, listener);
        pass_on_news(self.agent.agent(), &self.log);
        outcome
    }

    fn note_played(&mut self, mv: Move) {
        self.agent.note_played(mv);
    }

    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let decision = self.agent.decide(turn, wanted);
        pass_on_news(self.agent.agent(), &self.log);
        decision
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>> {
        let answer = self.agent.answer(turn, question);
        pass_on_news(self.agent.agent(), &self.log);
        answer
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        let stats = self.agent.finish(turn);
        pass_on_news(self.agent.agent(), &self.log);
        stats
    }

    fn plot(&self) -> &str {
        self.agent.agent().plot_name()
    }

    fn memory(&self) -> Option<Memory> {
        Some(self.agent.agent().state().memory())
    }

    fn recall(&mut self, memory: Memory) {
        self.agent.recall(memory);
    }

    fn version(&self) -> Option<u32> {
        Some(self.agent.version())
    }
}

#[inline(always)]
fn pass_on_news(agent: &ScriptAgent, log: &Log) {
    for warning in agent.take_warnings() {
        log(Event::Warning { warning });
    }
    if !plotwright_language::has_prints() {
        return;
    }
    for text in plotwright_language::take_prints() {
        log(Event::Printed { name: agent.name().to_owned(), text });
    }
}
