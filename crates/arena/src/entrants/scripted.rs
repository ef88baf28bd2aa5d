//! A script as a contestant.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use plotwright_core::Player;
use plotwright_core::text::grouped;
use plotwright_script::{Event, LiveStrategy, Log, ScriptPlayer, Strategy};

use super::contestant::Contestant;
use super::time_cap::TimeCapped;

/// A contestant that ignores later edits to its script.
pub fn fixed(strategy: Strategy, log: Log) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy, live: None, log })
}

/// Like `fixed`, but the script's prints are discarded.
pub fn silent(strategy: Strategy) -> Arc<dyn Contestant> {
    fixed(strategy, Arc::new(drop))
}

/// A contestant that hot-reloads its script, and falls back on the last good version when a new one fails.
pub fn following(live: LiveStrategy) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy: live.current(), log: live.log(), live: Some(live) })
}

/// Wraps one entrant's log so that prints after the first `cap` are dropped. Other events always pass.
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
        if let Some(live) = &self.live {
            return Some(Box::new(ScriptPlayer::following(live, seed, seat)));
        }
        let player = Box::new(ScriptPlayer::fixed(self.strategy.clone(), self.log.clone(), seed, seat));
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
