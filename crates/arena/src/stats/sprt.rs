//! The sequential probability ratio test over pairs of games, in logistic Elo.

use super::moments::Z95;

/// The log-likelihood ratio at which the test stops, ln 19: each kind of mistake has a 5% chance.
pub const LLR_BOUND: f64 = 2.944_438_979_166_440_3;
/// ln 20, the cut-off for likelihood bounds. It makes the bound exact for a side that won every pair.
const ONE_IN_TWENTY: f64 = 2.995_732_273_553_991;
/// Shares of the points are clamped this far from 0 and 1, which limits a lead to about 1,200 Elo.
const EXTREME_SCORE: f64 = 0.001;
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How often a side took 0, 0.5, 1, 1.5 and 2 points from a pair of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

/// A side's lead in Elo, with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lead {
    pub elo: f64,
    /// Half the width of the interval; if that is open at one end, the distance to its other end.
    pub error: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Pentanomial {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn lead(&self) -> Lead {
        let mean = self.average(|score| score);
        let margin = self.margin();
        let elo = elo_of(mean);
        let has_spread = self.0.iter().filter(|&&count| count > 0).count() > 1;
        let usual_error = self.normal_error();
        let is_open_above = mean + margin >= 1.0 - EXTREME_SCORE;
        let is_open_below = mean - margin <= EXTREME_SCORE;
        if has_spread && !is_open_above && !is_open_below {
            return Lead { elo, error: usual_error, low: Some(elo - usual_error), high: Some(elo + usual_error) };
        }
        // The spread of results that are all alike, or nearly all wins, says nothing of the error.
        let low = self.likelihood_bound(elo, elo_of(0.0));
        let high = self.likelihood_bound(elo, elo_of(1.0));
        match (is_open_below, is_open_above) {
            (false, true) => Lead { elo, error: elo - low, low: Some(low), high: None },
            (true, false) => Lead { elo, error: high - elo, low: None, high: Some(high) },
            _ => Lead { elo, error: (high - low) / 2.0, low: Some(low), high: Some(high) },
        }
    }

    /// Half the width of the 95% interval of the mean score, by the normal approximation.
    fn margin(&self) -> f64 {
        let mean = self.average(|score| score);
        Z95 * (self.average(|score| (score - mean).powi(2)) / self.total()).sqrt()
    }

    /// Half the width of the 95% interval in Elo, by the normal approximation.
    fn normal_error(&self) -> f64 {
        let mean = self.average(|score| score);
        (elo_of(mean + self.margin()) - elo_of(mean - self.margin())) / 2.0
    }

    /// The furthest lead from `likely` towards `extreme` that a likelihood ratio test would not reject.
    fn likelihood_bound(&self, mut likely: f64, mut extreme: f64) -> f64 {
        for _ in 0..30 {
            let middle = likely.midpoint(extreme);
            if self.total() * self.divergence(middle) < ONE_IN_TWENTY {
                likely = middle;
            } else {
                extreme = middle;
            }
        }
        likely
    }

    /// The exact log-likelihood ratio of a lead of `elo1` to one of `elo0`.
    pub fn llr(&self, elo0: f64, elo1: f64) -> f64 {
        self.total() * (self.divergence(elo0) - self.divergence(elo1))
    }

    /// The Kullback-Leibler divergence of the results from the most likely distribution whose mean is a lead of `elo`.
    fn divergence(&self, elo: f64) -> f64 {
        let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        // That distribution is `observed / (1 + tilt * (score - mean))`. Bisect for the tilt that gives it this mean.
        let mut low = -1.0 / (1.0 - mean);
        let mut high = 1.0 / mean;
        for _ in 0..60 {
            let tilt = low.midpoint(high);
            let is_too_low = self.average(|score| (score - mean) / (1.0 + tilt * (score - mean))) > 0.0;
            if is_too_low { low = tilt } else { high = tilt }
        }
        self.average(|score| (low.midpoint(high) * (score - mean)).ln_1p())
    }

    /// The counts, with zeros raised slightly so that no outcome has probability 0.
    fn counts(&self) -> [f64; 5] {
        self.0.map(|count| (count as f64).max(0.001))
    }

    fn total(&self) -> f64 {
        self.counts().iter().sum()
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.counts().iter().zip(SCORES).map(|(count, score)| count * of(score)).sum::<f64>() / self.total()
    }
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(EXTREME_SCORE, 1.0 - EXTREME_SCORE);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_without_spread_get_a_bound_and_never_an_error_of_zero() {
        let swept = Pentanomial([0, 0, 0, 0, 100]).lead();
        let exact = elo_of(0.05f64.powf(1.0 / 100.0));
        assert!((swept.low.unwrap() - exact).abs() < 3.0 && swept.high.is_none(), "{swept:?}");
        let routed = Pentanomial([100, 0, 0, 0, 0]).lead();
        assert!((routed.high.unwrap() + exact).abs() < 3.0 && routed.low.is_none(), "{routed:?}");
        let level = Pentanomial([0, 0, 20, 0, 0]).lead();
        assert!(level.elo.abs() < 1e-6 && (30.0..80.0).contains(&level.error), "{level:?}");
        assert!(Pentanomial([0, 0, 0, 1, 99]).lead().high.is_none());
    }

    #[test]
    fn matches_the_reference_vectors() {
        let data: serde_json::Value = serde_json::from_str(include_str!("../../../../tests/data/sprt.json")).unwrap();
        for vector in data["vectors"].as_array().unwrap() {
            let pairs = Pentanomial(serde_json::from_value(vector["counts"].clone()).unwrap());
            let number = |name: &str| vector[name].as_f64().unwrap();
            let llr = pairs.llr(number("elo0"), number("elo1"));
            let elo = pairs.lead().elo;
            let error = pairs.normal_error();
            for (name, ours) in [("llr_logistic", llr), ("elo", elo), ("elo_error95", error)] {
                assert!((ours - number(name)).abs() < 1e-4, "{}: {name} is {ours}", vector["name"]);
            }
        }
    }
}
