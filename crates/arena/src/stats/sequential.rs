//! Sequential tests of a mean difference, which stay valid however often they are checked.

use super::moments::Estimate;

/// The false-positive rate: the chance that a run ever reports a lead where there is none.
const RISK: f64 = 0.05;
/// The test is most sensitive to a lead of about `1 / sqrt(PRIOR_PRECISION)` standard deviations.
const PRIOR_PRECISION: f64 = 10.0;
/// The normalised Elo (Van den Bergh) of a lead of one standard deviation per game.
const ELO_PER_DEVIATION: f64 = 800.0 / std::f64::consts::LN_10;

/// Independent differences between two players, such as one for each pair of games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Differences {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Differences {
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// The standard error of the mean; 0 for fewer than two values.
    pub fn stderr(&self) -> f64 {
        if self.count < 2.0 {
            return 0.0;
        }
        ((self.squares - self.sum * self.sum / self.count).max(0.0) / (self.count - 1.0) / self.count).sqrt()
    }

    /// The mean with an ordinary 95% interval, which does not allow for repeated checking.
    pub fn mean(&self) -> Estimate {
        Estimate::of_mean(self.sum / self.count.max(1.0), self.stderr(), self.count)
    }

    /// Whether the mean differs significantly from 0, by the sequential t-test of Lai (1976) as given by Wang and
    /// Ramdas (2023). Its statistic is a martingale, so it passes 1 / `RISK` by chance with probability at most `RISK`.
    pub fn is_clear(&self) -> bool {
        let Self { count, sum, squares } = *self;
        if squares == 0.0 {
            return false;
        }
        let widened = count + PRIOR_PRECISION;
        let log_evidence =
            0.5 * (PRIOR_PRECISION / widened).ln() - 0.5 * count * (-sum * sum / (widened * squares)).ln_1p();
        log_evidence >= -RISK.ln()
    }

    /// The log-likelihood ratio of a lead of `elo1` to one of `elo0`, in normalised Elo. Each value is a pair of games.
    pub fn llr(&self, elo0: f64, elo1: f64) -> f64 {
        // Normalise by the root mean square, since the standard deviation is 0 if every pair has the same result.
        let expected = |elo: f64| {
            let deviations = std::f64::consts::SQRT_2 * elo / ELO_PER_DEVIATION;
            deviations / deviations.hypot(1.0)
        };
        let found = if self.squares == 0.0 { 0.0 } else { self.sum / (self.count * self.squares).sqrt() };
        let [low, high] = [elo0, elo1].map(expected);
        self.count * (high - low) * (found - low.midpoint(high))
    }
}

#[cfg(test)]
mod tests {
    use plotwright_core::{Rng, Stream};

    use super::*;
    use crate::stats::LLR_BOUND;

    /// The share of runs in which the first verdict of `decides` is true. The values have a standard deviation of 1.
    fn share_deciding(mean: f64, values: u32, decides: impl Fn(&Differences) -> Option<bool>) -> f64 {
        let runs = 400;
        let run = |&seed: &u64| {
            let mut rng = Rng::new(seed, Stream::SCHEDULE, 0);
            let mut differences = Differences::default();
            (0..values).find_map(|_| {
                differences.add(mean + 12f64.sqrt() * (rng.unit() - 0.5));
                decides(&differences)
            }) == Some(true)
        };
        (0..runs).filter(run).count() as f64 / runs as f64
    }

    #[test]
    fn a_lead_is_called_seldom_by_luck_and_nearly_always_when_it_is_real() {
        let is_clear = |differences: &Differences| differences.is_clear().then_some(true);
        assert!(share_deciding(0.0, 2_000, is_clear) <= RISK);
        assert!(share_deciding(0.15, 2_000, is_clear) > 0.95);
    }

    #[test]
    fn the_ratio_errs_about_once_in_twenty_either_way() {
        let verdict = |differences: &Differences| {
            let llr = differences.llr(0.0, 30.0);
            (llr.abs() >= LLR_BOUND).then_some(llr > 0.0)
        };
        let lead = std::f64::consts::SQRT_2 * 30.0 / ELO_PER_DEVIATION;
        assert!(share_deciding(0.0, 100_000, verdict) < 0.08);
        assert!(share_deciding(lead, 100_000, verdict) > 0.92);
    }
}
