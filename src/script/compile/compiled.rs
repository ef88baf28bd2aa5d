//! A hook as machine code, and the two steps that make it.

use std::sync::Arc;

use super::backend::{self, Code};
use super::layout::Input;
use super::lower::{self, Lowered};
use crate::script::check::declarations::{Declarations, Slot};
use crate::script::check::hook::Hook;
use crate::script::load::script::LoadedScript;
use crate::script::syntax::tree::Function;
use crate::{Error, Result};

pub struct CompiledHook {
    /// The columns that must be computed before it runs.
    pub inputs: Vec<Input>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    pub code: Arc<Code>,
    /// Constant arrays and maps.
    pub(super) data: Vec<u64>,
    /// What one call is charged, loops and recursion aside.
    pub(super) cost: i64,
    /// How many columns a batch must have for it, and how many weights.
    pub columns: usize,
    pub(super) weights: usize,
}

/// The error is a notice for the user: the hook still runs, interpreted.
pub fn lower(hook: Hook, function: &Function, script: &LoadedScript, declarations: &Declarations) -> Result<Lowered> {
    lower::lower(hook, function, script, declarations).map_err(|refusal| {
        let notice = interpreted(hook, &format!("the compiler does not handle {}", refusal.what));
        script.linked.place(notice.help("\"What compiles\" in docs/scripts.md lists what it does"), refusal.at)
    })
}

impl CompiledHook {
    /// The error is such a notice too, with no place yet.
    pub fn new(hook: Hook, lowered: Lowered) -> Result<Self> {
        let Lowered { functions, inputs, weights_read, reads_plot, data, cost, columns, weights } = lowered;
        let code = backend::code(functions);
        let code = code.map_err(|cause| interpreted(hook, &format!("no machine code can be made here ({cause})")))?;
        Ok(Self { inputs, weights_read, reads_plot, code, data, cost, columns, weights })
    }
}

fn interpreted(hook: Hook, cause: &str) -> Error {
    Error::script(format!("`{}` runs interpreted, because {cause}", hook.name()))
        .note("it plays the same, but each call takes 100 to 1,000 times as long")
}
