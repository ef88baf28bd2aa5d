//! The sequential probability ratio test over pairs of games, in logistic Elo.

use super::Z95;

/// The log-likelihood ratio at which the test stops, ln 19: each kind of mistake has a 5% chance.
pub const LLR_BOUND: f64 = 2.944_438_979_166_440_3;
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How often a side took 0, 0.5, 1, 1.5 and 2 points from a pair of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The side's lead in Elo, and half the width of its 95% interval.
    pub fn elo(&self) -> (f64, f64) {
        let mean = self.average(|score| score);
        let margin = Z95 * (self.average(|score| (score - mean).powi(2)) / self.total()).sqrt();
        (elo_of(mean), (elo_of(mean + margin) - elo_of(mean - margin)) / 2.0)
    }

    /// The exact log-likelihood ratio of a lead of `elo1` to one of `elo0`.
    pub fn llr(&self, elo0: f64, elo1: f64) -> f64 {
        self.total() * (self.divergence(elo0) - self.divergence(elo1))
    }

    /// How far the results lie from the most likely distribution whose mean is a lead of `elo`.
    fn divergence(&self, elo: f64) -> f64 {
        let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        // That distribution is the observed one over 1 + tilt (score - mean), for the one tilt that gives it the mean.
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..60 {
            let tilt = low.midpoint(high);
            match self.average(|score| (score - mean) / (1.0 + tilt * (score - mean))) > 0.0 {
                true => low = tilt,
                false => high = tilt,
            }
        }
        self.average(|score| (low.midpoint(high) * (score - mean)).ln_1p())
    }

    /// No outcome is taken to be impossible.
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
    let score = score.clamp(0.001, 0.999);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_reference_vectors() {
        let data: serde_json::Value = serde_json::from_str(include_str!("../../../tests/data/sprt.json")).unwrap();
        for vector in data["vectors"].as_array().unwrap() {
            let pairs = Pentanomial(serde_json::from_value(vector["counts"].clone()).unwrap());
            let number = |name: &str| vector[name].as_f64().unwrap();
            let (llr, (elo, error)) = (pairs.llr(number("elo0"), number("elo1")), pairs.elo());
            for (name, ours) in [("llr_logistic", llr), ("elo", elo), ("elo_error95", error)] {
                assert!((ours - number(name)).abs() < 1e-4, "{}: {name} is {ours}", vector["name"]);
            }
        }
    }
}
