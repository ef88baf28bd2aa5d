//! Bradley-Terry ratings, with intervals that allow for games sharing a seed.
//!
//! Games on one seed are not independent: a pair swaps seats over the same luck, and in a race one
//! solo game meets every rival. So the variance is the cluster-robust "sandwich" estimate, with all
//! games of one seed as a block.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Z95;
use super::matrix::{Factor, Matrix};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each entrant is credited with this many drawn games, spread over all its rivals. That keeps an
/// unbeaten, winless or unplayed entrant finite.
const PRIOR_DRAWS: f64 = 1.0;
/// A few blocks say little about their own spread, so the variance leans on that of independent
/// games by this many blocks' worth.
const PRIOR_BLOCKS: f64 = 2.0;

/// Results between two entrants, eight bytes each: block, first, second, the first's half points.
#[derive(Clone, Default)]
pub struct Comparisons(Vec<u64>);

impl Comparisons {
    pub fn add(&mut self, block: u64, first: usize, second: usize, half_points: u8) {
        self.0.push(block << 34 | (first as u64) << 18 | (second as u64) << 2 | u64::from(half_points));
    }

    /// Forgets every result of one entrant, and moves those after it down a place.
    pub fn remove_entrant(&mut self, gone: usize) {
        let renumbered = |entrant: usize| entrant - usize::from(entrant > gone);
        for packed in std::mem::take(&mut self.0) {
            let (first, second, _) = unpack(packed);
            if first != gone && second != gone {
                self.add(packed >> 34, renumbered(first), renumbered(second), packed as u8 & 3);
            }
        }
    }
}

fn unpack(packed: u64) -> (usize, usize, f64) {
    ((packed >> 18) as u16 as usize, (packed >> 2) as u16 as usize, (packed & 3) as f64 / 2.0)
}

pub struct Ratings {
    /// In logits, with mean 0.
    strengths: Vec<f64>,
    information: Factor,
    /// The variance of the likelihood's gradient.
    noise: Matrix,
    quantile: f64,
}

impl Ratings {
    pub fn fit(entrants: usize, comparisons: &mut Comparisons) -> Self {
        // Sorted, the sums do not depend on the order in which games finished.
        comparisons.0.sort_unstable();
        let prior = PRIOR_DRAWS / (entrants.max(2) - 1) as f64;
        let mut points = Matrix::filled(entrants, prior / 2.0);
        for (first, second, taken) in comparisons.0.iter().copied().map(unpack) {
            points.0[first][second] += taken;
            points.0[second][first] += 1.0 - taken;
        }
        let strengths = most_likely(&points);

        let (mut noise, blocks) = block_noise(comparisons, &strengths);
        let freedom = blocks.max(1.0) - 1.0 + PRIOR_BLOCKS;
        noise.0.iter_mut().flatten().for_each(|value| *value *= blocks / freedom);
        for (a, b) in pairs(entrants) {
            let (games, chance) = (points.0[a][b] + points.0[b][a] - prior, expected(&strengths, a, b));
            noise.link(a, b, games * chance * (1.0 - chance) * PRIOR_BLOCKS / freedom + prior / 4.0);
        }
        let quantile = StudentsT::new(0.0, 1.0, freedom.min(1e4)).map_or(Z95, |t| t.inverse_cdf(0.975));
        Self { information: information(&points, &strengths), strengths, noise, quantile }
    }

    /// The entrant's Elo above the mean, and half the width of its 95% interval.
    pub fn elo(&self, entrant: usize) -> (f64, f64) {
        let mut contrast = vec![-1.0 / self.strengths.len() as f64; self.strengths.len()];
        contrast[entrant] += 1.0;
        (self.strengths[entrant] * ELO_PER_LOGIT, self.error(contrast))
    }

    /// The Elo of `a` above `b`, and half the width of its 95% interval.
    pub fn lead(&self, a: usize, b: usize) -> (f64, f64) {
        let mut contrast = vec![0.0; self.strengths.len()];
        (contrast[a], contrast[b]) = (1.0, -1.0);
        ((self.strengths[a] - self.strengths[b]) * ELO_PER_LOGIT, self.error(contrast))
    }

    fn error(&self, contrast: Vec<f64>) -> f64 {
        self.noise.quadratic_form(&self.information.solve(contrast)).max(0.0).sqrt() * self.quantile * ELO_PER_LOGIT
    }
}

fn pairs(entrants: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..entrants).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn expected(strengths: &[f64], a: usize, b: usize) -> f64 {
    1.0 / (1.0 + (strengths[b] - strengths[a]).exp())
}

/// Newton's method, with steps short enough not to overshoot on the flat of the logistic curve.
fn most_likely(points: &Matrix) -> Vec<f64> {
    let mut strengths = vec![0.0; points.0.len()];
    for _ in 0..200 {
        let mut gradient = vec![0.0; strengths.len()];
        for (a, b) in pairs(strengths.len()) {
            let surplus = points.0[a][b] - (points.0[a][b] + points.0[b][a]) * expected(&strengths, a, b);
            gradient[a] += surplus;
            gradient[b] -= surplus;
        }
        let step = information(points, &strengths).solve(gradient);
        let longest = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
        strengths.iter_mut().zip(step).for_each(|(strength, change)| *strength += change / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    strengths
}

/// The Fisher information, plus a constant that pins the mean, which results cannot tell.
fn information(points: &Matrix, strengths: &[f64]) -> Factor {
    let mut information = Matrix::filled(strengths.len(), 1.0);
    for (a, b) in pairs(strengths.len()) {
        let chance = expected(strengths, a, b);
        information.link(a, b, (points.0[a][b] + points.0[b][a]) * chance * (1.0 - chance));
    }
    information.factored()
}

/// The sum over blocks of the outer product of each one's residuals, and the number of blocks.
fn block_noise(comparisons: &Comparisons, strengths: &[f64]) -> (Matrix, f64) {
    let (mut noise, mut blocks) = (Matrix::filled(strengths.len(), 0.0), 0.0);
    let mut residuals = vec![0.0; strengths.len()];
    for block in comparisons.0.chunk_by(|a, b| a >> 34 == b >> 34) {
        residuals.fill(0.0);
        for (first, second, taken) in block.iter().copied().map(unpack) {
            let surplus = taken - expected(strengths, first, second);
            residuals[first] += surplus;
            residuals[second] -= surplus;
        }
        for (row, own) in noise.0.iter_mut().zip(&residuals).filter(|(_, own)| **own != 0.0) {
            row.iter_mut().zip(&residuals).for_each(|(sum, other)| *sum += own * other);
        }
        blocks += 1.0;
    }
    (noise, blocks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rng, Stream};

    #[test]
    fn matches_the_reference_fits() {
        #[derive(serde::Deserialize)]
        struct Table {
            wins: Vec<Vec<f64>>,
            elo: Vec<f64>,
            elo_standard_error: Vec<f64>,
        }
        let data: serde_json::Value =
            serde_json::from_str(include_str!("../../../tests/data/bradley_terry.json")).unwrap();
        for table in serde_json::from_value::<Vec<Table>>(data["tables"].clone()).unwrap() {
            let (size, points) = (table.elo.len(), Matrix(table.wins));
            let strengths = most_likely(&points);
            let mut noise = Matrix::filled(size, 0.0);
            for (a, b) in pairs(size) {
                let chance = expected(&strengths, a, b);
                noise.link(a, b, (points.0[a][b] + points.0[b][a]) * chance * (1.0 - chance));
            }
            let ratings = Ratings { information: information(&points, &strengths), strengths, noise, quantile: 1.0 };
            for entrant in 0..size {
                let (elo, error) = ratings.elo(entrant);
                assert!((elo - table.elo[entrant]).abs() < 1e-3, "{elo}");
                assert!((error - table.elo_standard_error[entrant]).abs() < 1e-3, "{error}");
            }
        }
    }

    #[test]
    fn unbeaten_winless_and_idle_entrants_get_finite_wide_intervals() {
        let mut comparisons = Comparisons::default();
        (0..1000).for_each(|game| comparisons.add(game / 2, 0, 1, 2));
        let ratings = Ratings::fit(3, &mut comparisons);
        let [best, worst, idle] = [0, 1, 2].map(|entrant| ratings.elo(entrant));
        assert!(best.0 > 400.0 && worst.0 < -400.0 && idle.0.abs() < 1.0);
        assert!([best, worst, idle].iter().all(|(_, error)| error.is_finite() && *error > 100.0));
    }

    /// How often the intervals hold the truth when each side's luck is drawn once a block, as in a
    /// race, or once a game. Strength plus Gumbel noise wins with exactly the logistic chance.
    fn coverage(blocks: u64, shares_luck: bool) -> f64 {
        const TRUTH: [f64; 6] = [-0.9, -0.4, -0.1, 0.2, 0.4, 0.8];
        let (mut rng, mut covered, runs) = (Rng::new(1, Stream::Schedule, 0), 0, 500);
        let mut form = || TRUTH.map(|strength| strength - (-rng.unit().ln()).ln());
        for _ in 0..runs {
            let mut comparisons = Comparisons::default();
            for block in 0..blocks {
                let shared = form();
                for (a, b) in pairs(TRUTH.len()).chain(pairs(TRUTH.len())) {
                    let form = if shares_luck { shared } else { form() };
                    comparisons.add(block, a, b, 2 * u8::from(form[a] > form[b]));
                }
            }
            let ratings = Ratings::fit(TRUTH.len(), &mut comparisons);
            let holds = |&entrant: &usize| {
                let (elo, error) = ratings.elo(entrant);
                (elo - TRUTH[entrant] * ELO_PER_LOGIT).abs() <= error
            };
            covered += (0..TRUTH.len()).filter(holds).count();
        }
        covered as f64 / (runs * TRUTH.len()) as f64
    }

    #[test]
    fn intervals_cover_the_truth_about_95_times_in_100() {
        for (blocks, shares_luck) in [(10, false), (10, true), (100, false), (100, true)] {
            let share = coverage(blocks, shares_luck);
            println!("{blocks} blocks, shared luck {shares_luck}: {share:.3}");
            assert!((0.93..0.98).contains(&share));
        }
    }
}
