//! The boundary with compiled code: what it is given, what it may call, and the call itself.

use std::mem::offset_of;

use super::CompiledHook;
use super::ir::CELL_BYTES;
use crate::game::{Moment, MoveBatch};
use crate::script::meter;
use crate::script::weights::Weights;
use crate::{Error, Result, limits};

/// What `line` reads: the number of ranks, then up to eight of them.
pub const LINE_COLUMNS: usize = 9;
/// What an integer helper returns when it has no answer.
pub const NO_ANSWER: i64 = i64::MIN;
/// After this many operations compiled code pauses between lanes, so that budgets can be checked.
pub const OPERATIONS_BETWEEN_CHECKS: i64 = 1 << 18;

/// One batch to score.
pub struct HookCall<'a> {
    /// Every column of the game's layout, `stride` apart.
    pub columns: &'a [f64],
    pub stride: usize,
    pub weights: &'a Weights,
    pub depth: u32,
    pub steps: Option<&'a dyn MoveBatch>,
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
    /// Falls from 0 as loops run.
    fuel: i64,
    /// The level at which this call has had its share.
    fuel_floor: i64,
    /// Whether the code stopped only to let the budgets be checked.
    is_paused: Flag,
    steps: Option<&'a dyn MoveBatch>,
}

/// A boolean that fills a cell.
#[repr(C, align(8))]
struct Flag(bool);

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

/// Runs compiled hooks, and keeps their budget.
#[derive(Default)]
pub struct Machine {
    spent: i64,
    spent_at_check: i64,
    /// Calls handed to the interpreter.
    #[cfg(test)]
    pub bails: u64,
}

impl Machine {
    pub fn start_decision(&mut self) {
        self.spent = 0;
        self.spent_at_check = 0;
    }

    /// Scores the lanes from `first` on. Returns the lane at which it bailed, or the number of lanes.
    #[inline]
    pub fn run(&mut self, hook: &CompiledHook, run: &HookCall<'_>, first: usize, out: &mut [f64]) -> Result<usize> {
        // The code checks every index that it computes, and trusts these sizes.
        let is_in_bounds = first <= out.len()
            && out.len() <= run.stride
            && hook.columns.saturating_mul(run.stride) <= run.columns.len()
            && hook.weights <= run.weights.values.len();
        if !is_in_bounds {
            return Err(Error::script("a compiled hook was given a batch of another game"));
        }
        let mut lane = first;
        loop {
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
                is_paused: Flag(false),
                steps: run.steps,
            };
            // SAFETY: the code touches only the lanes, columns and weights whose sizes are checked above.
            let reached = unsafe { (hook.code.entry)(&mut context, lane, out.len()) };
            self.spent += hook.cost * (reached - lane) as i64 - context.fuel;
            if self.spent - self.spent_at_check > OPERATIONS_BETWEEN_CHECKS {
                self.check_budgets()?;
            }
            lane = reached;
            if !context.is_paused.0 {
                break;
            }
        }
        #[cfg(test)]
        {
            self.bails += u64::from(lane < out.len());
        }
        Ok(lane)
    }

    #[cold]
    fn check_budgets(&mut self) -> Result<()> {
        self.spent_at_check = self.spent;
        if self.spent > limits::COMPILED_DECISION_OPERATIONS {
            return Err(meter::decision_budget_spent());
        }
        meter::check_time()
    }
}

pub extern "C" fn cell(context: &Context<'_>, primitive: usize, is_after: i64, lane: usize, a: i64, b: i64) -> i64 {
    let moment = if is_after == 0 { Moment::Before } else { Moment::After };
    context.steps.and_then(|steps| steps.cell(primitive, moment, lane, a, b)).unwrap_or(NO_ANSWER)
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
