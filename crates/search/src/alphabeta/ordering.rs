//! Move ordering by the history heuristic. The sooner the best move is tried, the more alpha-beta can prune.

use std::ops::Range;

use plotwright_core::mix;

const HISTORY_ENTRIES: usize = 1024;
const SLOT_BITS: u32 = HISTORY_ENTRIES.ilog2();
const INDEX_BITS: u32 = 22;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;
const HIGHEST_PRIORITY: u64 = u64::MAX >> (SLOT_BITS + INDEX_BITS);
/// Of up to this many moves, the next to try is found by a scan, which mispredicts fewer branches than a sort.
const MOST_MOVES_SCANNED: usize = 12;

#[derive(Default)]
pub struct MoveOrdering {
    /// Each move's history score for causing cutoffs, indexed by a hash of its code and its side.
    history: Vec<u64>,
    /// A stack of move lists, with one list for each node on the current path.
    candidates: Vec<Candidate>,
}

/// From the high bits down: a move's priority, its index with the bits inverted, and its slot in the history. So the
/// greatest is the one to try first, and of equals the first legal move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(priority: u64, index: usize, slot: usize) -> Self {
        Self((priority << INDEX_BITS | !(index as u64) & INDEX_MASK) << SLOT_BITS | slot as u64)
    }

    fn index(self) -> usize {
        (!self.0 >> SLOT_BITS & INDEX_MASK) as usize
    }

    fn slot(self) -> usize {
        self.0 as usize % HISTORY_ENTRIES
    }
}

impl MoveOrdering {
    pub fn clear(&mut self) {
        self.history.clear();
        self.history.resize(HISTORY_ENTRIES, 0);
        self.candidates.clear();
    }

    /// Pushes the legal moves, of which the previous pass's best is to be tried first. Returns their places on the
    /// stack.
    #[inline]
    pub fn push(&mut self, codes: &[i64], is_own: bool, earlier_best: Option<usize>) -> Range<usize> {
        let first = self.candidates.len();
        let history = &self.history[..HISTORY_ENTRIES];
        self.candidates.extend(codes.iter().enumerate().map(|(index, code)| {
            let slot = mix(code.cast_unsigned(), is_own.into()) as usize % HISTORY_ENTRIES;
            Candidate::new(history[slot], index, slot)
        }));
        if let Some(index) = earlier_best
            && let Some(best) = self.candidates.get_mut(first + index)
        {
            *best = Candidate::new(HIGHEST_PRIORITY, index, best.slot());
        }
        first..self.candidates.len()
    }

    /// The index of the move to try at this place, which must be asked for in order. The first move often causes a
    /// cutoff, so the others are put in order only when they are needed.
    #[inline]
    pub fn move_at(&mut self, place: usize, places: &Range<usize>) -> usize {
        let rest = &mut self.candidates[place..places.end];
        if place == places.start || places.len() <= MOST_MOVES_SCANNED {
            let mut best = rest[0];
            for other in &mut rest[1..] {
                (best, *other) = (Candidate(best.0.max(other.0)), Candidate(best.0.min(other.0)));
            }
            rest[0] = best;
        } else if place == places.start + 1 {
            rest.sort_unstable_by(|a, b| b.cmp(a));
        }
        rest[0].index()
    }

    #[inline]
    pub fn pop(&mut self, places: &Range<usize>) {
        self.candidates.truncate(places.start);
    }

    #[inline]
    pub fn note_cut_off(&mut self, place: usize, depth_left: u32) {
        let score = &mut self.history[self.candidates[place].slot()];
        *score = (*score + u64::from(depth_left * depth_left)).min(HIGHEST_PRIORITY - 1);
    }
}
