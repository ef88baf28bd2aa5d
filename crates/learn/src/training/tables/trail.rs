//! A game's last few boards. Each is learned from once, when the moves after it are known.

use std::collections::VecDeque;

use super::entries::Entries;

/// How much each further move counts in a target: the λ of TD(λ).
const LAMBDA: f32 = 0.5;
const MOVES_WAITED: usize = 4;

#[derive(Default)]
pub struct Trail {
    /// Oldest first.
    boards: VecDeque<Board>,
    spare_memory: Vec<u32>,
}

#[derive(Default)]
struct Board {
    /// Of the move that made it.
    reward: f32,
    value: f32,
    places: Vec<u32>,
}

impl Trail {
    #[inline]
    pub fn add(&mut self, reward: f32, value: f32, places: impl Iterator<Item = u32>) {
        let mut memory = std::mem::take(&mut self.spare_memory);
        memory.clear();
        memory.extend(places);
        self.boards.push_back(Board { reward, value, places: memory });
    }

    fn is_full(&self) -> bool {
        self.boards.len() > MOVES_WAITED
    }

    /// Asks memory for what `learn` will need.
    #[inline]
    pub fn prepare(&self, entries: Entries<'_>) {
        if self.is_full() {
            entries.expect(&self.boards[0].places);
        }
    }

    /// From the board that has waited long enough, if there is one.
    #[inline]
    pub fn learn(&mut self, entries: Entries<'_>) {
        if self.is_full() {
            self.learn_oldest(self.boards[MOVES_WAITED].value, entries);
        }
    }

    /// `last_reward` is that of a move that loses, or 0 if there was none to make.
    pub fn end(&mut self, last_reward: f32, entries: Entries<'_>) {
        while !self.boards.is_empty() {
            self.learn_oldest(last_reward, entries);
        }
    }

    /// `to_come` is what the newest board has turned out to be worth.
    #[inline]
    fn learn_oldest(&mut self, to_come: f32, entries: Entries<'_>) {
        let oldest = self.boards.pop_front().unwrap_or_default();
        let mut target = to_come;
        for board in self.boards.iter().rev() {
            target = board.reward + (1.0 - LAMBDA) * board.value + LAMBDA * target;
        }
        entries.learn(&oldest.places, target);
        self.spare_memory = oldest.places;
    }
}
