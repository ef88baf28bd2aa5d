//! The search of a training game: Gumbel's root search (Danihelka and others, 2022), which improves on a policy even
//! with few playouts.
//!
//! It samples some moves without replacement, and shares the playouts among them by sequential halving. The improved
//! policy is the prior, shifted towards the moves that turned out well. Below the root it is the usual search.

use plotwright_core::Result;

use super::Mcts;
use super::playout::{Playouts, ROOT};
use super::tree::Proof;
use crate::exchange::Exchange;
use crate::{Task, Walker};

const MOST_CANDIDATES: usize = 16;
/// A win and a loss, or the best and the worst score seen, are `SHARPNESS * (FIRST_VISITS + the most visits of any
/// move)` logits apart.
const FIRST_VISITS: f64 = 50.0;
const SHARPNESS: f64 = 0.15;
/// The prior is flattened by this power. Otherwise each improvement would add to the last, until one move had all the
/// odds, and a larger search would never try the others.
const PRIOR_POWER: f64 = 0.5;
/// Values should be those of good play, and the policy is soft on purpose. So this share of the moves are its best and
/// not a sample, and a position is valued under the policy to this power.
const SHARE_PLAYED_BEST: f64 = 0.5;
const SHARPER_POWER: i32 = 3;
/// What a proven win adds to a logit, and a proven loss takes away.
const PROOF_LOGITS: f64 = 30.0;

pub struct Study {
    /// The index of the move to play.
    pub played: usize,
    /// The improved probability of each legal move.
    pub policy: Vec<f64>,
    /// The position's value to each seat.
    pub values: Vec<f64>,
}

impl Mcts {
    pub fn study(&mut self, walker: &mut Walker<'_>, task: Task<'_>) -> Result<Study> {
        let mut playouts = Playouts::new(walker, &mut self.memory, task, Exchange::alone())?;
        let (moves, seats) = (playouts.memory.tree.edges_of(ROOT).len(), playouts.walker.seats);
        let budget = task.settings.playouts.unwrap_or(1) as usize;
        let mut means = Means { seats, sums: vec![0.0; moves * seats], counts: vec![0.0; moves] };
        let is_joint = playouts.memory.tree.nodes[ROOT].is_joint;
        let (played, policy) = if is_joint {
            (0..budget).try_for_each(|_| means.add_playout(&mut playouts, None))?;
            let policy = playouts.memory.tree.mixed_strategy(ROOT);
            (playouts.rng.weighted(policy.iter().copied()), policy)
        } else {
            let (sampled, policy) = playouts.halve(budget, &mut means)?;
            let tried = (0..moves).filter(|&edge| means.counts[edge] > 0.0);
            let best = tried.max_by(|&a, &b| policy[a].total_cmp(&policy[b]));
            (best.filter(|_| playouts.rng.unit() < SHARE_PLAYED_BEST).unwrap_or(sampled), policy)
        };
        Ok(Study { played, values: means.under(&policy, if is_joint { 1 } else { SHARPER_POWER }), policy })
    }
}

impl Playouts<'_, '_> {
    /// Returns the move that is left at the end, and the improved policy.
    fn halve(&mut self, budget: usize, means: &mut Means) -> Result<(usize, Vec<f64>)> {
        let edges = &self.memory.tree.edges[self.memory.tree.edges_of(ROOT)];
        let priors = Vec::from_iter(edges.iter().map(|edge| PRIOR_POWER * libm::log(edge.prior.into())));
        let gumbel = |_| -libm::log(-libm::log(self.rng.unit().max(f64::MIN_POSITIVE)));
        let noise = Vec::from_iter(priors.iter().map(gumbel));
        let keep_best = |candidates: &mut Vec<usize>, logits: &[f64], count: usize| {
            candidates.sort_by(|&a, &b| (logits[b] + noise[b]).total_cmp(&(logits[a] + noise[a])));
            candidates.truncate(count);
        };
        let mut candidates = Vec::from_iter(0..priors.len());
        keep_best(&mut candidates, &self.improved(&priors), MOST_CANDIDATES.min(budget.div_ceil(2)));
        if self.is_settled() {
            means.add_playout(self, None)?;
        }
        let (mut rounds, mut left) = (candidates.len().next_power_of_two().ilog2() as usize, budget);
        loop {
            let each = left.checked_div(rounds * candidates.len()).unwrap_or(0).max(1);
            for &edge in &candidates {
                for _ in 0..each {
                    if self.memory.tree.edges[edge].proof == Proof::Unproven && !self.is_settled() {
                        means.add_playout(self, Some(edge))?;
                        left = left.saturating_sub(1);
                    }
                }
            }
            let logits = self.improved(&priors);
            let half = candidates.len().div_ceil(2);
            keep_best(&mut candidates, &logits, half);
            if rounds <= 1 {
                let highest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
                let shares = Vec::from_iter(logits.iter().map(|logit| libm::exp(logit - highest)));
                let sum: f64 = shares.iter().sum();
                return Ok((candidates[0], shares.iter().map(|share| share / sum).collect()));
            }
            rounds -= 1;
        }
    }

    /// The logits of the improved policy. A move that was not tried is taken to be as good as the mean of the others.
    fn improved(&self, priors: &[f64]) -> Vec<f64> {
        let edges = &self.memory.tree.edges[self.memory.tree.edges_of(ROOT)];
        let tried = || edges.iter().filter(|edge| edge.visits > 0);
        let odds_tried: f64 = tried().map(|edge| f64::from(edge.prior)).sum();
        let usual = tried().map(|edge| f64::from(edge.prior) * edge.mean()).sum::<f64>() / odds_tried.max(1e-300);
        let most_visits = tried().map(|edge| edge.visits).max().unwrap_or(0);
        let gap = self.walker.scale.win.map_or_else(|| self.gap_of(self.walker.seat), |win| 2.0 * win);
        let factor = SHARPNESS * (FIRST_VISITS + f64::from(most_visits)) / gap;
        let improved = edges.iter().zip(priors).map(|(edge, prior)| {
            let gain = if edge.visits == 0 { 0.0 } else { factor * (edge.mean() - usual) };
            match edge.proof {
                Proof::Wins => prior.max(-PROOF_LOGITS / 2.0) + 2.0 * PROOF_LOGITS,
                Proof::Loses => prior - PROOF_LOGITS,
                Proof::Unproven => prior + gain,
            }
        });
        improved.collect()
    }
}

/// For each root move, the values of its playouts to every seat. The tree has only the deciding seat's.
struct Means {
    seats: usize,
    sums: Vec<f64>,
    counts: Vec<f64>,
}

impl Means {
    fn add_playout(&mut self, playouts: &mut Playouts<'_, '_>, first: Option<usize>) -> Result<()> {
        let edge = loop {
            if let Some(played) = playouts.play_one(first, u64::MAX)? {
                break played.edge;
            }
        };
        // The playout that proves a move has its exact value.
        let kept = f64::from(playouts.memory.tree.edges[edge].proof == Proof::Unproven);
        self.counts[edge] = kept * self.counts[edge] + 1.0;
        for (sum, value) in self.sums[edge * self.seats..].iter_mut().zip(&playouts.memory.values) {
            *sum = kept * *sum + value;
        }
        Ok(())
    }

    fn under(&self, policy: &[f64], power: i32) -> Vec<f64> {
        let tried = || {
            (0..policy.len())
                .filter(|&edge| self.counts[edge] > 0.0)
                .map(|edge| (edge, policy[edge].powi(power) + 1e-12))
        };
        let weight: f64 = tried().map(|(_, odds)| odds).sum();
        let of_seat = |seat| {
            tried().map(|(edge, odds)| odds * self.sums[edge * self.seats + seat] / self.counts[edge]).sum::<f64>()
        };
        (0..self.seats).map(|seat| of_seat(seat) / weight).collect()
    }
}
