//! The methods that change an array, which `MUTATORS` lists.

use super::state::{Flow, Lowerer, unsupported};
use super::value::Value;
use super::variables::Place;
use crate::script::compile::ir::{Binary, Comparison, Op, Reg, Source, Type};
use crate::script::compile::natives;
use crate::script::compile::shape::Shape;
use crate::script::syntax::tree::{Expr, Kind};

const LEAST_COST_OF_SORTING: usize = 128;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn mutate(&mut self, name: &str, arguments: &'a [Expr], is_method: bool) -> Flow {
        // Called as a function on a part of a variable, they would change only a copy.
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
            ("shift", []) => return self.shift(&place.collection(), item),
            ("reverse", []) => self.reverse(&place.collection(), item)?,
            ("clear", []) => {
                let zero = self.code.int(0);
                self.code.push(Op::Store(place.address, 0, zero));
            }
            ("sort", []) if matches!(**item, Shape::Int | Shape::Never) => {
                self.code.define(Type::Int, Source::Native(natives::sort as *const () as usize, vec![place.address]));
                self.charge(place.shape.cells().max(LEAST_COST_OF_SORTING) as i64);
            }
            _ => return unsupported(format!("this use of `{name}`")),
        }
        Ok(Value::unit())
    }

    fn shift(&mut self, array: &Value, item: &Shape) -> Flow {
        let zero = self.literal(Shape::Int, 0);
        let address = self.checked_item(array, &zero)?.address;
        let first = Value { is_borrowed: true, ..self.load(address, item)? };
        let first = self.owned(first)?;
        let length = self.length(array);
        let shorter = self.code.plus(length, -1);
        self.charge_for_cells(array.shape.cells());
        let counter = self.count_to(shorter);
        let next = self.code.plus(counter.index, 1);
        self.move_item(array, item, next, counter.index)?;
        self.next_count(&counter);
        self.code.push(Op::Store(array.parts[0], 0, shorter));
        Ok(first)
    }

    fn reverse(&mut self, array: &Value, item: &Shape) -> Flow<()> {
        if *item == Shape::Never {
            return Ok(());
        }
        let length = self.length(array);
        let one = self.code.int(1);
        let half = self.code.binary(Binary::ShiftRight, length, one);
        let last = self.code.plus(length, -1);
        self.charge_for_cells(array.shape.cells());
        let counter = self.count_to(half);
        let mirrored = self.code.binary(Binary::Subtract, last, counter.index);
        let early = Value { is_borrowed: true, ..self.item(array, counter.index)? };
        let early = self.owned(early)?;
        self.move_item(array, item, mirrored, counter.index)?;
        let address = self.item_address(array.parts[0], item, mirrored);
        self.copy(address, item, &early)?;
        self.next_count(&counter);
        Ok(())
    }

    fn move_item(&mut self, array: &Value, item: &Shape, from: Reg, to: Reg) -> Flow<()> {
        let moved = self.item(array, from)?;
        let address = self.item_address(array.parts[0], item, to);
        self.copy(address, item, &moved)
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
        let has_room = self.code.compare_with(Comparison::AtMost, wanted, *capacity as i64);
        self.code.bail_unless(has_room);
        let is_shorter = self.code.compare(Comparison::Less, length, wanted);
        let wanted = self.code.select(is_shorter, wanted, length);
        self.code.push(Op::Store(place.address, 0, wanted));
        let missing = self.code.binary(Binary::Subtract, wanted, length);
        let counter = self.count_to(missing);
        let index = self.code.binary(Binary::Add, length, counter.index);
        let address = self.item_address(place.address, item, index);
        self.copy(address, item, value)?;
        self.next_count(&counter);
        Ok(())
    }
}
