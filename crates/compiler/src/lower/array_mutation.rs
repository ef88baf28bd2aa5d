//! Lowers the methods that mutate an array, which are listed in `MUTATORS`.

use plotwright_core::limits::COLLECTION_ITEMS;
use plotwright_language::{Expr, Kind};

use super::state::{Binding, Flow, Lowerer, Value, unsupported};
use super::variables::Place;
use crate::ir::{Binary, Comparison, Op, Reg};
use crate::{Length, Shape, boolean_cell, natives};

const LEAST_COST_OF_SORTING: usize = 128;
/// In cells copied.
const COST_OF_SORTING_AN_ITEM: usize = 8;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn mutate(&mut self, name: &str, arguments: &'a [Expr], is_method: bool) -> Flow {
        // In function-call form, as in `push(a.b, x)`, Rhai would mutate only a temporary copy.
        if !is_method && !matches!(arguments[0].kind, Kind::Variable(_)) {
            return unsupported(format!("`{name}` of a copy"));
        }
        let rest: Vec<Value> =
            self.operands(&arguments[1..])?.into_iter().map(|value| self.owned(value)).collect::<Flow<_>>()?;
        let place = self.collection_place(&arguments[0])?;
        let Shape::Array(item, ..) = &place.shape else {
            return unsupported(format!("`{name}` on {}", place.shape.name()));
        };
        if !matches!(name, "reverse" | "sort" | "shuffle") {
            // From here on, its length is not fixed.
            self.fits(&place, &Shape::array(Shape::Never, 0))?;
        }
        let array = self.contents(&place)?;
        let length = self.length(&array);
        match (name, &rest[..]) {
            ("push", [value]) => {
                self.charge_for_cells(value.shape.cells());
                self.push(&place, value, None)?;
            }
            ("pad", [wanted, value]) => {
                let wanted = self.as_int(wanted)?;
                self.pad(&place, length, wanted, value)?;
            }
            ("pop", []) => {
                let last = self.literal(Shape::Int, -1);
                let address = self.checked_item(&array, &last)?.address;
                let shorter = self.code.plus(length, -1);
                self.code.push(Op::Store(array.parts[0], 0, shorter));
                return Ok(Value { is_borrowed: true, ..self.load(address, item)? });
            }
            ("shift", []) => {
                let first = self.literal(Shape::Int, 0);
                return self.remove(&array, item, &first);
            }
            ("remove", [index]) => return self.remove(&array, item, index),
            ("insert", [index, value]) => self.insert(&place, length, index, value)?,
            ("truncate", [wanted]) => {
                let wanted = self.as_int(wanted)?;
                let shorter = self.between_zero_and(length, wanted);
                self.code.push(Op::Store(array.parts[0], 0, shorter));
            }
            ("append", [other @ Value { shape: Shape::Array(..), .. }]) => self.append(&place, other)?,
            ("reverse", []) => self.reverse(&array, item)?,
            ("shuffle", []) => self.shuffle(&array, item)?,
            ("clear", []) => {
                let zero = self.code.int(0);
                self.code.push(Op::Store(array.parts[0], 0, zero));
            }
            ("sort", []) if matches!(**item, Shape::Int | Shape::Never) => {
                self.code.call(natives::sort as *const (), &array.parts);
                self.charge(place.shape.cells().max(LEAST_COST_OF_SORTING) as i64);
                if place.shape.is_in_heap() {
                    self.charge_for_items(length, COST_OF_SORTING_AN_ITEM);
                }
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
        self.charge_for(array);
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
        self.push(place, value, None)?;
        let Shape::Array(item, ..) = &place.shape else { return Ok(()) };
        // The array's shape has just been widened, so this pass will be discarded and repeated.
        if item.join(&value.shape.unpacked()).as_ref() != Some(item) {
            return Ok(());
        }
        let array = self.contents(place)?;
        self.charge_for(&array);
        let after = self.code.binary(Binary::Subtract, length, index);
        let counter = self.begin_loop(after);
        let to = self.code.binary(Binary::Subtract, length, counter.index);
        let from = self.code.plus(to, -1);
        self.move_item(&array, item, from, to)?;
        self.end_loop(&counter);
        self.set_item(array.parts[0], item, index, value)
    }

    fn reverse(&mut self, array: &Value, item: &Shape) -> Flow<()> {
        if *item == Shape::Never {
            return Ok(());
        }
        let length = self.length(array);
        let half = self.code.binary_with(Binary::ShiftRight, length, 1);
        let last = self.code.plus(length, -1);
        self.charge_for(array);
        let counter = self.begin_loop(half);
        let mirrored = self.code.binary(Binary::Subtract, last, counter.index);
        self.swap_items(array, item, counter.index, mirrored)?;
        self.end_loop(&counter);
        Ok(())
    }

    /// The shuffle of Fisher and Yates, from the back, as the interpreter does it.
    fn shuffle(&mut self, array: &Value, item: &Shape) -> Flow<()> {
        if *item == Shape::Never {
            return Ok(());
        }
        let length = self.length(array);
        let [zero, swaps] = [self.code.int(0), self.code.plus(length, -1)];
        self.charge_for(array);
        let counter = self.begin_loop(swaps);
        let last = self.code.binary(Binary::Subtract, swaps, counter.index);
        let drawn = self.rand_int(zero, last)?;
        self.swap_items(array, item, last, drawn)?;
        self.end_loop(&counter);
        Ok(())
    }

    fn swap_items(&mut self, array: &Value, item: &Shape, a: Reg, b: Reg) -> Flow<()> {
        let first = Value { is_borrowed: true, ..self.item(array, a)? };
        let first = self.owned(first)?;
        self.move_item(array, item, b, a)?;
        self.set_item(array.parts[0], item, b, &first)
    }

    fn move_item(&mut self, array: &Value, item: &Shape, from: Reg, to: Reg) -> Flow<()> {
        let moved = self.item(array, from)?;
        self.set_item(array.parts[0], item, to, &moved)
    }

    /// Makes the array's slot wide enough for the shape `wanted`, and returns the shape of its items. Returns `None` if
    /// it had to widen, in which case this pass will be repeated.
    fn item_if_it_fits(&mut self, place: &Place<'_>, wanted: &Shape) -> Flow<Option<Shape>> {
        let fits = self.fits(place, wanted)?;
        Ok(if let (Shape::Array(item, ..), true) = (&place.shape, fits) { Some((**item).clone()) } else { None })
    }

    /// With a `condition`, the item is always written past the end, but the array grows to include it only if that
    /// holds.
    fn push(&mut self, place: &Place<'_>, value: &Value, condition: Option<Reg>) -> Flow<()> {
        let wanted = self.growing(value.shape.clone(), 0);
        let Some(item) = self.item_if_it_fits(place, &wanted)? else { return Ok(()) };
        let array = self.contents(place)?;
        let length = self.length(&array);
        let with_item = self.code.plus(length, 1);
        let array = self.with_room(place.address, &place.shape, with_item);
        self.set_item(array, &item, length, value)?;
        let [one, zero] = [1, 0].map(|count| self.code.int(count));
        let added = condition.map_or(one, |condition| self.code.select(condition, one, zero));
        let longer = self.code.binary(Binary::Add, length, added);
        self.code.push(Op::Store(array, 0, longer));
        Ok(())
    }

    /// Lowers `if condition { list.push(integer) }` without a branch. That is how games list their moves, and which
    /// moves are legal is hard to predict. Returns `None` for any other `if`.
    pub(super) fn conditional_push(&mut self, [condition, yes, no]: &'a [Expr; 3]) -> Option<Flow> {
        let Kind::Block(statements) = &yes.kind else { return None };
        let [Expr { kind: Kind::Method(name, arguments), .. }] = &statements[..] else { return None };
        let [list @ Expr { kind: Kind::Variable(variable), .. }, item] = &arguments[..] else { return None };
        let Some(Binding::Changing(key)) = self.binding(variable) else { return None };
        let is_of_integers =
            matches!(self.shape_of(key), Shape::Array(item, _, Length::Varies | Length::Grows) if *item == Shape::Int);
        let is_push = name == "push" && self.script.syntax.overloads(name, 1).is_empty();
        let has_no_else = matches!(&no.kind, Kind::Unit) || matches!(&no.kind, Kind::Block(none) if none.is_empty());
        // `&&` and `||` have branches of their own, so nothing would be gained.
        let is_one_test = !matches!(condition.kind, Kind::And(_) | Kind::Or(_));
        if !(is_push && has_no_else && is_one_test && is_of_integers && self.is_integer_arithmetic(item)) {
            return None;
        }
        let mut lower = || {
            let holds = self.condition(condition)?;
            let item = self.value(item)?;
            let place = self.collection_place(list)?;
            self.push(&place, &item, Some(holds)).map(|()| Value::unit())
        };
        Some(lower())
    }

    /// Whether the expression only adds, subtracts and multiplies integers, and so is harmless to compute in vain.
    fn is_integer_arithmetic(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Int(_) => true,
            Kind::Variable(name) => match self.binding(name) {
                Some(Binding::Fixed(value)) => value.shape == Shape::Int,
                Some(Binding::Changing(key)) => self.shape_of(key) == Shape::Int,
                None => self.script.constants.get(name.as_str()).is_some_and(|constant| constant.is_int()),
            },
            Kind::Call(name, operands) if matches!(name.as_str(), "+" | "-" | "*") => {
                operands.iter().all(|operand| self.is_integer_arithmetic(operand))
            }
            _ => false,
        }
    }

    /// Adds the items of `other`, which must not lie within the array, to its end.
    pub(super) fn append(&mut self, place: &Place<'_>, other: &Value) -> Flow<()> {
        let Shape::Array(added, room, _) = &other.shape else { return self.bail() };
        let wanted =
            if other.shape.is_indirect() { other.shape.unpacked() } else { self.growing((**added).clone(), *room) };
        let Some(item) = self.item_if_it_fits(place, &wanted)? else { return Ok(()) };
        let [length, count] = [&self.contents(place)?, other].map(|array| self.length(array));
        let longer = self.code.binary(Binary::Add, length, count);
        let array = self.with_room(place.address, &place.shape, longer);
        self.charge_for(other);
        self.copy_items(other, array, &item, length)?;
        self.code.push(Op::Store(array, 0, longer));
        Ok(())
    }

    /// Fills an array with copies of `value` up to the length wanted, if it is shorter.
    fn pad(&mut self, place: &Place<'_>, length: Reg, wanted: Reg, value: &Value) -> Flow<()> {
        let shape = match self.body.literals.get(&wanted).and_then(|&known| usize::try_from(known).ok()) {
            Some(known) => Shape::array(value.shape.clone(), known),
            None => self.growing(value.shape.clone(), 0),
        };
        let Some(item) = self.item_if_it_fits(place, &shape)? else { return Ok(()) };
        self.code.check_capacity(wanted, COLLECTION_ITEMS);
        let array = self.with_room(place.address, &place.shape, wanted);
        let is_shorter = self.code.compare(Comparison::Less, length, wanted);
        let wanted = self.code.select(is_shorter, wanted, length);
        self.code.push(Op::Store(array, 0, wanted));
        self.charge_for(&Value::new(place.shape.clone(), [array]));
        let missing = self.code.binary(Binary::Subtract, wanted, length);
        if item == value.shape && matches!(item, Shape::Int | Shape::Bool) {
            let cell = if item == Shape::Bool { self.boolean_as_cell(value.parts[0]) } else { value.parts[0] };
            let first = self.item_address(array, &item, length);
            self.code.push(Op::Fill(first, cell, missing));
            return Ok(());
        }
        let counter = self.begin_loop(missing);
        let index = self.code.binary(Binary::Add, length, counter.index);
        self.set_item(array, &item, index, value)?;
        self.end_loop(&counter);
        Ok(())
    }

    fn boolean_as_cell(&mut self, flag: Reg) -> Reg {
        let [yes, no] = [true, false].map(|flag| self.code.int(boolean_cell(flag).cast_signed()));
        self.code.select(flag, yes, no)
    }
}
