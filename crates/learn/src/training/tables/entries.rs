//! Temporal coherence learning: each table entry has its own learning rate, |sum of errors| / sum of |errors|. The rate
//! is high while the entry's errors have the same sign, and falls once they cancel out.

use plotwright_model::SharedFloats;

/// On resuming, an entry's sum of |errors| is taken as this multiple of the minimum that explains its value.
const ERROR_SEEN_PER_DISTANCE: f32 = 10.0;
/// The multiple holds for a model that has trained on up to this many moves. Beyond that, it grows with the moves, as
/// the true sums do: a finely trained model is ruined by rates that a rough one takes well.
const MOVES_OF_A_SHORT_RUN: f32 = 30e6;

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
pub fn estimate_errors(values: &[f32], first_entry: f32, moves: u64, lookups: usize, errors: &mut [f32]) {
    let per_distance = ERROR_SEEN_PER_DISTANCE * lookups as f32 * (moves as f32 / MOVES_OF_A_SHORT_RUN).max(1.0);
    for (value, [_, size]) in values.iter().zip(errors.as_chunks_mut().0) {
        *size = per_distance * (value - first_entry).abs();
    }
}

#[cfg(test)]
mod tests {
    use plotwright_core::Rng;
    use plotwright_model::Floats;

    use super::*;

    /// How far the value of one board strays from its true 100,000 at most, when noisy returns follow a resume.
    fn largest_drift(moves: u64) -> f32 {
        let mut values = Floats::zeros(4).unwrap();
        let mut errors = Floats::zeros(8).unwrap();
        values.fill(25_000.0);
        estimate_errors(&values, 0.0, moves, 4, &mut errors);
        let entries = Entries { values: values.share(), errors: errors.share() };
        let mut rng = Rng::seeded(1);
        let drift = |_| {
            entries.learn(&[0, 1, 2, 3], rng.below(200_001) as f32);
            (4.0 * entries.values.get(0) - 100_000.0).abs()
        };
        (0..1000).map(drift).fold(0.0, f32::max)
    }

    #[test]
    fn noise_moves_a_long_trained_model_far_less_than_a_new_one_when_it_resumes() {
        let new = largest_drift(1_000_000);
        let old = largest_drift(6_000_000_000);
        assert!(new > 2.0 * old, "{new} {old}");
    }
}
