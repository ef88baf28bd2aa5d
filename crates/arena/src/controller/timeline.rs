//! The latest decisions of the live games, each with all that is needed to look at it again or play on from it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use plotwright_core::{Blow, Move, limits};

use super::messages::Score;
use crate::matches::bookmark::Bookmark;
use crate::{MatchRunner, Side};

/// Moments are numbered through all the games. The oldest make way.
#[derive(Default)]
pub struct Timeline {
    moments: VecDeque<Moment>,
    first: u64,
    bytes: usize,
}

/// A game just before a decision, or at its end.
pub struct Moment {
    pub saved: SavedGame,
    /// From 0.
    pub game: u64,
    /// The turns or ticks before it.
    pub step: u64,
    pub score: Arc<Score>,
    pub seats: Vec<SeatAct>,
    /// From here to the next moment.
    pub blows: Vec<Blow>,
    /// The result, if this is the end.
    pub sides: Option<Vec<Side>>,
}

pub struct SavedGame {
    pub bookmark: Bookmark,
    bytes: usize,
}

/// What a seat did at a moment.
pub struct SeatAct {
    /// A program was asked for its move, or a person made theirs.
    pub decides: bool,
    /// `None` too if it forfeited.
    pub played: Option<Move>,
    pub plot: String,
    pub version: Option<u32>,
}

impl SavedGame {
    pub fn of(runner: &MatchRunner) -> Self {
        let (bookmark, bytes) = plotwright_language::weighed(|| runner.bookmark());
        Self { bookmark, bytes }
    }
}

impl Timeline {
    pub fn push(&mut self, moment: Moment) {
        self.bytes += moment.saved.bytes;
        self.moments.push_back(moment);
        while self.moments.len() > 1 && self.is_too_large() {
            self.bytes -= self.moments.pop_front().map_or(0, |oldest| oldest.saved.bytes);
            self.first += 1;
        }
    }

    /// Removes this moment and all after it, and returns it.
    pub fn cut_at(&mut self, number: u64) -> Option<Moment> {
        self.get(number)?;
        let mut removed = self.moments.split_off((number - self.first) as usize);
        self.bytes -= removed.iter().map(|moment| moment.saved.bytes).sum::<usize>();
        removed.pop_front()
    }

    pub fn get(&self, number: u64) -> Option<&Moment> {
        self.moments.get(usize::try_from(number.checked_sub(self.first)?).ok()?)
    }

    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.moments.len() as u64
    }

    pub fn numbers_in(&self, game: u64) -> Range<u64> {
        let start = self.moments.partition_point(|moment| moment.game < game);
        let end = self.moments.partition_point(|moment| moment.game <= game);
        self.first + start as u64..self.first + end as u64
    }

    pub fn add_blows(&mut self, blows: &[Blow]) {
        if let Some(last) = self.moments.back_mut() {
            last.blows.extend(blows);
        }
    }

    fn is_too_large(&self) -> bool {
        let (Some(oldest), Some(newest)) = (self.moments.front(), self.moments.back()) else { return false };
        // A blunder often ends its game, so the one before the game in play is kept as that is.
        let has_old_game = oldest.game + 1 < newest.game;
        let most = if has_old_game { limits::MOMENTS_WITH_OLD_GAMES } else { limits::TIMELINE_MOMENTS };
        self.moments.len() > most || self.bytes > limits::TIMELINE_BYTES
    }
}
