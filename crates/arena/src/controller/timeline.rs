//! The history of recent decisions in live games. Each is saved so that it can be viewed again or resumed from.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use plotwright_core::{Appraisal, AttackEvent, Move, limits};

use super::messages::Score;
use crate::Side;
use crate::matches::saved_game::SavedGame;

/// A bounded queue of moments, numbered consecutively across games. The oldest are evicted first.
#[derive(Default)]
pub struct Timeline {
    moments: VecDeque<Moment>,
    first: u64,
    bytes: usize,
}

/// A game just before a decision, or at its end.
pub struct Moment {
    pub saved: SavedGame,
    /// The game's number, from 0.
    pub game: u64,
    /// The number of turns or ticks played before this moment.
    pub step: u64,
    pub score: Arc<Score>,
    pub seats: Vec<SeatActivity>,
    /// The attacks made between this moment and the next.
    pub blows: Vec<AttackEvent>,
    /// The result, if this moment is the end of the game.
    pub sides: Option<Vec<Side>>,
}

/// What a seat did at a moment.
#[derive(Default)]
pub struct SeatActivity {
    /// Whether a program was asked for its move, or a human made one.
    pub decides: bool,
    /// The move that a program chose. `None` if it was not asked, or if it forfeited.
    pub played: Option<Move>,
    pub plot: String,
    pub version: Option<u32>,
    pub appraisal: Option<Box<Appraisal>>,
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

    pub fn add_blows(&mut self, blows: &[AttackEvent]) {
        if let Some(last) = self.moments.back_mut() {
            last.blows.extend(blows);
        }
    }

    /// Whether it holds half of all that it may.
    pub fn is_half_full(&self) -> bool {
        2 * self.moments.len() > limits::TIMELINE_MOMENTS || 2 * self.bytes > limits::TIMELINE_BYTES
    }

    fn is_too_large(&self) -> bool {
        let (Some(oldest), Some(newest)) = (self.moments.front(), self.moments.back()) else { return false };
        // A blunder often ends its game, so the previous game gets the same large limit as the current one.
        let has_old_game = oldest.game + 1 < newest.game;
        let most = if has_old_game { limits::MOMENTS_WITH_OLD_GAMES } else { limits::TIMELINE_MOMENTS };
        self.moments.len() > most || self.bytes > limits::TIMELINE_BYTES
    }
}
