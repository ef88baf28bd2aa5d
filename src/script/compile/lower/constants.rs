//! The script's constants and strings. Collections lie in the function's data, outside its code.

use super::state::{Flow, Lowerer, StoredConstant, unsupported};
use super::value::Value;
use crate::script::compile::context::field;
use crate::script::compile::encoding::{Encoder, encode, shape_of};
use crate::script::compile::ir::{CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::script::compile::shape::Shape;
use crate::script::compile::words::{Vocabulary, Words};
use crate::script::syntax::names::plain;

const MAX_DATA_CELLS: usize = 1 << 21;

impl Encoder for Words {
    fn word(&mut self, text: &str) -> i64 {
        self.number(text)
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn word(&mut self, text: &str) -> Value {
        let number = self.state.lowered.words.number(text);
        self.literal(Shape::Word, number)
    }

    pub(super) fn known_word(&self, value: &Value) -> Option<String> {
        if value.shape != Shape::Word {
            return None;
        }
        let &word = self.body.literals.get(&value.parts[0])?;
        Some(Vocabulary { own: &self.state.lowered.words, given: None }.text(word).into_owned())
    }

    /// The word at `index` in a list of the host's.
    pub(super) fn word_among<'w>(&mut self, words: impl Iterator<Item = &'w str>, index: Reg) -> Value {
        let table: Vec<u64> = words.map(|word| self.state.lowered.words.number(word) as u64).collect();
        let is_outside = self.code.compare_with(Comparison::Outside, index, table.len() as i64);
        self.code.push(Op::BailIf(is_outside));
        let first = self.add_data(table);
        let address = self.code.offset(first, index, 1);
        Value::new(Shape::Word, [self.code.define(Type::Int, Source::Load(address, 0))])
    }

    /// Returns their address.
    pub(super) fn add_data(&mut self, cells: impl IntoIterator<Item = u64>) -> Reg {
        let address = self.data_address(self.state.lowered.data.len());
        self.state.lowered.data.extend(cells);
        address
    }

    fn data_address(&mut self, cell: usize) -> Reg {
        let data = self.context(field::DATA);
        self.code.plus(data, cell as i64 * CELL_BYTES)
    }

    pub(super) fn constant(&mut self, name: &'a str) -> Flow {
        let Some(value) = self.script.constants.get(name) else {
            return unsupported(format!("`{}`", plain(name)));
        };
        if let Ok(int) = value.as_int() {
            return Ok(self.literal(Shape::Int, int));
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            return Ok(self.word(&text));
        }
        if !self.state.constants.contains_key(name) {
            let first = self.state.lowered.data.len();
            let Some(shape) =
                shape_of(value, &|_| None).filter(|shape| shape.cells() <= MAX_DATA_CELLS.saturating_sub(first))
            else {
                return unsupported(format!(
                    "the constant `{}`, whose items differ in type or are not plain data",
                    plain(name)
                ));
            };
            let lowered = &mut self.state.lowered;
            lowered.data.resize(first + shape.cells(), 0);
            if encode(value, &shape, &mut lowered.data[first..], &mut lowered.words).is_none() {
                return unsupported(format!("the constant `{}`", plain(name)));
            }
            self.state.constants.insert(name, StoredConstant { shape, first_cell: first });
        }
        let stored = self.state.constants[name].clone();
        let address = self.data_address(stored.first_cell);
        self.load(address, &stored.shape)
    }
}
