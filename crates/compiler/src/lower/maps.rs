//! Lowers maps, the records `turn` and its rivals, and `w[key]` with a computed key.

use plotwright_language::{Expr, MapEntry};

use super::state::{Flow, Lowerer, Pointer, Value, Want, unsupported};
use crate::encoding::MAX_LINEAR_SEARCH_KEYS;
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg};
use crate::{Field, Shape, natives};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn map(&mut self, entries: &'a [MapEntry]) -> Flow {
        let values = self.operands(entries.iter().map(|entry| &entry.value))?;
        let field =
            |(entry, value): (&MapEntry, &Value)| Field { name: entry.key.clone(), shape: value.shape.unpacked() };
        let mut fields: Vec<Field> = entries.iter().zip(&values).map(field).collect();
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        let shape = Shape::Map(fields.into());
        let map = self.allocate(&shape)?;
        for (entry, value) in entries.iter().zip(&values) {
            let field = self.field_pointer(map, &shape, &entry.key)?;
            self.store(field.address, &field.shape, value)?;
        }
        Ok(Value::new(shape, [map]))
    }

    pub(super) fn field(&mut self, map: &Value, name: &str) -> Flow {
        if !fields_of(&map.shape).iter().any(|field| field.name == name) {
            return self.missing_key(map);
        }
        let field = self.field_pointer(map.parts[0], &map.shape, name)?;
        Ok(map.borrow_part(self.load(field.address, &field.shape)?))
    }

    pub(super) fn field_pointer(&mut self, map: Reg, shape: &Shape, name: &str) -> Flow<Pointer> {
        let fields = fields_of(shape);
        let Some(index) = fields.iter().position(|field| field.name == name) else {
            return unsupported(format!("the key `{name}`, which this map lacks"));
        };
        let first_cell: usize = fields[..index].iter().map(|field| field.shape.cells()).sum();
        let address = self.code.plus(map, first_cell as i64 * CELL_BYTES);
        Ok(Pointer { address, shape: fields[index].shape.clone() })
    }

    /// Lowers `map[key]` or `w[key]`.
    pub(super) fn look_up(&mut self, site: &Expr, map: &Value, key: &Value) -> Flow {
        if let Some(name) = self.known_word(key).filter(|name| map.shape != Shape::Weights || name != "plot") {
            return self.property(site, map, &name);
        }
        let merge = self.merge(site, Want::Value);
        if let Some(index) = self.index_in_table(map, key) {
            let item = &fields_of(&map.shape)[0].shape;
            let missing = self.code.label();
            let is_found = self.code.compare_with(Comparison::NotEqual, index, -1);
            self.code.only_if(is_found, missing);
            let address = self.code.offset(map.parts[0], index, item.cells());
            let found = self.load(address, item).map(|found| map.borrow_part(found));
            self.jump_to_merge(merge, found)?;
            self.code.push(Op::Label(missing));
        } else {
            for name in self.keys_of(&map.shape) {
                let next = self.code.label();
                let is_named = self.is_word(key, &name);
                self.code.only_if(is_named, next);
                let found = self.property(site, map, &name);
                self.jump_to_merge(merge, found)?;
                self.code.push(Op::Label(next));
            }
        }
        let otherwise = self.missing_key(map);
        self.jump_to_merge(merge, otherwise)?;
        self.finish_merge(merge)
    }

    pub(super) fn has_key(&mut self, map: &Value, key: &Value) -> Reg {
        if let Some(index) = self.index_in_table(map, key) {
            return self.code.compare_with(Comparison::NotEqual, index, -1);
        }
        let mut found = self.code.bool(false);
        for name in self.keys_of(&map.shape) {
            let is_named = self.is_word(key, &name);
            found = self.code.binary(Binary::Or, found, is_named);
        }
        found
    }

    /// A missing key is `()` in a map. In a record or in `w` it is an error, so the code bails.
    fn missing_key(&mut self, map: &Value) -> Flow {
        if map.shape == Shape::Weights || map.shape.is_record() { self.bail() } else { Ok(Value::unit()) }
    }

    fn keys_of(&self, map: &Shape) -> Vec<String> {
        if *map == Shape::Weights {
            let numbers = self.declarations.declared.iter().filter(|&(_, &slot)| !self.declarations.is_item(slot));
            return numbers.map(|(name, _)| name.clone()).collect();
        }
        if map.is_record() {
            return Vec::new();
        }
        fields_of(map).iter().map(|field| field.name.clone()).collect()
    }

    fn is_word(&mut self, key: &Value, text: &str) -> Reg {
        let word = self.word(text);
        self.code.compare(Comparison::Equal, key.parts[0], word.parts[0])
    }

    /// Emits a binary search for a key's field index, or -1. Returns `None` if the map is small or has mixed shapes.
    fn index_in_table(&mut self, map: &Value, key: &Value) -> Option<Reg> {
        let fields = fields_of(&map.shape);
        if fields.len() <= MAX_LINEAR_SEARCH_KEYS || fields.iter().any(|field| field.shape != fields[0].shape) {
            return None;
        }
        let words = &mut self.state.lowered.words;
        let mut pairs: Vec<[i64; 2]> =
            fields.iter().zip(0..).map(|(field, index)| [words.number(&field.name), index]).collect();
        pairs.sort_unstable();
        let table = self.add_data(pairs.as_flattened().iter().map(|&cell| cell as u64));
        let count = self.code.int(pairs.len() as i64);
        Some(self.code.call(natives::find_key as *const (), &[table, count, key.parts[0]]))
    }
}

fn fields_of(shape: &Shape) -> &[Field] {
    if let Shape::Map(fields) = shape { fields } else { &[] }
}
