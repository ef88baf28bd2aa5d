//! What the playouts so far have shown of each move.
//!
//! A node stands for all the positions that its seat cannot tell apart. So no seat's choice in the tree rests on what
//! it may not know, and chance needs no nodes.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

/// About 120 MB with their nodes. Past this the tree grows no more, and playouts go on.
const MOST_EDGES: usize = 3_000_000;

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    by_key: HashMap<u64, u32, BuildHasherDefault<MixedAlready>>,
}

pub struct Node {
    pub seat: usize,
    pub visits: u32,
    edges: Range<u32>,
}

/// A move from a node.
#[derive(Clone, Copy)]
pub struct Edge {
    /// Of what the playouts through it were worth to the node's seat.
    pub total: f64,
    pub reward: f64,
    pub visits: u32,
    /// Among the legal moves.
    pub index: u32,
    pub proof: Proof,
}

/// What is certain of a move, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Loses,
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
        self.edges.len() >= MOST_EDGES
    }

    /// `rewards` has one for each legal move.
    pub fn add(&mut self, key: u64, seat: usize, moves: impl Iterator<Item = usize>, rewards: &[f64]) -> usize {
        let first = self.edges.len() as u32;
        for index in moves {
            let reward = rewards[index];
            self.edges.push(Edge { total: 0.0, reward, visits: 0, index: index as u32, proof: Proof::Open });
        }
        self.by_key.insert(key, self.nodes.len() as u32);
        self.nodes.push(Node { seat, visits: 0, edges: first..self.edges.len() as u32 });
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
        let bonus = exploration * f64::from(visits).ln().sqrt();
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

    /// What is certain for the seat that is to move there.
    pub fn proof_of(&self, node: usize) -> Proof {
        self.edges[self.edges_of(node)].iter().map(|edge| edge.proof).max().unwrap_or(Proof::Open)
    }
}
