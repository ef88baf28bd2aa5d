//! What compiled code is given.

use std::mem::offset_of;

use plotwright_core::{MoveBatch, Rng};

use crate::ir::CELL_BYTES;
use crate::{Explorer, Vocabulary};

/// What a hook for lines reads: the number of ranks, then up to eight of them.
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
    pub depth: i64,
    /// The move or the seat that a function of a game is given.
    pub argument: i64,
    /// 0 for none, then each plot in order.
    pub plot: i64,
    /// Falls from 0 as loops run.
    pub fuel: i64,
    /// The level at which this call has had its share.
    pub fuel_floor: i64,
    pub fuel_at_check: i64,
    /// Whether the code stopped only to let the budgets be checked.
    pub is_paused: Flag,
    /// How many interpreted calls enclose it.
    pub call_level: i64,
    pub batches_held: i64,
    pub batch: Option<&'a dyn MoveBatch>,
    pub words: Vocabulary<'a>,
    /// `None` for a game's code, and for a strategy's that holds no handles and draws no random numbers.
    pub explorer: Option<Explorer<'a>>,
    /// What a game's `guess` draws from.
    pub luck: Option<&'a mut Rng>,
}

/// A boolean that fills a cell.
#[repr(C, align(8))]
pub struct Flag(pub bool);

/// The cell of each field of the context.
pub mod field {
    use super::{CELL_BYTES, Context, offset_of};

    macro_rules! cells {
        ($($name:ident = $field:ident),*) => {
            $(pub const $name: usize = offset_of!(Context<'_>, $field) / CELL_BYTES as usize;)*
        };
    }
    cells!(INPUT = input, STRIDE = stride, WEIGHTS = weights, DATA = data, OUT = out);
    cells!(DEPTH = depth, PLOT = plot, FUEL = fuel, FUEL_FLOOR = fuel_floor, IS_PAUSED = is_paused);
    cells!(CALL_LEVEL = call_level, BATCHES_HELD = batches_held, CELLS = cells, ARGUMENT = argument);
}
