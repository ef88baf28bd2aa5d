//! Calls compiled code, and enforces the limits on its operations and time.

use std::ops::Range;

use plotwright_core::{Error, Moment, MoveBatch, Result, ValueCache, limits};
use plotwright_language::{meter, random};

use crate::context::{Context, OPERATIONS_BETWEEN_CHECKS};
use crate::explorer::BatchPool;
use crate::lower::MAX_RECURSION;
use crate::{BatchAtDepth, Compiled, Explorer, PrimitiveColumns, StringTable, heap};

/// The arguments for scoring one batch of moves with a compiled hook.
pub struct HookCall<'a> {
    /// Every column of the game's layout, `stride` apart.
    pub columns: &'a [f64],
    pub stride: usize,
    pub weights: &'a [f64],
    pub primitives: &'a dyn PrimitiveColumns,
    pub plot: Option<usize>,
    pub depth: u32,
    pub batch: Option<&'a dyn MoveBatch>,
}

/// The arguments for running a compiled function in place of a call by the interpreter.
pub struct FunctionCall<'a> {
    /// The encoded arguments, concatenated, in the shapes that the function was compiled for.
    pub arguments: &'a [u64],
    /// The batches that the arguments' handles refer to.
    pub batches: &'a [BatchAtDepth<'a>],
    pub words: &'a StringTable,
    pub weights: &'a [f64],
    pub primitives: &'a dyn PrimitiveColumns,
    pub plot: Option<usize>,
    /// The interpreter's call depth at this call.
    pub level: usize,
}

/// Runs compiled code, and counts the operations that it spends on the current decision.
#[derive(Default)]
pub struct Machine {
    spent: i64,
    spent_at_check: i64,
    /// The number of moves and boards that hooks have scored.
    lanes: i64,
    pool: BatchPool,
    /// The grids that the running hook reads.
    cells: Vec<i64>,
    /// A cache of the scores of board rows and columns that no precomputed table covers.
    pub lines: ValueCache,
    /// How many hook calls have bailed to the interpreter.
    pub bails: u64,
}

impl Machine {
    pub fn start_decision(&mut self) {
        self.spent = 0;
        self.spent_at_check = 0;
        self.lanes = 0;
    }

    /// Scores the lanes from `first` on. Returns the lane at which it bailed, or the number of lanes.
    #[inline]
    pub fn run(&mut self, hook: &Compiled, call: &HookCall<'_>, first: usize, out: &mut [f64]) -> Result<usize> {
        // Compiled code checks every index that it computes, but trusts these buffer sizes, so verify them here.
        let is_in_bounds = first <= out.len()
            && out.len() <= call.stride
            && hook.columns.saturating_mul(call.stride) <= call.columns.len()
            && hook.weights <= call.weights.len();
        if !is_in_bounds {
            return Err(Error::script("a compiled hook was given a batch of another game"));
        }
        if !hook.grids.is_empty() {
            self.fill_grids(hook, call, first..out.len());
        }
        let mut lane = first;
        loop {
            let run = heap::freeing_afterwards(hook.uses_heap, || {
                if hook.uses_explorer {
                    self.explore(hook, call, lane, out)
                } else {
                    Ok(self.score(hook, call, lane, out))
                }
            })?;
            self.spent += hook.cost * (run.reached - lane) as i64 + run.fuel_spent;
            self.lanes += (run.reached - lane) as i64;
            if self.spent - self.spent_at_check > OPERATIONS_BETWEEN_CHECKS {
                self.check_budgets()?;
            }
            lane = run.reached;
            if !run.is_paused {
                break;
            }
        }
        self.bails += u64::from(lane < out.len());
        Ok(lane)
    }

    fn fill_grids(&mut self, hook: &Compiled, call: &HookCall<'_>, lanes: Range<usize>) {
        for (number, grid) in hook.grids.iter().enumerate() {
            let room = (number + 1) * call.stride * grid.cells();
            if self.cells.len() < room {
                self.cells.resize(room, 0);
            }
            let start = (number * call.stride + lanes.start) * grid.cells();
            let out = &mut self.cells[start..][..lanes.len() * grid.cells()];
            if let Some(squares) = call.batch.and_then(|batch| batch.squares()) {
                squares.fill_cells(grid.primitive, grid.moment, lanes.start, out);
            }
        }
    }

    #[inline(always)]
    fn score(&self, hook: &Compiled, call: &HookCall<'_>, first: usize, out: &mut [f64]) -> Run {
        let mut context = context_for(hook, call, &self.cells, out);
        // SAFETY: the code touches only the lanes, columns, grids and weights whose sizes `run` has checked or set.
        let reached = unsafe { (hook.code.entry)(&mut context, first, out.len()) };
        Run { reached, fuel_spent: -context.fuel, is_paused: context.is_paused.0 }
    }

    /// Runs a hook that looks ahead. It goes lane by lane, so that the moves of a lane that bails are not counted
    /// twice.
    fn explore(&mut self, hook: &Compiled, call: &HookCall<'_>, first: usize, out: &mut [f64]) -> Result<Run> {
        let given = call.batch.map(|batch| BatchAtDepth { batch, depth: call.depth });
        let mut context = context_for(hook, call, &self.cells, out);
        context.explorer = Some(Explorer::new(&mut self.pool, given.as_slice(), call.primitives));
        let mut lane = first;
        while lane < out.len() {
            // SAFETY: as in `score`.
            let is_scored = unsafe { (hook.code.entry)(&mut context, lane, lane + 1) } > lane;
            if !is_scored {
                break;
            }
            let Some(explorer) = &mut context.explorer else { break };
            meter::count_moves(std::mem::take(&mut explorer.moves_made))?;
            explorer.sweep(0);
            context.batches_held = 0;
            lane += 1;
        }
        let run = Run { reached: lane, fuel_spent: -context.fuel, is_paused: context.is_paused.0 };
        self.pool.trim();
        Ok(run)
    }

    /// Runs a function and passes the cells of its result to `read`. Returns `None` if the code bails or `read` fails.
    /// In that case no random number has been consumed, so the interpreter can repeat the call.
    pub fn call<T>(
        &mut self,
        function: &Compiled,
        call: &FunctionCall<'_>,
        read: impl FnOnce(&[u64], &Explorer<'_>) -> Option<T>,
    ) -> Option<T> {
        let value = heap::freeing_afterwards(function.uses_heap, || self.call_and_read(function, call, read));
        self.pool.trim();
        value
    }

    fn call_and_read<T>(
        &mut self,
        function: &Compiled,
        call: &FunctionCall<'_>,
        read: impl FnOnce(&[u64], &Explorer<'_>) -> Option<T>,
    ) -> Option<T> {
        let is_in_bounds = function.columns <= call.arguments.len() && function.weights <= call.weights.len();
        if !is_in_bounds || call.level >= MAX_RECURSION || self.spent > limits::COMPILED_DECISION_OPERATIONS {
            return None;
        }
        let mut result = vec![0; function.result.cells()];
        let mut explorer = Explorer::new(&mut self.pool, call.batches, call.primitives);
        explorer.rng = Some(random::lent()?);
        let mut context = function.context(call.weights, call.plot);
        context.input = call.arguments.as_ptr();
        context.out = result.as_mut_ptr();
        context.fuel_floor = -limits::COMPILED_CALL_OPERATIONS;
        context.call_level = call.level as i64;
        context.words.given = Some(call.words);
        context.explorer = Some(explorer);
        // SAFETY: the code reads arguments and weights whose sizes are checked above, and writes a result of its shape.
        let has_returned = unsafe { (function.code.entry)(&mut context, 0, 1) } == 1;
        self.spent += function.cost - context.fuel;
        if !has_returned {
            return None;
        }
        let explorer = context.explorer?;
        let value = read(&result, &explorer)?;
        meter::count_moves(explorer.moves_made).ok()?;
        if explorer.moves_made > 0 {
            meter::note_look_ahead();
        }
        random::commit_stream(explorer.rng?);
        Some(value)
    }

    #[cold]
    fn check_budgets(&mut self) -> Result<()> {
        self.spent_at_check = self.spent;
        if self.spent > limits::COMPILED_DECISION_OPERATIONS + self.lanes * limits::OPERATIONS_FOR_A_SCORE {
            return Err(meter::decision_budget_spent());
        }
        meter::check_time()
    }
}

/// How far one entry into a hook's code got before it finished, bailed or paused.
struct Run {
    reached: usize,
    fuel_spent: i64,
    is_paused: bool,
}

#[inline(always)]
fn context_for<'a>(hook: &'a Compiled, call: &HookCall<'a>, cells: &[i64], out: &mut [f64]) -> Context<'a> {
    let mut context = hook.context(call.weights, call.plot);
    context.input = call.columns.as_ptr().cast();
    context.stride = call.stride as i64;
    context.cells = cells.as_ptr();
    context.out = out.as_mut_ptr().cast();
    context.depth = call.depth.into();
    context.batch = call.batch;
    if let Some(layout_id) = hook.state_before {
        context.state_before = crate::natives::state(&context, crate::Handle::new(0, 0, Moment::Before), 0, layout_id);
    }
    context
}
