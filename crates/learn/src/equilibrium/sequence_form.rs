//! Values and best replies in a game's whole tree. `tree.rs` explains the sequence form.

use std::ops::Range;

/// The sequence of a seat that has not moved.
pub const NO_MOVE_YET: u32 = 0;

#[derive(Default)]
pub struct GameTree {
    pub seats: Vec<SeatTree>,
    /// For each ending, the last sequence of each seat.
    pub last_sequences: Vec<u32>,
    /// For each ending, what it is worth to each seat, times the probability of its chance moves.
    pub worths: Vec<f64>,
    pub largest_worth: f64,
    pub positions: u64,
}

#[derive(Clone)]
pub struct SeatTree {
    /// Each set comes after the one that its parent belongs to.
    pub sets: Vec<InformationSet>,
    pub sequences: usize,
}

#[derive(Clone)]
pub struct InformationSet {
    /// The `situation_key` of what the seat knows there.
    pub key: u64,
    /// The seat's last sequence before this turn.
    pub parent: usize,
    /// One for each legal move, in order.
    pub sequences: Range<usize>,
    /// The path to one of the set's positions.
    pub example: Box<[u32]>,
}

/// A number for each sequence of each seat.
pub type BySequence = Vec<Vec<f64>>;

impl SeatTree {
    /// The realisation plan of a strategy: for each sequence, the probability that the seat makes all its moves.
    pub fn plan(&self, odds: &[f64]) -> Vec<f64> {
        let mut plan = vec![1.0; self.sequences];
        for set in &self.sets {
            let reach = plan[set.parent];
            for sequence in set.sequences.clone() {
                plan[sequence] = reach * odds[sequence];
            }
        }
        plan
    }

    /// Turns `direct_worths` into counterfactual values, by adding each set's value to its parent's. `value_of` makes a
    /// set's value from those of its moves. Returns the value of the whole game.
    #[inline]
    pub fn back_up(&self, values: &mut [f64], mut value_of: impl FnMut(&InformationSet, &[f64]) -> f64) -> f64 {
        for set in self.sets.iter().rev() {
            values[set.parent] += value_of(set, &values[set.sequences.clone()]);
        }
        values[NO_MOVE_YET as usize]
    }

    /// Backs the values up under the strategy `odds`.
    pub fn back_up_by(&self, odds: &[f64], values: &mut [f64]) -> f64 {
        self.back_up(values, |set, values| mean_by(&odds[set.sequences.clone()], values))
    }

    /// Backs the values up under a best reply.
    pub fn back_up_best(&self, values: &mut [f64]) -> f64 {
        self.back_up(values, |_, values| values[best_of(values)])
    }

    /// The strategy that plays the move with the highest value in each set.
    pub fn greedy(&self, values: &[f64]) -> Vec<f64> {
        let mut odds = vec![0.0; self.sequences];
        for set in &self.sets {
            odds[set.sequences.start + best_of(&values[set.sequences.clone()])] = 1.0;
        }
        odds
    }
}

impl GameTree {
    pub fn plans(&self, strategies: &BySequence) -> BySequence {
        self.seats.iter().zip(strategies).map(|(seat, odds)| seat.plan(odds)).collect()
    }

    /// For each of a seat's sequences, the worth of the endings that it is the last sequence of. Each is weighted by
    /// the probability that chance and the other seats play towards it.
    pub fn direct_worths(&self, seat: usize, plans: &BySequence) -> Vec<f64> {
        let mut values = vec![0.0; self.seats[seat].sequences];
        if let [_, _] = self.seats[..] {
            let rival = &plans[1 - seat][..];
            for (last, worths) in self.last_sequences.as_chunks::<2>().0.iter().zip(self.worths.as_chunks::<2>().0) {
                values[last[seat] as usize] += worths[seat] * rival[last[1 - seat] as usize];
            }
            return values;
        }
        let seats = self.seats.len();
        for (last, worths) in self.last_sequences.chunks_exact(seats).zip(self.worths.chunks_exact(seats)) {
            let others = (0..seats).filter(|&other| other != seat);
            let reach: f64 = others.map(|other| plans[other][last[other] as usize]).product();
            values[last[seat] as usize] += worths[seat] * reach;
        }
        values
    }

    /// For each seat, what the strategies are worth to it, and what its best reply to the others' would be.
    pub fn own_and_best_worths(&self, strategies: &BySequence) -> Vec<[f64; 2]> {
        let plans = self.plans(strategies);
        let both = |seat: usize| {
            let mut values = self.direct_worths(seat, &plans);
            [mean_by(&plans[seat], &values), self.seats[seat].back_up_best(&mut values)]
        };
        (0..self.seats.len()).map(both).collect()
    }

    /// The mean, over the seats, of what a best reply gains.
    pub fn exploitability(&self, strategies: &BySequence) -> f64 {
        let gains = self.own_and_best_worths(strategies).into_iter().map(|[own, best]| best - own);
        gains.sum::<f64>().max(0.0) / self.seats.len() as f64
    }
}

#[inline]
pub fn mean_by(odds: &[f64], values: &[f64]) -> f64 {
    odds.iter().zip(values).map(|(odds, value)| odds * value).sum()
}

/// The index of the first of the highest values.
#[inline]
pub fn best_of(values: &[f64]) -> usize {
    (1..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Makes each number its share of the positive ones' sum, or equal shares if none is positive. Applied to regrets, this
/// is regret matching (Hart and Mas-Colell, 2000).
#[inline]
pub fn normalise(numbers: &mut [f64]) {
    let total: f64 = numbers.iter().map(|number| number.max(0.0)).sum();
    let equal = 1.0 / numbers.len() as f64;
    for number in numbers {
        *number = if total > 0.0 { number.max(0.0) / total } else { equal };
    }
}
