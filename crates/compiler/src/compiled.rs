//! A compiled function: its machine code, and what is needed to call it.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

use plotwright_core::{Error, Result, Rng, limits};
use plotwright_language::plain;

use crate::backend::Code;
use crate::context::{Context, Flag};
use crate::{Lowered, StringTables, backend, heap, passes};

/// A function's machine code. It dereferences to the [`Lowered`] that describes its inputs and result.
pub struct Compiled {
    pub code: Arc<Code>,
    /// Its `functions` are empty, because `code` has taken them.
    lowered: Lowered,
}

impl Deref for Compiled {
    type Target = Lowered;

    #[inline]
    fn deref(&self) -> &Lowered {
        &self.lowered
    }
}

impl Compiled {
    /// Generates machine code. An error is a notice, as in `lower_function`, but has no source location yet.
    pub fn new(name: &str, mut lowered: Lowered) -> Result<Self> {
        let functions = std::mem::take(&mut lowered.functions).into_iter();
        let code = backend::code(functions.map(|function| passes::optimise(function, &lowered)).collect());
        let code = code.map_err(|cause| interpreted(name, &format!("no machine code can be made here ({cause})")))?;
        Ok(Self { code, lowered })
    }

    /// Runs a game's function that was compiled for `Target::Rule`. `state` must have been written for the same layout,
    /// by such code or by `write_state`. Returns false if it bails, which leaves `out` and `rng` unspecified.
    #[inline(always)]
    pub fn run_rule<'a>(&'a self, state: &[u64], argument: i64, rng: Option<&'a mut Rng>, out: &mut [u64]) -> bool {
        self.run_on_state(
            state,
            argument,
            out,
            |context| context.rng = rng,
            self.turn_cells == 0 && self.weights == 0 && self.joint_cells == 0,
        )
    }

    /// Like `run_rule`, for a function of `RuleSignature::joint_moves`. `moves` is that array's cells.
    pub fn run_joint_rule(&self, state: &[u64], moves: &[u64], out: &mut [u64]) -> bool {
        let fits = moves.len() == self.joint_cells && !moves.is_empty();
        self.run_on_state(state, moves.as_ptr().expose_provenance() as i64, out, |_| {}, fits)
    }

    /// Like `run_rule`, for `Fusion::Step`. `turn` needs room for `turn_cells`.
    #[inline(always)]
    pub fn run_step(&self, state: &[u64], mv: i64, next: &mut [u64], turn: &mut [i64]) -> bool {
        let fits = turn.len() >= self.turn_cells && self.weights == 0;
        self.run_on_state(state, mv, next, |context| context.turn = turn.as_mut_ptr(), fits)
    }

    /// Like `run_step`, but changes `state` itself, which is left unspecified if the code bails.
    #[inline]
    pub fn run_step_in_place(&self, state: &mut [u64], mv: i64, turn: &mut [i64]) -> bool {
        let fits = self.can_run_in_place && turn.len() >= self.turn_cells && state.len() == self.columns;
        let cells = state.as_mut_ptr();
        // SAFETY: the sizes are checked, and code that can run in place reads its input before it writes anything else.
        fits && unsafe { self.run_at(cells, mv, cells, |context| context.turn = turn.as_mut_ptr()) }
    }

    /// Like `run_rule`, for `Fusion::Sum`. Returns `None` if it bails.
    #[inline]
    pub fn run_sum(&self, state: &[u64], seat: usize, weights: &[f64]) -> Option<f64> {
        let mut sum = [0];
        let fits = self.turn_cells == 0 && weights.len() >= self.weights;
        let has_run =
            self.run_on_state(state, seat as i64, &mut sum, |context| context.weights = weights.as_ptr(), fits);
        has_run.then_some(f64::from_bits(sum[0]))
    }

    /// `fits` says whether what `prepare` gives the context is large enough for the code.
    #[inline(always)]
    fn run_on_state<'a>(
        &'a self,
        state: &[u64],
        argument: i64,
        out: &mut [u64],
        prepare: impl FnOnce(&mut Context<'a>),
        fits: bool,
    ) -> bool {
        let fits = fits && state.len() >= self.columns && out.len() >= self.result_cells;
        // SAFETY: the sizes are checked above.
        fits && unsafe { self.run_at(state.as_ptr(), argument, out.as_mut_ptr(), prepare) }
    }

    /// # Safety
    ///
    /// `state` must hold a whole state, and `out` and the buffers that `prepare` gives must be large enough.
    #[inline(always)]
    unsafe fn run_at<'a>(
        &'a self,
        state: *const u64,
        argument: i64,
        out: *mut u64,
        prepare: impl FnOnce(&mut Context<'a>),
    ) -> bool {
        // This context owns no memory, so the time that dropping it would take is saved.
        let mut context = ManuallyDrop::new(self.context(&[], None));
        context.input = state;
        context.argument = argument;
        context.out = out;
        context.fuel_floor = -(limits::CALL_OPERATIONS as i64);
        prepare(&mut context);
        // SAFETY: the code reads one state and writes one result. The lengths in a state were checked when it was
        // written.
        heap::freeing_afterwards(
            self.uses_heap,
            #[inline(always)]
            || unsafe { (self.code.entry)(&mut context, 0, 1) == 1 },
        )
    }

    /// The string that a `Returns::Word` result stands for.
    pub fn text_of(&self, word: u64) -> String {
        StringTables { own: &self.words, given: None }.text(word as i64).into_owned()
    }

    /// Builds a context for a call. The caller must still set its input and output pointers.
    #[inline(always)]
    pub(super) fn context<'a>(&'a self, weights: &'a [f64], plot: Option<usize>) -> Context<'a> {
        Context {
            input: std::ptr::null(),
            stride: 0,
            cells: std::ptr::null(),
            weights: weights.as_ptr(),
            data: self.data.as_ptr(),
            out: std::ptr::null_mut(),
            turn: std::ptr::null_mut(),
            depth: 0,
            argument: 0,
            plot: plot.map_or(0, |plot| plot as i64 + 1),
            fuel: 0,
            fuel_floor: 0,
            fuel_at_check: 0,
            is_paused: Flag(false),
            call_level: 0,
            batches_held: 0,
            state_before: 0,
            batch: None,
            words: StringTables { own: &self.words, given: None },
            explorer: None,
            rng: None,
        }
    }
}

pub fn interpreted(function: &str, cause: &str) -> Error {
    Error::script(format!("`{}` runs interpreted, because {cause}", plain(function)))
        .note("each call then takes 100 to 1,000 times as long")
}
