//! A function's prologue and epilogue: loading arguments, storing the result, and pausing for budget checks.

use plotwright_core::{Moment, PrimitiveKind, limits};
use plotwright_language::{EntryPoint, Function, Hook};

use super::state::{Flow, Lowerer, Target, Value};
use crate::context::{OPERATIONS_BETWEEN_CHECKS, field};
use crate::ir::{CELL_BYTES, Comparison, Op, Reg, Source, Type, Unary};
use crate::{LINE_COLUMNS, Returns, Shape};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn entry(&mut self, function: &'a Function) -> Flow<()> {
        let outcome = match self.target {
            Target::Lanes(entry, _) => self.for_each_lane(entry, function),
            Target::Call(shapes, _) => self.for_one_call(shapes, function),
            Target::Rule(signature, _) => self.for_one_rule(signature, function),
        };
        self.catch(outcome)?;
        // The caller frees the heap, but a hook has many lanes before that.
        self.finish_function(self.code.has_lanes);
        self.recursive_helpers()
    }

    fn for_one_call(&mut self, shapes: &[Shape], function: &'a Function) -> Flow<()> {
        let mut address = self.context(field::INPUT);
        let mut arguments = Vec::new();
        for shape in shapes {
            arguments.push(self.load(address, shape)?);
            address = self.code.plus(address, shape.cells() as i64 * CELL_BYTES);
        }
        let result = self.inline_entry(function, arguments)?;
        let out = self.context(field::OUT);
        let shape = result.shape.unpacked();
        self.store(out, &shape, &result)?;
        self.state.lowered.result = shape;
        self.code.push(Op::Finish);
        Ok(())
    }

    fn for_each_lane(&mut self, entry: EntryPoint, function: &'a Function) -> Flow<()> {
        self.code.has_lanes = true;
        let body = self.code.label();
        let refuel = self.code.label();
        self.code.ops.extend([Op::Jump(refuel), Op::Label(body)]);
        let outcome = self.score_lane(entry, function);
        self.catch(outcome)?;
        // The budget check runs first but is emitted last, when it is known whether the body spends any fuel.
        self.code.ops.extend([Op::Bail, Op::Label(refuel)]);
        if self.state.has_loops {
            let context = self.code.define(Type::Int, Source::Context);
            let fuel = self.code.define(Type::Int, Source::Load(context, field::FUEL));
            let is_paused = self.code.compare_with(Comparison::Less, fuel, -OPERATIONS_BETWEEN_CHECKS);
            self.code.ops.extend([Op::Store(context, field::IS_PAUSED, is_paused), Op::BailIf(is_paused)]);
            let floor = self.code.plus(fuel, -(limits::CALL_OPERATIONS as i64));
            self.code.ops.extend([Op::Store(context, field::FUEL_FLOOR, floor), Op::Refuel]);
        }
        self.code.push(Op::Jump(body));
        Ok(())
    }

    fn score_lane(&mut self, entry: EntryPoint, function: &'a Function) -> Flow<()> {
        let arguments = vec![self.subject(entry)?, Value::new(Shape::Weights, [])];
        let score = if entry == EntryPoint::Situation {
            let result = self.call_rule(function, Returns::Hash, arguments)?;
            self.hash_of(&result)?
        } else {
            let result = self.inline_entry(function, arguments)?;
            let result = self.present(&result)?;
            if result.shape == Shape::Bool && !entry.may_give_boolean() {
                return self.bail();
            }
            self.as_score(&result)?
        };
        let out = self.context(field::OUT);
        let lane = self.code.define(Type::Int, Source::Lane);
        let address = self.code.offset(out, lane, 1);
        self.code.ops.extend([Op::Store(address, 0, score), Op::Finish]);
        Ok(())
    }

    /// A hook's or a primitive's first argument.
    fn subject(&mut self, entry: EntryPoint) -> Flow {
        let is_step = match entry {
            EntryPoint::Hook(Hook::Lines(_)) => return self.ranks(),
            EntryPoint::Hook(hook) => matches!(hook, Hook::Reward | Hook::Steer(_)),
            EntryPoint::Primitive(index) => self.declarations.primitives[index].kind == PrimitiveKind::Step,
            EntryPoint::Situation => false,
        };
        Ok(Value::new(if is_step { Shape::Step } else { Shape::Board(Moment::After) }, []))
    }

    fn ranks(&mut self) -> Flow {
        let mut cells = Vec::new();
        for column in 0..LINE_COLUMNS {
            let number = self.column(column, None);
            cells.push(self.whole_number(number));
        }
        let address = self.array_of(&cells[1..])?.parts[0];
        self.code.push(Op::Store(address, 0, cells[0].parts[0]));
        Ok(Value::new(Shape::array(Shape::Int, LINE_COLUMNS - 1), [address]))
    }

    /// Converts a finite number, or a boolean as 0 or 1, to a float score. Anything else bails.
    pub(super) fn as_score(&mut self, value: &Value) -> Flow<Reg> {
        if value.shape == Shape::Bool {
            let [zero, one] = [0.0, 1.0].map(|score| self.code.float(score));
            return Ok(self.code.select(value.parts[0], one, zero));
        }
        if !value.shape.is_number() {
            return self.bail();
        }
        let score = self.as_float(value)?;
        if value.shape != Shape::Int {
            let size = self.code.unary(Unary::Abs, score);
            let infinity = self.code.float(f64::INFINITY);
            let is_finite = self.code.compare(Comparison::Less, size, infinity);
            self.code.bail_unless(is_finite);
        }
        Ok(score)
    }
}
