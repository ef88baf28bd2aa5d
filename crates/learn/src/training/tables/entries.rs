//! Temporal coherence: an entry learns quickly while its errors have one sign, and slowly once they cancel out.

use plotwright_model::SharedFloats;

/// How much more error an entry is taken to have seen than the least that could have moved it so far.
const ERROR_SEEN_PER_DISTANCE: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Entries<'a> {
    pub values: SharedFloats<'a>,
    /// For each entry, the sum of its errors, and then of their sizes.
    pub errors: SharedFloats<'a>,
}

impl Entries<'_> {
    /// A board with these entries is soon to be learned from.
    #[inline]
    pub fn expect(self, places: &[u32]) {
        for &place in places {
            self.values.prefetch(place as usize);
            self.errors.prefetch(2 * place as usize);
        }
    }

    /// Moves the value of the board with these entries towards `target`.
    #[inline]
    pub fn learn(self, places: &[u32], target: f32) {
        let mut sums = [0.0; 4];
        for four in places.as_chunks::<4>().0 {
            for (sum, &place) in sums.iter_mut().zip(four) {
                *sum += self.values.get(place as usize);
            }
        }
        let error = target - sums.iter().sum::<f32>();
        let share = error / places.len() as f32;
        for &place in places {
            let place = place as usize;
            let signed = self.errors.get(2 * place);
            let size = self.errors.get(2 * place + 1);
            // The smallest number makes it 1 for a new entry. Another thread's half-made change could make it more.
            let coherence = (signed.abs() + f32::MIN_POSITIVE) / (size + f32::MIN_POSITIVE);
            let rate = if coherence < 1.0 { coherence } else { 1.0 };
            self.values.set(place, self.values.get(place) + rate * share);
            self.errors.set(2 * place, signed + error);
            self.errors.set(2 * place + 1, size + error.abs());
        }
    }
}

/// A file keeps no errors, which would triple its size. Without any, every entry would leap at its first one, and
/// much would be unlearned. So an entry is taken to be as settled as it is far from where it began.
pub fn recall_errors(values: &[f32], first_entry: f32, lookups: usize, errors: &mut [f32]) {
    for (value, [_, size]) in values.iter().zip(errors.as_chunks_mut().0) {
        *size = ERROR_SEEN_PER_DISTANCE * lookups as f32 * (value - first_entry).abs();
    }
}
