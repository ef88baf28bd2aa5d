//! Values that may be `()`.

use plotwright_language::Expr;

use super::state::{Flow, Lowerer, Value, Want, unsupported};
use crate::Shape;
use crate::ir::{Binary, CELL_BYTES, Op, Reg, Source, Type, Unary};

/// A value split into a presence flag and its contents. This works for every shape, optional or not.
pub struct Maybe {
    pub is_present: Reg,
    /// The contents, or `None` if the value is always `()`. When absent, registers are zero and memory is undefined.
    pub inner: Option<Value>,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn maybe(&mut self, value: &Value) -> Maybe {
        match &value.shape {
            Shape::Unit => Maybe { is_present: self.code.bool(false), inner: None },
            Shape::Optional(inner) if inner.is_collection() => {
                let is_present = self.code.define(Type::Bool, Source::Load(value.parts[0], 0));
                let address = self.code.plus(value.parts[0], CELL_BYTES);
                let contents = self.load(address, inner).ok();
                Maybe { is_present, inner: contents.map(|contents| value.borrow_part(contents)) }
            }
            Shape::Optional(inner) => {
                Maybe { is_present: value.parts[0], inner: Some(Value::new((**inner).clone(), &value.parts[1..])) }
            }
            _ => Maybe { is_present: self.code.bool(true), inner: Some(value.clone()) },
        }
    }

    /// Unwraps a value that may be `()`. The code bails if it is `()` at run time.
    pub(super) fn present(&mut self, value: &Value) -> Flow {
        if !matches!(value.shape, Shape::Unit | Shape::Optional(_)) {
            return Ok(value.clone());
        }
        let Maybe { is_present, inner } = self.maybe(value);
        let Some(inner) = inner else { return self.bail() };
        self.code.bail_unless(is_present);
        Ok(inner)
    }

    /// Lowers a binary operator where either operand may be `()`.
    pub(super) fn optional_operator(&mut self, operator: &str, a: &Value, b: &Value) -> Flow {
        if !["==", "!=", "<", "<=", ">", ">="].contains(&operator) {
            let a = self.present(a)?;
            let b = self.present(b)?;
            return self.operator(operator, &a, &b);
        }
        let a = self.maybe(a);
        let b = self.maybe(b);
        if !["==", "!="].contains(&operator) {
            return self.compare_present(operator, &a, &b).map(Value::boolean);
        }
        let are_equal = self.compare_present("==", &a, &b)?;
        let is_either_present = self.code.binary(Binary::Or, a.is_present, b.is_present);
        let is_neither_present = self.code.unary(Unary::Not, is_either_present);
        let are_equal = self.code.binary(Binary::Or, are_equal, is_neither_present);
        Ok(self.equality(operator, are_equal))
    }

    /// Compares two optional values. The result is false unless both are present.
    fn compare_present(&mut self, comparison: &str, a: &Maybe, b: &Maybe) -> Flow<Reg> {
        let (Some(inner_a), Some(inner_b)) = (&a.inner, &b.inner) else { return Ok(self.code.bool(false)) };
        let are_both_present = self.code.binary(Binary::And, a.is_present, b.is_present);
        let holds = self.code.var(Type::Bool);
        let done = self.code.label();
        self.code.push(Op::Set(holds, are_both_present));
        self.code.only_if(are_both_present, done);
        let answer = self.operator(comparison, inner_a, inner_b)?.parts[0];
        self.code.ops.extend([Op::Set(holds, answer), Op::Label(done)]);
        Ok(self.code.get(holds))
    }

    /// Lowers `a ?? b`.
    pub(super) fn coalesce(&mut self, syntax: &Expr, parts: &'a [Expr]) -> Flow {
        let merge = self.merge(syntax, Want::Value);
        let Some((default, tried)) = parts.split_last() else { return unsupported("an empty `??`") };
        let outcome = tried.iter().try_for_each(|part| {
            let value = self.value(part)?;
            let Maybe { is_present, inner } = self.maybe(&value);
            let next = self.code.label();
            if let Some(inner) = inner {
                self.code.only_if(is_present, next);
                self.jump_to_merge(merge, Ok(inner))?;
            }
            self.code.push(Op::Label(next));
            Ok(())
        });
        let outcome = outcome.and_then(|()| self.value(default));
        self.jump_to_merge(merge, outcome)?;
        self.finish_merge(merge)
    }

    /// Lowers `type_of`, for the shapes whose type name is known at compile time.
    pub(super) fn type_of(&mut self, value: &Value) -> Flow {
        let Maybe { is_present, inner } = self.maybe(value);
        let unit = self.word("()");
        let Some(inner) = inner else { return Ok(unit) };
        let Some(name) = inner.shape.type_name() else {
            return unsupported(format!("`type_of` on {}", inner.shape.name()));
        };
        let name = self.word(name);
        Ok(Value::new(Shape::Word, [self.code.select(is_present, name.parts[0], unit.parts[0])]))
    }
}
