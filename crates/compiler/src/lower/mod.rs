//! Lowers a function's AST to the IR, inlining the helpers that it calls.
//!
//! Each variable, and each place where branches meet, is a *slot* with one shape for the whole
//! function. Storing a wider value, such as a float where there was an integer, widens the slot, and
//! all is lowered again until no slot changes.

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
mod variables;
mod weights;

use std::collections::{HashMap, HashSet};

use plotwright_core::{Error, Result};
use plotwright_language::{At, Declarations, EntryPoint, Function, Hook, LoadedScript};

pub use self::calls::MAX_RECURSION;
pub use self::state::{ArrayCapacity, Lowered, Target};
use self::state::{Body, Lowerer, Pass, SlotKey, Stop};
use crate::{Fusion, LINE_COLUMNS, Layout, RuleSignature, Shape, interpreted, ir};

const MAX_PASSES: usize = 32;

/// Lowers a function to IR. An error is only a notice for the user, since the function still runs interpreted.
pub fn lower_function(
    target: Target<'_>,
    function: &Function,
    script: &LoadedScript,
    declarations: &Declarations,
) -> Result<Lowered> {
    let job = Job { target, function, script, declarations };
    // The smaller capacity is tried if the stack frame gets too large, as it can with nested arrays.
    let [preferred, least] = if target.room() == ArrayCapacity::Usual { [256, 128] } else { [16_384, 1024] };
    let mut lowered = job.lower_unrolled(preferred).or_else(|_| job.lower_unrolled(least))?;
    let columns = match target {
        Target::Lanes(EntryPoint::Hook(Hook::Lines(_))) => LINE_COLUMNS,
        Target::Lanes(_) => Layout::new(&declarations.primitives).columns(),
        Target::Call(arguments, _) => arguments.iter().map(Shape::cells).sum(),
        Target::Rule(signature, _) => {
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

struct Job<'a> {
    target: Target<'a>,
    function: &'a Function,
    script: &'a LoadedScript,
    declarations: &'a Declarations,
}

impl<'a> Job<'a> {
    fn lower_unrolled(&self, growing_capacity: usize) -> Result<Lowered> {
        let rolled = self.lower_to_fixpoint(growing_capacity, &HashSet::new())?;
        if rolled.worth_unrolling.is_empty() {
            return Ok(rolled.lowered);
        }
        Ok(self.lower_to_fixpoint(growing_capacity, &rolled.worth_unrolling).unwrap_or(rolled).lowered)
    }

    /// Lowers the function repeatedly, and returns the first pass in which no slot's shape widens.
    fn lower_to_fixpoint(&self, growing_capacity: usize, unrolled: &HashSet<SlotKey>) -> Result<Pass<'a>> {
        let Self { target, function, script, declarations } = *self;
        let layout = Layout::new(&declarations.primitives);
        let random_functions = effects::random_functions(&script.syntax);
        let mut shapes = HashMap::new();
        for _ in 0..MAX_PASSES {
            let mut lowerer = Lowerer {
                script,
                declarations,
                target,
                growing_capacity,
                layout: &layout,
                random_functions: &random_functions,
                unrolled,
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
                return Err(self.refusal(&what, at.unwrap_or(function.at)));
            }
            return Ok(lowerer.state);
        }
        Err(self.refusal("values whose types keep changing", function.at))
    }

    fn refusal(&self, what: &str, at: At) -> Error {
        let notice = interpreted(&self.function.name, &format!("the compiler does not handle {what}"));
        self.script.linked.place(notice.help("\"What compiles\" in docs/scripts.md lists what it does"), at)
    }
}
