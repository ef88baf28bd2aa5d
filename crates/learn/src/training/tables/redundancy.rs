//! Redundant encoding (Jaśkowski, 2016): while long tuples are trained, each row and 2×2 square inside them has a small
//! table too. Those fill quickly, and carry what is learned over to boards that the long tuples have not seen.
//!
//! They are added into the long tuples' tables when the model is saved, so they cost nothing in the file or in play.

use plotwright_model::{SYMMETRIES, TableShape, reflected};

/// Shorter tuples fill quickly enough by themselves.
const SHORTEST_LONG_TUPLE: usize = 6;
const CELLS: usize = 4;

pub struct Redundancy {
    /// The model's tuples, followed by the small ones.
    pub shape: TableShape,
    /// For each small tuple, the index of a long one that holds its cells.
    hosts: Vec<usize>,
}

impl Redundancy {
    pub fn new(model: &TableShape) -> Self {
        let side = model.side;
        let (mut shape, mut hosts) = (model.clone(), Vec::new());
        for (host, tuple) in model.tuples.iter().enumerate().filter(|(_, tuple)| tuple.len() >= SHORTEST_LONG_TUPLE) {
            for &first in tuple {
                let row = (first % side + CELLS <= side).then_some([0, 1, 2, 3]);
                let column = Some([0, side, 2 * side, 3 * side]);
                let square = (first % side + 1 < side).then_some([0, 1, side, side + 1]);
                for steps in [row, column, square].into_iter().flatten() {
                    let cells = steps.map(|step| first + step);
                    let is_new = || !shape.tuples.iter().any(|known| are_alike(known, &cells, side));
                    if cells.iter().all(|cell| tuple.contains(cell)) && is_new() {
                        shape.tuples.push(cells.to_vec());
                        hosts.push(host);
                    }
                }
            }
        }
        Self { shape, hosts }
    }

    /// Adds each small table into its host, in one stage's tables in plain order. The hosts then give the whole value.
    pub fn fold(&self, stage: &mut [f32]) {
        self.each_pair(stage, |host, small, strides| self.add(host, small, strides, 1.0));
    }

    /// Takes the small tables back out of their hosts, so that the entries that were never met are `first_entry` again.
    pub fn unfold(&self, stage: &mut [f32], first_entry: f32) {
        let ranks = self.shape.ranks;
        self.each_pair(stage, |host, small, strides| {
            for (index, value) in small.iter_mut().enumerate() {
                // A board never has the highest tile in all the other cells, so this entry holds the small table's
                // alone.
                let below_highest = |(place, stride): (usize, &usize)| match *stride {
                    0 => 0,
                    _ => (ranks - 1 - index / stride % ranks) * ranks.pow((strides.len() - 1 - place) as u32),
                };
                *value =
                    host[host.len() - 1 - strides.iter().enumerate().map(below_highest).sum::<usize>()] - first_entry;
            }
            self.add(host, small, strides, -1.0);
        });
    }

    /// Visits each small table with its host's, and each of the host's cells' stride in the small table, or 0.
    fn each_pair(&self, stage: &mut [f32], mut visit: impl FnMut(&mut [f32], &mut [f32], &[usize])) {
        let TableShape { tuples, ranks, .. } = &self.shape;
        let tensors = self.shape.tensors();
        for (&host, small) in self.hosts.iter().zip(tuples.len() - self.hosts.len()..) {
            let stride_of =
                |cell| tuples[small].iter().rev().position(|own| own == cell).map(|at| ranks.pow(at as u32));
            let strides = Vec::from_iter(tuples[host].iter().map(|cell| stride_of(cell).unwrap_or(0)));
            let (before, rest) = stage.split_at_mut(tensors[small].start);
            visit(&mut before[tensors[host].span()], &mut rest[..tensors[small].span().len()], &strides);
        }
    }

    fn add(&self, host: &mut [f32], small: &[f32], strides: &[usize], sign: f32) {
        match *strides {
            [] => {}
            [stride] => host.iter_mut().enumerate().for_each(|(rank, entry)| *entry += sign * small[rank * stride]),
            [stride, ref later @ ..] => {
                for (rank, part) in host.chunks_mut(host.len() / self.shape.ranks).enumerate() {
                    self.add(part, &small[rank * stride..], later, sign);
                }
            }
        }
    }
}

/// Whether a symmetry of the board turns one set of cells into the other.
fn are_alike(known: &[usize], cells: &[usize], side: usize) -> bool {
    let matches = |symmetry| cells.iter().all(|&cell| known.contains(&reflected(cell, symmetry, side)));
    known.len() == cells.len() && (0..SYMMETRIES).any(matches)
}

#[cfg(test)]
mod tests {
    use plotwright_core::Rng;

    use super::*;

    #[test]
    fn small_tables_are_found_once_each_and_come_back_out_of_their_hosts() {
        let tuples = vec![vec![0, 1, 2, 3, 4, 5], vec![0, 1, 2, 4, 5, 6], vec![4, 5, 8, 9, 10]];
        let model = TableShape { side: 4, tuples, ranks: 3, stages: Vec::new() };
        let redundancy = Redundancy::new(&model);
        assert_eq!(redundancy.shape.tuples[3..], [[0, 1, 2, 3], [0, 1, 4, 5], [1, 2, 5, 6]]);

        let mut rng = Rng::seeded(1);
        let mut stage = vec![7.0; redundancy.shape.entries()];
        for (index, entry) in stage[model.entries()..].iter_mut().enumerate() {
            let has_the_highest_tile = [1, 3, 9, 27].iter().any(|stride| index / stride % 3 == 2);
            *entry = if has_the_highest_tile { 0.0 } else { rng.below(100) as f32 };
        }
        let trained = stage.clone();
        redundancy.fold(&mut stage);
        // The first tuple's cells hold the ranks 1, 0, 0, 1, 0 and 1.
        assert_eq!(
            stage[243 + 9 + 1],
            7.0 + trained[model.entries() + 27 + 1] + trained[model.entries() + 81 + 27 + 1]
        );
        stage[model.entries()..].fill(0.0);
        redundancy.unfold(&mut stage, 7.0);
        assert_eq!(stage, trained);
    }
}
