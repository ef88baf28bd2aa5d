//! The `Context` struct, through which compiled code gets its inputs and returns its results.

use std::mem::offset_of;

use plotwright_core::{MoveBatch, Rng};

use crate::ir::CELL_BYTES;
use crate::{Explorer, StringTables};

/// The columns of a hook that scores one board row or column: its length, then up to eight tile ranks.
pub const LINE_COLUMNS: usize = 9;
/// After this many operations compiled code pauses between lanes, so that budgets can be checked.
pub const OPERATIONS_BETWEEN_CHECKS: i64 = 1 << 18;

#[repr(C)]
pub struct Context<'a> {
    /// A batch's columns, or a call's arguments.
    pub input: *const u64,
    pub stride: i64,
    /// The `CellGrid`s that the code reads.
    pub cells: *const i64,
    pub weights: *const f64,
    pub data: *const u64,
    /// A score for each lane, or a call's result.
    pub out: *mut u64,
    /// Where a fused step writes who is to move, and the legal moves.
    pub turn: *mut i64,
    pub depth: i64,
    /// The integer argument of a game's function: a move or a seat.
    pub argument: i64,
    /// The active plot's index plus 1, or 0 if there is none.
    pub plot: i64,
    /// Minus the number of operations spent. It starts at 0, and loops subtract from it.
    pub fuel: i64,
    /// The call bails when `fuel` falls below this.
    pub fuel_floor: i64,
    pub fuel_at_check: i64,
    /// Whether the code stopped only to let the budgets be checked.
    pub is_paused: Flag,
    /// The interpreter's call depth at this call.
    pub call_level: i64,
    pub batches_held: i64,
    /// The address of the state before the batch's moves, if the code reads that.
    pub state_before: i64,
    pub batch: Option<&'a dyn MoveBatch>,
    pub words: StringTables<'a>,
    /// Present only for strategy code that may hold handles or draw random numbers.
    pub explorer: Option<Explorer<'a>>,
    /// The random number generator for a game's `guess` function.
    pub rng: Option<&'a mut Rng>,
}

/// A boolean padded to a whole 8-byte cell.
#[repr(C, align(8))]
pub struct Flag(pub bool);

/// The offsets, in cells, of the fields that compiled code accesses.
pub mod field {
    use super::{CELL_BYTES, Context, offset_of};

    macro_rules! cells {
        ($($name:ident = $field:ident),*) => {
            $(pub const $name: usize = offset_of!(Context<'_>, $field) / CELL_BYTES as usize;)*
        };
    }
    cells!(INPUT = input, STRIDE = stride, WEIGHTS = weights, DATA = data, OUT = out, TURN = turn);
    cells!(DEPTH = depth, PLOT = plot, FUEL = fuel, FUEL_FLOOR = fuel_floor, IS_PAUSED = is_paused);
    cells!(CALL_LEVEL = call_level, BATCHES_HELD = batches_held, CELLS = cells, ARGUMENT = argument);
    cells!(STATE_BEFORE = state_before);
}
