//! The order in which moves are tried. The sooner the best comes, the more of the rest is cut off.

use std::cmp::Reverse;
use std::ops::Range;

use plotwright_core::{Line, mix};

const HISTORY_ENTRIES: usize = 1024;

#[derive(Default)]
pub struct Ordering {
    /// How much search each move has cut off so far, by its code and its side.
    history: Vec<u64>,
    /// A stack: each level of the recursion keeps its own on top.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    promise: Reverse<u64>,
    index: usize,
}

impl Ordering {
    pub fn clear(&mut self) {
        self.history.clear();
        self.history.resize(HISTORY_ENTRIES, 0);
        self.candidates.clear();
    }

    /// Lists the legal moves, with the best of an earlier pass first. Returns their places.
    #[inline]
    pub fn push(&mut self, line: &dyn Line, is_own: bool, earlier_best: Option<usize>) -> Range<usize> {
        let first = self.candidates.len();
        for index in 0..line.move_count() {
            let promise = if earlier_best == Some(index) { u64::MAX } else { self.history[slot(line, is_own, index)] };
            self.candidates.push(Candidate { promise: Reverse(promise), index });
        }
        self.candidates[first..].sort_unstable();
        first..self.candidates.len()
    }

    #[inline]
    pub fn move_at(&self, place: usize) -> usize {
        self.candidates[place].index
    }

    #[inline]
    pub fn pop(&mut self, places: &Range<usize>) {
        self.candidates.truncate(places.start);
    }

    #[inline]
    pub fn note_cut_off(&mut self, line: &dyn Line, is_own: bool, index: usize, depth_left: u32) {
        self.history[slot(line, is_own, index)] += u64::from(depth_left * depth_left);
    }
}

#[inline]
fn slot(line: &dyn Line, is_own: bool, index: usize) -> usize {
    mix(line.move_code(index), is_own.into()) as usize % HISTORY_ENTRIES
}
