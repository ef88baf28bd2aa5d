//! Chooses the loops to unroll: those that gain the most for the code that they add.

use std::collections::HashSet;

use super::state::{SlotKey, Target};

/// The most IR operations that unrolling may add to a function. This bounds the delay of a hot reload.
const MOST_ADDED_OPS: usize = 10_000;
/// The same for a game's function, whose new version has to wait for the next game anyway.
const MOST_ADDED_TO_A_RULE: usize = 30_000;
/// The same for fused code, which is not made until a search needs it, and where most of its time then goes.
const MOST_ADDED_TO_FUSED_CODE: usize = 60_000;
/// Copies of a body that has a loop of its own save less, so they may add only this many.
const MOST_ADDED_AROUND_A_LOOP: usize = 5_000;
/// Peeling pays only for a loop that is itself started many times.
const LEAST_HEAT_TO_PEEL: f64 = 5.0;

/// A loop, as it was lowered without unrolling.
pub struct MeasuredLoop {
    /// `None` if its body cannot be copied.
    pub candidate: Option<(SlotKey, Copies)>,
    pub ops: usize,
    /// The `Pass::heat` of its body.
    pub heat: f64,
    /// The index of the first loop inside it. Those from there up to its own index are all inside it.
    pub first_inside: usize,
}

/// The iterations that would get their own copy of the body.
#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    /// All of them, since there are always this many.
    Each(usize),
    /// Only the first, which is called *peeling*.
    First,
}

impl Copies {
    fn count(self) -> usize {
        if let Self::Each(count) = self { count } else { 2 }
    }
}

pub fn choose(loops: &[MeasuredLoop], target: Target<'_>) -> HashSet<SlotKey> {
    let mut candidates = Vec::from_iter(loops.iter().enumerate().filter_map(|(index, measured)| {
        let (key, copies) = measured.candidate?;
        let gain_for_its_size = measured.heat - (measured.ops.saturating_mul(copies.count()) as f64).log2();
        Some((gain_for_its_size, index, key, copies))
    }));
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut body_sizes = Vec::from_iter(loops.iter().map(|measured| measured.ops));
    let mut decided: Vec<Option<Copies>> = vec![None; loops.len()];
    let mut room = match target {
        _ if target.is_fused() => MOST_ADDED_TO_FUSED_CODE,
        Target::Rule(..) => MOST_ADDED_TO_A_RULE,
        _ => MOST_ADDED_OPS,
    };
    let mut chosen = HashSet::new();
    for (_, index, key, copies) in candidates {
        let count_of = |outer: usize| decided[outer].map_or(1, Copies::count);
        let outer_loops = (index + 1..loops.len()).filter(|&outer| loops[outer].first_inside <= index);
        let growth = body_sizes[index].saturating_mul(copies.count() - 1);
        let added = outer_loops.clone().fold(growth, |added, outer| added.saturating_mul(count_of(outer)));
        let holds_a_loop =
            decided[loops[index].first_inside..index].iter().any(|it| !matches!(it, Some(Copies::Each(_))));
        let most = match copies {
            Copies::First if holds_a_loop || loops[index].heat < LEAST_HEAT_TO_PEEL => 0,
            _ if holds_a_loop => room.min(MOST_ADDED_AROUND_A_LOOP),
            _ => room,
        };
        if added > most {
            continue;
        }
        room -= added;
        outer_loops.fold(growth, |growth, outer| {
            body_sizes[outer] += growth;
            growth * count_of(outer)
        });
        decided[index] = Some(copies);
        chosen.insert(key);
    }
    chosen
}
