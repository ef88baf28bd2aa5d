//! Runs the method that the settings ask for.

use std::sync::atomic::{AtomicBool, Ordering};

use plotwright_core::{Error, MoveBatch, Result, Secrets};

use crate::alphabeta::AlphaBeta;
use crate::beam::Beam;
use crate::budget::Budget;
use crate::expectimax::Expectimax;
use crate::mcts::Mcts;
use crate::{Method, Query, Scorer, Scores, SearchResult, Settings, Study, Task, Walker, Worker};

/// Before MCTS, alpha-beta tries to solve the rest of the game within this many nodes, unless `playouts` is set.
const USUAL_NODES_TO_SOLVE: u64 = 20_000;
const NODES_TO_SOLVE_FOR_A_PLAYOUT: u64 = 10;

/// Working memory, kept between decisions so that search allocates nothing per node.
#[derive(Default)]
pub struct Searcher {
    beam: Beam,
    expectimax: Expectimax,
    alphabeta: AlphaBeta,
    mcts: Mcts,
}

impl Searcher {
    /// Searches a `Tree`. The first worker runs on this thread, and the number of others affects only the speed.
    #[inline]
    pub fn search(
        &mut self,
        workers: &mut [Worker<'_>],
        settings: &Settings,
        query: Query<'_>,
    ) -> Result<SearchResult> {
        let task = Task { settings, query: &query };
        match query.halt {
            Some(flag) => until_halted(flag, workers, |workers| self.search_tree(workers, task)),
            None => self.search_tree(workers, task),
        }
    }

    #[inline(always)]
    fn search_tree(&mut self, workers: &mut [Worker<'_>], task: Task<'_>) -> Result<SearchResult> {
        match task.settings.method() {
            Method::Beam => self.beam.search(workers, task),
            _ => self.expectimax.search(workers, task),
        }
    }

    /// Searches a `Line`. Use this in place of `search` when `Settings::walks_line` is true. Each helper gets a thread.
    pub fn search_line(
        &mut self,
        mut walker: Walker<'_>,
        helpers: &mut [Walker<'_>],
        settings: &Settings,
        query: Query<'_>,
    ) -> Result<SearchResult> {
        let is_forced = walker.allowed_moves(&query).count() == 1 && !query.pays_for_ranking;
        if !is_forced {
            return self.search_with_choice(&mut walker, helpers, Task { settings, query: &query });
        }
        // A forced move counts as one node. It is searched only if the caller asks for its value or a ranking.
        if !query.wants_ranking && !query.wants_value {
            let best = walker.allowed_moves(&query).next().map(|index| walker.line.move_at(index));
            return Ok(SearchResult { best, nodes: 1, ..SearchResult::default() });
        }
        let found = self.search_with_choice(&mut walker, helpers, Task { settings, query: &query })?;
        Ok(SearchResult { nodes: 1, kept: None, ..found })
    }

    /// Searches a move of a training game, with `settings.playouts` playouts. The walker must have a policy.
    pub fn study(&mut self, mut walker: Walker<'_>, settings: &Settings, seed: u64) -> Result<Study> {
        self.mcts.study(&mut walker, Task { settings, query: &Query { seed, ..Query::default() } })
    }

    fn search_with_choice(
        &mut self,
        walker: &mut Walker<'_>,
        helpers: &mut [Walker<'_>],
        task: Task<'_>,
    ) -> Result<SearchResult> {
        let settings = &task.settings.as_the_game_allows();
        let task = Task { settings, ..task };
        let is_mcts = settings.method() == Method::Mcts;
        // When playing to win, alpha-beta ignores a mere lead. An incomplete view has no reliable payoffs at all.
        walker.reads_running_payoffs =
            (is_mcts || walker.scale.win.is_none()) && settings.game.secrets != Secrets::Kept;
        for helper in helpers.iter_mut() {
            helper.reads_running_payoffs = walker.reads_running_payoffs;
        }
        if !is_mcts {
            return self.alphabeta.search(walker, helpers, task);
        }
        let budget = Budget::new(settings, u64::MAX);
        if settings.game.secrets == Secrets::None && !walker.has_joint_moves {
            // Try to solve the game first, since playouts miss rare outcomes and are slow to separate close values.
            let wanted = settings.playouts.map_or(USUAL_NODES_TO_SOLVE, |count| count * NODES_TO_SOLVE_FOR_A_PLAYOUT);
            let half = Budget { nodes: budget.nodes.min(task.query.most_nodes()), ..budget }.share(0, 2);
            // A network takes longer to order the moves than the solver takes to try them.
            let has_policy = std::mem::take(&mut walker.has_policy);
            let solved = self.alphabeta.solve(walker, half.within(wanted), task);
            walker.has_policy = has_policy;
            if let Some(found) = solved? {
                return Ok(found);
            }
        }
        self.mcts.search(walker, helpers, budget, task)
    }
}

/// Wraps a scorer so that another thread can stop the search.
struct Haltable<'a> {
    scorer: &'a mut dyn Scorer,
    halt: &'a AtomicBool,
}

impl Scorer for Haltable<'_> {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        if self.halt.load(Ordering::Relaxed) {
            return Err(Error::input("the search was broken off"));
        }
        self.scorer.score(batch, depth, evaluate)
    }
}

/// Runs `search` with workers whose scorers fail at their next batch once `halt` is set.
fn until_halted<T>(halt: &AtomicBool, workers: &mut [Worker<'_>], search: impl FnOnce(&mut [Worker<'_>]) -> T) -> T {
    let mut trees = Vec::new();
    let mut scorers = Vec::new();
    for Worker { tree, scorer, shortcuts } in workers {
        trees.push((&mut **tree, *shortcuts));
        scorers.push(Haltable { scorer: &mut **scorer, halt });
    }
    let pairs = trees.into_iter().zip(&mut scorers);
    let mut workers: Vec<Worker<'_>> =
        pairs.map(|((tree, shortcuts), scorer)| Worker { tree, scorer, shortcuts }).collect();
    search(&mut workers)
}
