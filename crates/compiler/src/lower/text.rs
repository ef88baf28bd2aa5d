//! Reading strings and characters.

use super::state::{Flow, Lowerer, Value};
use crate::ir::{Comparison, Reg, Type};
use crate::{Shape, natives};

impl Lowerer<'_, '_> {
    /// Lowers a built-in function on a string or a character. Returns `None` if `name` is not one.
    pub(super) fn text_function(&mut self, name: &str, arguments: &[Value]) -> Option<Flow> {
        let (text, rest) = arguments.split_first()?;
        let part = text.parts[0];
        Some(Ok(match (name, &text.shape, rest) {
            ("to_string", _, []) => Value { shape: Shape::Word, ..text.clone() },
            ("to_int", Shape::Char, []) => Value::int(part),
            ("chars", Shape::Word, []) => Value::new(Shape::Chars, [part]),
            ("len", Shape::Word, []) => Value::int(self.text_length(part)),
            ("is_empty", Shape::Word, []) => {
                let length = self.text_length(part);
                Value::boolean(self.code.compare_with(Comparison::Equal, length, 0))
            }
            ("contains", Shape::Word, [sought]) if sought.shape.is_text() => {
                let index = self.find_text(part, sought.parts[0]);
                let zero = self.code.int(0);
                Value::boolean(self.code.compare(Comparison::AtMost, zero, index))
            }
            ("index_of", Shape::Word, [sought]) if sought.shape.is_text() => {
                // In Rhai, `index_of` on an empty string is always -1, even when looking for the empty string.
                let length = self.text_length(part);
                let is_empty = self.code.compare_with(Comparison::Equal, length, 0);
                let index = self.find_text(part, sought.parts[0]);
                let none = self.code.int(-1);
                Value::int(self.code.select(is_empty, none, index))
            }
            _ => return None,
        }))
    }

    pub(super) fn text_length(&mut self, word: Reg) -> Reg {
        self.native(Type::Int, natives::text_length as *const (), &[word])
    }

    pub(super) fn char_at(&mut self, word: Reg, index: Reg) -> Value {
        Value::new(Shape::Char, [self.native_int(natives::char_at as *const (), &[word, index])])
    }

    /// Bails if the string names a function, because Rhai's `index_of` would call it as a predicate.
    pub(super) fn bail_if_function_name(&mut self, word: Reg) {
        for function in &self.script.syntax.functions {
            let name = self.word(&function.name);
            self.code.bail_if(Comparison::Equal, word, name.parts[0]);
        }
        self.native_int(natives::unless_library_name as *const (), &[word]);
    }

    fn find_text(&mut self, word: Reg, sought: Reg) -> Reg {
        self.native(Type::Int, natives::find_text as *const (), &[word, sought])
    }
}
