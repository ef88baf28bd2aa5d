//! Arrays and maps.

use super::state::{Flow, Lowerer, Merge, Pointer, Want, unsupported};
use super::value::{Field, Shape, Value};
use super::variables::Place;
use crate::script::compile::context;
use crate::script::compile::ir::{Binary, Comparison, Op, Reg, Source, Type};
use crate::script::syntax::tree::{Entry, Expr, Kind};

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

    pub(super) fn map(&mut self, entries: &'a [Entry]) -> Flow {
        let values = self.operands(entries.iter().map(|entry| &entry.value))?;
        let mut fields = Vec::new();
        for (entry, value) in entries.iter().zip(&values) {
            fields.push(Field { name: entry.key.clone(), shape: value.shape.clone() });
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        let shape = Shape::Map(fields.into());
        let map = self.allocate(shape.cells())?;
        for (entry, value) in entries.iter().zip(&values) {
            let field = self.field_pointer(map, &shape, &entry.key)?;
            self.store(field.address, &field.shape, value)?;
        }
        Ok(Value::new(shape, [map]))
    }

    pub(super) fn property(&mut self, base: &Value, name: &str) -> Flow {
        match (&base.shape, name) {
            (Shape::Map(_), _) => {
                let field = self.field_pointer(base.parts[0], &base.shape, name)?;
                Ok(Value { is_borrowed: base.is_borrowed, ..self.load(field.address, &field.shape)? })
            }
            (Shape::Board(_) | Shape::Step | Shape::Weights, _) => self.host_property(&base.shape, name),
            (Shape::Array(..), "len" | "is_empty")
            | (Shape::Int, "is_odd" | "is_even")
            | (Shape::Float, "floor" | "ceiling" | "round" | "int" | "fraction") => {
                self.library(name, std::slice::from_ref(base))
            }
            (other, _) => unsupported(format!("`.{name}` on {}", other.name())),
        }
    }

    pub(super) fn index(&mut self, syntax: &Expr, base: &'a Expr, index: &'a Expr) -> Flow {
        let whole = match &base.kind {
            Kind::Property(owner, name) => {
                let owner = self.operand(owner)?;
                if let Some(list) = self.flat_list(&owner.shape, name) {
                    let index = self.operand(index)?;
                    return self.list_item(list, &index);
                }
                self.property(&owner, name)?
            }
            _ => self.operand(base)?,
        };
        let key = self.operand(index)?;
        match (&whole.shape, self.known_word(&key)) {
            (Shape::Map(_) | Shape::Weights, Some(name)) if name != "plot" => self.property(&whole, &name),
            (Shape::Map(_) | Shape::Weights, _) if key.shape == Shape::Word => {
                let merge = self.merge(syntax, Want::Value);
                self.look_up(&whole, &key, merge)?;
                self.code.push(Op::Bail);
                self.merged(merge)
            }
            _ => {
                let item = self.checked_item(&whole, &key)?;
                Ok(Value { is_borrowed: whole.is_borrowed, ..self.load(item.address, &item.shape)? })
            }
        }
    }

    /// Goes to `merge` with the field that `key` names, and on from here if there is none.
    fn look_up(&mut self, map: &Value, key: &Value, merge: Merge) -> Flow<()> {
        let names: Vec<String> = match &map.shape {
            Shape::Map(fields) => {
                fields.iter().filter(|field| field.shape != Shape::Unit).map(|field| field.name.clone()).collect()
            }
            _ => self.declarations.declared.keys().cloned().collect(),
        };
        let known = self.known_word(key);
        for name in names.iter().filter(|name| known.as_ref().is_none_or(|known| known == *name)) {
            let word = self.word(name);
            let next = self.code.label();
            let is_named = self.code.compare(Comparison::Equal, key.parts[0], word.parts[0]);
            self.code.only_if(is_named, next);
            let field = self.property(map, name);
            self.arrive(merge, field)?;
            self.code.push(Op::Label(next));
        }
        Ok(())
    }

    /// `map[key] ?? default`, the one use of `??` that compiles.
    pub(super) fn coalesce(&mut self, syntax: &Expr, parts: &'a [Expr]) -> Flow {
        let merge = self.merge(syntax, Want::Value);
        let Some((default, lookups)) = parts.split_last() else { return unsupported("an empty `??`") };
        let tried = lookups.iter().try_for_each(|lookup| self.try_key(lookup, merge));
        let outcome = tried.and_then(|()| self.value(default));
        self.arrive(merge, outcome)?;
        self.merged(merge)
    }

    fn try_key(&mut self, lookup: &'a Expr, merge: Merge) -> Flow<()> {
        const OTHER_USE: &str = "`??` after anything but a map's key";
        let map = match &lookup.kind {
            Kind::Index(map, _) | Kind::Property(map, _) => self.operand(map)?,
            _ => return unsupported(OTHER_USE),
        };
        let key = match &lookup.kind {
            Kind::Index(_, key) => self.operand(key)?,
            Kind::Property(_, name) => self.word(name),
            _ => return unsupported(OTHER_USE),
        };
        if !matches!(map.shape, Shape::Map(_)) || key.shape != Shape::Word {
            return unsupported(OTHER_USE);
        }
        self.look_up(&map, &key, merge)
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

    pub(super) fn contains(&mut self, collection: &Value, sought: &Value) -> Flow<Reg> {
        match (&collection.shape, &sought.shape) {
            (Shape::Range, _) => {
                let int = self.as_int(sought)?;
                let after_start = self.code.compare(Comparison::AtMost, collection.parts[0], int);
                let before_end = self.code.compare(Comparison::Less, int, collection.parts[1]);
                Ok(self.code.binary(Binary::And, after_start, before_end))
            }
            (Shape::Map(fields), Shape::Word) => {
                let mut found = self.code.bool(false);
                for field in fields.iter() {
                    let word = self.word(&field.name);
                    let is_named = self.code.compare(Comparison::Equal, sought.parts[0], word.parts[0]);
                    found = self.code.binary(Binary::Or, found, is_named);
                }
                Ok(found)
            }
            (Shape::Array(item, _), _) if **item == Shape::Never => Ok(self.code.bool(false)),
            (Shape::Array(item, _), _) => {
                self.charge_for_cells(collection.shape.cells());
                let found = self.code.var(Type::Bool);
                let no = self.code.bool(false);
                let length = self.length(collection);
                self.code.push(Op::Set(found, no));
                let counter = self.count_to(length);
                let address = self.item_address(collection.parts[0], item, counter.index);
                let candidate = self.load(address, item)?;
                let is_equal = self.operator("==", &candidate, sought)?.parts[0];
                let so_far = self.code.get(found);
                let either = self.code.binary(Binary::Or, so_far, is_equal);
                self.code.push(Op::Set(found, either));
                self.next_count(&counter);
                Ok(self.code.get(found))
            }
            (other, _) => unsupported(format!("looking for {} in {}", sought.shape.name(), other.name())),
        }
    }

    /// `push`, `pop`, `pad` and `sort`.
    pub(super) fn mutate(&mut self, name: &str, arguments: &'a [Expr], is_method: bool) -> Flow {
        // Called as a function on a part of a variable, they would change only a copy.
        if !is_method && !matches!(arguments[0].kind, Kind::Variable(_)) {
            return unsupported(format!("`{name}` of a copy"));
        }
        let rest: Vec<Value> =
            self.operands(&arguments[1..])?.into_iter().map(|value| self.owned(value)).collect::<Flow<_>>()?;
        let place = self.place(&arguments[0])?;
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
                self.code.define(Type::Int, Source::Native(context::sort as *const () as usize, vec![place.address]));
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
