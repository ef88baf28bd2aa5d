//! Reads the values in the `MODEL` map, so that each error points at the value that caused it.

use std::ops::RangeInclusive;

use plotwright_core::{Error, Result};
use rhai::{Array, Dynamic, Map};

use crate::sandbox::values::excerpt;
use crate::{LoadedScript, MODEL, describe};

pub struct Keys<'a> {
    pub script: &'a LoadedScript,
    pub map: Map,
}

/// A value inside `MODEL`, with the path of keys and indexes that leads to it.
pub struct Item<'a> {
    keys: &'a Keys<'a>,
    pub value: Dynamic,
    path: Vec<String>,
}

impl<'a> Keys<'a> {
    pub fn place(&self, error: Error, path: &[&str]) -> Error {
        self.script.place_at_key(error, &[&[MODEL], path].concat())
    }

    pub fn get(&'a self, key: &str) -> Option<Item<'a>> {
        Some(Item { keys: self, value: self.map.get(key)?.clone(), path: vec![key.to_owned()] })
    }
}

impl Item<'_> {
    pub fn place(&self, error: Error) -> Error {
        self.keys.place(error, &self.path.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Reads an array of 1 to `most` items. Error messages call the array `what`, and show `example` as a valid one.
    pub fn items(&self, what: &str, most: usize, example: &str) -> Result<Vec<Self>> {
        let problem = match self.value.clone().try_cast::<Array>() {
            None => format!("must be an array, as in `{example}`, not {}", describe(&self.value)),
            Some(items) if items.is_empty() => "is empty".to_owned(),
            Some(items) if items.len() > most => format!("has more than the limit of {most} items"),
            Some(items) => {
                let inner = |(index, value): (usize, Dynamic)| Self {
                    keys: self.keys,
                    value,
                    path: [&self.path[..], &[index.to_string()]].concat(),
                };
                return Ok(items.into_iter().enumerate().map(inner).collect());
            }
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
