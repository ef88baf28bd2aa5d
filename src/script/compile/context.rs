//! What compiled code is given, and the functions of the host's that it may call.

use std::mem::offset_of;

use super::ir::CELL_BYTES;
use crate::game::{Moment, MoveBatch};

/// What a hook for lines reads: the number of ranks, then up to eight of them.
pub const LINE_COLUMNS: usize = 9;
/// What an integer helper returns when it has no answer.
pub const NO_ANSWER: i64 = i64::MIN;
/// After this many operations compiled code pauses between lanes, so that budgets can be checked.
pub const OPERATIONS_BETWEEN_CHECKS: i64 = 1 << 18;

#[repr(C)]
pub struct Context<'a> {
    pub columns: *const f64,
    pub stride: i64,
    pub weights: *const f64,
    pub data: *const u64,
    pub out: *mut f64,
    pub depth: i64,
    /// 0 for none, then each plot in order.
    pub plot: i64,
    /// Falls from 0 as loops run.
    pub fuel: i64,
    /// The level at which this call has had its share.
    pub fuel_floor: i64,
    /// Whether the code stopped only to let the budgets be checked.
    pub is_paused: Flag,
    pub batch: Option<&'a dyn MoveBatch>,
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
    cells!(COLUMNS = columns, STRIDE = stride, WEIGHTS = weights, DATA = data, OUT = out);
    cells!(DEPTH = depth, PLOT = plot, FUEL = fuel, FUEL_FLOOR = fuel_floor, IS_PAUSED = is_paused);
}

pub extern "C" fn cell(context: &Context<'_>, primitive: usize, is_after: i64, lane: usize, a: i64, b: i64) -> i64 {
    let moment = if is_after == 0 { Moment::Before } else { Moment::After };
    context.batch.and_then(|batch| batch.cell(primitive, moment, lane, a, b)).unwrap_or(NO_ANSWER)
}

pub extern "C" fn power(base: i64, exponent: i64) -> i64 {
    u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)).unwrap_or(NO_ANSWER)
}

/// # Safety
///
/// `array` must point at a length that is followed by that many integers.
pub unsafe extern "C" fn sort(array: *mut i64) -> i64 {
    // SAFETY: the caller promises it.
    unsafe { std::slice::from_raw_parts_mut(array.add(1), *array as usize) }.sort_unstable();
    0
}
