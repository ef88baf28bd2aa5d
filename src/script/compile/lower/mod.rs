//! From a function's syntax to the IR, with its helpers inlined.
//!
//! Each variable, and each place where branches meet, is a *slot* with one shape for the whole
//! function. Storing a wider value, such as a float where there was an integer, widens the slot, and
//! all is lowered again until no slot changes.

mod array_changes;
mod arrays;
mod calls;
mod changes;
mod closures;
mod constants;
mod entry;
mod expressions;
mod flow;
mod host;
mod library;
mod lookahead;
mod maps;
mod memory;
mod operators;
mod optional;
mod state;
mod text;
mod value;
mod variables;
mod weights;

use std::collections::HashMap;

pub use self::calls::MAX_RECURSION;
use self::state::{Body, Lowerer, Pass, Stop};
pub use self::state::{Lowered, Room, Target};
use super::context::LINE_COLUMNS;
use super::ir;
use super::layout::Layout;
use super::shape::Shape;
use crate::script::check::declarations::Declarations;
use crate::script::check::hook::{Entry, Hook};
use crate::script::load::script::LoadedScript;
use crate::script::syntax::tree::{At, Function};

const MAX_PASSES: usize = 32;

/// What cannot be compiled, and where it is.
pub struct Refusal {
    pub what: String,
    pub at: At,
}

pub fn lower(
    target: Target<'_>,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered, Refusal> {
    let [preferred, least] = target.room().capacities();
    lower_with(preferred, target, function, script, declarations)
        .or_else(|_| lower_with(least, target, function, script, declarations))
}

fn lower_with(
    growing_capacity: usize,
    target: Target<'_>,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered, Refusal> {
    let layout = Layout::new(&declarations.primitives);
    let columns = match target {
        Target::Lanes(Entry::Hook(Hook::Lines(_))) => LINE_COLUMNS,
        Target::Lanes(_) => layout.columns(),
        Target::Call(arguments, _) => arguments.iter().map(Shape::cells).sum(),
    };
    let drawing = changes::drawing_functions(&script.syntax);
    let mut shapes = HashMap::new();
    for _ in 0..MAX_PASSES {
        let mut lowerer = Lowerer {
            script,
            declarations,
            target,
            growing_capacity,
            layout: &layout,
            drawing: &drawing,
            shapes: &mut shapes,
            state: Pass::default(),
            code: ir::Function::default(),
            body: Body::default(),
        };
        let outcome = lowerer.entry(function);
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
