//! Lowers constants and string literals. Constant arrays and maps go in the function's data section.

use plotwright_language::{Expr, Kind, plain};
use rhai::Dynamic;

use super::state::{ConstantPath, Flow, Lowerer, Value, unsupported};
use crate::context::field;
use crate::ir::{CELL_BYTES, Comparison, Reg, Source, Type};
use crate::{Encoder, Shape, StringTable, StringTables, encode, shape_of};

const MAX_DATA_CELLS: usize = 1 << 21;

impl Encoder for StringTable {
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
        Some(StringTables { own: &self.state.lowered.words, given: None }.text(word).into_owned())
    }

    /// Emits a lookup of the string at `index` in a fixed list. The code bails if the index is out of range.
    pub(super) fn word_among<'w>(&mut self, words: impl Iterator<Item = &'w str>, index: Reg) -> Value {
        let table: Vec<u64> = words.map(|word| self.state.lowered.words.number(word) as u64).collect();
        self.code.bail_if_with(Comparison::Outside, index, table.len() as i64);
        let first = self.add_data(table);
        let address = self.code.offset(first, index, 1);
        Value::new(Shape::Word, [self.code.define(Type::Int, Source::Load(address, 0))])
    }

    /// Appends cells to the data section, and returns their address.
    pub(super) fn add_data(&mut self, cells: impl IntoIterator<Item = u64>) -> Reg {
        let address = self.data_address(self.state.lowered.data.len());
        self.state.lowered.data.extend(cells);
        address
    }

    fn data_address(&mut self, cell: usize) -> Reg {
        let data = self.context(field::DATA);
        self.code.plus(data, cell as i64 * CELL_BYTES)
    }

    /// The path of `NAME`, `NAME.key` or `NAME["key"].key`, if that exists in a constant. Only the part that is named
    /// has to be compilable, not the whole constant.
    pub(super) fn path_in_constant(&self, expr: &'a Expr) -> Option<ConstantPath<'a>> {
        let path = written_path(expr)?;
        if self.binding(path[0]).is_some() {
            return None;
        }
        with_part(self.script.constants.get(path[0])?, &path[1..], |_| ())?;
        Some(path)
    }

    pub(super) fn constant(&mut self, path: ConstantPath<'a>) -> Flow {
        let whole = self.script.constants.get(path[0]);
        let lowered = whole.and_then(|whole| with_part(whole, &path[1..], |part| self.constant_part(&path, part)));
        lowered.unwrap_or_else(|| self.bail())
    }

    fn constant_part(&mut self, path: &ConstantPath<'a>, value: &Dynamic) -> Flow {
        if let Ok(int) = value.as_int() {
            return Ok(self.literal(Shape::Int, int));
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            return Ok(self.word(&text));
        }
        if !self.state.constants.contains_key(path) {
            let name = plain(&path.join("."));
            let first = self.state.lowered.data.len();
            let Some(shape) = shape_of(value, &|_| None) else {
                let culprit = path_to_irregular(value);
                return unsupported(format!("`{name}{culprit}`, whose items differ in type or are not plain data"));
            };
            if shape.cells() > MAX_DATA_CELLS.saturating_sub(first) {
                return unsupported(format!("a constant as large as `{name}`"));
            }
            let lowered = &mut self.state.lowered;
            lowered.data.resize(first + shape.cells(), 0);
            if encode(value, &shape, &mut lowered.data[first..], &mut lowered.words).is_none() {
                return unsupported(format!("the constant `{name}`"));
            }
            self.state.constants.insert(path.clone(), (shape, first));
        }
        let (shape, first) = self.state.constants[path].clone();
        let address = self.data_address(first);
        self.load(address, &shape)
    }
}

fn written_path(expr: &Expr) -> Option<ConstantPath<'_>> {
    let (base, key) = match &expr.kind {
        Kind::Variable(name) => return Some(vec![name]),
        Kind::Property(base, key) => (base, key),
        Kind::Index(base, index) => match &index.kind {
            Kind::Text(key) => (base, key),
            _ => return None,
        },
        _ => return None,
    };
    let mut path = written_path(base)?;
    path.push(key);
    Some(path)
}

fn with_part<T>(whole: &Dynamic, keys: &[&str], read: impl FnOnce(&Dynamic) -> T) -> Option<T> {
    let Some((&key, rest)) = keys.split_first() else { return Some(read(whole)) };
    with_part(whole.as_map_ref().ok()?.get(key)?, rest, read)
}

/// The path, such as `.a.b`, to the part of a constant that has no shape. It is used in the error message.
fn path_to_irregular(value: &Dynamic) -> String {
    let Ok(map) = value.as_map_ref() else { return String::new() };
    let irregular = map.iter().find(|(_, part)| shape_of(part, &|_| None).is_none());
    irregular.map_or_else(String::new, |(key, part)| format!(".{key}{}", path_to_irregular(part)))
}
