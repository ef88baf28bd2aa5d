//! Expectimax: the value of a chance node is the probability-weighted mean of the best reply to each outcome.

mod descent;
mod table;

use plotwright_core::{Move, ROOT, Result, limits};

use self::descent::{ChanceNode, Descent, Pass, Reply};
use crate::budget::{Budget, Stop};
use crate::cutoff::{Cutoff, NODES_TO_BE_EXACT};
use crate::found::too_large;
use crate::{Query, RankedMove, SearchResult, Task, Worker, run_jobs};

/// A pass shallower than this runs on one thread, because it takes less time than starting others.
const MIN_DEPTH_FOR_THREADS: u32 = 4;

#[derive(Default)]
pub struct Expectimax {
    /// The root moves, with their values from the deepest completed pass.
    roots: Vec<RootMove>,
    /// The depth of the deepest completed pass.
    depth: u32,
    /// Whether the `cutoff` has ended a line in this search.
    has_cut_lines: bool,
    /// The root moves' scores in the current pass.
    replies: Vec<Reply>,
    /// The working memory of each worker.
    descents: Vec<Descent>,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct RootMove {
    mv: Move,
    value: f64,
    is_lost: bool,
}

/// The result of searching one root move on its own.
struct Branch {
    value: Result<f64, Stop>,
    nodes: u64,
    reached_depth: bool,
    has_cut_lines: bool,
}

impl Expectimax {
    /// Finds the best move. With a budget this uses iterative deepening, and otherwise a single pass.
    pub fn search(&mut self, workers: &mut [Worker<'_>], task: Task<'_>) -> Result<SearchResult> {
        let Task { settings, query } = task;
        self.nodes = 0;
        self.roots.clear();
        self.has_cut_lines = false;
        self.descents.resize_with(self.descents.len().max(workers.len()), Descent::default);
        let horizon = workers[0].tree.horizon();
        let depths = settings.depths(horizon.furthest, horizon);
        let first_depth = if settings.has_budget() { 1 } else { depths.last };
        let budget = Budget::new(settings, limits::DECISION_NODES).within(query.most_nodes());
        let cutoff = settings.cutoff.probability();
        let first_pass =
            Pass { settings, depth: first_depth, known_depth: depths.known, budget, cutoff, threads: settings.threads };
        let mut was_cut = false;
        for depth in first_depth..=depths.last {
            let could_see_more = self.value_roots(workers, Pass { depth, ..first_pass }, query);
            workers[0].tree.truncate(ROOT + 1);
            let has_run_over = could_see_more.as_ref().is_err_and(Stop::is_over_budget);
            if depth > 1 && (has_run_over || self.nodes > query.most_nodes()) {
                was_cut = true;
                self.nodes = self.nodes.min(query.most_nodes());
                break;
            }
            match could_see_more {
                Ok(true) => {}
                Ok(false) => break,
                Err(Stop::OutOfBudget | Stop::Overtaken) if settings.has_budget() => break,
                Err(Stop::OutOfBudget | Stop::Overtaken) if depths.last > depths.known => {
                    return Err(too_large(limits::DECISION_NODES, "`unknown` or `width`"));
                }
                Err(Stop::OutOfBudget | Stop::Overtaken) => {
                    return Err(too_large(limits::DECISION_NODES, "`depth` or the reach of `cutoff`"));
                }
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        if settings.cutoff == Cutoff::USUAL && self.has_cut_lines && !was_cut {
            let budget = Budget { nodes: budget.nodes.min(self.nodes + NODES_TO_BE_EXACT), ..budget };
            self.refine(workers, Pass { depth: self.depth, budget, ..first_pass }, query)?;
        }
        self.roots.retain(|root| query.allows(root.mv));
        let best = self.roots.iter().reduce(|best, root| if root.value > best.value { root } else { best });
        let ranking = if query.wants_ranking { self.ranking() } else { Vec::new() };
        let value = best.map_or(settings.loss, |root| root.value);
        let best = best.map(|root| root.mv);
        Ok(SearchResult { best, value, nodes: self.nodes, was_cut, ranking, ..SearchResult::default() })
    }

    /// Repeats the last pass without the probability cutoff. If the budget runs out, the earlier values are kept.
    fn refine(&mut self, workers: &mut [Worker<'_>], pass: Pass<'_>, query: &Query<'_>) -> Result<()> {
        // Use one thread, because the budget is split between threads only when the settings give `nodes`.
        let outcome =
            self.value_roots(workers, Pass { cutoff: Cutoff::EXACT.probability(), threads: 1, ..pass }, query);
        workers[0].tree.truncate(ROOT + 1);
        self.nodes = self.nodes.min(query.most_nodes());
        match outcome {
            Err(Stop::Failed(error)) if !error.is_over_budget() => Err(error),
            _ => Ok(()),
        }
    }

    fn ranking(&self) -> Vec<RankedMove> {
        let mut roots = self.roots.clone();
        // Adding zero turns -0 into 0, so that they tie here as they do when the best move is picked.
        roots.sort_by(|a, b| (b.value + 0.0).total_cmp(&(a.value + 0.0)));
        let depth = self.depth;
        let ranked = |RootMove { mv, value, is_lost }| RankedMove {
            value,
            depth,
            line: vec![mv],
            is_lost,
            rest: None,
            prior: None,
        };
        roots.into_iter().map(ranked).collect()
    }

    /// Runs one pass. Returns true if any line reached the depth limit, so that a deeper pass would see more.
    fn value_roots(&mut self, workers: &mut [Worker<'_>], pass: Pass<'_>, query: &Query<'_>) -> Result<bool, Stop> {
        let own = &mut workers[0];
        let batch = own.tree.expand(ROOT)?;
        if self.roots.is_empty() {
            self.roots.extend(batch.moves().iter().map(|&mv| RootMove { mv, value: 0.0, is_lost: false }));
        }
        self.replies.clear();
        self.nodes += Reply::push_all(&mut self.replies, batch, own.scorer, pass.settings, 1, pass.depth == 1)?;
        let pass = Pass { budget: pass.budget.less(self.nodes), ..pass };
        let mut reached_depth = true;
        if pass.depth >= MIN_DEPTH_FOR_THREADS && pass.threads > 1 {
            reached_depth = self.run_parallel(workers, pass, query)?;
        } else if pass.depth > 1 {
            reached_depth = self.run_serial(own, pass, query)?;
        }
        if pass.depth > 1 && self.nodes > query.most_nodes() {
            return Err(Stop::OutOfBudget);
        }
        for (root, reply) in self.roots.iter_mut().zip(&self.replies) {
            root.value = reply.worth();
            root.is_lost = reply.is_lost;
        }
        self.depth = pass.depth;
        Ok(reached_depth)
    }

    /// Searches the root moves on one thread, with a shared transposition table.
    fn run_serial(&mut self, worker: &mut Worker<'_>, pass: Pass<'_>, query: &Query<'_>) -> Result<bool, Stop> {
        let descent = &mut self.descents[0];
        descent.begin(&pass);
        let first_node = worker.tree.keep_batch();
        let mut finished = Ok(());
        for (lane, (reply, root)) in self.replies.iter_mut().zip(&self.roots).enumerate() {
            if finished.is_ok() && !reply.is_lost && query.allows(root.mv) {
                let at = ChanceNode { node: first_node + lane, depth: 2, probability: 1.0 };
                finished = descent.average(worker, &pass, at).map(|value| reply.value = value);
            }
        }
        self.nodes += descent.nodes;
        self.has_cut_lines |= descent.lines_cut > 0;
        finished.map(|()| descent.reached_depth)
    }

    /// Searches the root moves in parallel. Each gets an empty table and an equal budget, so results are deterministic.
    fn run_parallel(
        &mut self,
        workers: &mut [Worker<'_>],
        mut pass: Pass<'_>,
        query: &Query<'_>,
    ) -> Result<bool, Stop> {
        let is_open = |&lane: &usize| !self.replies[lane].is_lost && query.allows(self.roots[lane].mv);
        let lanes: Vec<usize> = (0..self.roots.len()).filter(is_open).collect();
        if pass.settings.nodes.is_some() {
            pass.budget.nodes /= lanes.len().max(1) as u64;
        }
        let search = |(worker, descent): &mut (&mut Worker<'_>, &mut Descent), job: usize| {
            descent.begin(&pass);
            let node = worker.tree.child(ROOT, self.roots[lanes[job]].mv).map_err(Stop::Failed);
            let at = node.map(|node| ChanceNode { node, depth: 2, probability: 1.0 });
            let value = at.and_then(|at| descent.average(worker, &pass, at));
            worker.tree.truncate(ROOT + 1);
            let Descent { nodes, reached_depth, lines_cut, .. } = **descent;
            Branch { value, nodes, reached_depth, has_cut_lines: lines_cut > 0 }
        };
        let threads = workers.iter_mut().zip(&mut self.descents);
        let branches = run_jobs(threads, lanes.len(), search, |branch| branch.value.is_err());
        let mut reached_depth = false;
        for (branch, lane) in branches.into_iter().zip(lanes) {
            self.nodes += branch.nodes;
            self.replies[lane].value = branch.value?;
            if self.nodes > limits::DECISION_NODES {
                return Err(Stop::OutOfBudget);
            }
            reached_depth |= branch.reached_depth;
            self.has_cut_lines |= branch.has_cut_lines;
        }
        Ok(reached_depth)
    }
}
