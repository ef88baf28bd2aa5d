//! The MCTS tree, with the statistics of each move.
//!
//! A node is an information set: all the positions that its seat cannot tell apart. So no seat's choice in the tree
//! depends on hidden information, and chance needs no nodes.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ops::Range;

use plotwright_core::{Rng, mix};

use super::mixing::Odds;
use crate::IdentityHasher;

/// The room for the trees of all a search's threads. Once one is full, playouts continue without adding nodes.
const MOST_BYTES: usize = 100 << 20;
/// Two moves count as different once their means are this many standard errors apart.
const ERRORS_TO_TELL_APART: f64 = 2.5;

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Indexed like the edges, as far as the last joint node's.
    pub odds: Vec<Odds>,
    by_key: HashMap<u64, u32, BuildHasherDefault<IdentityHasher>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// A hash of the information set.
    pub position: u64,
    /// The number of moves from the root. It is part of the node's key, so that the graph has no cycles.
    pub depth: u32,
    /// The node through which this one was first reached, and that node's edge, counted from its first.
    pub parent: (u32, u32),
    pub seat: usize,
    /// Whether other seats move at the same time.
    pub is_joint: bool,
    pub visits: u32,
    /// The number of times that another seat's playout has sampled a move here. See `playout.rs`.
    pub samples: u32,
    pub total: f64,
    /// The sum of the squares of the playouts' values, for estimating their variance.
    pub squares: f64,
    pub edges: Range<u32>,
}

/// A move from a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edge {
    /// The sum of the values, to the node's seat, of the playouts through this edge.
    pub total: f64,
    /// The move's reward. It is unused with hidden information, where it differs between determinizations.
    pub reward: f64,
    pub visits: u32,
    /// The move's index among the legal moves.
    pub index: u32,
    /// The probability that the strategy's `prior` gives the move. Without that hook, all have the same.
    pub prior: f32,
    pub proof: Proof,
}

/// Whether a move is a proven win or loss for the seat that makes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Loses,
    #[default]
    Unproven,
    Wins,
}

impl Node {
    /// A node that has no visits, and no edges until it is added to a tree.
    pub fn new(position: u64, depth: u32, seat: usize) -> Self {
        let (parent, edges) = ((0, 0), 0..0);
        Self { position, depth, parent, seat, is_joint: false, visits: 0, samples: 0, total: 0.0, squares: 0.0, edges }
    }

    #[inline]
    pub fn key(&self) -> u64 {
        mix(self.position, self.depth.into())
    }

    #[inline]
    pub fn places(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
    }
}

impl Edge {
    pub fn mean(&self) -> f64 {
        self.total / f64::from(self.visits.max(1))
    }
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.odds.clear();
        self.by_key.clear();
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).map(|&node| node as usize)
    }

    pub fn is_full(&self, threads: usize) -> bool {
        size_of_val(&self.edges[..]) + size_of_val(&self.nodes[..]) + size_of_val(&self.odds[..])
            >= MOST_BYTES / threads
    }

    pub fn add(&mut self, node: Node, edges: impl Iterator<Item = Edge>) -> usize {
        let first = self.edges.len() as u32;
        self.edges.extend(edges);
        if node.is_joint {
            self.odds.resize(self.edges.len(), Odds::default());
        }
        self.by_key.insert(node.key(), self.nodes.len() as u32);
        self.nodes.push(Node { edges: first..self.edges.len() as u32, ..node });
        self.nodes.len() - 1
    }

    #[inline]
    pub fn edges_of(&self, node: usize) -> Range<usize> {
        self.nodes[node].places()
    }

    /// Turns logits, indexed by legal move, into the priors of a node's edges.
    pub fn set_priors(&mut self, node: usize, logits: &[f64]) {
        let edges = &mut self.edges[self.nodes[node].places()];
        let highest = edges.iter().map(|edge| logits[edge.index as usize]).fold(f64::NEG_INFINITY, f64::max);
        let mut sum = 0.0;
        // Most moves of a position often have one logit, whose exponential then need not be computed again.
        let (mut last, mut share) = (f64::NAN, 0.0);
        for edge in edges.iter_mut() {
            let logit = logits[edge.index as usize];
            if logit != last {
                (last, share) = (logit, libm::expf((logit - highest) as f32).max(f32::MIN_POSITIVE));
            }
            edge.prior = share;
            sum += share;
        }
        edges.iter_mut().for_each(|edge| edge.prior /= sum);
    }

    /// Counts a playout that took this edge and was worth `value` to the node's seat.
    #[inline]
    pub fn update(&mut self, node: usize, place: usize, value: f64) {
        let (node, edge) = (&mut self.nodes[node], &mut self.edges[place]);
        edge.total += value;
        edge.visits += 1;
        node.total += value;
        node.squares += value * value;
        node.visits += 1;
    }

    /// The edge to try next, by PUCT: the best mean, with a bonus for being tried less than its prior would have it. An
    /// untried move is taken to be as good as the node's mean.
    #[inline]
    pub fn select_by_priors(&self, node: usize, exploration: f64) -> usize {
        let Node { visits, total, .. } = self.nodes[node];
        let usual = total / f64::from(visits.max(1));
        let bonus = exploration * f64::from(visits.max(1)).sqrt();
        self.best_unproven(node, |edge| {
            let visits = f64::from(edge.visits);
            let mean = if edge.visits == 0 { usual } else { edge.total / visits };
            mean + bonus * f64::from(edge.prior) / (1.0 + visits)
        })
    }

    /// The edge to try next, by UCB1: each once, and then the best mean with a bonus for being seldom tried.
    #[inline]
    pub fn select(&self, node: usize, exploration: f64) -> usize {
        let places = self.edges_of(node);
        let visits = self.nodes[node].visits;
        if (visits as usize) < places.len() && self.edges[places.start + visits as usize].visits == 0 {
            return places.start + visits as usize;
        }
        let bonus = exploration * libm::log(f64::from(visits)).sqrt();
        self.best_unproven(node, |edge| {
            let inverse = 1.0 / f64::from(edge.visits);
            // Other threads' playouts can count as visits while a move is still untried.
            if edge.visits == 0 { f64::INFINITY } else { edge.total * inverse + bonus * inverse.sqrt() }
        })
    }

    /// A proven win if there is one, and otherwise the edge with the highest score that is not a proven loss.
    #[inline(always)]
    fn best_unproven(&self, node: usize, score: impl Fn(&Edge) -> f64) -> usize {
        let places = self.edges_of(node);
        let (mut best, mut best_score) = (places.start, f64::NEG_INFINITY);
        for (place, edge) in places.clone().zip(&self.edges[places]) {
            let score = match edge.proof {
                Proof::Wins => return place,
                Proof::Loses => continue,
                Proof::Unproven => score(edge),
            };
            if score > best_score {
                (best, best_score) = (place, score);
            }
        }
        best
    }

    /// Samples the move of a seat that does not own the playout, by their priors among those not significantly worse
    /// than its best. If it always played the highest mean, the search would exploit what is only noise.
    pub fn sample(&self, node: usize, rng: &mut Rng) -> usize {
        let places = self.edges_of(node);
        let Node { visits, squares, .. } = self.nodes[node];
        let edges = &self.edges[places.clone()];
        if visits as usize <= places.len() {
            return places.start + rng.weighted(edges.iter().map(|edge| edge.prior.into()));
        }
        let explained: f64 = edges.iter().map(|edge| edge.total * edge.mean()).sum();
        let variance = (squares - explained).max(0.0) / (visits as usize - edges.len()) as f64;
        let tried = edges.iter().filter(|edge| edge.visits > 0);
        let best = tried.reduce(|best, edge| if edge.mean() > best.mean() { edge } else { best }).unwrap_or(&edges[0]);
        let may_be_best = |edge: &Edge| {
            let error = (variance / f64::from(edge.visits.max(1)) + variance / f64::from(best.visits.max(1))).sqrt();
            f64::from(edge.prior)
                * f64::from(edge.visits > 0 && best.mean() - edge.mean() <= ERRORS_TO_TELL_APART * error)
        };
        places.start + rng.weighted(edges.iter().map(may_be_best))
    }

    /// Whether the node is a proven win or loss for its seat.
    pub fn proof_of(&self, node: usize) -> Proof {
        self.edges[self.edges_of(node)].iter().map(|edge| edge.proof).max().unwrap_or(Proof::Unproven)
    }
}
