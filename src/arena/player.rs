//! Who can take a seat. A `Contestant` lasts for a whole run, and makes a `Player` for each game.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::game::{Attack, Decision, Move, Rng, Stream, Turn};
use crate::script::{self, Event, LiveStrategy, Log, ScriptAgent, Strategy, Version};
use crate::text::grouped;
use crate::{Error, Result, interrupt};

pub trait Contestant: Send + Sync {
    fn name(&self) -> &str;
    /// A player for one game, or `None` for a person, who plays through `MatchRunner::press`.
    /// A player that cannot start says so at its first decision, and so forfeits.
    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>>;
    /// Differs whenever the play may differ, so that a results folder never mixes two players.
    fn fingerprint(&self) -> String;
    /// The script in force, if a script plays.
    fn strategy(&self) -> Option<Strategy> {
        None
    }
}

/// One side of one game. An error from either question forfeits the game.
pub trait Player: Send {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision>;
    /// `None` leaves the choice to the game's default.
    fn attack(&mut self, _turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        Ok(None)
    }
    /// A stored game is about to make this move in the player's seat, or to forfeit.
    fn witness(&mut self, _turn: &mut dyn Turn, _played: Option<Move>) {}
    /// The script's state, if a script plays.
    fn mind(&mut self) -> Option<&mut ScriptAgent> {
        None
    }
    /// The plot in force; empty if there is none.
    fn plot(&self) -> &str {
        ""
    }
    /// Which save of the script is playing, if it follows edits.
    fn version(&self) -> Option<u32> {
        None
    }
}

/// A script that stays as it was loaded.
pub fn fixed(strategy: Strategy, log: Log) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy, live: None, log })
}

/// A script that follows edits, and falls back on its last good version when a new one fails.
pub fn following(live: LiveStrategy, log: Log) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy: live.current(), live: Some(live), log })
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
        let start = |strategy| ScriptPlayer {
            mind: ScriptAgent::new(strategy, Rng::new(seed, Stream::Script, seat)),
            log: self.log.clone(),
        };
        let Some(live) = self.live.clone() else { return Some(Box::new(start(self.strategy.clone()))) };
        let version = live.version();
        Some(Box::new(LivePlayer { script: start(version.strategy), live, number: version.number, is_proven: false }))
    }

    fn fingerprint(&self) -> String {
        self.strategy.fingerprint()
    }

    fn strategy(&self) -> Option<Strategy> {
        Some(self.live.as_ref().map_or_else(|| self.strategy.clone(), LiveStrategy::current))
    }
}

struct ScriptPlayer {
    mind: ScriptAgent,
    log: Log,
}

impl ScriptPlayer {
    fn ask<T>(&mut self, question: impl FnOnce(&mut ScriptAgent) -> Result<T>) -> Result<T> {
        let answer = question(&mut self.mind);
        for text in script::take_prints() {
            (self.log)(Event::Printed { name: self.mind.strategy.name().to_owned(), text });
        }
        answer
    }
}

impl Player for ScriptPlayer {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        self.ask(|mind| mind.decide(turn))
    }

    fn attack(&mut self, turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        self.ask(|mind| mind.attack(turn))
    }

    fn mind(&mut self) -> Option<&mut ScriptAgent> {
        Some(&mut self.mind)
    }

    fn plot(&self) -> &str {
        self.mind.plot_name()
    }
}

struct LivePlayer {
    script: ScriptPlayer,
    live: LiveStrategy,
    number: u32,
    is_proven: bool,
}

impl LivePlayer {
    /// Asks the newest version, then older ones until one answers. Only then are the newer ones
    /// withdrawn: a failure that they all share is no fault of the latest save.
    fn ask<T>(&mut self, mut question: impl FnMut(&mut ScriptAgent) -> Result<T>) -> Result<T> {
        if self.live.number() != self.number {
            self.take_up(self.live.version());
        }
        let memory = self.script.mind.memory.clone();
        let first_error = match self.script.ask(&mut question) {
            Err(error) if !interrupt::is_requested() => error,
            answer => return answer,
        };
        let strategy = self.script.mind.strategy.clone();
        let mut failures: Vec<(u32, Error)> = vec![(self.number, first_error.clone())];
        for version in self.live.others(self.number) {
            self.script.mind.strategy = strategy.clone();
            self.script.mind.memory = memory.clone();
            self.take_up(version);
            match self.script.ask(&mut question) {
                Ok(answer) => {
                    self.live.withdraw(&failures);
                    return Ok(answer);
                }
                Err(error) => failures.push((self.number, error)),
            }
        }
        Err(first_error)
    }

    fn take_up(&mut self, version: Version) {
        self.script.mind.switch_to(version.strategy);
        self.number = version.number;
        self.is_proven = false;
    }
}

impl Player for LivePlayer {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        let decision = self.ask(|mind| mind.decide(turn))?;
        if !std::mem::replace(&mut self.is_proven, true) {
            self.live.prove(self.number);
        }
        Ok(decision)
    }

    fn attack(&mut self, turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        self.ask(|mind| mind.attack(turn))
    }

    fn mind(&mut self) -> Option<&mut ScriptAgent> {
        self.script.mind()
    }

    fn plot(&self) -> &str {
        self.script.plot()
    }

    fn version(&self) -> Option<u32> {
        Some(self.number)
    }
}

/// `name`, or else the first of `name#2`, `name#3`, ... that is not taken.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
