//! Values each decision of a game, for `review` and for the marks on the workbench's timeline.

use std::sync::Arc;

use plotwright_core::{Appraisal, Error, Move, Position, PreviousValue, Result, Turn, Valuation};
use plotwright_language::{Hook, meter, without_prints};
use plotwright_search::{Query, Scorer};

use super::search_workers::{SearchRequest, SearchWorkers};
use crate::strategy::weights::Weights;

#[derive(Default)]
pub struct Appraiser {
    /// The move that a stored game has at the next decision, whichever the script chooses.
    pub stored_move: Option<Move>,
    /// The last decision of the current move, and of the move before. In real time a move can be decided again.
    latest: Option<Decided>,
    previous: Option<Decided>,
    /// Whether the script has left any move to its search.
    has_searched: bool,
}

struct Decided {
    move_number: u64,
    played: Move,
    weights: Arc<Weights>,
    /// Kept only if a `plot` hook may change the weights.
    position: Option<Box<dyn Position>>,
}

/// What a decision's own search found.
#[derive(Clone, Copy)]
pub struct OwnSearch {
    pub chosen: Move,
    /// `None` unless the search chose among all the legal moves.
    pub value: Option<f64>,
}

/// The means to search with a decision's weights. These searches are not charged to the decision.
pub struct Valuer<'a> {
    pub workers: &'a mut SearchWorkers,
    pub weights: &'a Arc<Weights>,
    pub seed: u64,
    pub budget: Option<u64>,
}

impl Appraiser {
    /// Forgets the earlier decisions, since the script has changed or the game has gone back.
    pub fn forget(&mut self) {
        self.latest = None;
        self.previous = None;
    }

    /// Returns `None` if the script picks its moves without values, or if its search fails.
    pub fn appraise(&mut self, turn: Turn<'_>, own: OwnSearch, mut valuer: Valuer<'_>) -> Result<Option<Appraisal>> {
        let played = self.stored_move.take().unwrap_or(own.chosen);
        self.has_searched |= own.value.is_some();
        if !self.has_searched && !valuer.has_values() {
            return Ok(None);
        }
        let move_number = turn.move_number();
        let weights = valuer.weights.clone();
        let position = weights.program.hook(Hook::Plot).map(|_| turn.position.fork());
        let earlier = self.latest.replace(Decided { move_number, played, weights, position });
        if earlier.as_ref().is_some_and(|earlier| earlier.move_number != move_number) {
            self.previous = earlier;
        }
        let appraisal = without_prints(|| {
            let now = valuer.value(turn, own.value.map(|value| (own.chosen, value)), played)?;
            Ok(Appraisal { move_number, played, now, previous: self.previous_value(turn.seat, &mut valuer)? })
        });
        appraisal.map(Some).or_else(|error: Error| if error.is_fatal() { Err(error) } else { Ok(None) })
    }

    fn previous_value(&self, seat: usize, valuer: &mut Valuer<'_>) -> Result<PreviousValue> {
        Ok(match &self.previous {
            None => PreviousValue::Unknown,
            Some(Decided { weights, position: Some(position), played, .. })
                if !is_same_scale(weights, valuer.weights) =>
            {
                PreviousValue::Revalued(valuer.value(Turn { position: &**position, seat }, None, *played)?)
            }
            Some(_) => PreviousValue::SameScale,
        })
    }
}

fn is_same_scale(a: &Arc<Weights>, b: &Arc<Weights>) -> bool {
    Arc::ptr_eq(a, b) || (a.plot == b.plot && a.values == b.values && a.search.settings == b.search.settings)
}

impl Valuer<'_> {
    /// Whether the script says anything about how moves are to be valued.
    fn has_values(&mut self) -> bool {
        let scorer = self.workers.workspace.scorer(self.weights);
        scorer.has_evaluation() || scorer.has_rewards() || !self.weights.declarations.search.is_empty()
    }

    /// `known` is the best move and its value, if a search has found them already.
    fn value(&mut self, turn: Turn<'_>, known: Option<(Move, f64)>, played: Move) -> Result<Valuation> {
        let (best, value) = known.map_or_else(|| self.search(turn, &[]), Ok)?;
        if best == played {
            return Ok(Valuation { best, value, compared: None });
        }
        // A search of all the moves spends little on a poor one, so each of the two gets a whole search.
        let compared = [self.search(turn, &[best])?.1, self.search(turn, &[played])?.1];
        Ok(Valuation { best, value, compared: Some(compared) })
    }

    fn search(&mut self, turn: Turn<'_>, among: &[Move]) -> Result<(Move, f64)> {
        let Self { weights, seed, budget, .. } = *self;
        let downgraded = weights.program.downgraded(turn.position);
        let turn = Turn { position: downgraded.as_deref().unwrap_or(turn.position), ..turn };
        meter::start_decision();
        if let Some(budget) = budget {
            meter::allow_moves(budget);
        }
        let query = Query { among, wants_value: true, seed, cap: budget, ..Query::default() };
        let request = SearchRequest { turn, weights, settings: &weights.search.settings, query };
        let found = self.workers.search(request, &mut *turn.position.tree(turn.seat, None)?)?;
        Ok((found.best.ok_or_else(|| Error::input("there is no legal move"))?, found.value))
    }
}
