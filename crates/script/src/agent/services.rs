//! What a program does for the values that it has handed to its script.

use std::cell::Cell;
use std::sync::Arc;

use plotwright_compiler::Machine;
use plotwright_core::{Result, Turn};
use plotwright_language::{SearchKeys, meter, weighed};
use plotwright_search::{Query, RankedMove, Searcher};

use super::search_workers::{Crew, Errand};
use crate::strategy::program::Program;
use crate::strategy::weights::{Request, Services, Weights};

thread_local! {
    /// The searcher is reused because its tables are large. Their old contents never affect a result.
    static SPARE_SEARCHER: Cell<Option<Searcher>> = const { Cell::new(None) };
}

impl Services for Program {
    fn sum_lines(&self, request: Request<'_>, weights: &Arc<Weights>, machine: &mut Machine) -> Result<()> {
        self.fill_line_totals(request, weights, machine)
    }

    fn run_model(&self, request: Request<'_>, weights: &Arc<Weights>) -> Result<()> {
        self.fill_learned(request, weights)
    }

    fn rank_moves(
        &self,
        turn: Turn<'_>,
        query: Query<'_>,
        keys: &SearchKeys,
        weights: &Arc<Weights>,
    ) -> Result<Vec<RankedMove>> {
        let mut setup = weights.search.clone();
        setup.set_all(keys, &self.rules)?;
        let mut tree = turn.position.tree(turn.seat, None)?;
        let mut crew = Crew::new(self, SPARE_SEARCHER.take().unwrap_or_default());
        let moves_before = meter::moves_made();
        let errand = Errand { turn, program: self, weights, settings: &setup.settings };
        let cap = meter::moves_allowed().map(|allowed| allowed.saturating_sub(moves_before));
        let (found, bytes) = weighed(|| crew.search(errand, &mut *tree, Query { cap, ..query }));
        let found = found?;
        SPARE_SEARCHER.set((!Crew::was_large(found.nodes, bytes)).then_some(crew.searcher));
        // Charge the search's nodes to the script, less the lookahead that its hooks were already charged for. Each
        // ranked move costs at least one node, even if the budget had no room for it.
        let nodes = found.nodes.max(found.ranking.len() as u64);
        meter::count_moves(nodes.saturating_sub(meter::moves_made() - moves_before))?;
        Ok(found.ranking)
    }
}
