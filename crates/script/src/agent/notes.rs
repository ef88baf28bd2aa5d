//! Enforces the memory limit on a script's notes (`this`). A stored board or step counts as its whole batch of moves.

use std::collections::HashSet;
use std::sync::Arc;

use plotwright_core::Result;
use plotwright_language::check_kept_with;
use rhai::Dynamic;

use crate::bindings::subjects::{Board, SharedBatch, Step, Turn};
use crate::strategy::weights::Weights;

pub fn check_size(notes: &Dynamic) -> Result<()> {
    let mut counter = SizeCounter::default();
    check_kept_with(notes, "`this`", &mut |value| counter.bytes_of(value)).map_err(|error| {
        if counter.seen.is_empty() {
            return error;
        }
        error.help("a board or a step holds all the moves of its turn; keep only the numbers that you need of it")
    })
}

/// Adds up the bytes behind the host's values, counting each shared allocation once.
#[derive(Default)]
struct SizeCounter {
    seen: HashSet<*const ()>,
}

impl SizeCounter {
    fn bytes_of(&mut self, value: &Dynamic) -> usize {
        if let Some(board) = value.read_lock::<Board>() {
            self.batch(&board.shared)
        } else if let Some(step) = value.read_lock::<Step>() {
            self.batch(&step.board.shared)
        } else if let Some(weights) = value.read_lock::<Arc<Weights>>() {
            self.weights(&weights)
        } else if let Some(turn) = value.read_lock::<Turn>() {
            self.turn(&turn)
        } else if let Ok(items) = value.as_array_ref() {
            items.iter().map(|item| 64 + self.bytes_of(item)).sum()
        } else {
            0
        }
    }

    fn is_new<T: ?Sized>(&mut self, shared: &Arc<T>) -> bool {
        self.seen.insert(Arc::as_ptr(shared).cast())
    }

    fn batch(&mut self, shared: &Arc<SharedBatch>) -> usize {
        if self.is_new(shared) { shared.bytes() + self.weights(&shared.weights) } else { 0 }
    }

    fn weights(&mut self, weights: &Arc<Weights>) -> usize {
        if !self.is_new(weights) {
            return 0;
        }
        let table = weights.row_table.as_ref().filter(|table| self.is_new(table));
        // The factor of 5 allows for the lists of terms, which repeat each weight.
        size_of::<Weights>()
            + 5 * size_of_val(&weights.values[..])
            + table.map_or(0, |table| size_of_val(&*table.scores))
    }

    fn turn(&mut self, turn: &Turn) -> usize {
        if !self.is_new(&turn.fields) {
            return 0;
        }
        let root = turn.root.as_ref().map_or(0, |root| self.batch(&root.moves));
        root + turn.fields.values().map(|value| 64 + self.bytes_of(value)).sum::<usize>()
    }
}
