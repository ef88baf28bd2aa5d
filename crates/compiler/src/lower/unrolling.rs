//! Chooses the loops to unroll: those that gain the most for the code that they add.

use std::collections::HashSet;

use super::state::SlotKey;

/// The most IR operations that unrolling may add to a function. This bounds the delay of a hot reload.
const MOST_ADDED_OPS: usize = 10_000;
/// Copies of a body that has a loop of its own save less, so they may add only this many.
const MOST_ADDED_AROUND_A_LOOP: usize = MOST_ADDED_OPS / 4;

/// A loop, as it was lowered without unrolling.
pub struct MeasuredLoop {
    /// Its key and its number of iterations, if it can be unrolled.
    pub candidate: Option<(SlotKey, usize)>,
    pub ops: usize,
    /// The `Pass::heat` of its body.
    pub heat: f64,
    /// The index of the first loop inside it. Those from there up to its own index are all inside it.
    pub first_inside: usize,
}

pub fn choose(loops: &[MeasuredLoop]) -> HashSet<SlotKey> {
    let mut candidates = Vec::from_iter(loops.iter().enumerate().filter_map(|(index, measured)| {
        let (key, count) = measured.candidate?;
        let gain_for_its_size = measured.heat - (measured.ops.saturating_mul(count) as f64).log2();
        Some((gain_for_its_size, index, key, count))
    }));
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut body_sizes = Vec::from_iter(loops.iter().map(|measured| measured.ops));
    let mut copies = vec![None; loops.len()];
    let mut room = MOST_ADDED_OPS;
    let mut chosen = HashSet::new();
    for (_, index, key, count) in candidates {
        let outer_loops = (index + 1..loops.len()).filter(|&outer| loops[outer].first_inside <= index);
        let growth = body_sizes[index].saturating_mul(count - 1);
        let added = outer_loops.clone().fold(growth, |added, outer| added.saturating_mul(copies[outer].unwrap_or(1)));
        let holds_a_loop = copies[loops[index].first_inside..index].contains(&None);
        if added > room || (holds_a_loop && added > MOST_ADDED_AROUND_A_LOOP) {
            continue;
        }
        room -= added;
        copies[index] = Some(count);
        chosen.insert(key);
        outer_loops.fold(growth, |growth, outer| {
            body_sizes[outer] += growth;
            growth * copies[outer].unwrap_or(1)
        });
    }
    chosen
}
