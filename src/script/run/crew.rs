//! The working memory of a strategy's searches, and the threads that share one.

use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use super::program::Program;
use super::scorer::{ScriptScorer, Workspace};
use super::weights::Weights;
use crate::Result;
use crate::game::{ForkedLine, Line, Tree, Turn, mix};
use crate::search::{Found, Query, Searcher, Settings, Walker, Worker};

/// More threads than this would only wait for each other.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// No decision depends on what it holds.
pub struct Crew {
    pub searcher: Searcher,
    pub workspace: Workspace,
    helpers: Vec<Helper>,
}

struct Helper {
    workspace: Workspace,
    spare_tree: Option<Box<dyn Tree>>,
}

/// What is to be searched, and how.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub turn: Turn<'a>,
    pub program: &'a Program,
    pub weights: &'a Arc<Weights>,
    pub settings: &'a Settings,
}

impl Crew {
    pub fn new(program: &Program, searcher: Searcher) -> Self {
        Self { searcher, workspace: Workspace::new(program), helpers: Vec::new() }
    }

    /// `tree` is rooted at the errand's turn.
    #[inline]
    pub fn search(&mut self, errand: Errand<'_>, tree: &mut dyn Tree, query: Query<'_>) -> Result<Found> {
        let Errand { program, weights, settings, .. } = errand;
        if settings.time.is_some() {
            program.clock.note_use();
        }
        if settings.walks_line() {
            return self.search_line(errand, tree, query);
        }
        // What a script prints belongs to one thread, and to one order.
        if settings.threads > 1 && !program.habits.prints {
            return self.search_with_helpers(errand, tree, query);
        }
        let mut scorer = self.workspace.scorer(program, weights);
        self.searcher.search(&mut [worker(tree, &mut scorer)], settings, query)
    }

    #[inline(never)]
    fn search_line(&mut self, errand: Errand<'_>, tree: &mut dyn Tree, query: Query<'_>) -> Result<Found> {
        let Errand { turn, program, weights, settings } = errand;
        let mut scorer = self.workspace.scorer(program, weights);
        let mut forked = None;
        let line: &mut dyn Line = match tree.line() {
            Some(line) => line,
            None => forked.insert(ForkedLine::new(turn)),
        };
        let query = Query { seed: mix(query.seed, turn.move_number()), ..query };
        self.searcher.search_line(Walker::new(line, &mut scorer, turn.seat), settings, query)
    }

    fn search_with_helpers(&mut self, errand: Errand<'_>, tree: &mut dyn Tree, query: Query<'_>) -> Result<Found> {
        let Errand { turn, program, weights, settings } = errand;
        let hire = || Helper { workspace: Workspace::new(program), spare_tree: None };
        self.helpers.resize_with(settings.threads.min(*CORES) - 1, hire);
        let mut trees = vec![tree];
        let mut scorers = vec![self.workspace.scorer(program, weights)];
        for Helper { workspace, spare_tree } in &mut self.helpers {
            let tree = turn.position.tree(turn.seat, spare_tree.take());
            trees.push(&mut **spare_tree.insert(tree));
            scorers.push(workspace.scorer(program, weights));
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
