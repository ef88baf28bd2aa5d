//! Arrays, and a board's moves, which are read as one.

use super::state::{Flow, Lowerer, Pointer, unsupported};
use super::value::Value;
use super::variables::Place;
use crate::script::compile::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::script::compile::natives;
use crate::script::compile::shape::Shape;
use crate::script::syntax::tree::Expr;
use crate::script::syntax::tree::Kind;

/// The room of an array that `push` or `pad` grows. A call that needs more is interpreted.
const GROWING_CAPACITY: usize = 128;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn array(&mut self, items: &'a [Expr]) -> Flow {
        let values = self.operands(items)?;
        self.array_of(&values)
    }

    pub(super) fn array_of(&mut self, values: &[Value]) -> Flow {
        let Some(item) = values.iter().try_fold(Shape::Never, |item, value| item.join(&value.shape)) else {
            return unsupported("an array whose items differ in type");
        };
        let shape = Shape::array(item.clone(), values.len());
        let array = self.allocate(shape.cells())?;
        let length = self.code.int(values.len() as i64);
        self.code.push(Op::Store(array, 0, length));
        for (index, value) in values.iter().enumerate() {
            let index = self.code.int(index as i64);
            let address = self.item_address(array, &item, index);
            self.store(address, &item, value)?;
        }
        Ok(Value::new(shape, [array]))
    }

    /// Of an array, or of a board's moves.
    pub(super) fn length(&mut self, list: &Value) -> Reg {
        if list.shape == Shape::Moves {
            return list.parts[1];
        }
        self.code.define(Type::Int, Source::Load(list.parts[0], 0))
    }

    /// The same. The index is known to be inside.
    pub(super) fn item(&mut self, list: &Value, index: Reg) -> Flow {
        let Shape::Array(item, _) = &list.shape else {
            return Ok(Value::new(Shape::HeldStep, [self.step_handle(list.parts[0], index)]));
        };
        let address = self.item_address(list.parts[0], item, index);
        Ok(list.holding(self.load(address, item)?))
    }

    pub(super) fn item_address(&mut self, array: Reg, item: &Shape, index: Reg) -> Reg {
        let first = self.code.plus(array, CELL_BYTES);
        self.code.offset(first, index, item.cells())
    }

    /// A negative index counts from the end. One that is still outside bails.
    pub(super) fn checked_index(&mut self, index: &Value, length: Reg) -> Flow<Reg> {
        let index = self.as_int(index)?;
        let is_negative = self.code.compare_with(Comparison::Less, index, 0);
        let from_end = self.code.binary(Binary::Add, index, length);
        let index = self.code.select(is_negative, from_end, index);
        let is_outside = self.code.compare(Comparison::Outside, index, length);
        self.code.push(Op::BailIf(is_outside));
        Ok(index)
    }

    pub(super) fn checked_item(&mut self, array: &Value, index: &Value) -> Flow<Pointer> {
        let Shape::Array(item, _) = &array.shape else {
            return unsupported(format!("indexing {} with {}", array.shape.name(), index.shape.name()));
        };
        let length = self.length(array);
        let index = self.checked_index(index, length)?;
        Ok(Pointer { address: self.item_address(array.parts[0], item, index), shape: (**item).clone() })
    }

    /// The first index at which an array has this value, or -1.
    pub(super) fn index_of(&mut self, array: &Value, sought: &Value) -> Flow<Reg> {
        let none = self.code.int(-1);
        if matches!(&array.shape, Shape::Array(item, _) if **item == Shape::Never) {
            return Ok(none);
        }
        self.charge_for_cells(array.shape.cells());
        let found = self.code.var(Type::Int);
        let next = self.code.label();
        let length = self.length(array);
        self.code.push(Op::Set(found, none));
        let counter = self.count_to(length);
        let candidate = self.item(array, counter.index)?;
        let is_equal = self.operator("==", &candidate, sought)?.parts[0];
        self.code.only_if(is_equal, next);
        self.code.ops.extend([Op::Set(found, counter.index), Op::Jump(counter.end), Op::Label(next)]);
        self.next_count(&counter);
        Ok(self.code.get(found))
    }

    /// `push`, `pop`, `pad` and `sort`.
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
                let address = self.checked_item(&Value::new(place.shape.clone(), [place.address]), &last)?.address;
                let shorter = self.code.plus(length, -1);
                self.code.push(Op::Store(place.address, 0, shorter));
                return Ok(Value { is_borrowed: true, ..self.load(address, item)? });
            }
            ("sort", []) if matches!(**item, Shape::Int | Shape::Never) => {
                self.code.define(Type::Int, Source::Native(natives::sort as *const () as usize, vec![place.address]));
                self.charge(place.shape.cells().max(GROWING_CAPACITY) as i64);
            }
            _ => return unsupported(format!("this use of `{name}`")),
        }
        Ok(Value::unit())
    }

    /// Fills an array with copies of `value` up to the length wanted, if it is shorter.
    fn grow(&mut self, place: &Place<'_>, length: Reg, wanted: Reg, value: &Value) -> Flow<()> {
        let known = self.body.literals.get(&wanted).and_then(|&known| usize::try_from(known).ok());
        let fits = self.fits(place, &Shape::array(value.shape.clone(), known.unwrap_or(GROWING_CAPACITY)))?;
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
