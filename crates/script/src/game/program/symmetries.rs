//! Reads `SYMMETRIES`, the ways to turn or mirror a position that leave the game the same.

use std::collections::BTreeMap;

use plotwright_core::{Error, Result, Symmetry, limits};
use rhai::Dynamic;

use super::declarations::Reader;

pub const SYMMETRIES: &str = "SYMMETRIES";
const MOVES: &str = "moves";
const HELP: &str =
    "write a map for each, as in `[#{ moves: [2, 1, 0], \"view.row\": [2, 1, 0] }]`; see docs/learning.md";

impl Reader<'_> {
    /// The `actions` of each are the script's own moves.
    pub fn symmetries(&mut self) -> Vec<Symmetry> {
        let has_moves = |item: &Dynamic| item.as_map_ref().is_ok_and(|map| map.contains_key(MOVES));
        // A game may well have a table of its own by this name, for `key` or for its primitives.
        let given = self.script.constants.get(SYMMETRIES).and_then(|value| value.as_array_ref().ok());
        if self.mentions.variables.contains(SYMMETRIES) && !given.is_some_and(|items| items.iter().any(has_moves)) {
            return Vec::new();
        }
        self.constant(SYMMETRIES, |_| true, read).unwrap_or_default()
    }
}

fn read(value: &Dynamic) -> Result<Vec<Symmetry>> {
    let items = value.as_array_ref().ok().filter(|items| items.len() <= limits::SYMMETRIES);
    let error = |message: String| Error::script(message).help(HELP);
    let items = items
        .ok_or_else(|| error(format!("`{SYMMETRIES}` must be an array of at most {} maps", limits::SYMMETRIES)))?;
    let read_one =
        |(index, item)| symmetry(item).map_err(|problem| error(format!("`{SYMMETRIES}[{index}]` {problem}")));
    items.iter().enumerate().map(read_one).collect()
}

fn symmetry(value: &Dynamic) -> Result<Symmetry, String> {
    let map = value.as_map_ref().map_err(|_| "must be a map".to_owned())?;
    let mut inputs = BTreeMap::new();
    for (name, list) in map.iter() {
        let list = permutation(list).map_err(|problem| format!("has `{name}`, which {problem}"))?;
        inputs.insert(name.to_string(), list);
    }
    let actions = inputs.remove(MOVES).ok_or_else(|| format!("does not say where the `{MOVES}` go"))?;
    Ok(Symmetry { actions, inputs })
}

fn permutation(value: &Dynamic) -> Result<Vec<usize>, String> {
    let items = value.as_array_ref().ok().filter(|items| !items.is_empty());
    let items = items.ok_or_else(|| "must be an array of whole numbers".to_owned())?;
    let mut is_taken = vec![false; items.len()];
    let place = |item: &Dynamic| {
        let place =
            item.as_int().ok().and_then(|place| usize::try_from(place).ok()).filter(|&place| place < items.len());
        let place = place.filter(|&place| !std::mem::replace(&mut is_taken[place], true));
        place.ok_or_else(|| format!("must hold each number from 0 to {} once, and fails at {item}", items.len() - 1))
    };
    items.iter().map(place).collect()
}
