//! Unrolls short loops, so that their indexes, and the constants that they read, are known at compile time.
//!
//! A function is first lowered without unrolling to measure its loops, and then again with the small ones unrolled.

use std::ops::Range;

use plotwright_language::{Expr, For, Kind};

use super::state::{Flow, Lowerer, Target, Value, Want};
use crate::Shape;
use crate::ir::Op;

/// The most IR operations that unrolling may add to a function. This bounds the delay of a hot reload.
const MOST_ADDED_OPS: usize = 10_000;
/// The most stack cells that an unrolled body may use, since each copy of the body gets its own.
const MAX_ITERATION_CELLS: usize = 64;

/// The amount of code lowered so far. Subtracting two of these gives the size of a loop.
#[derive(Clone, Copy)]
pub struct CodeSize {
    /// The number of IR operations, including those that unrolling would add.
    ops: usize,
    frame_cells: usize,
    batch_sites: usize,
}

impl<'a> Lowerer<'a, '_> {
    /// The values of a range, or the indexes of an array literal, if they are known at compile time.
    pub(super) fn known_range(&self, over: &Value) -> Option<Range<i64>> {
        match over.shape {
            Shape::Range => Some(*self.body.literals.get(&over.parts[0])?..*self.body.literals.get(&over.parts[1])?),
            Shape::Array(..) => Some(0..self.body.array_literals.get(&over.parts[0])?.len() as i64),
            _ => None,
        }
    }

    pub(super) fn code_size(&self) -> CodeSize {
        let ops = self.code.ops.len() + self.state.added_by_unrolling;
        CodeSize { ops, frame_cells: self.code.frame_cells, batch_sites: self.state.batch_sites }
    }

    /// Marks the loop that was just lowered for unrolling, if it is small enough.
    pub(super) fn consider_unrolling(&mut self, syntax: &Expr, each: &For, range: Range<i64>, before: CodeSize) {
        let now = self.code_size();
        let iterations = usize::try_from(range.end.saturating_sub(range.start)).unwrap_or(0);
        let added = (now.ops - before.ops).saturating_mul(iterations.saturating_sub(1));
        let is_small = added <= MOST_ADDED_OPS - self.state.added_by_unrolling
            && now.frame_cells - before.frame_cells <= MAX_ITERATION_CELLS
            && now.batch_sites == before.batch_sites;
        // An unrolled loop is charged for all its iterations at once, which would overcharge one that exits early.
        let may_leave = each.body.any(&mut |part| matches!(part.kind, Kind::Break(_) | Kind::Return(_)));
        if !matches!(self.target, Target::Call(..)) && iterations > 0 && is_small && !may_leave {
            self.state.added_by_unrolling += added;
            self.state.worth_unrolling.insert(self.key(syntax, 0));
        }
    }

    /// Emits one copy of the body per iteration, and charges the same fuel as the loop would.
    pub(super) fn unroll(&mut self, syntax: &'a Expr, each: &'a For, over: &Value, range: Range<i64>) -> Flow {
        let cost_before = self.state.lowered.cost;
        for item in range.clone() {
            self.state.lowered.cost = cost_before;
            let exits = self.exits(syntax, Want::Effect);
            let mut item_value = self.literal(Shape::Int, item);
            if over.shape != Shape::Range {
                item_value = self.item(over, item_value.parts[0])?;
            }
            let index = self.literal(Shape::Int, item - range.start);
            let outcome = self.scoped(|this| this.iteration(syntax, each, exits, index, item_value));
            self.catch(outcome)?;
            self.code.push(Op::Label(exits.on_continue));
        }
        self.charge((self.state.lowered.cost - cost_before).max(1) * (range.end - range.start));
        Ok(Value::unit())
    }
}
