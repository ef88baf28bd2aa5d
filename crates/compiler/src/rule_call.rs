//! The calls to a game's own functions. Each is given a flat state and one integer, and writes cells.

use plotwright_core::{Rng, limits};

use crate::{Compiled, Vocabulary};

impl Compiled {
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
        Vocabulary { own: &self.words, given: None }.text(word as i64).into_owned()
    }
}
