//! Slots, and the loads, stores and copies of values.

use super::arrays::is_always_empty;
use super::optional::Maybe;
use super::state::{Flow, Lowerer, SlotKey, Storage, Value, unsupported};
use crate::ir::{Binary, CELL_BYTES, Comparison, Label, Op, Reg, Source, Type, Unary, Var};
use crate::natives::NO_ANSWER;
use crate::{Length, Shape, heap};

/// The limit on the frame of a recursive helper.
const MAX_FRAME_CELLS: usize = 1 << 15;
/// The entry function is never on the stack twice, so its frame may be larger, once the heap has taken what it can.
const MAX_FIRST_FRAME_CELLS: usize = 1 << 20;
/// The most fields in a map that may be copied, since each field needs its own code.
const MOST_FIELDS_COPIED: usize = 200;
/// A smaller value is copied cell by cell, which lets the optimiser keep those cells in registers.
const MIN_BULK_COPY_CELLS: usize = 12;

/// A counting loop whose body is being emitted.
pub struct Counter {
    pub index: Reg,
    pub end: Label,
    var: Var,
    head: Label,
}

impl Lowerer<'_, '_> {
    pub(super) fn key<T>(&self, syntax: &T, which: usize) -> SlotKey {
        let chain = self.body.frames.last().map_or(0, |frame| frame.chain);
        SlotKey { chain, syntax: std::ptr::from_ref(syntax).addr(), which }
    }

    pub(super) fn shape_of(&self, key: SlotKey) -> Shape {
        self.shapes.get(&key).cloned().unwrap_or_default()
    }

    /// Makes a slot wide enough for `shape` too.
    pub(super) fn widen(&mut self, key: SlotKey, shape: &Shape) -> Flow<Shape> {
        let old = self.shape_of(key);
        match old.join(&shape.unpacked()) {
            Some(new) => Ok(self.reshape(key, new)),
            None if old.name() == shape.name() => {
                unsupported(format!("{} whose keys or whose items' types change", old.name()))
            }
            None => unsupported(format!("a value that is sometimes {} and sometimes {}", old.name(), shape.name())),
        }
    }

    pub(super) fn reshape(&mut self, key: SlotKey, shape: Shape) -> Shape {
        if self.shapes.insert(key, shape.clone()).as_ref() != Some(&shape) {
            self.state.has_widened = true;
            self.body.storage.remove(&key);
        }
        shape
    }

    fn storage(&mut self, key: SlotKey) -> Flow<Storage> {
        if let Some(storage) = self.body.storage.get(&key) {
            return Ok(storage.clone());
        }
        let storage = match self.shape_of(key) {
            shape if let Some(result) = self.body.spare_result.take_if(|result| result.shape == shape) => {
                Storage::At(result.address)
            }
            shape if shape.is_collection() => Storage::Frame(self.reserve(&shape)?),
            shape => Storage::Vars(shape.parts().into_iter().map(|ty| self.code.var(ty)).collect()),
        };
        self.body.storage.insert(key, storage.clone());
        Ok(storage)
    }

    fn reserve(&mut self, shape: &Shape) -> Flow<usize> {
        let cells = shape.cells();
        let may_be_large = self.growing_capacity.is_none() && self.body.depth.is_none();
        let most = if may_be_large { MAX_FIRST_FRAME_CELLS } else { MAX_FRAME_CELLS };
        if cells.max(1) > most - self.code.frame_cells() {
            return unsupported("local arrays this large");
        }
        if shape.has_part_in_heap() {
            self.body.slots_to_clear.push(self.code.slots.len());
        }
        self.code.slots.push(cells.max(1));
        Ok(self.code.slots.len() - 1)
    }

    /// The address of fresh memory in the frame.
    pub(super) fn allocate(&mut self, shape: &Shape) -> Flow<Reg> {
        let slot = self.reserve(shape)?;
        Ok(self.code.define(Type::Int, Source::Frame(slot)))
    }

    /// The shape of an array that may grow, with room for at least `least` items.
    pub(super) fn growing(&mut self, item: Shape, least: usize) -> Shape {
        let Some(capacity) = self.growing_capacity else { return Shape::growing_array(item) };
        self.state.lowered.grows_arrays = true;
        Shape::array(item, capacity.max(least))
    }

    /// Makes sure that the array stored at `address` can hold `length` items, and returns the address of its length.
    pub(super) fn with_room(&mut self, address: Reg, shape: &Shape, length: Reg) -> Reg {
        match shape {
            Shape::Array(item, _, Length::Grows) => {
                self.state.lowered.uses_heap = true;
                let item_cells = self.code.int(item.cells() as i64);
                let block = self.code.call(heap::reserve as *const (), &[address, length, item_cells]);
                self.code.bail_if_with(Comparison::Equal, block, NO_ANSWER);
                return block;
            }
            Shape::Array(_, capacity, _) => self.code.check_capacity(length, *capacity),
            _ => {}
        }
        address
    }

    /// A new array of this length, whose items the caller must set.
    pub(super) fn new_array(&mut self, shape: Shape, length: Reg) -> Flow {
        let address = self.allocate(&shape)?;
        let array = Value::new(shape.clone(), [self.with_room(address, &shape, length)]);
        self.code.push(Op::Store(array.parts[0], 0, length));
        self.charge_for(&array);
        Ok(array)
    }

    /// Completes the function that is being written. If `frees_heap`, it frees what it has put there when it finishes.
    pub(super) fn finish_function(&mut self, frees_heap: bool) {
        let body = std::mem::take(&mut self.code.ops);
        let slots = std::mem::take(&mut self.body.slots_to_clear);
        let mark = (frees_heap && !slots.is_empty()).then(|| self.code.call(heap::mark as *const (), &[]));
        for slot in slots {
            let address = self.code.define(Type::Int, Source::Frame(slot));
            let [zero, cells] = [0, self.code.slots[slot] as i64].map(|number| self.code.int(number));
            self.code.push(Op::Fill(address, zero, cells));
        }
        for op in body {
            if let (Op::Finish, Some(mark)) = (&op, mark) {
                self.code.call(heap::release as *const (), &[mark]);
            }
            self.code.push(op);
        }
        self.state.lowered.functions.push(std::mem::take(&mut self.code));
    }

    pub(super) fn set(&mut self, key: SlotKey, value: &Value) -> Flow<()> {
        let shape = self.widen(key, &value.shape)?;
        match self.storage(key)? {
            Storage::Frame(slot) => {
                let address = self.code.define(Type::Int, Source::Frame(slot));
                self.store(address, &shape, value)?;
            }
            Storage::At(address) => self.store(address, &shape, value)?,
            Storage::Vars(vars) => {
                let parts = self.widened(value, &shape);
                self.code.ops.extend(vars.into_iter().zip(parts).map(|(var, part)| Op::Set(var, part)));
            }
        }
        Ok(())
    }

    pub(super) fn get(&mut self, key: SlotKey) -> Flow {
        let shape = self.shape_of(key);
        match self.storage(key)? {
            Storage::Vars(vars) if shape != Shape::Never => {
                Ok(Value::new(shape, Vec::from_iter(vars.into_iter().map(|var| self.code.get(var)))))
            }
            _ => self.address_of(key).and_then(|address| self.load(address, &shape)),
        }
    }

    /// Where a slot is stored. That is meaningful only if it holds a collection.
    pub(super) fn address_of(&mut self, key: SlotKey) -> Flow<Reg> {
        Ok(match self.storage(key)? {
            Storage::Frame(slot) => self.code.define(Type::Int, Source::Frame(slot)),
            Storage::At(address) => address,
            Storage::Vars(_) => self.code.int(0),
        })
    }

    /// Converts a value that is not a collection to the registers of `shape`, which is at least as wide as its own.
    pub(super) fn widened(&mut self, value: &Value, shape: &Shape) -> Vec<Reg> {
        match (&value.shape, shape) {
            (Shape::Int, Shape::Number) => {
                vec![self.code.bool(false), value.parts[0], self.int_to_float(value.parts[0])]
            }
            (Shape::Float, Shape::Number) => vec![self.code.bool(true), self.code.int(0), value.parts[0]],
            (Shape::Board(_) | Shape::Step, Shape::HeldBoard | Shape::HeldStep) => vec![self.handle(value)],
            (_, Shape::Optional(room)) if value.shape != *shape => {
                let Maybe { is_present, inner } = self.maybe(value);
                let parts = match inner {
                    Some(inner) => self.widened(&inner, room),
                    None => room.parts().into_iter().map(|ty| self.code.define(ty, Source::Constant(0))).collect(),
                };
                [vec![is_present], parts].concat()
            }
            _ => value.parts.clone(),
        }
    }

    pub(super) fn int_to_float(&mut self, int: Reg) -> Reg {
        match (self.body.floats.get(&int), self.body.literals.get(&int)) {
            (Some(&float), _) => float,
            (_, Some(&literal)) => self.code.float(literal as f64),
            _ => self.code.unary(Unary::ToFloat, int),
        }
    }

    /// Loads a value from memory. A collection is not copied: its value is its address.
    pub(super) fn load(&mut self, address: Reg, shape: &Shape) -> Flow {
        if *shape == Shape::Never {
            return self.bail();
        }
        if let Shape::Array(.., Length::Packed) = shape {
            let distance = self.code.define(Type::Int, Source::Load(address, 0));
            return Ok(Value::new(shape.clone(), [self.code.binary(Binary::Add, address, distance)]));
        }
        let load = |(cell, ty)| self.code.define(ty, Source::Load(address, cell));
        let parts = if shape.is_collection() && !shape.is_in_heap() {
            vec![address]
        } else {
            shape.parts().into_iter().enumerate().map(load).collect()
        };
        Ok(Value::new(shape.clone(), parts))
    }

    /// Copies a value to memory of a shape at least as wide as its own.
    pub(super) fn store(&mut self, address: Reg, shape: &Shape, value: &Value) -> Flow<()> {
        self.charge_for_cells(value.shape.cells());
        self.copy(address, shape, value)
    }

    /// Like `store`, but charges no fuel, for callers that have charged for the whole operation.
    pub(super) fn copy(&mut self, address: Reg, shape: &Shape, value: &Value) -> Flow<()> {
        match (shape, &value.shape) {
            (_, own) if own == shape && shape.is_dense() && shape.cells() >= MIN_BULK_COPY_CELLS => {
                let cells = self.code.int(shape.cells() as i64);
                self.code.push(Op::Copy(address, value.parts[0], cells));
            }
            (Shape::Optional(room), _) if room.is_collection() => {
                let Maybe { is_present, inner } = self.maybe(value);
                self.code.push(Op::Store(address, 0, is_present));
                if let Some(inner) = inner {
                    let done = self.code.label();
                    self.code.only_if(is_present, done);
                    let address = self.code.plus(address, CELL_BYTES);
                    self.copy(address, room, &inner)?;
                    self.code.push(Op::Label(done));
                }
            }
            (Shape::Array(item, ..), own) => {
                let length = self.length(value);
                let address = self.with_room(address, shape, length);
                if own.is_indirect() {
                    self.charge_for(value);
                }
                self.code.push(Op::Store(address, 0, length));
                let first = self.code.int(0);
                self.copy_items(value, address, item, first)?;
            }
            (Shape::Map(fields), _) if fields.len() > MOST_FIELDS_COPIED => {
                return unsupported("a copy of a map this large");
            }
            (Shape::Map(fields), _) => {
                for field in fields.iter() {
                    let to = self.field_pointer(address, shape, &field.name)?;
                    let copied = self.field(value, &field.name)?;
                    self.copy(to.address, &to.shape, &copied)?;
                }
            }
            _ => {
                let parts = self.widened(value, shape);
                self.code.ops.extend(parts.into_iter().enumerate().map(|(cell, part)| Op::Store(address, cell, part)));
            }
        }
        Ok(())
    }

    /// Copies the items of `array` into the array at `to`, from its index `first` on. That must have room for them.
    pub(super) fn copy_items(&mut self, array: &Value, to: Reg, item: &Shape, first: Reg) -> Flow<()> {
        if is_always_empty(array) {
            return Ok(());
        }
        let length = self.length(array);
        let is_small = array.shape.cells() < MIN_BULK_COPY_CELLS && !array.shape.is_indirect();
        let copy_item = |this: &mut Self, index: Reg| {
            let copied = this.item(array, index)?;
            let place = this.code.binary(Binary::Add, first, index);
            this.set_item(to, item, place, &copied)
        };
        match &array.shape {
            Shape::Array(_, count, Length::Fixed) if is_small => (0..*count as i64).try_for_each(|index| {
                let index = self.literal(Shape::Int, index).parts[0];
                copy_item(self, index)
            })?,
            Shape::Array(own, ..) if **own == *item && item.is_dense() && !is_small => {
                let to = self.item_address(to, item, first);
                let from = self.code.plus(array.parts[0], CELL_BYTES);
                let cells = self.code.binary_with(Binary::Multiply, length, item.cells() as i64);
                self.code.push(Op::Copy(to, from, cells));
            }
            _ => {
                let counter = self.begin_loop(length);
                copy_item(self, counter.index)?;
                self.end_loop(&counter);
            }
        }
        Ok(())
    }

    /// Returns the value, after copying it if it is borrowed from a mutable variable.
    pub(super) fn owned(&mut self, value: Value) -> Flow {
        if !value.is_borrowed || !value.shape.is_collection() {
            return Ok(value);
        }
        let shape = value.shape.unpacked();
        let address = self.allocate(&shape)?;
        self.store(address, &shape, &value)?;
        self.load(address, &shape)
    }

    /// Starts a loop from 0 up to `count`, which `end_loop` closes.
    pub(super) fn begin_loop(&mut self, count: Reg) -> Counter {
        let var = self.code.var(Type::Int);
        let zero = self.code.int(0);
        let head = self.code.label();
        let end = self.code.label();
        self.code.ops.extend([Op::Set(var, zero), Op::Label(head)]);
        let index = self.code.get(var);
        let should_continue = self.code.compare(Comparison::Less, index, count);
        self.code.only_if(should_continue, end);
        Counter { index, end, var, head }
    }

    pub(super) fn end_loop(&mut self, counter: &Counter) {
        let next = self.code.plus(counter.index, 1);
        self.code.ops.extend([Op::Set(counter.var, next), Op::Jump(counter.head), Op::Label(counter.end)]);
    }
}
