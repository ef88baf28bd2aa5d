//! CMA-ES, with the constants of Hansen's tutorial, sampling through a Cholesky factor.
//!
//! Each coordinate is a weight's offset from its initial value, divided by that weight's scale. Updates use only the
//! ranking of the candidates, not their scores.

use nalgebra::{DMatrix, DVector};
use plotwright_core::Rng;
use serde::{Deserialize, Serialize};

/// The averaging window of `best_guess` grows by one generation for every this many generations played.
const GENERATIONS_PER_WINDOW_STEP: u64 = 8;
const GENERATIONS_TO_HALVE_THE_STEP: f64 = 20.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cma {
    mean: Vec<f64>,
    /// A moving average of the mean over recent generations, which smooths out the noise of their games.
    pub best_guess: Vec<f64>,
    step: f64,
    covariance: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
}

pub struct Sample {
    pub point: Vec<f64>,
    /// The standard normal draw (Hansen's z), and below it the draw times the Cholesky factor (his y).
    normal: Vec<f64>,
    shaped: Vec<f64>,
}

impl Cma {
    pub fn new(size: usize) -> Self {
        let covariance = (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect();
        Self {
            mean: vec![0.0; size],
            best_guess: vec![0.0; size],
            step: 1.0,
            covariance,
            step_path: vec![0.0; size],
            shape_path: vec![0.0; size],
        }
    }

    /// Whether every vector and the covariance have this dimension. It validates a state read from a checkpoint.
    pub fn has_size(&self, size: usize) -> bool {
        self.covariance.len() == size
            && self
                .covariance
                .iter()
                .chain([&self.mean, &self.best_guess, &self.step_path, &self.shape_path])
                .all(|row| row.len() == size)
    }

    pub fn sample(&self, count: usize, rng: &mut Rng) -> Vec<Sample> {
        let factor = self.factor();
        let sample = |_| {
            // A sum of twelve uniform draws is nearly normal, and avoids maths functions that differ by platform.
            let normal: Vec<f64> = self.mean.iter().map(|_| (0..12).map(|_| rng.unit()).sum::<f64>() - 6.0).collect();
            let shaped: Vec<f64> = (&factor * DVector::from_column_slice(&normal)).iter().copied().collect();
            Sample {
                point: self.mean.iter().zip(&shaped).map(|(mean, offset)| mean + self.step * offset).collect(),
                normal,
                shaped,
            }
        };
        (0..count).map(sample).collect()
    }

    /// The covariance's Cholesky factor. If rounding errors make the decomposition fail, only the diagonal is used.
    fn factor(&self) -> DMatrix<f64> {
        let size = self.mean.len();
        let covariance = DMatrix::from_fn(size, size, |row, column| self.covariance[row][column]);
        let deviations = covariance.diagonal().abs().map(f64::sqrt);
        covariance.cholesky().map_or_else(|| DMatrix::from_diagonal(&deviations), |factor| factor.unpack())
    }

    /// How much the covariance stretches a step, as a root mean square over the weights.
    fn stretch(&self) -> f64 {
        let variances = self.covariance.iter().enumerate().map(|(axis, row)| row[axis]);
        (variances.sum::<f64>() / self.mean.len() as f64).sqrt()
    }

    /// Updates the distribution towards the better half of `ranked`, which is sorted best first.
    pub fn update(&mut self, ranked: &[&Sample], generation: u64) {
        let parents = Parents::new(&ranked[..ranked.len() / 2]);
        let shaped = parents.average(|sample| &sample.shaped);
        self.move_mean(&shaped, generation);

        let n = self.mean.len() as f64;
        let mu_eff = parents.mu_eff;
        let step_rate = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        let shape_rate = (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n);
        extend_path(&mut self.step_path, &parents.average(|sample| &sample.normal), step_rate, mu_eff);
        extend_path(&mut self.shape_path, &shaped, shape_rate, mu_eff);
        self.adapt_covariance(&parents);
        self.adapt_step(step_rate, mu_eff, generation);
    }

    fn move_mean(&mut self, direction: &[f64], generation: u64) {
        let window = (generation / GENERATIONS_PER_WINDOW_STEP + 1) as f64;
        for ((mean, guess), offset) in self.mean.iter_mut().zip(&mut self.best_guess).zip(direction) {
            *mean += self.step * offset;
            *guess += (*mean - *guess) / window;
        }
    }

    fn adapt_covariance(&mut self, parents: &Parents<'_>) {
        let n = self.mean.len() as f64;
        let mu_eff = parents.mu_eff;
        let rank_one_rate = 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff);
        let rank_mu_rate =
            (2.0 * (mu_eff - 1.75 + 1.0 / mu_eff) / ((n + 2.0) * (n + 2.0) + mu_eff)).min(1.0 - rank_one_rate);
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, value) in row.iter_mut().enumerate() {
                *value = (1.0 - rank_one_rate - rank_mu_rate) * *value
                    + rank_one_rate * self.shape_path[i] * self.shape_path[j]
                    + rank_mu_rate * parents.covariance(i, j);
            }
        }
    }

    fn adapt_step(&mut self, rate: f64, mu_eff: f64, generation: u64) {
        let n = self.mean.len() as f64;
        let damping = 1.0 + rate + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let length = self.step_path.iter().map(|part| part * part).sum::<f64>().sqrt();
        let free_step = self.step * libm::exp(rate / damping * (length / expected_length - 1.0));
        self.step = free_step.max(1e-9).min(largest_step(generation) / self.stretch().max(1.0));
    }
}

/// The samples that the next generation learns from, best first.
struct Parents<'a> {
    samples: &'a [&'a Sample],
    /// The recombination weights, which add up to 1.
    weights: Vec<f64>,
    /// The effective number of parents, Hansen's μ_eff.
    mu_eff: f64,
}

impl<'a> Parents<'a> {
    fn new(samples: &'a [&'a Sample]) -> Self {
        let raw_weight = |rank: usize| libm::log(samples.len() as f64 + 0.5) - libm::log(rank as f64);
        let total: f64 = (1..=samples.len()).map(raw_weight).sum();
        let weights: Vec<f64> = (1..=samples.len()).map(|rank| raw_weight(rank) / total).collect();
        let mu_eff = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>();
        Self { samples, weights, mu_eff }
    }

    fn average(&self, part: fn(&Sample) -> &[f64]) -> Vec<f64> {
        let along = |axis: usize| self.weighted().map(|(sample, weight)| weight * part(sample)[axis]).sum();
        (0..self.samples[0].point.len()).map(along).collect()
    }

    /// The parents' weighted covariance between two axes, for the rank-μ update.
    fn covariance(&self, i: usize, j: usize) -> f64 {
        self.weighted().map(|(sample, weight)| weight * sample.shaped[i] * sample.shaped[j]).sum()
    }

    fn weighted(&self) -> impl Iterator<Item = (&Sample, &f64)> {
        self.samples.iter().copied().zip(&self.weights)
    }
}

/// Updates an evolution path, which is an exponentially decaying sum of the mean's steps.
fn extend_path(path: &mut [f64], latest: &[f64], rate: f64, mu_eff: f64) {
    for (part, latest) in path.iter_mut().zip(latest) {
        *part = (1.0 - rate) * *part + (rate * (2.0 - rate) * mu_eff).sqrt() * latest;
    }
}

/// A ceiling on the step size that shrinks over time. Scaling up all weights seldom changes a strategy's play, but it
/// makes the sampling noise matter less, so selection favours larger weights and an uncapped step would grow for ever.
fn largest_step(generation: u64) -> f64 {
    1.0 / (1.0 + generation as f64 / GENERATIONS_TO_HALVE_THE_STEP * 3.0).sqrt()
}

#[cfg(test)]
mod tests {
    use plotwright_core::Stream;

    use super::*;

    #[test]
    fn the_real_step_keeps_under_the_ceiling_where_larger_is_always_better() {
        let mut cma = Cma::new(5);
        let mut rng = Rng::new(1, Stream::TUNING, 0);
        for generation in 0..100 {
            let samples = cma.sample(40, &mut rng);
            let squares = samples.iter().flat_map(|sample| &sample.shaped).map(|offset| (cma.step * offset).powi(2));
            let real_step = (squares.sum::<f64>() / 200.0).sqrt();
            assert!(real_step < 1.4 * largest_step(generation), "{real_step} in generation {generation}");
            let mut ranked: Vec<&Sample> = samples.iter().collect();
            ranked.sort_by(|a, b| b.point[0].total_cmp(&a.point[0]));
            cma.update(&ranked, generation);
        }
    }

    #[test]
    fn finds_the_bottom_of_a_narrow_slanted_valley() {
        let cost = |x: &[f64]| (x[0] + x[1] - 7.0).powi(2) + 1e4 * (x[0] - x[1] - 1.0).powi(2) + (x[2] + 20.0).powi(2);
        let mut cma = Cma::new(3);
        let mut rng = Rng::new(1, Stream::TUNING, 0);
        for generation in 0..140 {
            let samples = cma.sample(24, &mut rng);
            let mut ranked: Vec<&Sample> = samples.iter().collect();
            ranked.sort_by(|a, b| cost(&a.point).total_cmp(&cost(&b.point)));
            cma.update(&ranked, generation);
        }
        assert!(cost(&cma.mean) < 1e-6, "{:?}", cma.mean);
    }
}
