//! Infers the shape of each slot.
//!
//! Every slot starts as `Shape::Never`. Storing a wider value in one, such as a float where there was an integer,
//! widens it, and the function is walked again until no slot changes. The walk is the lowering's own, so each rule of
//! Rhai's typing is written once, beside the code that depends on it.

use std::collections::{HashMap, HashSet};

use plotwright_core::{Error, Result};
use plotwright_language::{At, Declarations, Function, LoadedScript};

use super::effects;
use super::state::{Body, Lowered, Lowerer, Pass, SlotKey, Stop, Target};
use crate::{Layout, Shape, interpreted, ir};

const MAX_PASSES: usize = 32;

type Shapes = HashMap<SlotKey, Shape>;

/// One function to compile.
pub struct Job<'a> {
    pub target: Target<'a>,
    pub function: &'a Function,
    pub script: &'a LoadedScript,
    pub declarations: &'a Declarations,
    pub growing_capacity: Option<usize>,
}

pub struct Typed<'a> {
    pub shapes: Shapes,
    /// The last walk, in which no loop was unrolled.
    pub rolled: Pass<'a>,
}

impl<'a> Job<'a> {
    pub fn infer_shapes(&self) -> Result<Typed<'a>> {
        let mut shapes = Shapes::new();
        let rolled = self.settle(&mut shapes, &HashSet::new())?;
        Ok(Typed { shapes, rolled })
    }

    /// This takes one walk, unless unrolling makes an array's size known and so widens its slot.
    pub fn lower_with(&self, mut shapes: Shapes, unrolled: &HashSet<SlotKey>) -> Result<Lowered> {
        Ok(self.settle(&mut shapes, unrolled)?.lowered)
    }

    /// Returns the first walk in which no slot's shape widens.
    fn settle(&self, shapes: &mut Shapes, unrolled: &HashSet<SlotKey>) -> Result<Pass<'a>> {
        let Self { target, function, script, declarations, growing_capacity } = *self;
        let layout = Layout::new(&declarations.primitives);
        let random_functions = effects::random_functions(&script.syntax);
        for _ in 0..MAX_PASSES {
            let mut lowerer = Lowerer {
                script,
                declarations,
                target,
                growing_capacity,
                layout: &layout,
                random_functions: &random_functions,
                unrolled,
                shapes,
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
