//! Move ordering by priors, killer moves and the history heuristic. The sooner the best move is tried, the more
//! alpha-beta can prune.

const HISTORY_ENTRIES: usize = 4096;
/// History scores stay below this, and the bits above it mark killer moves.
const KILLER: u32 = 1 << 30;
/// Of up to this many moves, the next to try is found by a scan, which mispredicts fewer branches than a sort.
const MOST_MOVES_SCANNED: usize = 12;

#[derive(Default)]
pub struct MoveOrdering {
    /// Each move's history score for causing cutoffs, indexed by a hash of its code and its side.
    history: Vec<u32>,
    /// For each depth, the codes of the last two moves that caused a cutoff there.
    killers: Vec<[i64; 2]>,
    /// A stack of move lists, with one list for each node on the current path.
    candidates: Vec<Candidate>,
}

/// The moves of one node that are still to be tried.
pub struct MoveList {
    first: usize,
    next: usize,
    end: usize,
    is_sorted: bool,
}

/// Who is to move, and how far from the root.
#[derive(Clone, Copy)]
pub struct Ply {
    pub depth: u32,
    pub is_ally: bool,
}

/// A move's priority, and below it the move's index with the bits inverted. So the greatest is the one to try first,
/// and of equals the first legal move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(priority: u32, index: usize) -> Self {
        Self(u64::from(priority) << u32::BITS | u64::from(!(index as u32)))
    }

    fn index(self) -> usize {
        !(self.0 as u32) as usize
    }

    /// Adds a logit to the priority. Beside it, being a killer counts for 1, and the best history for less.
    fn with_prior(self, logit: f64) -> Self {
        let priority = (self.0 >> u32::BITS) as u32;
        // The bits of a float grow as its logarithm does.
        let logarithm = ((priority % KILLER + 1) as f32).to_bits() - 1f32.to_bits();
        let sum = logit as f32 + f32::from(priority >= KILLER) + logarithm as f32 / (32 << 23) as f32;
        let in_order = if sum < 0.0 { !sum.to_bits() } else { sum.to_bits() | 1 << 31 };
        Self::new(in_order, self.index())
    }
}

#[inline]
fn slot_of(code: i64, ply: Ply) -> usize {
    // Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio.
    let product = (code.cast_unsigned() << 1 | u64::from(ply.is_ally)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product >> (u64::BITS - HISTORY_ENTRIES.ilog2())) as usize
}

impl MoveOrdering {
    pub fn clear(&mut self) {
        self.history.clear();
        self.history.resize(HISTORY_ENTRIES, 0);
        self.killers.clear();
        self.candidates.clear();
    }

    pub fn height(&self) -> usize {
        self.candidates.len()
    }

    #[inline]
    pub fn truncate(&mut self, height: usize) {
        self.candidates.truncate(height);
    }

    /// Pushes the legal moves whose flags are not 0. History says little of such noisy moves, so it is not consulted.
    #[inline]
    pub fn push_flagged(&mut self, flags: &[f64]) -> MoveList {
        let first = self.candidates.len();
        self.candidates
            .extend((0..flags.len()).filter(|&index| flags[index] != 0.0).map(|index| Candidate::new(0, index)));
        MoveList { first, next: first, end: self.candidates.len(), is_sorted: false }
    }

    /// Pushes the legal moves, but for one that has been tried already.
    #[inline]
    pub fn push(&mut self, codes: &[i64], ply: Ply, left_out: Option<usize>) -> MoveList {
        let first = self.candidates.len();
        let history = &self.history[..HISTORY_ENTRIES];
        let [newer, older] = self.killers.get(ply.depth as usize).copied().unwrap_or([i64::MIN; 2]);
        self.candidates.extend(codes.iter().enumerate().map(|(index, &code)| {
            let killer = 2 * u32::from(code == newer) + u32::from(code == older);
            Candidate::new(killer * KILLER + history[slot_of(code, ply)], index)
        }));
        if let Some(index) = left_out {
            self.candidates.swap_remove(first + index);
        }
        MoveList { first, next: first, end: self.candidates.len(), is_sorted: false }
    }

    /// `logits` is indexed by legal move.
    pub fn add_priors(&mut self, list: &MoveList, logits: &[f64]) {
        for candidate in &mut self.candidates[list.next..list.end] {
            *candidate = candidate.with_prior(logits[candidate.index()]);
        }
    }

    /// The index of the next move to try. The first often causes a cutoff, so the others are put in order only when
    /// they are needed.
    #[inline]
    pub fn next(&mut self, list: &mut MoveList) -> Option<usize> {
        let [best, others @ ..] = &mut self.candidates[list.next..list.end] else { return None };
        if !list.is_sorted && (list.next == list.first || others.len() < MOST_MOVES_SCANNED) {
            let mut greatest = best.0;
            for other in others {
                (greatest, other.0) = (greatest.max(other.0), greatest.min(other.0));
            }
            best.0 = greatest;
        } else if !list.is_sorted {
            self.sort(list);
        }
        list.next += 1;
        Some(self.candidates[list.next - 1].index())
    }

    fn sort(&mut self, list: &mut MoveList) {
        self.candidates[list.next..list.end].sort_unstable_by(|a, b| b.cmp(a));
        list.is_sorted = true;
    }

    /// Orders the remaining moves so that this thread starts with its own share.
    pub fn spread(&mut self, list: &mut MoveList, thread: usize, threads: usize) {
        self.sort(list);
        spread(&mut self.candidates[list.next..list.end], thread, threads);
    }

    #[inline]
    pub fn note_cut_off(&mut self, code: i64, ply: Ply, depth_left: u32) {
        let score = &mut self.history[slot_of(code, ply)];
        *score = (*score + depth_left * depth_left).min(KILLER - 1);
        let depth = ply.depth as usize;
        if self.killers.len() <= depth {
            self.killers.resize(depth + 1, [i64::MIN; 2]);
        }
        let [newer, _] = self.killers[depth];
        if newer != code {
            self.killers[depth] = [code, newer];
        }
    }
}

impl MoveList {
    #[inline]
    pub fn len(&self) -> usize {
        self.end - self.next
    }
}

/// Deals the moves out to the threads, best first. After its own, a thread takes the others' from the far end.
pub fn spread<T: Copy>(moves: &mut [T], thread: usize, threads: usize) {
    let places = (thread..moves.len()).step_by(threads);
    let own = places.len();
    for (to, from) in places.enumerate() {
        moves[to..=from].rotate_right(1);
    }
    moves[own..].reverse();
}
