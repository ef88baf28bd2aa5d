//! The MCTS tree, with the statistics of each move.
//!
//! A node is an information set: all the positions that its seat cannot tell apart. So no seat's choice in the tree
//! depends on hidden information, and chance needs no nodes.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ops::Range;

use plotwright_core::Rng;

use crate::IdentityHasher;

/// This limits the tree to about 120 MB. Once it is full, playouts continue without adding nodes.
const MOST_EDGES_AND_NODES: usize = 3_000_000;
/// Two moves count as different once their means are this many standard errors apart.
const ERRORS_TO_TELL_APART: f64 = 2.5;

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    by_key: HashMap<u64, u32, BuildHasherDefault<IdentityHasher>>,
}

pub struct Node {
    pub seat: usize,
    pub visits: u32,
    /// The number of times that another seat's playout has sampled a move here. See `playout.rs`.
    pub samples: u32,
    /// The sum of the squares of the playouts' values, for estimating their variance.
    pub squares: f64,
    edges: Range<u32>,
}

/// A move from a node.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    /// The sum of the values, to the node's seat, of the playouts through this edge.
    pub total: f64,
    /// The move's reward. It is unused with hidden information, where it differs between determinizations.
    pub reward: f64,
    pub visits: u32,
    /// The move's index among the legal moves.
    pub index: u32,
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

impl Edge {
    pub fn mean(&self) -> f64 {
        self.total / f64::from(self.visits.max(1))
    }
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.by_key.clear();
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).map(|&node| node as usize)
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() + self.nodes.len() >= MOST_EDGES_AND_NODES
    }

    /// Adds a node with an edge for each of `moves`. `rewards` is indexed by legal move.
    pub fn add(&mut self, key: u64, seat: usize, moves: impl Iterator<Item = usize>, rewards: &[f64]) -> usize {
        let first = self.edges.len() as u32;
        for index in moves {
            self.edges.push(Edge { reward: rewards[index], index: index as u32, ..Edge::default() });
        }
        self.by_key.insert(key, self.nodes.len() as u32);
        self.nodes.push(Node { seat, visits: 0, samples: 0, squares: 0.0, edges: first..self.edges.len() as u32 });
        self.nodes.len() - 1
    }

    #[inline]
    pub fn edges_of(&self, node: usize) -> Range<usize> {
        let edges = &self.nodes[node].edges;
        edges.start as usize..edges.end as usize
    }

    /// The edge to try next, by UCB1: each once, and then the best mean with a bonus for being seldom tried.
    #[inline]
    pub fn select(&self, node: usize, exploration: f64) -> usize {
        let places = self.edges_of(node);
        let visits = self.nodes[node].visits;
        if (visits as usize) < places.len() {
            return places.start + visits as usize;
        }
        let bonus = exploration * libm::log(f64::from(visits)).sqrt();
        let mut best = places.start;
        let mut best_ucb = f64::NEG_INFINITY;
        for (place, edge) in places.clone().zip(&self.edges[places]) {
            let inverse = 1.0 / f64::from(edge.visits);
            let ucb = match edge.proof {
                Proof::Wins => return place,
                Proof::Loses => continue,
                Proof::Unproven => edge.total * inverse + bonus * inverse.sqrt(),
            };
            if ucb > best_ucb {
                best = place;
                best_ucb = ucb;
            }
        }
        best
    }

    /// Samples the move of a seat that does not own the playout, uniformly among those not significantly worse than its
    /// best. If it always played the highest mean, the search would exploit what is only noise.
    pub fn sample(&self, node: usize, rng: &mut Rng) -> usize {
        let places = self.edges_of(node);
        let Node { visits, squares, .. } = self.nodes[node];
        if visits as usize <= places.len() {
            return places.start + rng.below(places.len() as u64) as usize;
        }
        let edges = &self.edges[places.clone()];
        let explained: f64 = edges.iter().map(|edge| edge.total * edge.mean()).sum();
        let variance = (squares - explained).max(0.0) / (visits as usize - edges.len()) as f64;
        let best = edges.iter().fold(&edges[0], |best, edge| if edge.mean() > best.mean() { edge } else { best });
        let may_be_best = |edge: &Edge| {
            let error = (variance / f64::from(edge.visits.max(1)) + variance / f64::from(best.visits.max(1))).sqrt();
            f64::from(best.mean() - edge.mean() <= ERRORS_TO_TELL_APART * error)
        };
        places.start + rng.weighted(edges.iter().map(may_be_best))
    }

    /// Whether the node is a proven win or loss for its seat.
    pub fn proof_of(&self, node: usize) -> Proof {
        self.edges[self.edges_of(node)].iter().map(|edge| edge.proof).max().unwrap_or(Proof::Unproven)
    }
}
