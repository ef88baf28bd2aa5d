//! Calls a script's `situation`, which says all that a solved model tells apart.

use std::sync::Arc;

use plotwright_core::text::grouped;
use plotwright_core::{Error, MoveBatch, PrimitiveKind, Result, limits};
use plotwright_language::{describe, meter};
use rhai::Dynamic;

use super::scorer::Workspace;
use crate::Strategy;
use crate::bindings::subjects::SharedBatch;
use crate::strategy::program::{Program, Routine};
use crate::strategy::weights::Weights;

/// Each method takes a batch that holds just the board of the seat to move.
pub struct SituationReader {
    weights: Arc<Weights>,
    workspace: Workspace,
}

impl SituationReader {
    /// Returns `None` if the script has no `situation`.
    pub fn new(strategy: &Strategy) -> Option<Self> {
        let program = strategy.program();
        program
            .situation()
            .map(|_| Self { weights: strategy.weights(None).clone(), workspace: Workspace::new(program) })
    }

    /// Renews the script's budget of operations and time, as each decision does in play.
    pub fn start_decision(&self) {
        meter::start_decision();
    }

    /// The `situation_key` of `numbers`, which compiled code finds many times sooner.
    #[inline]
    pub fn key(&mut self, board: &dyn MoveBatch) -> Result<u64> {
        self.workspace.scorer(&self.weights).situation_key(board)
    }

    pub fn numbers(&self, board: &dyn MoveBatch) -> Result<Vec<i64>> {
        let program = &self.weights.program;
        let board = SharedBatch::new(board.share(), 0, &self.weights).step(0).board.as_subject(PrimitiveKind::Board);
        program.situation().map_or(Ok(Vec::new()), |routine| program.call_situation(routine, board, &self.weights))
    }

    /// Points an error at the function.
    pub fn blame(&self, error: Error) -> Error {
        let program = &self.weights.program;
        program.situation().into_iter().fold(error, |error, routine| program.script.linked.place(error, routine.at))
    }
}

impl Program {
    pub(crate) fn call_situation(&self, routine: &Routine, board: Dynamic, weights: &Arc<Weights>) -> Result<Vec<i64>> {
        self.call(routine, board, weights, None, |answer| numbers_of(&answer))
    }
}

fn numbers_of(answer: &Dynamic) -> Result<Vec<i64>> {
    let Ok(items) = answer.as_array_ref() else {
        return Err(Error::script(format!("`situation` must return an array of integers, not {}", describe(answer))));
    };
    if items.len() > limits::SITUATION_NUMBERS {
        let count = grouped(items.len());
        let limit = limits::SITUATION_NUMBERS;
        return Err(Error::script(format!("`situation` returned {count} numbers, and the limit is {limit}")));
    }
    let whole = |item: &Dynamic| {
        item.as_int().or_else(|_| item.as_bool().map(i64::from)).map_err(|_| {
            let help = if item.is_array() {
                "join arrays with `+`, as in `[board.round] + board.state.bets`"
            } else {
                "put a fraction in a band, as in `to_int(10 * board.strength)`"
            };
            Error::script(format!("`situation` returned an array that holds {}, which is no integer", describe(item)))
                .help(help)
        })
    };
    items.iter().map(whole).collect()
}
