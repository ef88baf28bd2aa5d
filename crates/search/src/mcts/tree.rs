//! What the playouts so far have shown of each move.
//!
//! A node stands for all the positions that its seat cannot tell apart. So no seat's choice in the tree rests on what
//! it may not know, and chance needs no nodes.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use plotwright_core::Rng;

/// At most about 120 MB. Past this the tree grows no more, and playouts go on.
const MOST_EDGES_AND_NODES: usize = 3_000_000;
/// In standard errors of the gap between two moves' means.
const ERRORS_TO_TELL_APART: f64 = 2.5;

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    by_key: HashMap<u64, u32, BuildHasherDefault<MixedAlready>>,
}

pub struct Node {
    pub seat: usize,
    pub visits: u32,
    /// How often a playout that was another seat's has taken its move from here. See `playout.rs`.
    pub consulted: u32,
    /// Of what each of its playouts was worth.
    pub squares: f64,
    edges: Range<u32>,
}

/// A move from a node.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    /// Of what the playouts through it were worth to the node's seat.
    pub total: f64,
    /// Unless something is hidden, for then it differs from guess to guess.
    pub reward: f64,
    pub visits: u32,
    /// Among the legal moves.
    pub index: u32,
    pub proof: Proof,
}

/// What is certain of a move, for the seat that makes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Loses,
    #[default]
    Open,
    Wins,
}

/// Keys are hashes themselves.
#[derive(Default)]
struct MixedAlready(u64);

impl Hasher for MixedAlready {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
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
        self.by_key.clear();
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).map(|&node| node as usize)
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() + self.nodes.len() >= MOST_EDGES_AND_NODES
    }

    /// `rewards` has one for each legal move.
    pub fn add(&mut self, key: u64, seat: usize, moves: impl Iterator<Item = usize>, rewards: &[f64]) -> usize {
        let first = self.edges.len() as u32;
        for index in moves {
            let reward = rewards[index];
            self.edges.push(Edge { total: 0.0, reward, visits: 0, index: index as u32, proof: Proof::Open });
        }
        self.by_key.insert(key, self.nodes.len() as u32);
        self.nodes.push(Node { seat, visits: 0, consulted: 0, squares: 0.0, edges: first..self.edges.len() as u32 });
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
        let mut best_promise = f64::NEG_INFINITY;
        for (place, edge) in places.clone().zip(&self.edges[places]) {
            let inverse = 1.0 / f64::from(edge.visits);
            let promise = match edge.proof {
                Proof::Wins => return place,
                Proof::Loses => continue,
                Proof::Open => edge.total * inverse + bonus * inverse.sqrt(),
            };
            if promise > best_promise {
                best = place;
                best_promise = promise;
            }
        }
        best
    }

    /// How the seat there plays: any move that its playouts cannot tell from its best. If it kept to the one that luck
    /// has favoured, the search would count on that.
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

    /// What is certain for the seat that is to move there.
    pub fn proof_of(&self, node: usize) -> Proof {
        self.edges[self.edges_of(node)].iter().map(|edge| edge.proof).max().unwrap_or(Proof::Open)
    }
}
