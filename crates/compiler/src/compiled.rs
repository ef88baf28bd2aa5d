//! A compiled function, and the two steps that produce it: lowering to IR, and code generation.

use std::sync::Arc;

use plotwright_core::{Error, Result};
use plotwright_language::{Declarations, Function, LoadedScript, Slot, plain};

use crate::backend::Code;
use crate::context::{Context, Flag};
use crate::layout::CellGrid;
use crate::lower::{Lowered, Target};
use crate::{Input, Shape, Vocabulary, Words, backend, lower};

pub struct Compiled {
    /// The columns that must be computed before it runs.
    pub inputs: Vec<Input>,
    pub(super) grids: Vec<CellGrid>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    pub code: Arc<Code>,
    pub words: Words,
    /// Of a `Target::Call`.
    pub result: Shape,
    pub grows_arrays: bool,
    /// It holds boards by their handles.
    pub(super) uses_explorer: bool,
    /// Constant arrays and maps.
    data: Vec<u64>,
    /// What one call is charged, loops and recursion aside.
    pub(super) cost: i64,
    /// How many columns a batch must have for it, and how many weights.
    pub columns: usize,
    pub(super) weights: usize,
    /// Of a `Target::Rule`.
    pub(super) result_cells: usize,
}

/// Lowers a function to IR. An error is only a notice for the user, since the function still runs interpreted.
pub fn lower_function(
    target: Target<'_>,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered> {
    lower::lower(target, function, script, declarations).map_err(|refusal| {
        let notice = interpreted(&function.name, &format!("the compiler does not handle {}", refusal.what));
        script.linked.place(notice.help("\"What compiles\" in docs/scripts.md lists what it does"), refusal.at)
    })
}

impl Compiled {
    /// Generates machine code. An error is a notice, as in `lower_function`, but has no source location yet.
    pub fn new(name: &str, lowered: Lowered) -> Result<Self> {
        let code = backend::code(lowered.functions);
        let code = code.map_err(|cause| interpreted(name, &format!("no machine code can be made here ({cause})")))?;
        Ok(Self {
            inputs: lowered.inputs,
            grids: lowered.grids,
            weights_read: lowered.weights_read,
            reads_plot: lowered.reads_plot,
            code,
            words: lowered.words,
            result: lowered.result,
            grows_arrays: lowered.grows_arrays,
            uses_explorer: lowered.uses_explorer,
            data: lowered.data,
            cost: lowered.cost,
            columns: lowered.columns,
            weights: lowered.weights,
            result_cells: lowered.result_cells,
        })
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
            words: Vocabulary { own: &self.words, given: None },
            explorer: None,
            rng: None,
        }
    }
}

pub fn interpreted(function: &str, cause: &str) -> Error {
    Error::script(format!("`{}` runs interpreted, because {cause}", plain(function)))
        .note("each call then takes 100 to 1,000 times as long")
}
