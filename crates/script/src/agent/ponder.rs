//! Pondering: searching until told to stop, with a doubling node budget. Each search starts from the best variations of
//! the one before.

use std::sync::atomic::Ordering::Relaxed;

use plotwright_core::{Error, Move, PonderListener, PonderUpdate, Result, Tree, Turn};
use plotwright_language::meter;
use plotwright_search::Query;

use super::answers::Chosen;
use super::search_workers::{SearchRequest, SearchWorkers};
use super::state::AgentState;

/// The node budget of the first search, small enough to finish well within one frame of a real-time game.
const FIRST_NODES: u64 = 2_000;
const VARIATIONS_KEPT: usize = 24;

#[derive(Default)]
pub struct Ponderer {
    /// The best variations of the last search, which the next one follows first.
    variations: Vec<Vec<Move>>,
    /// The agent's state after `plot` and `choose` ran. The agent adopts it only when a move is played.
    state: Option<AgentState>,
}

impl Ponderer {
    /// Reports a best move after each search. Returns when it is halted, or when more time would change nothing.
    pub fn ponder(
        &mut self,
        mut state: AgentState,
        workers: &mut SearchWorkers,
        turn: Turn<'_>,
        tree: &mut dyn Tree,
        listener: &mut PonderListener<'_>,
    ) -> Result<()> {
        let hook_results = state.begin_decision(turn, tree)?;
        let state = self.state.insert(state);
        let plot = state.plot_weights().plot_name();
        let mut nodes = meter::moves_made();
        let among = match hook_results.chosen {
            Chosen::Among(among) => among,
            Chosen::One(mv) => {
                (listener.hear)(PonderUpdate { mv, nodes, plot: plot.to_owned() });
                return Ok(());
            }
        };
        let weights = hook_results.adjusted.as_ref().unwrap_or(state.plot_weights());
        let mut settings = weights.search.settings.clone();
        let cap = state.nodes_left();
        if settings.has_budget() && cap.is_none() {
            settings.time = None;
            settings.nodes = Some(FIRST_NODES.min(settings.ponder));
        }
        loop {
            if cap.is_none() {
                meter::start_decision();
            }
            let halt = Some(listener.halt);
            let leads = if cap.is_none() { &self.variations[..] } else { &[] };
            let query = Query { among: &among, leads, lines_wanted: VARIATIONS_KEPT, cap, halt, ..Query::default() };
            let found = match workers.search(SearchRequest { turn, weights, settings: &settings, query }, tree) {
                Err(_) if listener.halt.load(Relaxed) => return Ok(()),
                found => found?,
            };
            nodes += found.nodes;
            let mv = found.best.ok_or_else(|| Error::input("there is no legal move"))?;
            (listener.hear)(PonderUpdate { mv, nodes, plot: plot.to_owned() });
            self.variations = found.lines;
            match settings.nodes {
                Some(budget) if budget < settings.ponder && cap.is_none() => {
                    settings.nodes = Some((2 * budget).min(settings.ponder))
                }
                _ => return Ok(()),
            }
        }
    }

    /// Advances the saved variations past `mv` and drops the others. Returns the state that the agent should adopt.
    pub fn play(&mut self, mv: Move) -> Option<AgentState> {
        self.variations.retain(|variation| variation.first() == Some(&mv));
        for variation in &mut self.variations {
            variation.remove(0);
        }
        self.state.take()
    }
}
