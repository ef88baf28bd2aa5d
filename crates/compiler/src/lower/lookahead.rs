//! Lowers look-ahead (`moves`, `sample`), random numbers, and the mark-and-sweep collection of batches in loops.

use plotwright_core::Moment;
use plotwright_language::{Expr, Kind};

use super::host::moment_in_lane;
use super::state::{Binding, Flow, Lowerer, SlotKey, Target, Value, unsupported};
use crate::context::field;
use crate::ir::{Binary, Comparison, Label, Op, Reg, Source, Type, Var};
use crate::{Handle, Shape, natives};

/// A loop frees unused batches each time it has created this many, so that the recycled ones stay in the CPU cache.
const BATCHES_BETWEEN_SWEEPS: i64 = 24;

/// The state with which a loop charges fuel for each iteration, and frees the batches that they create.
pub struct Upkeep {
    cost_before: i64,
    /// The number of batches in use when the loop began. The loop never frees those.
    held_before: Reg,
    sweep_above: Var,
    sites_before: usize,
    /// The roots for marking: the slots in which a handle can outlive an iteration.
    pub roots: Vec<SlotKey>,
}

impl<'a> Lowerer<'a, '_> {
    /// The handle of a board or a step. The batch that is being scored has the number 0.
    pub(super) fn handle(&mut self, subject: &Value) -> Reg {
        self.state.lowered.uses_explorer = true;
        moment_in_lane(subject).map_or_else(|| subject.parts[0], |moment| self.lane_handle(moment))
    }

    /// The handle of the lane that is being scored.
    pub(super) fn lane_handle(&mut self, moment: Moment) -> Reg {
        let first = self.code.int(Handle::new(0, 0, moment).0);
        let lane = self.code.define(Type::Int, Source::Lane);
        self.step_handle(first, lane)
    }

    pub(super) fn step_handle(&mut self, first: Reg, lane: Reg) -> Reg {
        let distance = self.code.binary_with(Binary::Multiply, lane, Handle::NEXT_LANE);
        self.code.binary(Binary::Add, first, distance)
    }

    pub(super) fn moves(&mut self, board: &Value, name: Option<&Value>) -> Flow {
        let handle = self.handle(board);
        let made = match name {
            None => self.native_int(natives::moves as *const (), &[handle]),
            Some(name) if name.shape.is_text() => {
                self.native_int(natives::moves_of as *const (), &[handle, name.parts[0]])
            }
            Some(other) => return unsupported(format!("`moves` of {}", other.shape.name())),
        };
        Ok(self.new_moves(made))
    }

    /// Fuses `board.sample().moves()` into one call, since rollouts do little else. Returns `None` for other calls.
    pub(super) fn moves_after_sample(&mut self, name: &str, arguments: &'a [Expr]) -> Option<Flow> {
        let [Expr { kind: Kind::Method(inner, board), .. }] = arguments else { return None };
        let is_built_in = self.script.syntax.overloads(inner, 0).is_empty();
        (name == "moves" && inner == "sample" && board.len() == 1 && is_built_in).then(|| self.sample_and_move(board))
    }

    fn sample_and_move(&mut self, board: &'a [Expr]) -> Flow {
        let board = self.operands(board)?.remove(0);
        let board = self.present(&board)?;
        if !board.shape.is_board() {
            return unsupported(format!("`sample` on {}", board.shape.name()));
        }
        self.need_random()?;
        let handle = self.handle(&board);
        let made = self.native_int(natives::moves_after_sample as *const (), &[handle]);
        Ok(self.new_moves(made))
    }

    fn new_moves(&mut self, made: Reg) -> Value {
        self.note_new_batch();
        let count = self.code.binary_with(Binary::And, made, (1 << Handle::BATCH_SHIFT) - 1);
        let batch = self.code.binary(Binary::Xor, made, count);
        Value::new(Shape::Moves, [self.code.plus(batch, Handle::AFTER), count])
    }

    pub(super) fn sample(&mut self, board: &Value) -> Flow {
        self.need_random()?;
        let handle = self.handle(board);
        self.note_new_batch();
        Ok(Value::new(Shape::HeldBoard, [self.native_int(natives::sample as *const (), &[handle])]))
    }

    pub(super) fn rand_float(&mut self) -> Flow {
        self.need_random()?;
        Ok(Value::float(self.native(Type::Float, natives::rand_float as *const (), &[])))
    }

    pub(super) fn rand_int(&mut self, low: Reg, high: Reg) -> Flow<Reg> {
        self.need_random()?;
        self.code.bail_if(Comparison::Less, high, low);
        Ok(self.native(Type::Int, natives::rand_int as *const (), &[low, high]))
    }

    pub(super) fn pick(&mut self, list: &Value) -> Flow {
        let zero = self.code.int(0);
        let length = self.length(list);
        let last = self.code.plus(length, -1);
        let index = self.rand_int(zero, last)?;
        self.item(list, index)
    }

    fn need_random(&mut self) -> Flow<()> {
        match self.target {
            Target::Call(..) => Ok(()),
            Target::Rule(signature, _) if signature.may_draw => Ok(()),
            _ => self.bail(),
        }
    }

    /// Records that the code just emitted may create batches, so that enclosing loops must sweep.
    pub(super) fn note_new_batch(&mut self) {
        self.state.batch_sites += 1;
        self.state.has_loops = true;
    }

    /// Emits the setup for `end_iteration`. Call it just before a loop.
    pub(super) fn begin_upkeep(&mut self) -> Upkeep {
        let cost_before = self.state.lowered.cost;
        let held_before = self.batches_held();
        let sweep_above = self.code.var(Type::Int);
        let limit = self.code.plus(held_before, BATCHES_BETWEEN_SWEEPS);
        self.code.push(Op::Set(sweep_above, limit));
        let mut roots = Vec::new();
        for variable in &self.frame().scope {
            if let Binding::Changing(key) = variable.binding {
                roots.push(key);
            }
        }
        Upkeep { cost_before, held_before, sweep_above, sites_before: self.state.batch_sites, roots }
    }

    /// Places the label `next`, charges for the loop's body, and emits a mark and sweep if it may create batches.
    pub(super) fn end_iteration(&mut self, next: Label, upkeep: &Upkeep) -> Flow<()> {
        self.code.push(Op::Label(next));
        self.charge(self.state.lowered.cost - upkeep.cost_before);
        if self.state.batch_sites == upkeep.sites_before {
            return Ok(());
        }
        let done = self.code.label();
        let held = self.batches_held();
        let limit = self.code.get(upkeep.sweep_above);
        let is_due = self.code.compare(Comparison::Less, limit, held);
        self.code.only_if(is_due, done);
        for &key in &upkeep.roots {
            if self.shape_of(key).has_handles() {
                let root = self.get(key)?;
                self.keep(&root)?;
            }
        }
        let held = self.native(Type::Int, natives::sweep as *const (), &[upkeep.held_before]);
        // A loop that keeps many batches, as one that builds a tree does, has more to mark, and so sweeps less often.
        let kept = self.code.binary(Binary::Subtract, held, upkeep.held_before);
        let half = self.code.binary_with(Binary::ShiftRight, kept, 1);
        let limit = self.code.binary(Binary::Add, held, half);
        let limit = self.code.plus(limit, BATCHES_BETWEEN_SWEEPS);
        self.code.ops.extend([Op::Set(upkeep.sweep_above, limit), Op::Label(done)]);
        Ok(())
    }

    fn keep(&mut self, value: &Value) -> Flow<()> {
        match &value.shape {
            shape if !shape.has_handles() => {}
            Shape::Optional(_) => {
                let maybe = self.maybe(value);
                let done = self.code.label();
                self.code.only_if(maybe.is_present, done);
                self.keep(&maybe.inner.unwrap_or_else(Value::unit))?;
                self.code.push(Op::Label(done));
            }
            Shape::Array(..) => {
                let length = self.length(value);
                let counter = self.begin_loop(length);
                let item = self.item(value, counter.index)?;
                self.keep(&item)?;
                self.end_loop(&counter);
            }
            Shape::Map(fields) => {
                for field in fields.iter().filter(|field| field.shape.has_handles()) {
                    let inner = self.field(value, &field.name)?;
                    self.keep(&inner)?;
                }
            }
            _ => {
                self.native(Type::Int, natives::keep as *const (), &value.parts[..1]);
            }
        }
        Ok(())
    }

    fn batches_held(&mut self) -> Reg {
        let context = self.code.define(Type::Int, Source::Context);
        self.code.define(Type::Int, Source::Load(context, field::BATCHES_HELD))
    }
}
