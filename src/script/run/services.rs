//! What a program does for the values that it has handed to its script.

use std::cell::Cell;
use std::sync::Arc;

use super::program::Program;
use super::scorer::Workspace;
use super::weights::{Request, Services, Weights};
use crate::Result;
use crate::game::{Move, Turn};
use crate::script::check::declarations::SearchKeys;
use crate::script::compile::Machine;
use crate::script::sandbox::meter;
use crate::search::{Query, RankedMove, Searcher};

thread_local! {
    /// Its tables are large, and no result depends on what they last held.
    static SPARE_SEARCHER: Cell<Option<Searcher>> = const { Cell::new(None) };
}

impl Services for Program {
    fn sum_lines(&self, request: Request<'_>, weights: &Arc<Weights>, machine: &mut Machine) -> Result<()> {
        self.fill_line_totals(request, weights, machine)
    }

    fn rank_moves(
        &self,
        turn: Turn<'_>,
        among: &[Move],
        keys: &SearchKeys,
        weights: &Arc<Weights>,
    ) -> Result<Vec<RankedMove>> {
        let mut setup = weights.search.clone();
        setup.set_all(keys, &self.rules)?;
        let mut tree = turn.position.tree(turn.seat, None);
        let mut workspace = Workspace::new(self);
        let mut searcher = SPARE_SEARCHER.take().unwrap_or_default();
        let moves_before = meter::moves_made();
        let query = Query { among, wants_ranking: true };
        let found = searcher.search(&mut *tree, &mut workspace.scorer(self, weights), &setup.settings, query)?;
        SPARE_SEARCHER.set(Some(searcher));
        // What its hooks looked ahead is among its nodes, and has been counted already.
        meter::count_moves(found.nodes - (meter::moves_made() - moves_before))?;
        Ok(found.ranking)
    }
}
