//! Writes out each pass of a short loop, so that its cells and constants are known ahead of play.
//!
//! A function is first lowered with its loops as they are, which tells their sizes, and then again with those that
//! are small enough written out.

use std::ops::Range;

use plotwright_language::{Expr, For, Kind};

use super::state::{Flow, Lowerer, Target, Want};
use super::value::Value;
use crate::Shape;
use crate::ir::Op;

/// The IR operations that it may add to a function. This bounds the time from a save to a move.
const MOST_ADDED_OPS: usize = 10_000;
/// Each pass gets memory of its own.
const MOST_CELLS_IN_A_PASS: usize = 64;

/// How far the lowering has come.
#[derive(Clone, Copy)]
pub struct Extent {
    /// With those that unrolling would add.
    ops: usize,
    frame_cells: usize,
    batch_makers: usize,
}

impl<'a> Lowerer<'a, '_> {
    /// The integers of a range, or the indices of an array.
    pub(super) fn known_range(&self, over: &Value) -> Option<Range<i64>> {
        match over.shape {
            Shape::Range => Some(*self.body.literals.get(&over.parts[0])?..*self.body.literals.get(&over.parts[1])?),
            Shape::Array(..) => Some(0..self.body.written_arrays.get(&over.parts[0])?.len() as i64),
            _ => None,
        }
    }

    pub(super) fn extent(&self) -> Extent {
        let ops = self.code.ops.len() + self.state.added_by_unrolling;
        Extent { ops, frame_cells: self.code.frame_cells, batch_makers: self.state.batch_makers }
    }

    /// Notes whether the loop that was just lowered is worth writing out.
    pub(super) fn consider_unrolling(&mut self, syntax: &Expr, each: &For, range: Range<i64>, before: Extent) {
        let now = self.extent();
        let passes = usize::try_from(range.end.saturating_sub(range.start)).unwrap_or(0);
        let added = (now.ops - before.ops).saturating_mul(passes.saturating_sub(1));
        let is_small = added <= MOST_ADDED_OPS - self.state.added_by_unrolling
            && now.frame_cells - before.frame_cells <= MOST_CELLS_IN_A_PASS
            && now.batch_makers == before.batch_makers;
        // All passes are paid for at once, which would overcharge a loop that is left early.
        let may_leave = each.body.any(&mut |part| matches!(part.kind, Kind::Break(_) | Kind::Return(_)));
        if !matches!(self.target, Target::Call(..)) && passes > 0 && is_small && !may_leave {
            self.state.added_by_unrolling += added;
            self.state.worth_unrolling.insert(self.key(syntax, 0));
        }
    }

    /// It is charged as the loop would be.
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
            let outcome = self.scoped(|this| this.one_pass(syntax, each, exits, index, item_value));
            self.catch(outcome)?;
            self.code.push(Op::Label(exits.on_continue));
        }
        self.charge((self.state.lowered.cost - cost_before).max(1) * (range.end - range.start));
        Ok(Value::unit())
    }
}
