//! Mixed strategies for moves made at once, by regret matching (Hart and Mas-Colell, 2000; in MCTS, Lanctot, Lisý and
//! Winands, 2013).
//!
//! Each seat has a node of its own, and draws a move with odds that follow how much it regrets not having played that
//! move so far. In a zero-sum game the average of those odds tends to an equilibrium.

use plotwright_core::Rng;

use super::tree::Tree;

/// The share of moves that are drawn by their priors instead, so that every move's value stays known.
const EXPLORATION: f64 = 0.1;
/// Lower odds than this share of the highest are only what is left of early guesses, and are never played.
const LEAST_SHARE_PLAYED: f64 = 0.08;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    regret: f64,
    /// The sum of the move's odds in all playouts, with later ones counting for more.
    weight: f64,
}

impl Tree {
    /// The odds of each edge by regret matching. Without any regret they are the priors.
    fn matched(&self, node: usize) -> impl Iterator<Item = f64> + Clone {
        let places = self.edges_of(node);
        let regrets = self.odds[places.clone()].iter().map(|odds| odds.regret.max(0.0));
        let sum: f64 = regrets.clone().sum();
        regrets
            .zip(&self.edges[places])
            .map(move |(regret, edge)| if sum > 0.0 { regret / sum } else { edge.prior.into() })
    }

    /// Draws an edge, and returns it with the probability that it had.
    pub fn draw(&self, node: usize, rng: &mut Rng) -> (usize, f64) {
        let places = self.edges_of(node);
        let mut odds = self
            .matched(node)
            .zip(&self.edges[places.clone()])
            .map(|(matched, edge)| (1.0 - EXPLORATION) * matched + EXPLORATION * f64::from(edge.prior));
        let drawn = rng.weighted(odds.clone());
        (places.start + drawn, odds.nth(drawn).unwrap_or(1.0))
    }

    /// Learns from a playout whose edge was drawn with this `probability`. Call it before `update`.
    pub fn add_regrets(&mut self, node: usize, taken: usize, probability: f64, value: f64) {
        let places = self.edges_of(node);
        let visits = f64::from(self.nodes[node].visits);
        let usual = (self.nodes[node].total + value) / (visits + 1.0);
        // Only one move's value was seen. Each move is given its mean, and the one taken also its surprise, scaled up
        // by how seldom it is taken. That is right on average, and varies far less than scaling the value itself.
        let estimates = places.clone().zip(&self.edges[places.clone()]).map(|(place, edge)| {
            let mean = (edge.total + usual) / f64::from(edge.visits + 1);
            if place == taken { mean + (value - mean) / probability } else { mean }
        });
        let expected: f64 = estimates.clone().zip(self.matched(node)).map(|(estimate, odds)| estimate * odds).sum();
        let sum: f64 = self.odds[places.clone()].iter().map(|odds| odds.regret.max(0.0)).sum();
        for ((odds, edge), estimate) in self.odds[places.clone()].iter_mut().zip(&self.edges[places]).zip(estimates) {
            odds.weight += (visits + 1.0) * if sum > 0.0 { odds.regret.max(0.0) / sum } else { edge.prior.into() };
            odds.regret += estimate - expected;
        }
    }

    /// The probability with which to play each edge.
    pub fn mixed_strategy(&self, node: usize) -> Vec<f64> {
        let weights = self.odds[self.edges_of(node)].iter().map(|odds| odds.weight);
        let least = LEAST_SHARE_PLAYED * weights.clone().fold(0.0, f64::max);
        let kept: Vec<f64> = weights.map(|weight| if weight < least { 0.0 } else { weight }).collect();
        let sum: f64 = kept.iter().sum();
        kept.iter().map(|weight| if sum > 0.0 { weight / sum } else { 1.0 / kept.len() as f64 }).collect()
    }
}
