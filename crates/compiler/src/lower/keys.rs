//! Lowers the hashing of what a game's `key`, or a strategy's `situation`, returns.

use plotwright_core::HASH_FACTOR;
use plotwright_language::Expr;

use super::state::{Flow, Lowerer, Value};
use crate::ir::{Binary, Op, Reg, Type, Var};
use crate::{Field, Shape};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn is_tuple(&self, expr: &Expr) -> bool {
        self.body.frames.len() == 1 && self.body.tuples.iter().any(|&tuple| std::ptr::eq(tuple, expr))
    }

    /// Lowers an array literal as a map, which hashes the same.
    pub(super) fn tuple(&mut self, items: &'a [Expr]) -> Flow {
        let values = self.operands(items)?;
        let field = |(index, value): (usize, &Value)| Field { name: index.to_string(), shape: value.shape.unpacked() };
        let shape = Shape::Map(values.iter().enumerate().map(field).collect());
        let tuple = self.allocate(&shape)?;
        for (index, value) in values.iter().enumerate() {
            let field = self.field_pointer(tuple, &shape, &index.to_string())?;
            self.store(field.address, &field.shape, value)?;
        }
        Ok(Value::new(shape, [tuple]))
    }

    pub(super) fn hash_of(&mut self, value: &Value) -> Flow<Reg> {
        let hash = self.code.var(Type::Int);
        let zero = self.code.int(0);
        self.code.push(Op::Set(hash, zero));
        self.add_to_hash(hash, value)?;
        Ok(self.code.get(hash))
    }

    fn add_to_hash(&mut self, hash: Var, value: &Value) -> Flow<()> {
        let value = self.present(value)?;
        let last = match &value.shape {
            Shape::Int | Shape::Number => self.as_int(&value)?,
            Shape::Bool => self.bool_to_int(&value).parts[0],
            Shape::Array(..) => {
                let length = self.length(&value);
                self.charge_for(&value);
                let counter = self.begin_loop(length);
                let added = self.item(&value, counter.index).and_then(|item| self.add_to_hash(hash, &item));
                self.catch(added)?;
                self.end_loop(&counter);
                length
            }
            Shape::Map(fields) => {
                for field in fields.iter() {
                    let part = self.field(&value, &field.name)?;
                    self.add_to_hash(hash, &part)?;
                }
                self.code.int(fields.len() as i64)
            }
            _ => return self.bail(),
        };
        let before = self.code.get(hash);
        let mixed = self.code.binary(Binary::Xor, before, last);
        let mixed = self.code.plus(mixed, 1);
        let product = self.code.binary_with(Binary::Multiply, mixed, HASH_FACTOR.cast_signed());
        let high = self.code.binary_with(Binary::UnsignedShiftRight, product, 32);
        let after = self.code.binary(Binary::Xor, product, high);
        self.code.push(Op::Set(hash, after));
        Ok(())
    }
}
