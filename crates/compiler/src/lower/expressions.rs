//! Dispatches on the kind of an expression, and lowers property access and indexing.

use plotwright_language::{Expr, Kind, is_slice};

use super::state::{Flow, Lowerer, Stop, Value, Want, unsupported};
use crate::Shape;

/// The limit on AST nodes plus IR operations, counting a helper each time it is inlined. It bounds compile time.
const MAX_SIZE: usize = 60_000;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Flow {
        self.expr(expr, Want::Value)
    }

    pub(super) fn expr(&mut self, expr: &'a Expr, want: Want) -> Flow {
        self.state.lowered.cost += 1;
        if self.state.lowered.cost as usize + self.code.ops.len() > MAX_SIZE {
            return unsupported("a function this large");
        }
        self.kind(expr, want).map_err(|stop| match stop {
            Stop::Unsupported(what, None) => Stop::Unsupported(what, Some(expr.at)),
            placed => placed,
        })
    }

    fn kind(&mut self, expr: &'a Expr, want: Want) -> Flow {
        if let Some(path) = self.path_in_constant(expr) {
            return self.constant(path);
        }
        match &expr.kind {
            Kind::Unit => Ok(Value::unit()),
            Kind::Bool(value) => Ok(Value::boolean(self.code.bool(*value))),
            Kind::Int(value) => Ok(self.literal(Shape::Int, *value)),
            Kind::Float(value) => Ok(Value::float(self.code.float(*value))),
            Kind::Char(value) => Ok(self.literal(Shape::Char, *value as i64)),
            Kind::Text(text) => Ok(self.word(text)),
            Kind::Variable(name) => self.variable(name),
            Kind::Let(name, value) => self.declare(expr, name, value),
            Kind::Assign(operator, target, value) => self.assign(*operator, target, value),
            Kind::Array(items) if self.is_tuple(expr) => self.tuple(items),
            Kind::Array(items) => self.array(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Property(base, name) => self.value(base).and_then(|base| self.property(expr, &base, name)),
            Kind::Index(base, index) => self.index(expr, base, index),
            Kind::Coalesce(parts) => self.coalesce(expr, parts),
            Kind::Call(name, arguments) if self.is_range_to_list(expr) => {
                self.call(expr, name, arguments, want).and_then(|range| self.listed(range))
            }
            Kind::Call(name, arguments) | Kind::Method(name, arguments) => self.call(expr, name, arguments, want),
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
            Kind::Closure(..) => unsupported("a closure that is not written inside `map`, `filter` or their like"),
            Kind::Try(..) => unsupported("`try`"),
            Kind::Other(what, _) => unsupported(*what),
        }
    }

    pub(super) fn property(&mut self, site: &Expr, base: &Value, name: &str) -> Flow {
        let base = self.present(base)?;
        match (&base.shape, name) {
            (Shape::Map(_), _) => self.field(&base, name),
            (Shape::Weights, _) => self.weight(name),
            (shape, _) if shape.is_board() || shape.is_step() => self.host_property(site, &base, name),
            (Shape::Array(..) | Shape::Moves | Shape::Word, "len" | "is_empty")
            | (Shape::Word, "chars")
            | (Shape::Int, "is_odd" | "is_even")
            | (Shape::Float, "floor" | "ceiling" | "round" | "int" | "fraction") => self.library(site, name, &[base]),
            (other, _) => unsupported(format!("`.{name}` on {}", other.name())),
        }
    }

    fn index(&mut self, site: &Expr, base: &'a Expr, index: &'a Expr) -> Flow {
        if let Kind::Call(operator, ends) = &index.kind
            && is_slice(index)
        {
            let list = self.operand(base)?;
            let list = self.present(&list)?;
            if !matches!(list.shape, Shape::Array(..) | Shape::Moves) {
                return unsupported(format!("indexing {} with a range", list.shape.name()));
            }
            let ends = self.operands(ends)?;
            return self.slice(&list, operator, &ends);
        }
        let is_constant = self.path_in_constant(base).is_some();
        let (Kind::Property(owner, name), false) = (&base.kind, is_constant) else {
            let whole = self.operand(base)?;
            let key = self.operand(index)?;
            return self.part_of(site, &whole, &key);
        };
        let owner = self.operand(owner)?;
        let owner = self.present(&owner)?;
        let key = self.operand(index)?;
        let without_building = match &owner.shape {
            Shape::Weights => self.weight_item(name, &key),
            shape if shape.is_board() || shape.is_step() => self.list_item(&owner, name, &key),
            _ => None,
        };
        if let Some(item) = without_building {
            return item;
        }
        let whole = self.property(base, &owner, name)?;
        self.part_of(site, &whole, &key)
    }

    fn part_of(&mut self, site: &Expr, whole: &Value, key: &Value) -> Flow {
        let whole = self.present(whole)?;
        let key = self.present(key)?;
        match (&whole.shape, &key.shape) {
            (Shape::Map(_) | Shape::Weights, Shape::Word) => self.look_up(site, &whole, &key),
            (Shape::Word, Shape::Int | Shape::Number) => {
                let index = self.as_int(&key)?;
                Ok(self.char_at(whole.parts[0], index))
            }
            (Shape::Int | Shape::Number, Shape::Int | Shape::Number) => self.bit(&whole, &key),
            (Shape::Array(..) | Shape::Moves, _) => {
                let length = self.length(&whole);
                let index = self.checked_index(&key, length)?;
                self.item(&whole, index)
            }
            (whole, key) => unsupported(format!("indexing {} with {}", whole.name(), key.name())),
        }
    }
}
