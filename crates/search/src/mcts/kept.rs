//! The part of a tree that a player keeps for its next decision.

use super::mixing::Odds;
use super::playout::ROOT;
use super::tree::{Edge, Node, Tree};

/// About half a megabyte, since every saved moment of a live game holds one. The most visited nodes are kept, and they
/// hold nearly all that a search has learnt.
const MOST_EDGES: usize = 16_000;

/// The nodes that lie after the move that was played. Parents come before their children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeptTree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    odds: Vec<Odds>,
}

/// The parent of a kept node whose own was not kept.
const NO_PARENT: u32 = u32::MAX;

impl Tree {
    /// `played` is the root edge, counted from the first.
    pub fn keep(&self, played: u32) -> KeptTree {
        // The other seats of a joint move have one node for all the root's edges.
        let is_after = |node: &Node| node.parent == (ROOT as u32, played) || node.depth == 0;
        let mut is_wanted = vec![false; self.nodes.len()];
        // The number of edges in the wanted nodes that have each number of bits in their count of visits.
        let mut edges = [0; u32::BITS as usize + 1];
        let bits_of = |node: &Node| (u32::BITS - node.visits.leading_zeros()) as usize;
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            is_wanted[index] = is_after(node) || is_wanted[node.parent.0 as usize];
            edges[bits_of(node)] += if is_wanted[index] { node.edges.len() } else { 0 };
        }
        let fewest_bits = (1..edges.len()).find(|&bits| edges[bits..].iter().sum::<usize>() <= MOST_EDGES);

        let mut kept = KeptTree::default();
        let mut new_index = vec![NO_PARENT; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if is_wanted[index] && fewest_bits.is_some_and(|bits| bits_of(node) >= bits) {
                let first = kept.edges.len();
                kept.edges.extend_from_slice(&self.edges[node.places()]);
                if node.is_joint {
                    kept.odds.resize(first, Odds::default());
                    kept.odds.extend_from_slice(&self.odds[node.places()]);
                }
                new_index[index] = kept.nodes.len() as u32;
                let parent = (new_index[node.parent.0 as usize], node.parent.1);
                kept.nodes.push(Node { parent, edges: first as u32..kept.edges.len() as u32, ..node.clone() });
            }
        }
        kept
    }

    /// If the root's position is among the kept nodes, takes over all that is known from there on.
    pub fn regrow(&mut self, kept: &KeptTree) {
        let is_root = |node: &Node| node.position == self.nodes[ROOT].position && node.edges.len() == self.edges.len();
        let places = (0..kept.nodes.len()).filter(|&index| is_root(&kept.nodes[index]));
        let Some(root) = places.max_by_key(|&index| kept.nodes[index].visits) else { return };
        self.clear();
        let mut new_index = vec![None; kept.nodes.len()];
        for (index, node) in kept.nodes.iter().enumerate().skip(root) {
            let parent = if index == root { Some(0) } else { new_index.get(node.parent.0 as usize).copied().flatten() };
            let Some(parent) = parent else { continue };
            let moved =
                Node { parent: (parent, node.parent.1), depth: node.depth - kept.nodes[root].depth, ..node.clone() };
            let added = self.add(moved, kept.edges[node.places()].iter().copied());
            if node.is_joint {
                self.odds[self.nodes[added].places()].copy_from_slice(&kept.odds[node.places()]);
            }
            new_index[index] = Some(added as u32);
        }
    }
}
