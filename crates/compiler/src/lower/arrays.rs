//! Lowers arrays, and the result of `moves()`, which scripts read like an array.

use plotwright_core::limits::COLLECTION_ITEMS;
use plotwright_language::Expr;

use super::state::{Flow, Lowerer, Pointer, Value, unsupported};
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::{Length, Shape};

const MOST_ITEMS_SOUGHT_AT_ONCE: i64 = 8;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn array(&mut self, items: &'a [Expr]) -> Flow {
        let values = self.operands(items)?;
        let array = self.array_of(&values)?;
        if values.iter().all(|value| value.shape.is_number() && value.shape == values[0].shape) {
            self.body.array_literals.insert(array.parts[0], values);
        }
        Ok(array)
    }

    pub(super) fn array_of(&mut self, values: &[Value]) -> Flow {
        let Some(item) = values.iter().try_fold(Shape::Never, |item, value| item.join(&value.shape.unpacked())) else {
            return unsupported("an array whose items differ in type (a map's may)");
        };
        let shape = Shape::fixed_array(item.clone(), values.len());
        let array = self.allocate(&shape)?;
        let length = self.code.int(values.len() as i64);
        self.code.push(Op::Store(array, 0, length));
        for (index, value) in values.iter().enumerate() {
            let index = self.code.int(index as i64);
            let address = self.item_address(array, &item, index);
            self.store(address, &item, value)?;
        }
        Ok(Value::new(shape, [array]))
    }

    /// The length of an array, a list of moves or a range.
    pub(super) fn length(&mut self, list: &Value) -> Reg {
        match list.shape {
            Shape::Array(_, length, Length::Fixed) => self.literal(Shape::Int, length as i64).parts[0],
            Shape::Array(_, capacity, _) => {
                let length = self.code.define(Type::Int, Source::Load(list.parts[0], 0));
                self.code.define(Type::Int, Source::Bounded(length, capacity as i64))
            }
            Shape::Range => {
                let span = self.int_arithmetic(Binary::Subtract, list.parts[1], list.parts[0], None);
                if self.body.literals.get(&span).is_some_and(|known| (0..=COLLECTION_ITEMS as i64).contains(known)) {
                    return span;
                }
                self.code.check_capacity(span, COLLECTION_ITEMS);
                let most = self.code.int(COLLECTION_ITEMS as i64);
                self.between_zero_and(most, span)
            }
            _ => list.parts[1],
        }
    }

    /// An item of an array, a list of moves or a range. The caller must have checked the index.
    pub(super) fn item(&mut self, list: &Value, index: Reg) -> Flow {
        if list.shape == Shape::Range {
            return Ok(Value::int(self.int_arithmetic(Binary::Add, list.parts[0], index, None)));
        }
        let Shape::Array(item, ..) = &list.shape else {
            return Ok(Value::new(Shape::HeldStep, [self.step_handle(list.parts[0], index)]));
        };
        if let Some(items) = self.body.array_literals.get(&list.parts[0])
            && let Some(item) = self.body.literals.get(&index).and_then(|&index| items.get(index as usize))
        {
            return Ok(item.clone());
        }
        let address = self.item_address(list.parts[0], item, index);
        Ok(list.borrow_part(self.load(address, item)?))
    }

    /// Copies `value` into an array whose items have the shape `item`. It neither checks the index nor charges fuel.
    pub(super) fn set_item(&mut self, array: Reg, item: &Shape, index: Reg, value: &Value) -> Flow<()> {
        let address = self.item_address(array, item, index);
        self.copy(address, item, value)
    }

    /// Emits a loop that sets an array's first `length` items, each of one cell, to `item_at` their index.
    pub(super) fn fill_items(&mut self, array: Reg, length: Reg, item_at: impl FnOnce(&mut Self, Reg) -> Reg) {
        let counter = self.begin_loop(length);
        let item = item_at(self, counter.index);
        let address = self.item_address(array, &Shape::Int, counter.index);
        self.code.push(Op::Store(address, 0, item));
        self.end_loop(&counter);
    }

    pub(super) fn item_address(&mut self, array: Reg, item: &Shape, index: Reg) -> Reg {
        let first = self.code.plus(array, CELL_BYTES);
        self.code.offset(first, index, item.cells())
    }

    /// Resolves an index, counting a negative one from the end. The code bails if it is out of bounds.
    pub(super) fn checked_index(&mut self, index: &Value, length: Reg) -> Flow<Reg> {
        let index = self.as_int(index)?;
        if let [Some(&known), Some(&length)] = [index, length].map(|reg| self.body.literals.get(&reg))
            && (0..length).contains(&known)
        {
            return Ok(index);
        }
        let index = self.counted_from_start(index, length);
        self.code.bail_if(Comparison::Outside, index, length);
        Ok(index)
    }

    pub(super) fn checked_item(&mut self, array: &Value, index: &Value) -> Flow<Pointer> {
        let Shape::Array(item, ..) = &array.shape else {
            return unsupported(format!("indexing {} with {}", array.shape.name(), index.shape.name()));
        };
        let length = self.length(array);
        let index = self.checked_index(index, length)?;
        Ok(Pointer { address: self.item_address(array.parts[0], item, index), shape: (**item).clone() })
    }

    /// The first index at which an array has this value, or -1.
    pub(super) fn index_of(&mut self, array: &Value, sought: &Value) -> Flow<Reg> {
        let none = self.code.int(-1);
        if is_always_empty(array) {
            return Ok(none);
        }
        self.charge_for(array);
        let found = self.code.var(Type::Int);
        let length = self.length(array);
        // The loop's own work would be as much as the comparison's, so one iteration looks at several items.
        let divides_length = |&items: &i64| self.body.literals.get(&length).is_some_and(|length| length % items == 0);
        let items_at_once = (2..=MOST_ITEMS_SOUGHT_AT_ONCE).rfind(divides_length).unwrap_or(1);
        let iterations = self.code.binary_with(Binary::Divide, length, items_at_once);
        self.code.push(Op::Set(found, none));
        let counter = self.begin_loop(iterations);
        let first = self.code.binary_with(Binary::Multiply, counter.index, items_at_once);
        let rest = match &array.shape {
            Shape::Array(item, ..) => {
                Value { parts: vec![self.code.offset(array.parts[0], first, item.cells())], ..array.clone() }
            }
            _ => return unsupported(format!("a search of {}", array.shape.name())),
        };
        for offset in 0..items_at_once {
            let next = self.code.label();
            let offset = self.code.int(offset);
            let candidate = self.item(&rest, offset)?;
            let is_equal = self.operator("==", &candidate, sought)?.parts[0];
            self.code.only_if(is_equal, next);
            let index = self.code.binary(Binary::Add, first, offset);
            self.code.ops.extend([Op::Set(found, index), Op::Jump(counter.end), Op::Label(next)]);
        }
        self.end_loop(&counter);
        Ok(self.code.get(found))
    }

    /// Copies a slice of a list. A negative `start` counts from the end, and without `count` it takes the rest.
    pub(super) fn extract(&mut self, list: &Value, start: Reg, count: Option<Reg>) -> Flow {
        let shape = list.shape.join(&Shape::array(Shape::Never, 0)).unwrap_or_default().unpacked();
        let Shape::Array(item, ..) = &shape else { return self.bail() };
        let length = self.length(list);
        let start = self.counted_from_start(start, length);
        let start = self.between_zero_and(length, start);
        let rest = self.code.binary(Binary::Subtract, length, start);
        let count = count.map_or(rest, |count| self.between_zero_and(rest, count));
        let part = self.new_array(shape.clone(), count)?.parts[0];
        if **item != Shape::Never {
            let counter = self.begin_loop(count);
            let from = self.code.binary(Binary::Add, start, counter.index);
            let copied = self.item(list, from)?;
            self.set_item(part, item, counter.index, &copied)?;
            self.end_loop(&counter);
        }
        Ok(Value::new(shape, [part]))
    }

    /// Lowers `extract(range)`. It bails if the range is empty or starts below 0, which Rhai treats specially.
    pub(super) fn extract_range(&mut self, list: &Value, range: &Value) -> Flow {
        let count = self.int_arithmetic(Binary::Subtract, range.parts[1], range.parts[0], None);
        let is_negative = self.code.compare_with(Comparison::Less, range.parts[0], 0);
        let is_empty = self.code.compare_with(Comparison::AtMost, count, 0);
        self.code.ops.extend([Op::BailIf(is_negative), Op::BailIf(is_empty)]);
        self.extract(list, range.parts[0], Some(count))
    }

    /// Lowers `list[start..end]`, where either end may be left out, or be negative to count from the back.
    pub(super) fn slice(&mut self, list: &Value, operator: &str, ends: &[Value]) -> Flow {
        let length = self.length(list);
        let mut bounds = [self.code.int(0), length];
        for (place, end) in ends.iter().enumerate().filter(|(_, end)| end.shape != Shape::Unit) {
            let mut index = self.as_int(end)?;
            index = self.counted_from_start(index, length);
            if place == 1 && operator == "..=" {
                let one = self.code.int(1);
                index = self.int_arithmetic(Binary::Add, index, one, None);
            }
            bounds[place] = self.between_zero_and(length, index);
        }
        let count = self.code.binary(Binary::Subtract, bounds[1], bounds[0]);
        self.extract(list, bounds[0], Some(count))
    }

    /// Concatenates two arrays into a new one.
    pub(super) fn joined(&mut self, a: &Value, b: &Value) -> Flow {
        let Some(ref both @ Shape::Array(ref item, capacity, _)) = a.shape.unpacked().join(&b.shape.unpacked()) else {
            return unsupported("an array whose items differ in type (a map's may)");
        };
        let item = (**item).clone();
        let shape = if both.is_in_heap() { both.clone() } else { self.growing(item.clone(), capacity) };
        let [first_length, second_length] = [a, b].map(|part| self.length(part));
        let length = self.code.binary(Binary::Add, first_length, second_length);
        let whole = self.new_array(shape.clone(), length)?.parts[0];
        let start = self.code.int(0);
        self.copy_items(a, whole, &item, start)?;
        self.copy_items(b, whole, &item, first_length)?;
        Ok(Value::new(shape, [whole]))
    }

    pub(super) fn arrays_are_equal(&mut self, a: &Value, b: &Value) -> Flow<Reg> {
        let length = self.length(a);
        let other_length = self.length(b);
        let are_as_long = self.code.compare(Comparison::Equal, length, other_length);
        if is_always_empty(a) || is_always_empty(b) {
            return Ok(are_as_long);
        }
        self.charge_for(a);
        let are_equal = self.code.var(Type::Bool);
        let done = self.code.label();
        self.code.push(Op::Set(are_equal, are_as_long));
        self.code.only_if(are_as_long, done);
        let counter = self.begin_loop(length);
        let item = self.item(a, counter.index)?;
        let other_item = self.item(b, counter.index)?;
        let is_same = self.operator("==", &item, &other_item)?.parts[0];
        self.code.push(Op::Set(are_equal, is_same));
        self.code.only_if(is_same, done);
        self.end_loop(&counter);
        self.code.push(Op::Label(done));
        Ok(self.code.get(are_equal))
    }

    fn counted_from_start(&mut self, index: Reg, length: Reg) -> Reg {
        let is_negative = self.code.compare_with(Comparison::Less, index, 0);
        let from_end = self.code.binary(Binary::Add, index, length);
        self.code.select(is_negative, from_end, index)
    }

    pub(super) fn between_zero_and(&mut self, most: Reg, int: Reg) -> Reg {
        let zero = self.code.int(0);
        let is_below = self.code.compare(Comparison::Less, int, zero);
        let at_least_zero = self.code.select(is_below, zero, int);
        let is_above = self.code.compare(Comparison::Less, most, at_least_zero);
        self.code.select(is_above, most, at_least_zero)
    }
}

pub fn is_always_empty(array: &Value) -> bool {
    matches!(&array.shape, Shape::Array(item, ..) if **item == Shape::Never)
}
