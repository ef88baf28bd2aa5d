//! A compiled function: its machine code, and what is needed to call it.

use std::ops::Deref;
use std::sync::Arc;

use plotwright_core::{Error, Result, Rng, limits};
use plotwright_language::plain;

use crate::backend::Code;
use crate::context::{Context, Flag};
use crate::{Lowered, StringTables, backend};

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
        let code = backend::code(std::mem::take(&mut lowered.functions));
        let code = code.map_err(|cause| interpreted(name, &format!("no machine code can be made here ({cause})")))?;
        Ok(Self { code, lowered })
    }

    /// Runs a game's function that was compiled for `Target::Rule`. `state` must have been written for the same layout,
    /// by such code or by `write_state`. Returns false if it bails, which leaves `out` and `rng` unspecified.
    #[inline]
    pub fn run_rule(&self, state: &[u64], argument: i64, rng: Option<&mut Rng>, out: &mut [u64]) -> bool {
        if state.len() != self.columns || out.len() < self.result_cells {
            return false;
        }
        let mut context = self.context(&[], None);
        context.input = state.as_ptr();
        context.argument = argument;
        context.out = out.as_mut_ptr();
        context.fuel_floor = -(limits::CALL_OPERATIONS as i64);
        context.rng = rng;
        // SAFETY: the code reads one state and writes one result, whose sizes are checked above. The lengths in a state
        // were checked when it was written.
        unsafe { (self.code.entry)(&mut context, 0, 1) == 1 }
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
            depth: 0,
            argument: 0,
            plot: plot.map_or(0, |plot| plot as i64 + 1),
            fuel: 0,
            fuel_floor: 0,
            fuel_at_check: 0,
            is_paused: Flag(false),
            call_level: 0,
            batches_held: 0,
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
