//! How much of a run's budget is spent, and how well the model has been playing.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use plotwright_arena::stats::Moments;
use plotwright_model::{CurvePoint, History};

/// Each point of the curve has learned from at least this many times the moves of the one before.
const GROWTH_OF_A_POINT: f64 = 1.15;
const FEWEST_GAMES_OF_A_POINT: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Time(Duration),
    Games(u64),
}

pub struct Progress {
    budget: Budget,
    started: Instant,
    moves_before: u64,
    // Of this run.
    games_begun: AtomicU64,
    games: AtomicU64,
    moves: AtomicU64,
    scores: Mutex<Scores>,
}

struct Scores {
    /// With the games and moves of earlier runs.
    history: History,
    since_last_point: Moments,
    since_last_status: Moments,
}

pub struct SaveStatus {
    pub elapsed: Duration,
    /// Over all runs.
    pub games: u64,
    pub moves: u64,
    /// Of the games that have ended since the last status.
    pub scores: Moments,
    pub unit: String,
}

impl Progress {
    pub fn start(budget: Budget, history: History) -> Self {
        Self {
            budget,
            started: Instant::now(),
            moves_before: history.moves,
            games_begun: AtomicU64::new(0),
            games: AtomicU64::new(0),
            moves: AtomicU64::new(0),
            scores: Mutex::new(Scores {
                history,
                since_last_point: Moments::default(),
                since_last_status: Moments::default(),
            }),
        }
    }

    /// The number of one more game, if the budget has room for it.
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

    pub fn is_time_up(&self) -> bool {
        matches!(self.budget, Budget::Time(time) if self.elapsed() >= time)
    }

    /// From 0 to 1.
    pub fn share_spent(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.elapsed().div_duration_f64(time).min(1.0),
            Budget::Games(most) => self.games.load(Ordering::Relaxed) as f64 / most as f64,
        }
    }

    /// The share of all the model's training that is yet to come, as if earlier runs were the start of this one.
    pub fn share_to_come(&self) -> f64 {
        let spent = self.share_spent();
        let moves_of_this_run = (self.moves.load(Ordering::Relaxed) + 1) as f64 / spent.max(0.01);
        (1.0 - spent) * moves_of_this_run / (moves_of_this_run + self.moves_before as f64)
    }

    /// Of a game that shows how well the model plays.
    pub fn note_score(&self, score: i64) {
        let mut scores = self.scores();
        scores.since_last_point.add(score);
        scores.since_last_status.add(score);
        let games = scores.history.games + self.games.load(Ordering::Relaxed);
        let moves = self.moves_before + self.moves.load(Ordering::Relaxed);
        let last_moves = scores.history.curve.last().map_or(0, |point| point.moves);
        if scores.since_last_point.count >= FEWEST_GAMES_OF_A_POINT
            && moves as f64 > GROWTH_OF_A_POINT * last_moves as f64
        {
            let since = std::mem::take(&mut scores.since_last_point);
            scores.history.curve.push(CurvePoint { games, moves, mean: since.mean(), stderr: since.stderr() });
        }
    }

    pub fn history(&self) -> History {
        let mut history = self.scores().history.clone();
        history.games += self.games.load(Ordering::Relaxed);
        history.moves += self.moves.load(Ordering::Relaxed);
        history
    }

    pub fn take_status(&self, saved: &History) -> SaveStatus {
        let History { games, moves, .. } = *saved;
        let scores = std::mem::take(&mut self.scores().since_last_status);
        SaveStatus { elapsed: self.elapsed(), games, moves, scores, unit: saved.unit.clone() }
    }

    fn scores(&self) -> MutexGuard<'_, Scores> {
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
