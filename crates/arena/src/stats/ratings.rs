//! Bradley-Terry ratings, with intervals that allow for games sharing a seed.
//!
//! Games on one seed are not independent: a pair swaps seats over the same luck, and in a race one
//! solo game meets every rival. So the variance is the cluster-robust "sandwich" estimate, with all
//! games of one seed as a block.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::{DMatrix, DVector};

use super::matrix::{add_contrast, inverse, solve_roughly};
use super::moments::{Estimate, t95};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each entrant is credited with this many drawn games, spread over all its rivals. That keeps an
/// unbeaten, winless or unplayed entrant finite.
const PRIOR_DRAWS: f64 = 1.0;
/// A variance estimated from few blocks is unreliable, so it is shrunk towards the variance that independent
/// performances would have. That prior has the weight of this many blocks.
const PRIOR_BLOCKS: f64 = 2.0;
/// The correlation between the results of one performance when it is compared with two equally strong rivals.
const CORRELATION_OF_RESULTS: f64 = 1.0 / 3.0;

/// Pairwise results, each packed into a `u64`: the block, the two entrants and the first entrant's half points.
#[derive(Clone, Default)]
pub struct Comparisons(Vec<u64>);

impl Comparisons {
    pub fn add(&mut self, block: u64, first: usize, second: usize, half_points: u8) {
        self.0.push(block << 34 | (first as u64) << 18 | (second as u64) << 2 | u64::from(half_points));
    }

    /// Groups the results by block. They must already be sorted.
    fn blocks(&self) -> impl Iterator<Item = &[u64]> {
        self.0.chunk_by(|&a, &b| unpack(a).block == unpack(b).block)
    }

    /// Drops repeated games: each of `pairs` (lower entrant first) keeps only its first block and the `spared` blocks.
    pub fn keep_one_block_of(&mut self, pairs: &BTreeSet<[usize; 2]>, spared: &BTreeSet<u64>) {
        if pairs.is_empty() {
            return;
        }
        self.0.sort_unstable();
        let mut first_blocks = BTreeMap::new();
        self.0.retain(|&packed| {
            let Comparison { block, first, second, .. } = unpack(packed);
            let pair = [first.min(second), first.max(second)];
            !pairs.contains(&pair) || *first_blocks.entry(pair).or_insert(block) == block || spared.contains(&block)
        });
    }

    /// Removes every result of one entrant, and renumbers the entrants after it.
    pub fn remove_entrant(&mut self, gone: usize) {
        let renumbered = |entrant: usize| entrant - usize::from(entrant > gone);
        for result in std::mem::take(&mut self.0).into_iter().map(unpack) {
            if result.first != gone && result.second != gone {
                self.add(result.block, renumbered(result.first), renumbered(result.second), result.half_points);
            }
        }
    }
}

struct Comparison {
    block: u64,
    first: usize,
    second: usize,
    half_points: u8,
}

impl Comparison {
    /// The first entrant's points: 0, 0.5 or 1.
    fn points(&self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}

fn unpack(packed: u64) -> Comparison {
    Comparison {
        block: packed >> 34,
        first: usize::from((packed >> 18) as u16),
        second: usize::from((packed >> 2) as u16),
        half_points: packed as u8 & 3,
    }
}

#[derive(Clone, Debug)]
pub struct Ratings {
    /// Each entrant's strength in logits, with mean 0.
    strengths: DVector<f64>,
    /// The covariance of the strengths is `inverse_information` times `spread`.
    inverse_information: DMatrix<f64>,
    spread: DMatrix<f64>,
    quantile: f64,
}

impl Ratings {
    /// Fits the ratings. `performances` counts each entrant's games, where a solo run of a race or a game of a melee
    /// counts once, although it gives a result against several rivals.
    pub fn fit(performances: &[u64], comparisons: &mut Comparisons) -> Self {
        let entrants = performances.len();
        // Sort, so that the floating-point sums do not depend on the order in which games finished.
        comparisons.0.sort_unstable();
        let prior = PRIOR_DRAWS / (entrants.max(2) - 1) as f64;
        let mut table = PointsTable::drawn(entrants, prior);
        for result in comparisons.0.iter().copied().map(unpack) {
            table.add(result.first, result.second, result.points(), 1.0);
        }
        let strengths = table.most_likely();

        let odds = strengths.map(f64::exp);
        let mut noise = block_noise(comparisons, &odds);
        let blocks = comparisons.blocks().count() as f64;
        let freedom = blocks.max(1.0) - 1.0 + PRIOR_BLOCKS;
        noise *= blocks / freedom;
        let rivals_at_once = |entrant: usize| {
            let results = table.games.column(entrant).sum() - PRIOR_DRAWS;
            (results / performances[entrant].max(1) as f64).max(1.0)
        };
        let rivals_at_once: Vec<f64> = (0..entrants).map(rivals_at_once).collect();
        for (a, b) in pairs(entrants) {
            let overlap = 1.0 + (rivals_at_once[a].min(rivals_at_once[b]) - 1.0) * CORRELATION_OF_RESULTS;
            let assumed = (table.games[(b, a)] - prior) * variance(&odds, a, b) * overlap;
            add_contrast(&mut noise, a, b, assumed * PRIOR_BLOCKS / freedom + prior / 4.0);
        }
        Self::new(&table, strengths, &noise, t95(freedom))
    }

    /// Builds the sandwich estimate. `noise` is the covariance of the log-likelihood's gradient.
    fn new(table: &PointsTable, strengths: DVector<f64>, noise: &DMatrix<f64>, quantile: f64) -> Self {
        let size = strengths.len();
        // The prior makes the information positive definite. If rounding breaks that, the intervals become NaN.
        let inverse_information = inverse(table.information(&strengths.map(f64::exp)))
            .unwrap_or_else(|| DMatrix::from_element(size, size, f64::NAN));
        Self { spread: noise * &inverse_information, inverse_information, strengths, quantile }
    }

    /// The entrant's Elo above the mean.
    pub fn elo(&self, entrant: usize) -> Estimate {
        let error = self.error(self.covariance(entrant, entrant));
        Estimate { value: self.strengths[entrant] * ELO_PER_LOGIT, error }
    }

    /// The Elo of `a` above `b`.
    pub fn lead(&self, a: usize, b: usize) -> Estimate {
        let variance = self.covariance(a, a) + self.covariance(b, b) - 2.0 * self.covariance(a, b);
        Estimate { value: (self.strengths[a] - self.strengths[b]) * ELO_PER_LOGIT, error: self.error(variance) }
    }

    fn covariance(&self, a: usize, b: usize) -> f64 {
        self.inverse_information.column(a).dot(&self.spread.column(b))
    }

    fn error(&self, variance: f64) -> f64 {
        variance.abs().sqrt() * self.quantile * ELO_PER_LOGIT
    }
}

fn pairs(entrants: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..entrants).flat_map(|a| (0..a).map(move |b| (a, b)))
}

/// The chance that `a` beats `b`. An entrant's odds are the exponential of its strength.
#[inline]
fn expected(odds: &DVector<f64>, a: usize, b: usize) -> f64 {
    odds[a] / (odds[a] + odds[b])
}

/// The variance of the result of one game between `a` and `b`.
#[inline]
fn variance(odds: &DVector<f64>, a: usize, b: usize) -> f64 {
    odds[a] * odds[b] / (odds[a] + odds[b]).powi(2)
}

/// The sufficient statistics of the Bradley-Terry likelihood.
struct PointsTable {
    /// The number of games between each two entrants.
    games: DMatrix<f64>,
    points: DVector<f64>,
}

impl PointsTable {
    /// A table in which each two entrants have drawn `draws` games.
    fn drawn(entrants: usize, draws: f64) -> Self {
        let mut games = DMatrix::from_element(entrants, entrants, draws);
        games.fill_diagonal(0.0);
        Self { games, points: DVector::from_element(entrants, draws / 2.0 * entrants.saturating_sub(1) as f64) }
    }

    fn add(&mut self, first: usize, second: usize, taken: f64, games: f64) {
        self.games[(first, second)] += games;
        self.games[(second, first)] += games;
        self.points[first] += taken;
        self.points[second] += games - taken;
    }

    /// The maximum-likelihood strengths, by Newton's method. Steps are capped at one logit to avoid overshooting.
    fn most_likely(&self) -> DVector<f64> {
        let size = self.points.len();
        let mut strengths = DVector::zeros(size);
        for _ in 0..200 {
            let odds = strengths.map(f64::exp);
            let expected_points = |a: usize| (0..size).map(|b| self.games[(b, a)] * expected(&odds, a, b)).sum::<f64>();
            let gradient = DVector::from_fn(size, |a, _| self.points[a] - expected_points(a));
            let step = solve_roughly(&self.information(&odds), gradient);
            let longest = step.amax();
            strengths += step / longest.max(1.0);
            if longest < 1e-9 {
                break;
            }
        }
        strengths.add_scalar(-strengths.mean())
    }

    /// The Fisher information, plus a constant that fixes the mean strength, which results alone do not determine.
    fn information(&self, odds: &DVector<f64>) -> DMatrix<f64> {
        let size = odds.len();
        let mut information = DMatrix::from_fn(size, size, |b, a| -self.games[(b, a)] * variance(odds, a, b));
        for a in 0..size {
            information[(a, a)] = -information.column(a).sum();
        }
        information.add_scalar_mut(1.0 / size as f64);
        information
    }
}

/// Sums, over the blocks, the outer product of each block's residuals (points won minus points expected).
fn block_noise(comparisons: &Comparisons, odds: &DVector<f64>) -> DMatrix<f64> {
    let mut noise = DMatrix::zeros(odds.len(), odds.len());
    let mut residuals = DVector::zeros(odds.len());
    for block in comparisons.blocks() {
        residuals.fill(0.0);
        for result in block.iter().copied().map(unpack) {
            let surplus = result.points() - expected(odds, result.first, result.second);
            residuals[result.first] += surplus;
            residuals[result.second] -= surplus;
        }
        for (mut column, &own) in noise.column_iter_mut().zip(&residuals) {
            if own != 0.0 {
                column.axpy(own, &residuals, 1.0);
            }
        }
    }
    noise
}

#[cfg(test)]
mod tests {
    use plotwright_core::{Rng, Stream};

    use super::*;

    #[test]
    fn matches_the_reference_fits() {
        #[derive(serde::Deserialize)]
        struct Reference {
            wins: Vec<Vec<f64>>,
            elo: Vec<f64>,
            elo_standard_error: Vec<f64>,
        }
        let data: serde_json::Value =
            serde_json::from_str(include_str!("../../../../tests/data/bradley_terry.json")).unwrap();
        for table in serde_json::from_value::<Vec<Reference>>(data["tables"].clone()).unwrap() {
            let size = table.elo.len();
            let mut results = PointsTable::drawn(size, 0.0);
            for (a, b) in pairs(size) {
                results.add(a, b, table.wins[a][b], table.wins[a][b] + table.wins[b][a]);
            }
            let strengths = results.most_likely();
            let mut noise = DMatrix::zeros(size, size);
            for (a, b) in pairs(size) {
                add_contrast(&mut noise, a, b, results.games[(a, b)] * variance(&strengths.map(f64::exp), a, b));
            }
            let ratings = Ratings::new(&results, strengths, &noise, 1.0);
            for entrant in 0..size {
                let Estimate { value: elo, error } = ratings.elo(entrant);
                assert!((elo - table.elo[entrant]).abs() < 1e-3, "{elo}");
                assert!((error - table.elo_standard_error[entrant]).abs() < 1e-3, "{error}");
            }
        }
    }

    #[test]
    fn unbeaten_winless_and_idle_entrants_get_finite_wide_intervals() {
        let mut comparisons = Comparisons::default();
        for game in 0..1000 {
            comparisons.add(game / 2, 0, 1, 2);
        }
        let ratings = Ratings::fit(&[1000, 1000, 0], &mut comparisons);
        let [best, worst, idle] = [0, 1, 2].map(|entrant| ratings.elo(entrant));
        assert!(best.value > 400.0 && worst.value < -400.0 && idle.value.abs() < 1.0);
        assert!([best, worst, idle].iter().all(|elo| elo.error.is_finite() && elo.error > 100.0));
    }

    /// How often the intervals contain the true ratings when each side's luck is drawn once per block, as in a race, or
    /// once per game. Adding Gumbel noise to the strengths gives exactly logistic win probabilities.
    fn coverage(blocks: u64, shares_luck: bool) -> f64 {
        const TRUTH: [f64; 6] = [-0.9, -0.4, -0.1, 0.2, 0.4, 0.8];
        let mut rng = Rng::new(1, Stream::SCHEDULE, 0);
        let mut covered = 0;
        let runs = 500;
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
            let ratings =
                Ratings::fit(&[if shares_luck { blocks } else { 10 * blocks }; TRUTH.len()], &mut comparisons);
            let holds = |&entrant: &usize| {
                let Estimate { value: elo, error } = ratings.elo(entrant);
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
