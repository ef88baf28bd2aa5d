//! Depth-first search of every seat's moves, with means at chance, deepening a pass at a time.
//!
//! It is alpha-beta where the other seats are for or against the one that decides. Where each has ends of its own, it
//! is max^n: every seat picks what is best for itself, and nothing can be cut off.

mod descent;
mod ordering;
mod ranking;
mod roots;
mod table;
mod value;

use plotwright_core::{Interests, Result, limits};

use self::descent::{Descent, Memory};
use self::roots::{Passes, Roots};
use self::value::{EachSeat, Value};
use crate::budget::{Budget, Stop};
use crate::cutoff::{Cutoff, NODES_TO_BE_EXACT};
use crate::{Found, Method, Query, Settings, Walker};

/// What a ranking may spend on the other moves, once the best is certain.
const NODES_TO_RANK_DEEPER: u64 = 20_000_000;
/// Cut-offs and the table make a tree this much cheaper than its size, at best.
const SAVING_ON_A_TREE: f64 = 16.0;

#[derive(Default)]
pub struct AlphaBeta {
    of_one_number: Memory<f64>,
    of_each_seat: Memory<EachSeat>,
    roots: Roots,
}

impl AlphaBeta {
    /// The first pass is always finished, and a later one that the budget cuts short is dropped.
    pub fn search(&mut self, walker: &mut Walker<'_>, settings: &Settings, query: Query<'_>) -> Result<Found> {
        if !self.roots.list(walker, query)? {
            return Ok(Found { value: settings.loss, ..Found::default() });
        }
        // With one move to look at, it does not matter what the others want.
        if settings.method() != Method::AlphaBeta && settings.depth() > 1 && needs_each_seat(walker) {
            let descent = Descent::new(walker, &mut self.of_each_seat, settings.cutoff);
            return search(descent, &mut self.roots, settings, query);
        }
        search(Descent::new(walker, &mut self.of_one_number, settings.cutoff), &mut self.roots, settings, query)
    }

    /// The exact value of every move, if all the rest of the game lies within `depth` and can be searched within
    /// `budget`.
    /// In a large game it gives up after a few nodes.
    pub fn solve(
        &mut self,
        walker: &mut Walker<'_>,
        depth: u32,
        budget: Budget,
        query: Query<'_>,
    ) -> Result<Option<Found>> {
        if walker.line.seats() > limits::SEATS || !self.roots.list(walker, query)? {
            return Ok(None);
        }
        if needs_each_seat(walker) {
            let descent = Descent::new(walker, &mut self.of_each_seat, Cutoff::EXACT);
            return solve(descent, &mut self.roots, depth, budget, query);
        }
        solve(Descent::new(walker, &mut self.of_one_number, Cutoff::EXACT), &mut self.roots, depth, budget, query)
    }
}

fn needs_each_seat(walker: &Walker<'_>) -> bool {
    walker.scale.objective.interests == Interests::Mixed
}

fn search<V: Value>(
    mut descent: Descent<'_, '_, V>,
    roots: &mut Roots,
    settings: &Settings,
    query: Query<'_>,
) -> Result<Found> {
    let passes = Passes {
        deepest: settings.depth(),
        budget: Budget::new(settings, u64::MAX),
        cap: query.most_nodes(),
        wants_every_value: query.pays_for_ranking,
    };
    // With no evaluation and no depth, a throw of the dice would otherwise be worth only the payoffs before it.
    let is_unbounded = settings.stated_depth().is_none() && !settings.has_budget() && query.cap.is_none();
    descent.follows_last_chance = is_unbounded && !descent.walker.has_opinion();
    roots.deepen(&mut descent, passes)?;
    if settings.cutoff == Cutoff::USUAL && roots.is_rough {
        let nodes = passes.budget.nodes.min(descent.walker.nodes + NODES_TO_BE_EXACT);
        roots.refine(&mut descent, Passes { budget: Budget { nodes, ..passes.budget }, ..passes })?;
    }
    let found = roots.found(descent.walker, passes.cap);
    if !query.wants_ranking {
        return Ok(found);
    }

    // A move that was only sampled could lose its place in a deeper pass, and the best must stay the one that is
    // played.
    if !settings.has_budget() && !query.pays_for_ranking && !roots.is_rough {
        let budget = Budget { nodes: found.nodes + NODES_TO_RANK_DEEPER, ..Budget::ENDLESS };
        roots.deepen(&mut descent, Passes { budget, wants_every_value: true, ..passes })?;
    }
    with_ranking(found, &mut descent, roots, query)
}

fn solve<V: Value>(
    mut descent: Descent<'_, '_, V>,
    roots: &mut Roots,
    depth: u32,
    budget: Budget,
    query: Query<'_>,
) -> Result<Option<Found>> {
    descent.widest_tree = Some(SAVING_ON_A_TREE * budget.nodes as f64 / roots.moves.len() as f64);
    let passes = Passes { deepest: depth, budget, cap: query.most_nodes(), wants_every_value: true };
    if !roots.pass(&mut descent, depth, passes)? {
        return Ok(None);
    }
    descent.widest_tree = None;
    let found = roots.found(descent.walker, passes.cap);
    if query.wants_ranking { with_ranking(found, &mut descent, roots, query).map(Some) } else { Ok(Some(found)) }
}

fn with_ranking<V: Value>(
    found: Found,
    descent: &mut Descent<'_, '_, V>,
    roots: &mut Roots,
    query: Query<'_>,
) -> Result<Found> {
    match ranking::of(descent, roots, query.pays_for_ranking) {
        Ok(ranking) => Ok(Found { ranking, ..found }),
        Err(Stop::Failed(error)) if !error.is_over_budget() => Err(error),
        Err(_) => Ok(found),
    }
}
