//! Reads the values inside a constant, so that each error points at the value that caused it.

use std::ops::RangeInclusive;

use plotwright_core::{Error, Result};
use rhai::{Array, Dynamic};

use crate::sandbox::values::excerpt;
use crate::{LoadedScript, describe};

/// A constant or a value inside one.
pub struct Part<'a> {
    pub script: &'a LoadedScript,
    pub value: Dynamic,
    /// The constant's name, followed by the keys and indexes that lead to the value.
    path: Vec<String>,
}

impl<'a> Part<'a> {
    pub fn new(script: &'a LoadedScript, path: &[&str], value: Dynamic) -> Self {
        Self { script, value, path: path.iter().map(ToString::to_string).collect() }
    }

    /// Wraps `value`, which lies under this key or index.
    pub fn inner(&self, key: impl ToString, value: Dynamic) -> Self {
        Self { script: self.script, value, path: [&self.path[..], &[key.to_string()]].concat() }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        Some(self.inner(key, self.value.as_map_ref().ok()?.get(key)?.clone()))
    }

    /// The first key of this map that is not among the `known` ones.
    pub fn unknown_key(&self, known: &[&str]) -> Option<String> {
        self.value.as_map_ref().ok()?.keys().find(|key| !known.contains(&key.as_str())).map(ToString::to_string)
    }

    pub fn place(&self, error: Error) -> Error {
        self.script.place_at_key(error, &self.path.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn place_at(&self, error: Error, key: &str) -> Error {
        self.inner(key, Dynamic::UNIT).place(error)
    }

    /// Reads an array of 1 to `most` items. Error messages call the array `what`, and show `example` as a valid one.
    pub fn items(&self, what: &str, most: usize, example: &str) -> Result<Vec<Self>> {
        let problem = match self.value.clone().try_cast::<Array>() {
            None => format!("must be an array, as in `{example}`, not {}", describe(&self.value)),
            Some(items) if items.is_empty() => "is empty".to_owned(),
            Some(items) if items.len() > most => format!("has more than the limit of {most} items"),
            Some(items) => return Ok((0..).zip(items).map(|(index, item)| self.inner(index, item)).collect()),
        };
        Err(self.place(Error::script(format!("{what} {problem}"))))
    }

    pub fn whole(&self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let whole = self.value.as_int().ok().and_then(|whole| usize::try_from(whole).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let (low, high) = range.into_inner();
            let given = excerpt(&self.value);
            self.place(Error::script(format!("{what} must be a whole number from {low} to {high}, not {given}")))
        })
    }
}
