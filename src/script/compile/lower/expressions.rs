//! Hands each kind of expression to the file that lowers it.

use super::state::{Flow, Lowerer, Stop, Want, unsupported};
use super::value::{Shape, Value};
use crate::script::syntax::tree::{Expr, Kind};

/// Syntax nodes and IR operations, helpers counted wherever they are called. This bounds compile time.
const MAX_SIZE: usize = 60_000;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Flow {
        self.expr(expr, Want::Value)
    }

    pub(super) fn expr(&mut self, expr: &'a Expr, want: Want) -> Flow {
        self.state.lowered.cost += 1;
        if self.state.lowered.cost as usize + self.code.ops.len() > MAX_SIZE {
            return unsupported("a hook this large");
        }
        self.kind(expr, want).map_err(|stop| match stop {
            Stop::Unsupported(what, None) => Stop::Unsupported(what, Some(expr.at)),
            placed => placed,
        })
    }

    fn kind(&mut self, expr: &'a Expr, want: Want) -> Flow {
        match &expr.kind {
            Kind::Unit => Ok(Value::unit()),
            Kind::Bool(value) => Ok(Value::new(Shape::Bool, [self.code.bool(*value)])),
            Kind::Int(value) => Ok(self.literal(Shape::Int, *value)),
            Kind::Float(value) => Ok(Value::new(Shape::Float, [self.code.float(*value)])),
            Kind::Text(text) => Ok(self.word(text)),
            Kind::Variable(name) => self.variable(name),
            Kind::Let(name, value) => self.declare(expr, name, value),
            Kind::Assign(operator, target, value) => self.assign(*operator, target, value),
            Kind::Array(items) => self.array(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Property(base, name) => self.value(base).and_then(|base| self.property(&base, name)),
            Kind::Index(base, index) => self.index(expr, base, index),
            Kind::Coalesce(parts) => self.coalesce(expr, parts),
            Kind::Call(name, arguments) => self.call(expr, name, arguments, false, want),
            Kind::Method(name, arguments) => self.call(expr, name, arguments, true, want),
            Kind::And(parts) => self.short_circuit(expr, parts, false),
            Kind::Or(parts) => self.short_circuit(expr, parts, true),
            Kind::Block(statements) => self.block(statements, want),
            Kind::If(parts) => self.conditional(expr, parts, want),
            Kind::Switch(switch) => self.switch(expr, switch, want),
            Kind::Loop(repeat) => self.repeat(expr, repeat, want),
            Kind::For(each) => self.for_each(expr, each, want),
            Kind::Break(value) => self.break_loop(value.as_deref()),
            Kind::Continue => self.continue_loop(),
            Kind::Return(value) => self.leave(value.as_deref()),
            Kind::Throw(_) => self.bail(),
            Kind::Closure(..) => unsupported("closures"),
            Kind::Try(..) => unsupported("`try`"),
            Kind::Other(what, _) => unsupported(*what),
        }
    }
}
