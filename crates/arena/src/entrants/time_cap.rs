//! Limits a script's mean CPU time per move.

use std::time::Duration;

use plotwright_core::stopwatch::charged_time;
use plotwright_core::{Decision, Error, Move, Player, Question, Result, Stats, Turn, Wanted};

/// The mean is taken over at least this many moves, so that one slow move at the start is not a forfeit.
const FEWEST_MOVES: u32 = 20;
/// A move is aborted this long after the time runs out. That leaves room for compiling, which is not charged.
const GRACE: Duration = Duration::from_millis(500);

/// A player that forfeits once its game's moves have taken too long on average.
pub struct TimeCapped {
    player: Box<dyn Player>,
    max_ms: f64,
    moves: u32,
    spent: Duration,
}

impl TimeCapped {
    pub fn new(player: Box<dyn Player>, max_ms: f64) -> Self {
        Self { player, max_ms, moves: 0, spent: Duration::ZERO }
    }

    fn charge<T>(&mut self, think: impl FnOnce(&mut dyn Player) -> Result<T>) -> Result<T> {
        let seconds = self.max_ms / 1e3 * f64::from(self.moves.max(FEWEST_MOVES));
        let allowed = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let started = charged_time();
        let deadline = allowed.saturating_sub(self.spent).saturating_add(GRACE);
        let answer = plotwright_language::within_time(deadline, || think(&mut *self.player));
        self.spent += charged_time().saturating_sub(started);
        if self.spent > allowed && !answer.as_ref().is_err_and(Error::is_fatal) {
            let cap = self.max_ms;
            return Err(Error::script(format!(
                "its moves took more CPU time than `max_ms` allows, {cap} ms on average"
            )));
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
