//! Iterative-deepening search of every seat's moves, taking expected values at chance nodes.
//!
//! It uses alpha-beta when every other seat is a partner or an opponent of the deciding seat. In a general-sum game it
//! uses max^n, in which each seat maximises its own value and nothing can be pruned.

mod choice;
mod descent;
mod ordering;
mod ranking;
mod repetition;
mod roots;
mod sharing;
mod table;
mod value;

use plotwright_core::{Interests, Result, limits};

use self::descent::{Descent, Memory};
use self::roots::{PassLimits, Roots};
use self::sharing::Finding;
use self::value::{MaxN, Value};
use crate::budget::Budget;
use crate::cutoff::{Cutoff, NODES_TO_BE_EXACT};
use crate::exchange::{Exchange, Pace, run_together};
use crate::{Method, SearchResult, Task, Walker};

/// The extra nodes that a ranking may spend on deepening the other moves, once the best move is proven.
const NODES_TO_RANK_DEEPER: u64 = 20_000_000;
/// At best, pruning and transpositions make a search this many times smaller than the full tree.
const BEST_PRUNING_FACTOR: f64 = 16.0;

#[derive(Default)]
pub struct AlphaBeta {
    // These have one memory for each thread.
    alpha_beta: Vec<Memory<f64>>,
    max_n: Vec<Memory<MaxN>>,
    roots: Roots,
}

impl AlphaBeta {
    /// Finds the best move. The first pass always finishes, and a later pass that runs out of budget is discarded.
    pub fn search(
        &mut self,
        walker: &mut Walker<'_>,
        helpers: &mut [Walker<'_>],
        task: Task<'_>,
    ) -> Result<SearchResult> {
        let Task { settings, query } = task;
        if !self.roots.list(walker, query)? {
            return Ok(SearchResult { value: settings.loss, ..SearchResult::default() });
        }
        // At depth 1 no other seat moves, unless at the same time, so max^n is not needed.
        if settings.method() != Method::AlphaBeta
            && (settings.depth() > 1 || walker.has_joint_moves)
            && needs_max_n(walker)
        {
            return search_together(walker, helpers, &mut self.max_n, &mut self.roots, task);
        }
        search_together(walker, helpers, &mut self.alpha_beta, &mut self.roots, task)
    }

    /// Finds the exact value of every move, if the rest of the game fits within the stated depth and `budget`. In a
    /// large game this gives up after a few nodes, and returns `None`.
    pub fn solve(&mut self, walker: &mut Walker<'_>, budget: Budget, task: Task<'_>) -> Result<Option<SearchResult>> {
        if walker.seats > limits::SEATS || !self.roots.list(walker, task.query)? {
            return Ok(None);
        }
        if needs_max_n(walker) {
            return Descent::new(walker, memories(&mut self.max_n, 0).0, Cutoff::EXACT).solve(
                &mut self.roots,
                budget,
                task,
            );
        }
        Descent::new(walker, memories(&mut self.alpha_beta, 0).0, Cutoff::EXACT).solve(&mut self.roots, budget, task)
    }
}

fn needs_max_n(walker: &Walker<'_>) -> bool {
    walker.scale.objective.interests == Interests::Mixed
}

/// The lead's memory, and those of this many helpers.
fn memories<V: Value>(all: &mut Vec<Memory<V>>, helpers: usize) -> (&mut Memory<V>, &mut [Memory<V>]) {
    all.resize_with(all.len().max(1 + helpers), Memory::default);
    let (own, others) = all.split_at_mut(1);
    (&mut own[0], &mut others[..helpers])
}

fn search_together<V: Value>(
    walker: &mut Walker<'_>,
    helpers: &mut [Walker<'_>],
    all: &mut Vec<Memory<V>>,
    roots: &mut Roots,
    task: Task<'_>,
) -> Result<SearchResult> {
    let (memory, others) = memories(all, helpers.len());
    let copies: Vec<Roots> = helpers.iter().map(|_| roots.clone()).collect();
    let help = |((walker, memory), mut roots): ((&mut Walker<'_>, &mut Memory<V>), Roots), exchange| {
        let mut descent = Descent::new(walker, memory, task.settings.cutoff);
        let passes = descent.prepare(task, exchange);
        // If a helper's error matters, the lead meets it too.
        roots.deepen(&mut descent, PassLimits { budget: Budget::UNLIMITED, cap: u64::MAX, ..passes }).ok();
        descent.exchange.leave(descent.walker.nodes);
    };
    // Timing changes only the count of nodes, unless that is the budget, or the search is not exact. A clock never
    // repeats.
    let Task { settings, query } = task;
    let timing_matters =
        settings.nodes.is_some() || query.cap.is_some() || settings.game.has_luck || settings.reduce_after.is_some();
    let pace = if timing_matters && settings.time.is_none() { Pace::InStep { lag: 3 } } else { Pace::Free };
    run_together(helpers.iter_mut().zip(others).zip(copies), pace, help, |exchange| {
        let mut descent = Descent::new(walker, memory, task.settings.cutoff);
        let passes = descent.prepare(task, exchange);
        descent.search(roots, passes, task)
    })
}

impl<V: Value> Descent<'_, '_, V> {
    fn prepare(&mut self, task: Task<'_>, exchange: Exchange<Finding<V>>) -> PassLimits {
        let Task { settings, query } = task;
        self.exchange = exchange;
        self.reduce_after = settings.reduce_after.filter(|_| self.scouts).unwrap_or(u32::MAX);
        // Without an evaluation, a move that rolls dice would get only the payoff before the roll, so follow the roll.
        let is_unbounded = settings.stated_depth().is_none() && !settings.has_budget() && query.cap.is_none();
        self.follows_last_chance = is_unbounded && !self.walker.scores_anything();
        PassLimits {
            deepest: settings.depth(),
            budget: Budget::new(settings, u64::MAX),
            cap: query.most_nodes(),
            wants_every_value: query.pays_for_ranking,
        }
    }

    fn search(mut self, roots: &mut Roots, passes: PassLimits, task: Task<'_>) -> Result<SearchResult> {
        let Task { settings, query } = task;
        roots.deepen(&mut self, passes)?;
        self.exchange = Exchange::alone();
        if settings.cutoff == Cutoff::USUAL && roots.is_approximate {
            let nodes = passes.budget.nodes.min(self.walker.nodes + NODES_TO_BE_EXACT);
            roots.refine(&mut self, PassLimits { budget: Budget { nodes, ..passes.budget }, ..passes })?;
        }
        let found = roots.found(self.walker, passes.cap);
        if !query.wants_ranking {
            return Ok(found);
        }

        // Do not deepen sampled values: their order could change, and the top move must be the one played.
        if !settings.has_budget() && !query.pays_for_ranking && !roots.is_approximate {
            let budget = Budget { nodes: found.nodes + NODES_TO_RANK_DEEPER, ..Budget::UNLIMITED };
            roots.deepen(&mut self, PassLimits { budget, wants_every_value: true, ..passes })?;
        }
        Ok(SearchResult { ranking: self.ranking(roots, query)?, ..found })
    }

    fn solve(mut self, roots: &mut Roots, budget: Budget, task: Task<'_>) -> Result<Option<SearchResult>> {
        let Task { settings, query } = task;
        let depth = settings.stated_depth().unwrap_or(limits::LINE_DEPTH);
        self.max_tree_size = Some(BEST_PRUNING_FACTOR * budget.nodes as f64 / roots.moves.len() as f64);
        let passes = PassLimits { deepest: depth, budget, cap: query.most_nodes(), wants_every_value: true };
        if !roots.pass(&mut self, depth, passes)? {
            return Ok(None);
        }
        self.max_tree_size = None;
        let found = roots.found(self.walker, passes.cap);
        let ranking = if query.wants_ranking { self.ranking(roots, query)? } else { Vec::new() };
        Ok(Some(SearchResult { ranking, ..found }))
    }
}
