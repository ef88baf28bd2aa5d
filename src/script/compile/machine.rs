//! The boundary with compiled code: what it is given, what it may call, and the call itself.

use std::mem::offset_of;

use super::CompiledHook;
use super::ir::CELL_BYTES;
use crate::game::{Side, Steps};
use crate::script::meter;
use crate::script::weights::Weights;
use crate::{Result, limits};

/// What `line` reads: the number of ranks, then up to eight of them.
pub const LINE_COLUMNS: usize = 9;
/// What an integer helper returns when it has no answer.
pub const NO_ANSWER: i64 = i64::MIN;

/// One batch to score.
pub struct Run<'a> {
    /// Every column of the game's layout, `stride` apart.
    pub columns: &'a [f64],
    pub stride: usize,
    pub weights: &'a Weights,
    pub depth: u32,
    pub steps: Option<&'a dyn Steps>,
}

#[repr(C)]
pub struct Context<'a> {
    columns: *const f64,
    stride: i64,
    weights: *const f64,
    data: *const u64,
    out: *mut f64,
    depth: i64,
    /// 0 for none, then each plot in order.
    plot: i64,
    /// Operations left in this decision, and the level at which this call has had its share.
    fuel: i64,
    fuel_floor: i64,
    steps: Option<&'a dyn Steps>,
}

/// The cell of each field of the context.
pub mod field {
    use super::{CELL_BYTES, Context, offset_of};

    macro_rules! cells {
        ($($name:ident = $field:ident),*) => {
            $(pub const $name: usize = offset_of!(Context<'_>, $field) / CELL_BYTES as usize;)*
        };
    }
    cells!(COLUMNS = columns, STRIDE = stride, WEIGHTS = weights, DATA = data, OUT = out);
    cells!(DEPTH = depth, PLOT = plot, FUEL = fuel, FUEL_FLOOR = fuel_floor);
}

/// Runs compiled hooks, and keeps their budget.
#[derive(Default)]
pub struct Machine {
    spent: i64,
    /// Calls handed to the interpreter.
    #[cfg(test)]
    pub bails: u64,
}

impl Machine {
    pub fn start_decision(&mut self) {
        self.spent = 0;
    }

    /// Scores the lanes from `first` on. Returns the lane at which it bailed, or the number of lanes.
    #[inline]
    pub fn run(&mut self, hook: &CompiledHook, run: &Run<'_>, first: usize, out: &mut [f64]) -> Result<usize> {
        if self.spent > limits::COMPILED_DECISION_OPERATIONS {
            return Err(meter::decision_budget_spent());
        }
        debug_assert!(out.len() <= run.stride);
        let mut context = Context {
            columns: run.columns.as_ptr(),
            stride: run.stride as i64,
            weights: run.weights.values.as_ptr(),
            data: hook.data.as_ptr(),
            out: out.as_mut_ptr(),
            depth: run.depth.into(),
            plot: run.weights.plot.map_or(0, |plot| plot as i64 + 1),
            fuel: 0,
            fuel_floor: 0,
            steps: run.steps,
        };
        // SAFETY: the hook was compiled for the contract of these weights, so its slots and columns
        // exist. It reads and writes only lanes below `out.len()`, and checks every computed index.
        let reached = unsafe { (hook.code.entry)(&mut context, first, out.len()) };
        self.spent += hook.cost * (reached - first) as i64 - context.fuel;
        #[cfg(test)]
        {
            self.bails += u64::from(reached < out.len());
        }
        Ok(reached)
    }
}

pub extern "C" fn cell(context: &Context<'_>, primitive: usize, is_after: i64, lane: usize, a: i64, b: i64) -> i64 {
    let side = if is_after == 0 { Side::Before } else { Side::After };
    context.steps.and_then(|steps| steps.cell(primitive, side, lane, a, b)).unwrap_or(NO_ANSWER)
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
