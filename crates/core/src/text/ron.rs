//! RON values that keep their source location, so that every error can point at its line.

use std::fmt;
use std::ops::RangeInclusive;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::grouped;
use super::source::{Place, Source};
use crate::{Error, ErrorKind, Result};

/// The text of one RON value, which has not been parsed yet.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    source: &'a Source,
    text: &'a str,
}

/// A `name: value` pair.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    pub name: String,
    pub value: Node<'a>,
}

enum Parts<'a> {
    Fields(Vec<(String, &'a RawValue)>),
    Items(Vec<&'a RawValue>),
}

impl<'a> Node<'a> {
    pub fn root(source: &'a Source) -> Self {
        Self { source, text: source.text() }
    }

    /// `text` must be a slice of the source's text.
    pub fn part_of(source: &'a Source, text: &'a str) -> Self {
        Self { source, text }
    }

    /// The pairs of `(a: 1, b: 2)` or `{"a": 1, "b": 2}`.
    pub fn fields(self) -> Result<Vec<Field<'a>>> {
        let pairs = match self.parse()? {
            Parts::Fields(pairs) => pairs,
            Parts::Items(items) if items.is_empty() => Vec::new(),
            Parts::Items(_) => return Err(self.error("expected fields, as in `(name: value, ...)`")),
        };
        let mut seen = std::collections::HashSet::new();
        let field = |(name, raw): (String, &'a RawValue)| {
            let field = Field { name, value: self.part(raw) };
            if seen.insert(field.name.clone()) {
                Ok(field)
            } else {
                Err(field.error(format!("`{}` is given twice", field.name)))
            }
        };
        pairs.into_iter().map(field).collect()
    }

    /// The values of `[1, 2]` or `(1, 2)`.
    pub fn items(self) -> Result<Vec<Self>> {
        match self.parse() {
            Ok(Parts::Items(items)) => Ok(items.into_iter().map(|raw| self.part(raw)).collect()),
            Err(error) if self.is_compound() => Err(error),
            _ => Err(self.error("expected a list, as in `[1, 2, 3]`")),
        }
    }

    /// The value as JSON. A bare word becomes a string, and `None` becomes null.
    pub fn to_json(self) -> Result<serde_json::Value> {
        if self.is_compound() {
            return match self.parse()? {
                Parts::Items(items) => items.into_iter().map(|item| self.part(item).to_json()).collect(),
                Parts::Fields(pairs) => {
                    pairs.into_iter().map(|(name, it)| Ok((name, self.part(it).to_json()?))).collect()
                }
            };
        }
        if self.is_none() {
            return Ok(serde_json::Value::Null);
        }
        serde_json::from_str(self.text).or_else(|_| self.word().map(Into::into))
    }

    pub fn is_compound(self) -> bool {
        self.text.ends_with([')', ']', '}'])
    }

    pub fn is_none(self) -> bool {
        self.text.eq_ignore_ascii_case("none")
    }

    /// Reads a string, whose quotes may be left out if it is one word.
    pub fn word(self) -> Result<String> {
        if self.text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
            return Ok(self.text.to_owned());
        }
        self.parse().map_err(|_| self.error("expected text in double quotes"))
    }

    /// Reads a word and looks it up in `choices`, ignoring letter case, `_` and `-`. Errors call the field `what`.
    pub fn choice<T: Copy>(self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let word = self.word()?;
        let same = |name: &str| name.replace('_', "").eq_ignore_ascii_case(&word.replace(['_', '-'], ""));
        let found = choices.iter().find(|(name, _)| same(name));
        found.map(|&(_, value)| value).ok_or_else(|| {
            self.error(format!("`{what}` cannot be `{word}`")).suggest(&word, choices.iter().map(|c| c.0))
        })
    }

    pub fn flag(self, what: &str) -> Result<bool> {
        self.choice(what, &[("true", true), ("false", false)])
    }

    pub fn number(self, what: &str) -> Result<f64> {
        let whole = || self.parse::<i64>().ok().map(|whole| whole as f64);
        let number = self.parse::<f64>().ok().or_else(whole).filter(|number| number.is_finite());
        number.ok_or_else(|| self.error(format!("`{what}` must be a number")))
    }

    pub fn integer(self, what: &str) -> Result<i64> {
        self.parse().map_err(|_| self.error(format!("`{what}` must be a whole number")))
    }

    pub fn whole<T>(self, what: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: TryFrom<u64> + PartialOrd + Copy + ToString,
    {
        let whole = self.parse::<u64>().ok().and_then(|whole| T::try_from(whole).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let [low, high] = [*range.start(), *range.end()].map(grouped);
            self.error(format!("`{what}` must be a whole number from {low} to {high}"))
        })
    }

    /// Checks a stored format's `version` field.
    pub fn version(self, newest: u32) -> Result<()> {
        match self.whole("version", 1..=u32::MAX)? {
            version if version <= newest => Ok(()),
            version => Err(self.place(Error::too_new(ErrorKind::Input, "this file", version.into(), newest.into()))),
        }
    }

    pub fn error(self, message: impl AsRef<str>) -> Error {
        self.place(Error::input(message))
    }

    pub fn place(self, error: Error) -> Error {
        error.at(self.source, self.source.span_of(self.text))
    }

    pub fn span(self) -> Place {
        Place { source: self.source.clone(), span: self.source.span_of(self.text) }
    }

    fn part(self, raw: &'a RawValue) -> Self {
        let text = raw.trim().get_ron();
        let optional = text.strip_prefix("Some(").and_then(|inner| inner.strip_suffix(')'));
        Self { source: self.source, text: optional.map_or(text, str::trim) }
    }

    fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        ron::from_str(self.text).map_err(|error| {
            let end = error.span.end;
            let line = self.text.split('\n').nth(end.line.saturating_sub(1)).unwrap_or(self.text);
            let column = line.char_indices().nth(end.col.saturating_sub(1)).map_or(line.len(), |(at, _)| at);
            let at = self.source.span_of(line).start + column;
            if self.text.trim().is_empty() {
                return Error::input("this is empty").at(self.source, at..at);
            }
            let error = Error::input(error.code.to_string()).at(self.source, at..at);
            let is_at_a_hash = line[..column].trim_end().ends_with('#') || line[column..].trim_start().starts_with('#');
            if is_at_a_hash { error.help("a comment starts with `//`") } else { error }
        })
    }
}

/// The inverse of `Node::to_json`.
pub fn from_json(value: &serde_json::Value) -> String {
    use serde_json::Value;
    match value {
        Value::Null => "None".to_owned(),
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(from_json)).join(", ")),
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name:?}: {}", from_json(value));
            format!("{{{}}}", Vec::from_iter(fields.iter().map(field)).join(", "))
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

impl Field<'_> {
    pub fn unknown<S: AsRef<str>>(&self, known: impl IntoIterator<Item = S>) -> Error {
        self.error(format!("unknown field `{}`", self.name)).suggest(&self.name, known)
    }

    /// An error that points at the name.
    pub fn error(&self, message: impl AsRef<str>) -> Error {
        let Node { source, text } = self.value;
        match source.text()[..source.span_of(text).start].rfind(&self.name) {
            Some(start) => Error::input(message).at(source, start..start + self.name.len()),
            None => self.value.error(message),
        }
    }
}

impl<'de> Deserialize<'de> for Parts<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PartsVisitor)
    }
}

struct PartsVisitor;

impl<'de> Visitor<'de> for PartsVisitor {
    type Value = Parts<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fields, as in `(name: value, ...)`")
    }

    fn visit_unit<E>(self) -> Result<Parts<'de>, E> {
        Ok(Parts::Items(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Parts<'de>, A::Error> {
        std::iter::from_fn(|| seq.next_element().transpose()).collect::<Result<_, _>>().map(Parts::Items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Parts<'de>, A::Error> {
        let mut pairs = Vec::new();
        while let Some(name) = map.next_key_seed(Name)? {
            pairs.push((name, map.next_value()?));
        }
        Ok(Parts::Fields(pairs))
    }
}

/// Deserializes a field's name or a map's key, which may be text or a whole number.
struct Name;

impl<'de> DeserializeSeed<'de> for Name {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Name {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name in double quotes (between braces, names need them)")
    }

    fn visit_str<E>(self, name: &str) -> Result<String, E> {
        Ok(name.to_owned())
    }

    fn visit_u64<E>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }
}
