//! Delayed TD(λ): keeps a game's last few afterstates, and updates each once, when the next few moves are known.

use std::collections::VecDeque;

use super::entries::Entries;

/// The λ of TD(λ): the factor by which each later move's weight in the target decays.
const LAMBDA: f32 = 0.5;
const DELAY_MOVES: usize = 4;

#[derive(Default)]
pub struct Trajectory {
    /// The boards that have not been updated yet, oldest first.
    boards: VecDeque<Board>,
    spare_memory: Vec<u32>,
}

#[derive(Default)]
struct Board {
    /// The reward of the move that produced this board.
    reward: f32,
    value: f32,
    places: Vec<u32>,
}

impl Trajectory {
    #[inline]
    pub fn add(&mut self, reward: f32, value: f32, places: impl Iterator<Item = u32>) {
        let mut memory = std::mem::take(&mut self.spare_memory);
        memory.clear();
        memory.extend(places);
        self.boards.push_back(Board { reward, value, places: memory });
    }

    fn is_full(&self) -> bool {
        self.boards.len() > DELAY_MOVES
    }

    /// Prefetches the entries that the next `learn` will update.
    #[inline]
    pub fn prefetch(&self, entries: Entries<'_>) {
        if self.is_full() {
            entries.prefetch(&self.boards[0].places);
        }
    }

    /// Updates the oldest board, if `DELAY_MOVES` moves have followed it.
    #[inline]
    pub fn learn(&mut self, entries: Entries<'_>) {
        if self.is_full() {
            self.learn_oldest(self.boards[DELAY_MOVES].value, entries);
        }
    }

    /// Updates all remaining boards when the game ends. `tail_return` is all that follows the newest board.
    pub fn end(&mut self, tail_return: f32, entries: Entries<'_>) {
        while !self.boards.is_empty() {
            self.learn_oldest(tail_return, entries);
        }
    }

    /// Updates the oldest board towards its λ-return. `tail_return` is the return that follows the newest board.
    #[inline]
    fn learn_oldest(&mut self, tail_return: f32, entries: Entries<'_>) {
        let oldest = self.boards.pop_front().unwrap_or_default();
        let mut target = tail_return;
        for board in self.boards.iter().rev() {
            target = board.reward + (1.0 - LAMBDA) * board.value + LAMBDA * target;
        }
        entries.learn(&oldest.places, target);
        self.spare_memory = oldest.places;
    }
}
