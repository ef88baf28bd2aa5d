//! Implements `load("book.json")`, which reads a JSON file into a constant when the script is loaded.

use std::fmt;
use std::ops::Range;

use plotwright_core::text::{Source, grouped};
use plotwright_core::{Error, Result, limits};
use rhai::{Array, Dynamic, Map};
use serde::de;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::files::Files;
use super::units::{DataFile, Unit};
use crate::syntax::tokens::{Token, function_head, word_at};
use crate::{At, SUFFIX};

pub const LOAD: &str = "load";

/// Reads the file of every top-level `load` call, unless the script defines its own function called `load`.
pub fn read_all(units: &mut [Unit], files: &mut Files) -> Result<()> {
    let defines_it = |unit: &Unit| unit.functions.contains_key(&(LOAD.to_owned(), 1));
    if units.iter().any(|unit| !unit.is_module && defines_it(unit)) {
        return Ok(());
    }
    let mut count = units.len();
    for unit in units.iter_mut().filter(|unit| !defines_it(unit)) {
        for (file, file_at, span) in calls(unit) {
            let placed = |error: Error| error.at(&unit.source, word_at(&unit.source, file_at));
            count += 1;
            if count > limits::SCRIPT_FILES {
                return Err(placed(Files::too_many()));
            }
            let path = files.find_data(&file, &unit.origin).map_err(placed)?;
            let source = files.read_data(&path).map_err(placed)?;
            let value = parse(&source)?;
            unit.data.push(DataFile { path, source, name: format!("{LOAD}{SUFFIX}{count}"), value, call: span });
        }
    }
    Ok(())
}

pub fn misplaced_load() -> Error {
    Error::script("`load` works only at the top level, with a file's name in double quotes")
        .help("write `const BOOK = load(\"book.json\");`")
}

/// Finds the top-level calls of `load`. Each gives the file's name, the offset of that name and the span of the call.
fn calls(unit: &Unit) -> Vec<(String, At, Range<At>)> {
    use Token::{Name, Symbol, Text};
    let mut calls = Vec::new();
    let mut index = 0;
    while index < unit.tokens.len() {
        if let Some(head) = function_head(&unit.tokens, index) {
            index = unit.bracketed(unit.bracketed(head.index + 1).end).end;
            continue;
        }
        let is_part_of_path = index > 0 && matches!(unit.tokens[index - 1].0, Symbol("." | "?." | "::"));
        if let [(Name(name), start), (Symbol("("), _), (Text(file), file_at), (Symbol(")"), end), ..] =
            &unit.tokens[index..]
            && name == LOAD
            && !is_part_of_path
        {
            calls.push((file.clone(), *file_at, *start..end + 1));
        }
        index += 1;
    }
    calls
}

/// Converts JSON that is already parsed, under the same limits as a file's.
pub fn from_json(json: &serde_json::Value) -> serde_json::Result<Dynamic> {
    Reader { items: &mut 0, depth: 0 }.deserialize(json)
}

fn parse(source: &Source) -> Result<Dynamic> {
    let mut json = serde_json::Deserializer::from_str(source.text());
    let mut items = 0;
    let value = Reader { items: &mut items, depth: 0 }.deserialize(&mut json);
    value.and_then(|value| json.end().map(|()| value)).map_err(|error| malformed(source, &error))
}

fn malformed(source: &Source, error: &serde_json::Error) -> Error {
    let text = source.text();
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1)).min(text.trim_end().len());
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let placed = |message: String| Error::script(message).at(source, word_at(source, at));
    if error.is_data() {
        return placed(cause.to_owned());
    }
    placed(format!("this is not valid JSON: {}", cause.replace("EOF", "the file ends")))
        .help("JSON has double quotes around keys and text, no comments, and no comma after a last item")
}

/// Deserializes JSON straight into a Rhai value, so that an exceeded limit or a duplicate key has a position.
struct Reader<'a> {
    items: &'a mut usize,
    depth: usize,
}

impl Reader<'_> {
    fn inner(&mut self) -> Reader<'_> {
        Reader { items: self.items, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Dynamic;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Dynamic, D::Error> {
        if *self.items > limits::COLLECTION_ITEMS {
            let limit = grouped(limits::COLLECTION_ITEMS);
            return Err(de::Error::custom(format!("the data has more than the limit of {limit} items")));
        }
        if self.depth > limits::KEPT_VALUE_DEPTH {
            let limit = limits::KEPT_VALUE_DEPTH;
            return Err(de::Error::custom(format!("the data is nested more deeply than the limit of {limit}")));
        }
        *self.items += 1;
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Dynamic;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Dynamic, E> {
        Ok(Dynamic::UNIT)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Dynamic, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Dynamic, E> {
        Ok(whole.into())
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Dynamic, E> {
        let too_large = |_| E::custom(format!("{whole} is larger than a script's integers, which have a sign"));
        i64::try_from(whole).map(Dynamic::from).map_err(too_large)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Dynamic, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Dynamic, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Dynamic, A::Error> {
        let mut array = Array::new();
        while let Some(item) = items.next_element_seed(self.inner())? {
            array.push(item);
        }
        Ok(array.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Dynamic, A::Error> {
        let mut map = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if map.contains_key(key.as_str()) {
                return Err(de::Error::custom(format!("the key \"{key}\" is given twice")));
            }
            map.insert(key.into(), entries.next_value_seed(self.inner())?);
        }
        Ok(map.into())
    }
}
