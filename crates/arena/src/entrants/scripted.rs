//! A script as a contestant, with the caps on its prints and its CPU time.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use plotwright_core::stopwatch::charged_time;
use plotwright_core::text::grouped;
use plotwright_core::{Decision, Error, Move, Player, Question, Result, Stats, Turn, Wanted, limits};
use plotwright_script::{Event, LiveStrategy, Log, ScriptPlayer, Strategy};

use super::contestant::Contestant;
use super::handicap::Handicapped;

/// A contestant that ignores later edits to its script.
pub fn fixed(strategy: Strategy, log: Log) -> Arc<dyn Contestant> {
    Arc::new(Scripted { strategy, live: None, log, failures_shown: Mutex::default() })
}

/// Like `fixed`, but with the usual cap on an entrant's prints.
pub fn print_capped(strategy: Strategy, log: &Log) -> Arc<dyn Contestant> {
    fixed(strategy, with_print_cap(log.clone(), limits::PRINTS_PER_ENTRANT))
}

/// Like `fixed`, but the script's prints are discarded.
pub fn silent(strategy: Strategy) -> Arc<dyn Contestant> {
    fixed(strategy, Arc::new(drop))
}

/// A contestant that hot-reloads its script, and falls back on the last good version when a new one fails.
pub fn following(live: LiveStrategy) -> Arc<dyn Contestant> {
    let failures_shown = Mutex::default();
    Arc::new(Scripted { strategy: live.current(), log: live.log(), live: Some(live), failures_shown })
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
    /// Where each exception whose traceback has been logged was raised.
    failures_shown: Mutex<Vec<Option<Range<usize>>>>,
}

impl Contestant for Scripted {
    fn name(&self) -> &str {
        self.strategy.name()
    }

    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>> {
        if let Some(live) = &self.live {
            return Some(Box::new(ScriptPlayer::following(live, seed, seat)));
        }
        let mut player: Box<dyn Player> =
            Box::new(ScriptPlayer::fixed(self.strategy.clone(), self.log.clone(), seed, seat));
        if let Some(share) = self.strategy.overrides().handicap {
            player = Box::new(Handicapped::new(player, share, seed, seat));
        }
        match self.strategy.overrides().caps.max_ms {
            Some(max_ms) => Some(Box::new(TimeCapped { player, max_ms, moves: 0, spent: Duration::ZERO })),
            None => Some(player),
        }
    }

    fn fingerprint(&self) -> String {
        self.strategy.fingerprint()
    }

    fn strategy(&self) -> Option<Strategy> {
        Some(self.live.as_ref().map_or_else(|| self.strategy.clone(), LiveStrategy::current))
    }

    fn note_forfeit(&self, error: &Error) {
        let mut shown = self.failures_shown.lock().unwrap_or_else(PoisonError::into_inner);
        let place = error.place().map(|place| place.span.clone());
        if self.strategy.stand_in().is_some() && !shown.contains(&place) {
            shown.push(place);
            (self.log)(Event::Warning { warning: error.clone().after(&format!("{} forfeits a game: ", self.name())) });
        }
    }

    fn relay(&self, event: Event) {
        (self.log)(event);
    }

    fn live(&self) -> Option<&LiveStrategy> {
        self.live.as_ref()
    }
}

/// The mean is taken over at least this many moves, so that one slow move at the start is not a forfeit.
const FEWEST_MOVES: u32 = 20;
/// A move is aborted this long after the time runs out. That leaves room for compiling, which is not charged.
const GRACE: Duration = Duration::from_millis(500);

/// A player that forfeits once its game's moves have taken too long on average.
struct TimeCapped {
    player: Box<dyn Player>,
    max_ms: f64,
    moves: u32,
    spent: Duration,
}

impl TimeCapped {
    fn charge<T>(&mut self, think: impl FnOnce(&mut dyn Player) -> Result<T>) -> Result<T> {
        let seconds = self.max_ms / 1e3 * f64::from(self.moves.max(FEWEST_MOVES));
        let allowed = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let started = charged_time();
        let deadline = allowed.saturating_sub(self.spent).saturating_add(GRACE);
        let answer = plotwright_language::within_time(deadline, || think(&mut *self.player));
        self.spent += charged_time().saturating_sub(started);
        if self.spent > allowed && !answer.as_ref().is_err_and(Error::is_fatal) {
            let message = format!("its moves took more CPU time than `max_ms` allows, {} ms on average", self.max_ms);
            return Err(Error::script(message));
        }
        answer
    }
}

impl Player for TimeCapped {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        self.moves = self.moves.saturating_add(1);
        self.charge(|player| player.decide(turn, wanted))
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        self.charge(|player| player.answer(turn, question))
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        self.charge(|player| player.finish(turn))
    }

    fn plot(&self) -> &str {
        self.player.plot()
    }
}
