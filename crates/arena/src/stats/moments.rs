//! The mean and spread of whole numbers, summed exactly so that their order does not matter.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The normal quantile of a 95% interval.
pub const Z95: f64 = 1.959963984540054;

/// Student's t quantile for a 95% interval, with `freedom` degrees of freedom. It is infinite if there are none.
pub fn t95(freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.min(1e4)).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975))
}

/// A one-sided sign test: whether an equal player would win a share this small with a probability below 2.5%.
pub fn is_below_half(share: f64, games: u64) -> bool {
    let points = (share * games as f64).ceil() as u64;
    Binomial::new(0.5, games).is_ok_and(|tosses| tosses.cdf(points) < 0.025)
}

/// An estimated rating, mean score or lead, with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    /// Half the width of its 95% interval. Infinite if the games are too few to give one.
    pub error: f64,
}

impl Estimate {
    /// The estimate for a mean of `count` independent values, with a Student's t interval.
    pub fn of_mean(value: f64, stderr: f64, count: f64) -> Self {
        Self { value, error: if count < 2.0 { f64::INFINITY } else { stderr * t95(count - 1.0) } }
    }
}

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

    /// The mean, or 0 if there are no values.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    /// The mean with its interval, assuming that the values are independent.
    pub fn estimate(&self) -> Estimate {
        Estimate::of_mean(self.mean(), self.stderr(), self.count as f64)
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
