//! Temporal coherence learning: each table entry has its own learning rate, |sum of errors| / sum of |errors|. The rate
//! is high while the entry's errors have the same sign, and falls once they cancel out.

use plotwright_model::SharedFloats;

/// On resuming, an entry's sum of |errors| is taken as this multiple of the minimum that explains its value.
const ERROR_SEEN_PER_DISTANCE: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Entries<'a> {
    pub values: SharedFloats<'a>,
    /// Two numbers per entry: the sum of its errors, and the sum of their absolute values.
    pub errors: SharedFloats<'a>,
}

impl Entries<'_> {
    /// Prefetches these entries into the CPU cache, ahead of a call to `learn`.
    #[inline]
    pub fn prefetch(self, places: &[u32]) {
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
            // `MIN_POSITIVE` gives a new entry the rate 1. Racing updates by other threads can push the ratio above 1.
            let coherence = (signed.abs() + f32::MIN_POSITIVE) / (size + f32::MIN_POSITIVE);
            let rate = if coherence < 1.0 { coherence } else { 1.0 };
            self.values.set(place, self.values.get(place) + rate * share);
            self.errors.set(2 * place, signed + error);
            self.errors.set(2 * place + 1, size + error.abs());
        }
    }
}

/// Estimates the error sums when training resumes, since storing them would triple the file's size. With sums of zero,
/// every entry would restart at the full learning rate and forget much. So the further an entry is from its initial
/// value, the more converged it is assumed to be.
pub fn estimate_errors(values: &[f32], first_entry: f32, lookups: usize, errors: &mut [f32]) {
    for (value, [_, size]) in values.iter().zip(errors.as_chunks_mut().0) {
        *size = ERROR_SEEN_PER_DISTANCE * lookups as f32 * (value - first_entry).abs();
    }
}
