//! Runs a strategy's searches, on one thread or several, and owns their scratch memory.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use plotwright_core::{Actor, GivenPosition, Line, ROOT, Result, Tree, Turn, limits, line_of, mix, view_of};
use plotwright_language::{SearchKeys, engine, meter, with_allocated_bytes};
use plotwright_search::{
    Query, RankedMove, Scale, Scorer, SearchResult, Searcher, Settings, UNBOUNDED_WIN, Walker, Worker,
};

use crate::Workspace;
use crate::scoring::scorer::ScriptScorer;
use crate::strategy::program::Program;
use crate::strategy::weights::Weights;

/// The number of cores, which caps the threads of one search.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

thread_local! {
    /// The searcher is reused because its tables are large. Their old contents never affect a result.
    static SPARE_SEARCHER: Cell<Option<Searcher>> = const { Cell::new(None) };
}

const LARGE_SEARCH_NODES: u64 = 2_000_000;
const LARGE_SEARCH_BYTES: usize = 48 << 20;

/// Scratch memory for each thread of a search. It is reused between searches, and never affects their results.
pub struct SearchWorkers {
    pub searcher: Searcher,
    pub workspace: Workspace,
    helpers: Vec<Helper>,
}

struct Helper {
    workspace: Workspace,
    spare_tree: Option<Box<dyn Tree>>,
    line: Option<Box<dyn Line>>,
}

/// The position to search, the weights and settings to search it with, and what to find out.
#[derive(Clone, Copy)]
pub struct SearchRequest<'a> {
    pub turn: Turn<'a>,
    pub weights: &'a Arc<Weights>,
    pub settings: &'a Settings,
    pub query: Query<'a>,
}

impl SearchWorkers {
    pub fn new(program: &Program, searcher: Searcher) -> Self {
        Self { searcher, workspace: Workspace::new(program), helpers: Vec::new() }
    }

    /// Whether a search was so large that its memory should be freed instead of reused. Otherwise every seat of a game
    /// could hold that much at once. `bytes` counts only this thread's allocations.
    #[inline]
    pub fn was_large(nodes: u64, bytes: usize) -> bool {
        nodes > LARGE_SEARCH_NODES || bytes > LARGE_SEARCH_BYTES
    }

    /// Runs one search. `tree` must be rooted at the request's position.
    #[inline]
    pub fn search(&mut self, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        match request.query.cap {
            Some(cap) => self.search_within(cap, request, tree),
            None => self.search_as_configured(request, tree),
        }
    }

    /// Searches under a node budget. If the configured search hits `cap`, its result is discarded and it is run again
    /// with settings scaled down to fit.
    #[inline(never)]
    fn search_within(&mut self, cap: u64, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        let moves_before = meter::moves_made();
        let mut outcome = self.search_as_configured(request, tree);
        if outcome.as_ref().is_ok_and(|found| found.was_cut)
            && let Some(settings) = request.settings.cut_to(cap)
        {
            meter::recount_moves(moves_before);
            outcome = self.search_as_configured(SearchRequest { settings: &settings, ..request }, tree);
        }
        meter::recount_moves(moves_before);
        match outcome {
            Err(error) if error.is_over_budget() => self.choose_by_weights(request, tree),
            outcome => outcome,
        }
    }

    /// Picks a move by a one-ply search on the weights alone. This is the fallback when a script's own lookahead uses
    /// up the budget before even the root moves are scored.
    fn choose_by_weights(&mut self, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        let SearchRequest { weights, settings, query, .. } = request;
        weights.program.overrun.raise();
        meter::note_overrun();
        tree.truncate(ROOT + 1);
        let first_move = tree.expand(ROOT)?.moves().iter().copied().find(|&mv| query.allows(mv));
        let moves_before = meter::moves_made();
        let mut scorer = self.workspace.scorer(weights).without_functions();
        let worker = Worker { tree, shortcuts: None, scorer: &mut scorer };
        let found = match self.searcher.search(&mut [worker], &settings.one_move(), query) {
            // A model's inputs can look ahead too, and so exceed the budget again.
            Err(error) if error.is_over_budget() => SearchResult { best: first_move, ..SearchResult::default() },
            found => found?,
        };
        meter::recount_moves(moves_before);
        Ok(SearchResult { nodes: found.nodes.max(query.cap.unwrap_or(0)), ..found })
    }

    #[inline]
    fn search_as_configured(&mut self, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        let SearchRequest { weights, settings, query, .. } = request;
        if settings.time.is_some() {
            weights.program.clock_use.raise();
        }
        if settings.walks_line() {
            return self.search_line(request, tree);
        }
        // A script that prints is searched on one thread, so that its output has a fixed order.
        if settings.threads > 1 && !weights.program.usage.prints {
            return self.search_with_helpers(request, tree);
        }
        let mut scorer = self.workspace.scorer(weights);
        self.searcher.search(&mut [worker(tree, &mut scorer)], settings, query)
    }

    #[inline(never)]
    fn search_line(&mut self, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        let SearchRequest { turn, weights, settings, query } = request;
        // The value of a win is measured at load, unless the script has changed the search method during play.
        let win = settings.win().unwrap_or_else(|| calibrate_win_value(weights));
        let properties = weights.program.rules.properties();
        let scale = Scale::new(&properties.objective, win);
        let query = Query { seed: mix(query.seed, turn.move_number()), ..query };
        // The number of threads changes what these searches find, so only the clock lets the machine's cores cap it.
        let most = if settings.time.is_some() { limits::LINE_THREADS.min(*CORES) } else { limits::LINE_THREADS };
        self.keep_helpers(if weights.program.usage.prints { 1 } else { settings.threads.min(most) }, weights);
        let mut parts = Vec::new();
        for Helper { workspace, spare_tree, line } in &mut self.helpers {
            let tree = turn.position.tree(turn.seat, spare_tree.take())?;
            parts.push((
                line_of(turn, properties.secrets, &mut **spare_tree.insert(tree), line)?,
                workspace.scorer(weights),
            ));
        }
        let helpers = parts.iter_mut().map(|(line, scorer)| Walker::new(&mut **line, scorer, turn.seat, scale));
        let (mut scorer, mut home) = (self.workspace.scorer(weights), None);
        let walker = Walker::new(line_of(turn, properties.secrets, tree, &mut home)?, &mut scorer, turn.seat, scale);
        self.searcher.search_line(walker, &mut Vec::from_iter(helpers), settings, query)
    }

    fn keep_helpers(&mut self, threads: usize, weights: &Weights) {
        let new_helper = || Helper { workspace: Workspace::new(&weights.program), spare_tree: None, line: None };
        self.helpers.resize_with(threads - 1, new_helper);
    }

    fn search_with_helpers(&mut self, request: SearchRequest<'_>, tree: &mut dyn Tree) -> Result<SearchResult> {
        let SearchRequest { turn, weights, settings, query } = request;
        self.keep_helpers(settings.threads.min(*CORES), weights);
        let mut trees = vec![tree];
        let mut scorers = vec![self.workspace.scorer(weights)];
        for Helper { workspace, spare_tree, .. } in &mut self.helpers {
            let tree = turn.position.tree(turn.seat, spare_tree.take())?;
            trees.push(&mut **spare_tree.insert(tree));
            scorers.push(workspace.scorer(weights));
        }
        let mut workers: Vec<Worker<'_>> =
            trees.into_iter().zip(&mut scorers).map(|(tree, scorer)| worker(tree, scorer)).collect();
        self.searcher.search(&mut workers, settings, query)
    }
}

#[inline(always)]
fn worker<'a>(tree: &'a mut dyn Tree, scorer: &'a mut ScriptScorer<'_>) -> Worker<'a> {
    Worker { tree, shortcuts: scorer.shortcuts(), scorer }
}

/// Runs the search behind `turn.search()`, with `keys` changed, and charges its nodes to the script.
pub fn rank_moves(
    turn: Turn<'_>,
    query: Query<'_>,
    keys: &SearchKeys,
    weights: &Arc<Weights>,
) -> Result<Vec<RankedMove>> {
    let program = &*weights.program;
    let mut setup = weights.search.clone();
    setup.set_all(keys, &program.rules)?;
    let downgraded = program.downgraded(turn.position);
    let turn = Turn { position: downgraded.as_deref().unwrap_or(turn.position), ..turn };
    let mut tree = turn.position.tree(turn.seat, None)?;
    let mut workers = SearchWorkers::new(program, SPARE_SEARCHER.take().unwrap_or_default());
    let moves_before = meter::moves_made();
    let cap = meter::moves_allowed().map(|allowed| allowed.saturating_sub(moves_before));
    let request = SearchRequest { turn, weights, settings: &setup.settings, query: Query { cap, ..query } };
    let (found, bytes) = with_allocated_bytes(|| workers.search(request, &mut *tree));
    let found = found?;
    SPARE_SEARCHER.set((!SearchWorkers::was_large(found.nodes, bytes)).then_some(workers.searcher));
    // Charge the search's nodes to the script, less the lookahead that its hooks were already charged for. Each
    // ranked move costs at least one node, even if the budget had no room for it.
    let nodes = found.nodes.max(found.ranking.len() as u64);
    meter::count_moves(nodes.saturating_sub(meter::moves_made() - moves_before))?;
    Ok(found.ranking)
}

/// Estimates the value of a win in the units of these weights' evaluation, by sampling evaluations in random games. The
/// estimate depends only on the weights and the rules, and is not charged to any decision's budget.
pub fn calibrate_win_value(weights: &Arc<Weights>) -> f64 {
    let program = &*weights.program;
    let mut workspace = Workspace::new(program);
    let mut scorer = workspace.scorer(weights);
    if !scorer.has_evaluation() && !scorer.has_rewards() {
        return 1.0;
    }
    let rules = &program.rules;
    let measure = || {
        let start = rules.set.set_up(&GivenPosition { seed: Some(0), ..GivenPosition::default() })?;
        let Actor::Seat(seat) = start.actor() else { return Ok(1.0) };
        let view = view_of(&*start, seat)?;
        let scale = Scale::new(&rules.properties().objective, UNBOUNDED_WIN);
        let mut tree = view.tree(seat, None)?;
        let mut home = None;
        let line = line_of(Turn { position: &*view, seat }, rules.properties().secrets, &mut *tree, &mut home)?;
        Ok(plotwright_search::calibrate_win_value(Walker::new(line, &mut scorer, seat, scale)))
    };
    // An error can be ignored here: the game will hit it again in play, where it is reported.
    engine::isolated(measure).unwrap_or(1.0)
}
