//! How much of a run's budget is spent, and how well the model has been playing.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use plotwright_arena::stats::Moments;
use plotwright_core::CancelToken;
use plotwright_core::threads::lock;
use plotwright_model::{CurvePoint, History};

/// A new point is added to the learning curve once the moves trained on have grown by this factor.
pub const CURVE_POINT_GROWTH: f64 = 1.15;
const MIN_GAMES_PER_POINT: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Time(Duration),
    Games(u64),
}

pub struct Progress {
    budget: Budget,
    started: Instant,
    moves_before: u64,
    // These three counters cover this run only.
    games_begun: AtomicU64,
    games: AtomicU64,
    moves: AtomicU64,
    scores: Mutex<Scores>,
}

struct Scores {
    /// The learning curve so far. Its game and move counts cover earlier runs only.
    history: History,
    since_last_point: Moments,
    since_last_status: Moments,
}

pub struct SaveStatus {
    pub elapsed: Duration,
    pub history: History,
    /// The scores of the games that have ended since the last status.
    pub scores: Moments,
}

impl Progress {
    pub fn start(budget: Budget, history: History) -> Self {
        let scores = Scores { history, since_last_point: Moments::default(), since_last_status: Moments::default() };
        Self {
            budget,
            started: Instant::now(),
            moves_before: scores.history.moves,
            games_begun: AtomicU64::new(0),
            games: AtomicU64::new(0),
            moves: AtomicU64::new(0),
            scores: Mutex::new(scores),
        }
    }

    /// Reserves the next game and returns its number, or `None` if the budget of games is used up.
    pub fn begin_game(&self) -> Option<u64> {
        let most = if let Budget::Games(most) = self.budget { most } else { u64::MAX };
        let one_more = |begun: u64| (begun < most).then_some(begun + 1);
        self.games_begun.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok()
    }

    pub fn count_game(&self) {
        self.games.fetch_add(1, Ordering::Relaxed);
    }

    pub fn count_moves(&self, moves: u64) {
        self.moves.fetch_add(moves, Ordering::Relaxed);
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn should_stop(&self, halt: &CancelToken) -> bool {
        matches!(self.budget, Budget::Time(time) if self.elapsed() >= time) || halt.is_cancelled()
    }

    /// The fraction of this run's budget that is spent, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.elapsed().div_duration_f64(time).min(1.0),
            Budget::Games(most) => self.games.load(Ordering::Relaxed) as f64 / most as f64,
        }
    }

    /// The fraction of training that remains, counting earlier runs as part of it. It drives the learning-rate decay.
    pub fn share_remaining(&self) -> f64 {
        let spent = self.share_spent();
        let moves_of_this_run = (self.moves.load(Ordering::Relaxed) + 1) as f64 / spent.max(0.01);
        (1.0 - spent) * moves_of_this_run / (moves_of_this_run + self.moves_before as f64)
    }

    /// Records the result of an evaluation game, and extends the learning curve when a point is due.
    pub fn note_score(&self, score: i64) {
        let mut scores = self.scores();
        scores.since_last_point.add(score);
        scores.since_last_status.add(score);
        let games = scores.history.games + self.games.load(Ordering::Relaxed);
        let moves = self.moves_before + self.moves.load(Ordering::Relaxed);
        let last_moves = scores.history.curve.last().map_or(0, |point| point.moves);
        if scores.since_last_point.count >= MIN_GAMES_PER_POINT && moves as f64 > CURVE_POINT_GROWTH * last_moves as f64
        {
            let since = std::mem::take(&mut scores.since_last_point);
            scores.history.curve.push(CurvePoint { games, moves, mean: since.mean(), stderr: since.stderr() });
        }
    }

    /// Adds a point that was measured as a whole to the learning curve.
    pub fn note_point(&self, mean: f64, stderr: f64) {
        let History { games, moves, .. } = self.history();
        let mut scores = self.scores();
        scores.history.curve.push(CurvePoint { games, moves, mean, stderr });
    }

    /// The games of earlier runs.
    pub fn games_before(&self) -> u64 {
        self.scores().history.games
    }

    /// The games of this run so far.
    pub fn games(&self) -> u64 {
        self.games.load(Ordering::Relaxed)
    }

    pub fn history(&self) -> History {
        let mut history = self.scores().history.clone();
        history.games += self.games.load(Ordering::Relaxed);
        history.moves += self.moves.load(Ordering::Relaxed);
        history
    }

    pub fn take_status(&self, saved: &History) -> SaveStatus {
        let scores = std::mem::take(&mut self.scores().since_last_status);
        SaveStatus { elapsed: self.elapsed(), history: saved.clone(), scores }
    }

    fn scores(&self) -> MutexGuard<'_, Scores> {
        lock(&self.scores)
    }
}
