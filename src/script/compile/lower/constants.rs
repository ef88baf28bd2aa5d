//! The script's constants and strings. Collections lie in the hook's data, outside its code.

use std::ops::{Range, RangeInclusive};

use rhai::Dynamic;

use super::state::{Flow, Lowerer, StoredConstant, unsupported};
use super::value::{Field, Shape, Value};
use crate::script::compile::context::field;
use crate::script::compile::ir::{CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::script::syntax::names::plain;

const MAX_DATA_CELLS: usize = 1 << 21;

impl<'a> Lowerer<'a, '_> {
    fn word_index(&mut self, text: &str) -> i64 {
        let next = self.state.words.len() as i64;
        *self.state.words.entry(text.to_owned()).or_insert(next)
    }

    pub(super) fn word(&mut self, text: &str) -> Value {
        let index = self.word_index(text);
        self.literal(Shape::Word, index)
    }

    pub(super) fn known_word(&self, value: &Value) -> Option<String> {
        if value.shape != Shape::Word {
            return None;
        }
        let wanted = self.body.literals.get(&value.parts[0])?;
        self.state.words.iter().find(|(_, index)| *index == wanted).map(|(word, _)| word.clone())
    }

    /// The word at `index` in a list of the host's.
    pub(super) fn word_among<'w>(&mut self, words: impl Iterator<Item = &'w str>, index: Reg) -> Value {
        let table: Vec<u64> = words.map(|word| self.word_index(word) as u64).collect();
        let is_outside = self.code.compare_with(Comparison::Outside, index, table.len() as i64);
        self.code.push(Op::BailIf(is_outside));
        let first = self.data_address(self.state.lowered.data.len());
        self.state.lowered.data.extend(table);
        let address = self.code.offset(first, index, 1);
        Value::new(Shape::Word, [self.code.define(Type::Int, Source::Load(address, 0))])
    }

    fn data_address(&mut self, cell: usize) -> Reg {
        let data = self.context(field::DATA);
        self.code.plus(data, cell as i64 * CELL_BYTES)
    }

    pub(super) fn constant(&mut self, name: &'a str) -> Flow {
        let Some(value) = self.script.constants.get(name) else {
            return unsupported(format!("`{}` here", plain(name)));
        };
        if let Ok(int) = value.as_int() {
            return Ok(self.literal(Shape::Int, int));
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            return Ok(self.word(&text));
        }
        if !self.state.constants.contains_key(name) {
            let first = self.state.lowered.data.len();
            let Some(shape) = shape_of(value).filter(|shape| shape.cells() <= MAX_DATA_CELLS.saturating_sub(first))
            else {
                return unsupported(format!(
                    "the constant `{}`, whose items differ in type or are not plain data",
                    plain(name)
                ));
            };
            self.state.lowered.data.resize(first + shape.cells(), 0);
            self.write_constant(value, &shape, first);
            self.state.constants.insert(name, StoredConstant { shape, first_cell: first });
        }
        let stored = self.state.constants[name].clone();
        let address = self.data_address(stored.first_cell);
        self.load(address, &stored.shape)
    }

    fn write_constant(&mut self, value: &Dynamic, shape: &Shape, mut cell: usize) {
        let int = value.as_int().unwrap_or(0);
        let float = value.as_float().unwrap_or(int as f64).to_bits();
        let cells = match shape {
            Shape::Array(item, _) => {
                let items = value.as_array_ref().map(|items| items.clone()).unwrap_or_default();
                for (index, value) in items.iter().enumerate() {
                    self.write_constant(value, item, cell + 1 + index * item.cells());
                }
                vec![items.len() as u64]
            }
            Shape::Map(fields) => {
                for (value, field) in value.as_map_ref().iter().flat_map(|map| map.values()).zip(fields.iter()) {
                    self.write_constant(value, &field.shape, cell);
                    cell += field.shape.cells();
                }
                return;
            }
            Shape::Bool => vec![boolean_cell(value.as_bool() == Ok(true))],
            Shape::Int => vec![int as u64],
            Shape::Float => vec![float],
            Shape::Number => vec![boolean_cell(value.is_float()), int as u64, float],
            Shape::Word => vec![self.word_index(&value.to_string()) as u64],
            _ => range_of(value).iter().flat_map(|range| [range.start as u64, range.end as u64]).collect(),
        };
        self.state.lowered.data[cell..][..cells.len()].copy_from_slice(&cells);
    }
}

/// A boolean takes the first byte of its cell.
fn boolean_cell(value: bool) -> u64 {
    u64::from(value).to_le()
}

fn range_of(value: &Dynamic) -> Option<Range<i64>> {
    let inclusive =
        || value.read_lock::<RangeInclusive<i64>>().and_then(|range| Some(*range.start()..range.end().checked_add(1)?));
    value.read_lock::<Range<i64>>().map(|range| range.clone()).or_else(inclusive)
}

fn shape_of(value: &Dynamic) -> Option<Shape> {
    if let Ok(items) = value.as_array_ref() {
        return Some(Shape::array(
            items.iter().try_fold(Shape::Never, |item, value| item.join(&shape_of(value)?))?,
            items.len(),
        ));
    }
    if let Ok(map) = value.as_map_ref() {
        return map
            .iter()
            .map(|(key, value)| Some(Field { name: key.to_string(), shape: shape_of(value)? }))
            .collect::<Option<_>>()
            .map(Shape::Map);
    }
    if value.is_bool() {
        Some(Shape::Bool)
    } else if value.is_int() {
        Some(Shape::Int)
    } else if value.is_float() {
        Some(Shape::Float)
    } else if value.is_string() {
        Some(Shape::Word)
    } else {
        range_of(value).map(|_| Shape::Range)
    }
}
