//! Move ordering by the history heuristic. The sooner the best move is tried, the more alpha-beta can prune.

use std::cmp::Reverse;
use std::ops::Range;

use plotwright_core::{Line, mix};

const HISTORY_ENTRIES: usize = 1024;

#[derive(Default)]
pub struct MoveOrdering {
    /// Each move's history score for causing cutoffs, indexed by a hash of its code and its side.
    history: Vec<u64>,
    /// A stack of move lists, with one list for each node on the current path.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    priority: Reverse<u64>,
    index: usize,
}

impl MoveOrdering {
    pub fn clear(&mut self) {
        self.history.clear();
        self.history.resize(HISTORY_ENTRIES, 0);
        self.candidates.clear();
    }

    /// Pushes the legal moves, with the previous pass's best move first. Returns their range on the stack. The first
    /// move often causes a cutoff, so the others are not in order until `sort` is called.
    #[inline]
    pub fn push(&mut self, line: &dyn Line, is_own: bool, earlier_best: Option<usize>) -> Range<usize> {
        let first = self.candidates.len();
        let mut best = Candidate { priority: Reverse(0), index: 0 };
        self.candidates.extend((0..line.move_count()).map(|index| {
            let priority = if earlier_best == Some(index) { u64::MAX } else { self.history[slot(line, is_own, index)] };
            if priority > best.priority.0 {
                best = Candidate { priority: Reverse(priority), index };
            }
            Candidate { priority: Reverse(priority), index }
        }));
        if best.index > 0 {
            self.candidates.swap(first, first + best.index);
        }
        first..self.candidates.len()
    }

    #[inline]
    pub fn sort(&mut self, places: Range<usize>) {
        self.candidates[places].sort_unstable();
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
