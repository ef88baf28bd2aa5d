//! The mean of floats, summed exactly so that their order does not matter.

use std::collections::BTreeMap;

const EXPONENT_BITS: u64 = 0x7ff << 52;

#[derive(Clone, Debug, Default)]
pub struct Mean {
    count: u64,
    /// An exact sum for each binary exponent, in units of its last place. The key is the bits of that power of two.
    units: BTreeMap<u64, i128>,
}

impl Mean {
    /// Adds a value, which must be finite.
    pub fn add(&mut self, value: f64) {
        let power = f64::from_bits(value.to_bits() & EXPONENT_BITS).max(f64::MIN_POSITIVE);
        *self.units.entry(power.to_bits()).or_default() += (value / power / f64::EPSILON) as i128;
        self.count += 1;
    }

    /// The mean, or 0 if there are no values.
    pub fn value(&self) -> f64 {
        let parts = self.units.iter().map(|(&power, &units)| units as f64 * f64::EPSILON * f64::from_bits(power));
        parts.fold(0.0, |sum, part| sum + part) / self.count.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(values: &[f64]) -> f64 {
        let mut mean = Mean::default();
        for &value in values {
            mean.add(value);
        }
        mean.value()
    }

    #[test]
    fn the_order_of_the_values_does_not_matter() {
        assert_eq!(mean_of(&[1e30, 0.1, 0.2, 0.3, -1e30]), mean_of(&[0.3, -1e30, 1e30, 0.2, 0.1]));
        assert_eq!(mean_of(&[1e30, 6.0, -1e30]), 2.0);
        assert_eq!(mean_of(&[0.0, 1.0, 2.0, 4.0]), 1.75);
        assert_eq!(mean_of(&[-1e-310]), -1e-310);
    }
}
