//! The call into compiled code, and its budget.

use super::compiled::CompiledHook;
use super::context::{Context, Flag, OPERATIONS_BETWEEN_CHECKS};
use crate::game::MoveBatch;
use crate::script::sandbox::meter;
use crate::{Error, Result, limits};

/// One batch to score.
pub struct HookCall<'a> {
    /// Every column of the game's layout, `stride` apart.
    pub columns: &'a [f64],
    pub stride: usize,
    pub weights: &'a [f64],
    pub plot: Option<usize>,
    pub depth: u32,
    pub batch: Option<&'a dyn MoveBatch>,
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
    pub fn run(&mut self, hook: &CompiledHook, call: &HookCall<'_>, first: usize, out: &mut [f64]) -> Result<usize> {
        // The code checks every index that it computes, and trusts these sizes.
        let is_in_bounds = first <= out.len()
            && out.len() <= call.stride
            && hook.columns.saturating_mul(call.stride) <= call.columns.len()
            && hook.weights <= call.weights.len();
        if !is_in_bounds {
            return Err(Error::script("a compiled hook was given a batch of another game"));
        }
        let mut lane = first;
        loop {
            let mut context = Context {
                columns: call.columns.as_ptr(),
                stride: call.stride as i64,
                weights: call.weights.as_ptr(),
                data: hook.data.as_ptr(),
                out: out.as_mut_ptr(),
                depth: call.depth.into(),
                plot: call.plot.map_or(0, |plot| plot as i64 + 1),
                fuel: 0,
                fuel_floor: 0,
                is_paused: Flag(false),
                batch: call.batch,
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
