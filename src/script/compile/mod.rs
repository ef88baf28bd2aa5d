//! Compiles `reward`, `evaluate` and `line`: syntax, then a small typed IR, then Cranelift.
//!
//! The interpreter defines what a script means. Compiled code handles the ordinary path of a call,
//! and *bails* at anything else (an overflow, a bad index, a `throw`, a spent budget). The
//! interpreter then runs that one call, so every error is Rhai's own, with its line.

mod backend;
mod ir;
mod lower;
mod machine;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use machine::{HookCall, LINE_COLUMNS, Machine};

use super::columns::{Input, Layout};
use super::declarations::{Declarations, Reader, Slot};
use super::hook::Hook;
use super::syntax::Function;
use crate::{Error, Result};

pub struct CompiledHook {
    /// The columns that must be computed before it runs.
    pub inputs: Vec<Input>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    code: Arc<backend::Code>,
    /// Constant arrays and maps.
    data: Vec<u64>,
    /// What one call is charged, loops and recursion aside.
    cost: i64,
    /// How many columns and weights a batch must have for it.
    columns: usize,
    weights: usize,
}

/// The error is a notice for the user: the hook still runs, interpreted.
pub fn compile(
    hook: Hook,
    function: &Function,
    reader: &Reader<'_>,
    declarations: &Declarations,
) -> Result<CompiledHook> {
    let notice = |cause: &str| {
        Error::script(format!("`{}` runs interpreted, because {cause}", hook.name()))
            .note("it plays the same, but each call takes 100 to 1,000 times as long")
    };
    let lowered = lower::lower(hook, function, reader, declarations).map_err(|(what, at)| {
        let notice = notice(&format!("the compiler does not handle {what}"));
        reader.linked.place(notice.help("\"What compiles\" in docs/scripts.md lists what it does"), at)
    })?;
    let lower::Lowered { functions, inputs, weights_read, reads_plot, data, cost } = lowered;
    let columns = if hook == Hook::Line { LINE_COLUMNS } else { Layout::new(&declarations.info).columns() };
    let code = backend::code(functions).map_err(|cause| {
        reader.linked.place(notice(&format!("no machine code can be made here ({cause})")), function.at)
    })?;
    Ok(CompiledHook { inputs, weights_read, reads_plot, code, data, cost, columns, weights: declarations.values.len() })
}
