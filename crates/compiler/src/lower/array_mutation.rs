//! Lowers the methods that mutate an array, which are listed in `MUTATORS`.

use plotwright_language::{Expr, Kind};

use super::state::{Flow, Lowerer, Value, unsupported};
use super::variables::Place;
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type};
use crate::{Shape, natives};

const LEAST_COST_OF_SORTING: usize = 128;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn mutate(&mut self, name: &str, arguments: &'a [Expr], is_method: bool) -> Flow {
        // In function-call form, as in `push(a.b, x)`, Rhai would mutate only a temporary copy.
        if !is_method && !matches!(arguments[0].kind, Kind::Variable(_)) {
            return unsupported(format!("`{name}` of a copy"));
        }
        let rest: Vec<Value> =
            self.operands(&arguments[1..])?.into_iter().map(|value| self.owned(value)).collect::<Flow<_>>()?;
        let place = self.collection_place(&arguments[0])?;
        let Shape::Array(item, _) = &place.shape else {
            return unsupported(format!("`{name}` on {}", place.shape.name()));
        };
        let length = self.code.define(Type::Int, Source::Load(place.address, 0));
        match (name, &rest[..]) {
            ("push", [value]) => {
                let longer = self.code.plus(length, 1);
                self.charge_for_cells(value.shape.cells());
                self.grow(&place, length, longer, value)?;
            }
            ("pad", [wanted, value]) => {
                let wanted = self.as_int(wanted)?;
                self.charge_for_cells(place.shape.cells());
                self.grow(&place, length, wanted, value)?;
            }
            ("pop", []) => {
                let last = self.literal(Shape::Int, -1);
                let address = self.checked_item(&place.collection(), &last)?.address;
                let shorter = self.code.plus(length, -1);
                self.code.push(Op::Store(place.address, 0, shorter));
                return Ok(Value { is_borrowed: true, ..self.load(address, item)? });
            }
            ("shift", []) => {
                let first = self.literal(Shape::Int, 0);
                return self.remove(&place.collection(), item, &first);
            }
            ("remove", [index]) => return self.remove(&place.collection(), item, index),
            ("insert", [index, value]) => self.insert(&place, length, index, value)?,
            ("truncate", [wanted]) => {
                let wanted = self.as_int(wanted)?;
                let shorter = self.between_zero_and(length, wanted);
                self.code.push(Op::Store(place.address, 0, shorter));
            }
            ("append", [other @ Value { shape: Shape::Array(..), .. }]) => {
                let joined = self.joined(&place.collection(), other)?;
                self.store_in(&place, &joined)?;
            }
            ("reverse", []) => self.reverse(&place.collection(), item)?,
            ("clear", []) => {
                let zero = self.code.int(0);
                self.code.push(Op::Store(place.address, 0, zero));
            }
            ("sort", []) if matches!(**item, Shape::Int | Shape::Never) => {
                self.code.call(natives::sort as *const (), &[place.address]);
                self.charge(place.shape.cells().max(LEAST_COST_OF_SORTING) as i64);
            }
            _ => return unsupported(format!("this use of `{name}`")),
        }
        Ok(Value::unit())
    }

    fn remove(&mut self, array: &Value, item: &Shape, index: &Value) -> Flow {
        let length = self.length(array);
        let index = self.checked_index(index, length)?;
        let removed = Value { is_borrowed: true, ..self.item(array, index)? };
        let removed = self.owned(removed)?;
        let shorter = self.code.plus(length, -1);
        let after = self.code.binary(Binary::Subtract, shorter, index);
        self.charge_for_cells(array.shape.cells());
        let counter = self.begin_loop(after);
        let to = self.code.binary(Binary::Add, index, counter.index);
        let from = self.code.plus(to, 1);
        self.move_item(array, item, from, to)?;
        self.end_loop(&counter);
        self.code.push(Op::Store(array.parts[0], 0, shorter));
        Ok(removed)
    }

    /// Lowers `insert`. It bails if the index is negative or past the end.
    fn insert(&mut self, place: &Place<'_>, length: Reg, index: &Value, value: &Value) -> Flow<()> {
        let index = self.as_int(index)?;
        let longer = self.code.plus(length, 1);
        self.code.bail_if(Comparison::Outside, index, longer);
        self.grow(place, length, longer, value)?;
        let Shape::Array(item, _) = &place.shape else { return Ok(()) };
        // The array's shape has just been widened, so this pass will be discarded and repeated.
        if item.join(&value.shape).as_ref() != Some(item) {
            return Ok(());
        }
        self.charge_for_cells(place.shape.cells());
        let after = self.code.binary(Binary::Subtract, length, index);
        let counter = self.begin_loop(after);
        let to = self.code.binary(Binary::Subtract, length, counter.index);
        let from = self.code.plus(to, -1);
        self.move_item(&place.collection(), item, from, to)?;
        self.end_loop(&counter);
        self.set_item(place.address, item, index, value)
    }

    fn reverse(&mut self, array: &Value, item: &Shape) -> Flow<()> {
        if *item == Shape::Never {
            return Ok(());
        }
        let length = self.length(array);
        let half = self.code.binary_with(Binary::ShiftRight, length, 1);
        let last = self.code.plus(length, -1);
        self.charge_for_cells(array.shape.cells());
        let counter = self.begin_loop(half);
        let mirrored = self.code.binary(Binary::Subtract, last, counter.index);
        let early = Value { is_borrowed: true, ..self.item(array, counter.index)? };
        let early = self.owned(early)?;
        self.move_item(array, item, mirrored, counter.index)?;
        self.set_item(array.parts[0], item, mirrored, &early)?;
        self.end_loop(&counter);
        Ok(())
    }

    fn move_item(&mut self, array: &Value, item: &Shape, from: Reg, to: Reg) -> Flow<()> {
        let moved = self.item(array, from)?;
        self.set_item(array.parts[0], item, to, &moved)
    }

    /// Fills an array with copies of `value` up to the length wanted, if it is shorter.
    fn grow(&mut self, place: &Place<'_>, length: Reg, wanted: Reg, value: &Value) -> Flow<()> {
        let known = self.body.literals.get(&wanted).and_then(|&known| usize::try_from(known).ok());
        self.state.lowered.grows_arrays |= known.is_none();
        let fits = self.fits(place, &Shape::array(value.shape.clone(), known.unwrap_or(self.growing_capacity)))?;
        if !fits {
            return Ok(());
        }
        let Shape::Array(item, capacity) = &place.shape else { return Ok(()) };
        self.code.check_capacity(wanted, *capacity);
        let is_shorter = self.code.compare(Comparison::Less, length, wanted);
        let wanted = self.code.select(is_shorter, wanted, length);
        self.code.push(Op::Store(place.address, 0, wanted));
        let missing = self.code.binary(Binary::Subtract, wanted, length);
        let counter = self.begin_loop(missing);
        let index = self.code.binary(Binary::Add, length, counter.index);
        self.set_item(place.address, item, index, value)?;
        self.end_loop(&counter);
        Ok(())
    }
}
