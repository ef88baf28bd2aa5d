//! Converts a game's state between a Rhai map and the flat array of 64-bit cells that compiled code uses.

use plotwright_compiler::{boolean_cell, is_true};
use plotwright_core::text::{counted, grouped};
use plotwright_core::{Error, Result, StateField, StateLayout, limits};
use plotwright_language::describe;
use rhai::{Array, Dynamic, Map};

const SAME_SHAPE: &str = "every state has the keys, the types and the lengths of the one from `start`";

/// Infers the layout of all states from the initial one. The caller prefixes errors with "`start` returned ".
pub fn layout_of(state: &Dynamic) -> Result<StateLayout> {
    if !state.is_map() {
        return Err(Error::script(format!("{}, and a state is a map", describe(state)))
            .help("return one such as `#{ cells: [0, 0, 0], seat: 0 }`"));
    }
    let layout = layout_of_part(state, "state", 0)?;
    if layout.numbers() > limits::STATE_NUMBERS {
        let size = grouped(layout.numbers());
        let limit = grouped(limits::STATE_NUMBERS);
        return Err(Error::script(format!("a state of {size} numbers, which is larger than the limit of {limit}"))
            .help("keep in it only what changes in play; the rest can be a constant")
            .note(format!("an array that starts empty counts as {}", limits::LIST_ITEMS)));
    }
    Ok(layout)
}

fn layout_of_part(value: &Dynamic, path: &str, depth: usize) -> Result<StateLayout> {
    if depth > limits::STATE_DEPTH {
        let limit = limits::STATE_DEPTH;
        return Err(Error::script(format!("a state that is nested more deeply than the limit of {limit}")));
    }
    if let Ok(items) = value.as_array_ref() {
        return layout_of_array(&items, path, depth);
    }
    if let Ok(map) = value.as_map_ref() {
        let mut fields = Vec::new();
        for (key, value) in map.iter() {
            let layout = layout_of_part(value, &format!("{path}.{key}"), depth + 1)?;
            fields.push(StateField { name: key.to_string(), layout });
        }
        if fields.is_empty() {
            return Err(Error::script(format!("a `{path}` with no keys, and none can be added later")));
        }
        return Ok(StateLayout::Map(fields));
    }
    if value.is_bool() {
        return Ok(StateLayout::Bool);
    }
    if value.is_int() {
        return Ok(StateLayout::Int);
    }
    Err(Error::script(format!("a state whose `{path}` is {}", describe(value)))
        .help("a state holds only integers, booleans, and arrays and maps of them; let numbers stand for the rest"))
}

fn layout_of_array(items: &[Dynamic], path: &str, depth: usize) -> Result<StateLayout> {
    let Some(first) = items.first() else { return Ok(StateLayout::List) };
    let mut common = layout_of_part(first, &format!("{path}[0]"), depth + 1)?;
    for (index, item) in items.iter().enumerate().skip(1) {
        let layout = layout_of_part(item, &format!("{path}[{index}]"), depth + 1)?;
        if layout == common {
            continue;
        }
        if !fits_a_list(&layout) || !fits_a_list(&common) {
            let message = format!("a state whose `{path}[{index}]` is not of the same kind as `{path}[0]`");
            return Err(
                Error::script(message).help("the items of an array must be alike; give the others keys of their own")
            );
        }
        common = StateLayout::List;
    }
    Ok(StateLayout::Array(Box::new(common), items.len()))
}

fn fits_a_list(layout: &StateLayout) -> bool {
    match layout {
        StateLayout::Array(item, length) => **item == StateLayout::Int && *length <= limits::LIST_ITEMS,
        other => *other == StateLayout::List,
    }
}

/// Describes a part of a state that does not match the layout.
struct LayoutMismatch {
    /// The path to the part from `state`, such as `.cells[3]`.
    path: String,
    /// The rest of the sentence after the path, such as "is 1.5, not an integer".
    problem: String,
    help: Option<String>,
}

impl LayoutMismatch {
    fn new(problem: String) -> Self {
        Self { path: String::new(), problem, help: None }
    }

    fn of_type(value: &Dynamic, wanted: &str) -> Self {
        Self::new(format!("is {}, not {wanted}", describe(value)))
    }

    fn within(self, step: &str) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

/// Flattens a state into `cells`. The caller prefixes errors with, for example, "`play` returned ".
pub fn write_state(state: &Dynamic, layout: &StateLayout, cells: &mut [u64]) -> Result<()> {
    if !state.is_map() {
        let error = Error::script(format!("{}, not a state", describe(state)));
        return Err(error.help("end it with the state, on a line of its own, and give each `return` the state too"));
    }
    write_part(state, layout, cells).map_err(|LayoutMismatch { path, problem, help }| {
        Error::script(format!("a state that has changed shape: `state{path}` {problem}"))
            .help(help.as_deref().unwrap_or(SAME_SHAPE))
    })
}

fn write_part(value: &Dynamic, layout: &StateLayout, cells: &mut [u64]) -> Result<(), LayoutMismatch> {
    match layout {
        StateLayout::Int => cells[0] = value.as_int().map_err(|_| LayoutMismatch::of_type(value, "an integer"))? as u64,
        StateLayout::Bool => {
            cells[0] = boolean_cell(value.as_bool().map_err(|_| LayoutMismatch::of_type(value, "a boolean"))?)
        }
        StateLayout::Array(item, length) => {
            let items = value.as_array_ref().map_err(|_| LayoutMismatch::of_type(value, "an array"))?;
            if items.len() != *length {
                let problem = format!("has {}, not {length}", counted(items.len() as u64, "item"));
                let help =
                    "an array keeps the length that `start` gave it: start it empty, or mark what is gone with -1";
                return Err(LayoutMismatch { help: Some(help.to_owned()), ..LayoutMismatch::new(problem) });
            }
            write_items(&items, item, cells)?;
        }
        StateLayout::List => {
            let items = value.as_array_ref().map_err(|_| LayoutMismatch::of_type(value, "an array"))?;
            let limit = limits::LIST_ITEMS;
            let help = Some(format!("an array that starts empty holds up to {limit} integers, and nothing else"));
            if items.len() > limit {
                let problem = format!("has {} items, which is past the limit of its size", grouped(items.len()));
                return Err(LayoutMismatch { help, ..LayoutMismatch::new(problem) });
            }
            cells[..layout.cells()].fill(0);
            write_items(&items, &StateLayout::Int, cells).map_err(|mismatch| LayoutMismatch { help, ..mismatch })?;
        }
        StateLayout::Map(fields) => {
            let map = value.as_map_ref().map_err(|_| LayoutMismatch::of_type(value, "a map"))?;
            write_fields(&map, fields, cells)?;
        }
    }
    Ok(())
}

fn write_items(items: &[Dynamic], layout: &StateLayout, cells: &mut [u64]) -> Result<(), LayoutMismatch> {
    cells[0] = items.len() as u64;
    for (index, (item, cells)) in items.iter().zip(cells[1..].chunks_mut(layout.cells())).enumerate() {
        write_part(item, layout, cells).map_err(|mismatch| mismatch.within(&format!("[{index}]")))?;
    }
    Ok(())
}

fn write_fields(map: &Map, fields: &[StateField], cells: &mut [u64]) -> Result<(), LayoutMismatch> {
    let names = || fields.iter().map(|field| field.name.as_str());
    if let Some(new) = map.keys().find(|key| !names().any(|name| name == key.as_str())) {
        let help = plotwright_core::text::closest(new, names()).map(|near| format!("did you mean `{near}`?"));
        return Err(LayoutMismatch { help, ..LayoutMismatch::new(format!("has a new key, `{new}`")) });
    }
    let mut first = 0;
    for StateField { name, layout } in fields {
        let value = map.get(name.as_str()).ok_or_else(|| LayoutMismatch::new(format!("has lost the key `{name}`")))?;
        write_part(value, layout, &mut cells[first..]).map_err(|mismatch| mismatch.within(&format!(".{name}")))?;
        first += layout.cells();
    }
    Ok(())
}

pub fn value_of_state(layout: &StateLayout, cells: &[u64]) -> Dynamic {
    let items = |item: &StateLayout| -> Array {
        let each = cells[1..].chunks(item.cells()).take(cells[0] as usize);
        each.map(|cells| value_of_state(item, cells)).collect()
    };
    match layout {
        StateLayout::Int => (cells[0] as i64).into(),
        StateLayout::Bool => is_true(cells[0]).into(),
        StateLayout::Array(item, _) => items(item).into(),
        StateLayout::List => items(&StateLayout::Int).into(),
        StateLayout::Map(fields) => {
            let mut map = Map::new();
            let mut first = 0;
            for field in fields {
                map.insert(field.name.as_str().into(), value_of_state(&field.layout, &cells[first..]));
                first += field.layout.cells();
            }
            map.into()
        }
    }
}
