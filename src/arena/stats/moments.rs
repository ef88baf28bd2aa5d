//! The mean and spread of whole numbers, summed exactly so that their order does not matter.

/// The normal quantile of a 95% interval.
pub const Z95: f64 = 1.959963984540054;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    pub count: u64,
    sum: i128,
    squares: u128,
}

impl Moments {
    pub fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.squares = self.squares.saturating_add(u128::from(value.unsigned_abs()).pow(2));
    }

    /// 0 when there are no values.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    /// The standard error of the mean; 0 for fewer than two values.
    pub fn stderr(&self) -> f64 {
        if self.count < 2 {
            return 0.0;
        }
        let spread = (self.squares as f64 - self.sum as f64 * self.mean()).max(0.0);
        (spread / (self.count - 1) as f64 / self.count as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_sample_standard_error() {
        let mut moments = Moments::default();
        for value in [-2, 0, 2, 4, 6] {
            moments.add(value);
        }
        assert_eq!((moments.mean(), moments.stderr()), (2.0, 2f64.sqrt()));
    }
}
