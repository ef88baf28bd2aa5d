//! The dominator tree. One block dominates another if every path to the other passes through it.

use crate::graph::Origin;

pub struct Dominators {
    /// The tree in preorder. Each block comes after all its predecessors, except those that close a loop.
    pub order: Vec<usize>,
    /// Each block's place in `order`.
    places: Vec<usize>,
    /// How many blocks each one dominates, itself included.
    sizes: Vec<usize>,
}

impl Dominators {
    /// The graph must be tidy. A loop has only one entrance, so one pass of the algorithm of Cooper, Harvey and Kennedy
    /// (2001) is enough.
    pub fn of(origins: &[Vec<Origin>]) -> Self {
        let count = origins.len();
        let mut parents = vec![0; count];
        for block in 1..count {
            let common_ancestor = |mut a: usize, mut b: usize| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            };
            let earlier = origins[block].iter().map(|origin| origin.block).filter(|&from| from < block);
            parents[block] = earlier.reduce(common_ancestor).unwrap_or(0);
        }
        let mut sizes = vec![1; count];
        for block in (1..count).rev() {
            sizes[parents[block]] += sizes[block];
        }
        let mut places = vec![0; count];
        let mut place_of_next_child = vec![1; count];
        let mut order = vec![0; count];
        for block in 1..count {
            places[block] = place_of_next_child[parents[block]];
            place_of_next_child[parents[block]] += sizes[block];
            place_of_next_child[block] = places[block] + 1;
            order[places[block]] = block;
        }
        Self { order, places, sizes }
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        (self.places[a]..self.places[a] + self.sizes[a]).contains(&self.places[b])
    }
}
