//! The code around a hook's body: its arguments, its score, and the pauses for its budget.

use super::state::{Flow, Lowerer, Want};
use super::value::{Shape, Value};
use crate::limits;
use crate::script::check::hook::Hook;
use crate::script::compile::context::{OPERATIONS_BETWEEN_CHECKS, field};
use crate::script::compile::ir::{Comparison, Op, Source, Type, Unary};
use crate::script::syntax::tree::Function;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn hook(&mut self, hook: Hook, function: &'a Function) -> Flow<()> {
        let body = self.code.label();
        let refuel = self.code.label();
        self.code.ops.extend([Op::Jump(refuel), Op::Label(body)]);
        let outcome = self.score_lane(hook, function);
        self.catch(outcome)?;
        // Written last, when it is known whether anything spends fuel.
        self.code.ops.extend([Op::Bail, Op::Label(refuel)]);
        if self.state.has_loops {
            let context = self.code.define(Type::Int, Source::Context);
            let fuel = self.code.define(Type::Int, Source::Load(context, field::FUEL));
            let is_paused = self.code.compare_with(Comparison::Less, fuel, -OPERATIONS_BETWEEN_CHECKS);
            self.code.ops.extend([Op::Store(context, field::IS_PAUSED, is_paused), Op::BailIf(is_paused)]);
            let floor = self.code.plus(fuel, -(limits::CALL_OPERATIONS as i64));
            self.code.push(Op::Store(context, field::FUEL_FLOOR, floor));
        }
        self.code.push(Op::Jump(body));
        self.state.lowered.functions.push(std::mem::take(&mut self.code));
        self.recursive_helpers()
    }

    fn score_lane(&mut self, hook: Hook, function: &'a Function) -> Flow<()> {
        let arguments = vec![self.subject(hook)?, Value::new(Shape::Weights, [])];
        let result = self.inline(function, &function.body, None, arguments, Want::Value)?;
        if !result.shape.is_number() {
            return self.bail();
        }
        let score = self.as_float(&result)?;
        let size = self.code.unary(Unary::Abs, score);
        let infinity = self.code.float(f64::INFINITY);
        let is_finite = self.code.compare(Comparison::Less, size, infinity);
        self.code.bail_unless(is_finite);
        let out = self.context(field::OUT);
        let lane = self.code.define(Type::Int, Source::Lane);
        let address = self.code.offset(out, lane, 1);
        self.code.ops.extend([Op::Store(address, 0, score), Op::Finish]);
        Ok(())
    }
}
