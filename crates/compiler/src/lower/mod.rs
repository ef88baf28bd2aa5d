//! Lowers a function's AST to the IR, inlining the helpers that it calls.
//!
//! Each variable, and each place where branches meet, is a *slot* with one shape for the whole function. `typing` finds
//! those shapes and `unrolling` chooses the loops to unroll. The function is then lowered with both.

mod array_functions;
mod array_mutation;
mod arrays;
mod calls;
mod cells;
mod closures;
mod constants;
mod effects;
mod entry;
mod expressions;
mod flow;
mod fusion;
mod host;
mod keys;
mod library;
mod lookahead;
mod loops;
mod maps;
mod memory;
mod operators;
mod optional;
mod rules;
mod state;
mod text;
mod typing;
mod unrolling;
mod variables;
mod weights;

use plotwright_core::Result;
use plotwright_language::{Declarations, EntryPoint, Function, Hook, LoadedScript};

pub use self::calls::MAX_RECURSION;
pub use self::state::{ArrayCapacity, Lowered, Target};
use self::typing::Job;
use crate::{Fusion, LINE_COLUMNS, Layout, RuleSignature, Shape};

const USUAL_CAPACITY: usize = 256;

/// Lowers a function to IR. An error is only a notice for the user, since the function still runs interpreted.
pub fn lower_function(
    target: Target<'_>,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered> {
    let lower = |growing_capacity| lower_typed(&Job { target, function, script, declarations, growing_capacity });
    let mut lowered = match target.room() {
        // Nested arrays can make the frame too large.
        ArrayCapacity::Usual => lower(Some(USUAL_CAPACITY)).or_else(|_| lower(None))?,
        ArrayCapacity::Ample => lower(None)?,
    };
    let columns = match target {
        Target::Lanes(EntryPoint::Hook(Hook::Lines(_)), _) => LINE_COLUMNS,
        Target::Lanes(..) => Layout::new(&declarations.primitives).columns(),
        Target::Call(arguments, _) => arguments.iter().map(Shape::cells).sum(),
        Target::Rule(signature, _) => {
            // If fused code bails, its functions are called one by one.
            lowered.may_overcharge = target.is_fused() && lowered.functions.len() == 1;
            lowered.result_cells = signature.cells_of_result();
            signature.layout.cells()
        }
    };
    let weights = match target {
        Target::Rule(RuleSignature { fusion: Fusion::Sum(terms), .. }, _) => terms.len(),
        _ => declarations.values.len(),
    };
    Ok(Lowered { columns, weights, ..lowered })
}

fn lower_typed(job: &Job<'_>) -> Result<Lowered> {
    let typed = job.infer_shapes()?;
    let unrolled = unrolling::choose(&typed.rolled.loops, job.target);
    if unrolled.is_empty() {
        return Ok(typed.rolled.lowered);
    }
    Ok(job.lower_with(typed.shapes, &unrolled).unwrap_or(typed.rolled.lowered))
}
