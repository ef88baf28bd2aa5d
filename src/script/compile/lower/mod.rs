//! From a hook's syntax to the IR, with its helpers inlined.
//!
//! Each variable, and each place where branches meet, is a *slot* with one shape for the whole
//! hook. Storing a wider value, such as a float where there was an integer, widens the slot, and the
//! hook is lowered again until no slot changes.

mod calls;
mod collections;
mod constants;
mod expressions;
mod flow;
mod hook;
mod host;
mod library;
mod memory;
mod operators;
mod state;
mod value;
mod variables;

use std::collections::HashMap;

pub use self::state::Lowered;
use self::state::{Body, Lowerer, Pass, Stop};
use super::context::LINE_COLUMNS;
use super::ir;
use super::layout::Layout;
use crate::script::check::declarations::Declarations;
use crate::script::check::hook::Hook;
use crate::script::load::script::LoadedScript;
use crate::script::syntax::tree::{At, Function};

const MAX_PASSES: usize = 16;

/// What cannot be compiled, and where it is.
pub struct Refusal {
    pub what: String,
    pub at: At,
}

pub fn lower(
    hook: Hook,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered, Refusal> {
    let layout = Layout::new(&declarations.primitives);
    let columns = if matches!(hook, Hook::Lines(_)) { LINE_COLUMNS } else { layout.columns() };
    let mut shapes = HashMap::new();
    for _ in 0..MAX_PASSES {
        let mut lowerer = Lowerer {
            script,
            declarations,
            layout: &layout,
            shapes: &mut shapes,
            state: Pass::default(),
            code: ir::Function::default(),
            body: Body::default(),
        };
        let outcome = lowerer.hook(hook, function);
        if lowerer.state.has_widened {
            continue;
        }
        if let Err(Stop::Unsupported(what, at)) = outcome {
            return Err(Refusal { what, at: at.unwrap_or(function.at) });
        }
        return Ok(Lowered { columns, weights: declarations.values.len(), ..lowerer.state.lowered });
    }
    Err(Refusal { what: "values whose types keep changing".to_owned(), at: function.at })
}
