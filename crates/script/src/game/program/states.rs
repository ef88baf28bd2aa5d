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
            .help("keep in it only what changes in play; the rest can be a constant"));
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
    let Some(first) = items.first() else { return Ok(StateLayout::List(Box::new(StateLayout::Int))) };
    let mut common = layout_of_part(first, &format!("{path}[0]"), depth + 1)?;
    for (index, item) in items.iter().enumerate().skip(1) {
        let layout = layout_of_part(item, &format!("{path}[{index}]"), depth + 1)?;
        if layout == common {
            continue;
        }
        let (
            StateLayout::Array(one, _) | StateLayout::List(one),
            StateLayout::Array(other, _) | StateLayout::List(other),
        ) = (&common, &layout)
        else {
            return Err(unlike_items(path, index));
        };
        // An empty array says nothing of its items.
        let item = if matches!(layout, StateLayout::List(_)) || one == other {
            one
        } else if matches!(common, StateLayout::List(_)) && **one == StateLayout::Int {
            other
        } else {
            return Err(unlike_items(path, index));
        };
        if item.last_list().is_some() {
            return Err(unlike_items(path, index));
        }
        common = StateLayout::List(item.clone());
    }
    Ok(StateLayout::Array(Box::new(common), items.len()))
}

fn unlike_items(path: &str, index: usize) -> Error {
    Error::script(format!("a state whose `{path}[{index}]` is not of the same kind as `{path}[0]`"))
        .help("the items of an array must be alike; give the others keys of their own")
}

/// A list is taken to hold integers until it is seen with something else in it. Returns whether this state shows that.
pub fn learn_items(layout: &mut StateLayout, value: &Dynamic) -> bool {
    match layout {
        StateLayout::List(item) if **item == StateLayout::Int => {
            let first = value.as_array_ref().ok().and_then(|items| layout_of_part(items.first()?, "", 1).ok());
            let seen = first.filter(|seen| *seen != StateLayout::Int && seen.last_list().is_none());
            seen.map(|seen| **item = seen).is_some()
        }
        StateLayout::Array(item, _) => {
            value.as_array_ref().is_ok_and(|items| items.iter().any(|value| learn_items(item, value)))
        }
        StateLayout::Map(fields) => value.as_map_ref().is_ok_and(|map| {
            fields
                .iter_mut()
                .any(|field| map.get(field.name.as_str()).is_some_and(|it| learn_items(&mut field.layout, it)))
        }),
        _ => false,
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

/// Flattens a state. The caller prefixes errors with, for example, "`play` returned ".
pub fn cells_of_state(state: &Dynamic, layout: &StateLayout) -> Result<Vec<u64>> {
    if !state.is_map() {
        let error = Error::script(format!("{}, not a state", describe(state)));
        return Err(error.help("end it with the state, on a line of its own, and give each `return` the state too"));
    }
    let mut writer = Writer { cells: vec![0; layout.cells()], most: layout.cells() + limits::LIST_CELLS };
    writer.part(state, layout, 0).map_err(|LayoutMismatch { path, problem, help }| {
        Error::script(format!("a state that has changed shape: `state{path}` {problem}"))
            .help(help.as_deref().unwrap_or(SAME_SHAPE))
    })?;
    Ok(writer.cells)
}

struct Writer {
    cells: Vec<u64>,
    most: usize,
}

impl Writer {
    fn part(&mut self, value: &Dynamic, layout: &StateLayout, at: usize) -> Result<(), LayoutMismatch> {
        let not = |wanted: &str| LayoutMismatch::of_type(value, wanted);
        match layout {
            StateLayout::Int => self.cells[at] = value.as_int().map_err(|_| not("an integer"))? as u64,
            StateLayout::Bool => self.cells[at] = boolean_cell(value.as_bool().map_err(|_| not("a boolean"))?),
            StateLayout::Array(item, length) => {
                let items = value.as_array_ref().map_err(|_| not("an array"))?;
                if items.len() != *length {
                    let problem = format!("has {}, not {length}", counted(items.len() as u64, "item"));
                    let help =
                        "an array keeps the length that `start` gave it: start it empty, or mark what is gone with -1";
                    return Err(LayoutMismatch { help: Some(help.to_owned()), ..LayoutMismatch::new(problem) });
                }
                self.items(&items, item, at)?;
            }
            StateLayout::List(item) => self.list(&value.as_array_ref().map_err(|_| not("an array"))?, item, at)?,
            StateLayout::Map(fields) => self.fields(&*value.as_map_ref().map_err(|_| not("a map"))?, fields, at)?,
        }
        Ok(())
    }

    fn list(&mut self, items: &[Dynamic], item: &StateLayout, at: usize) -> Result<(), LayoutMismatch> {
        let start = self.cells.len();
        let end = start + 1 + items.len() * item.cells();
        if end > self.most {
            let problem = format!("has {} items, which is past the limit of its size", grouped(items.len()));
            let help = format!("the arrays that start empty hold {} numbers between them", grouped(limits::LIST_CELLS));
            return Err(LayoutMismatch { help: Some(help), ..LayoutMismatch::new(problem) });
        }
        self.cells.resize(end, 0);
        self.cells[at] = ((start - at) * size_of::<u64>()) as u64;
        let help = "the items of an array that grows are all alike, and hold no such array themselves";
        self.items(items, item, start).map_err(|mismatch| LayoutMismatch { help: Some(help.to_owned()), ..mismatch })
    }

    fn items(&mut self, items: &[Dynamic], layout: &StateLayout, at: usize) -> Result<(), LayoutMismatch> {
        self.cells[at] = items.len() as u64;
        let size = layout.cells();
        for (index, item) in items.iter().enumerate() {
            self.part(item, layout, at + 1 + index * size)
                .map_err(|mismatch| mismatch.within(&format!("[{index}]")))?;
        }
        Ok(())
    }

    fn fields(&mut self, map: &Map, fields: &[StateField], mut at: usize) -> Result<(), LayoutMismatch> {
        let names = || fields.iter().map(|field| field.name.as_str());
        if let Some(new) = map.keys().find(|key| !names().any(|name| name == key.as_str())) {
            let help = plotwright_core::text::closest(new, names()).map(|near| format!("did you mean `{near}`?"));
            return Err(LayoutMismatch { help, ..LayoutMismatch::new(format!("has a new key, `{new}`")) });
        }
        for StateField { name, layout } in fields {
            let value =
                map.get(name.as_str()).ok_or_else(|| LayoutMismatch::new(format!("has lost the key `{name}`")))?;
            self.part(value, layout, at).map_err(|mismatch| mismatch.within(&format!(".{name}")))?;
            at += layout.cells();
        }
        Ok(())
    }
}

pub fn value_of_state(layout: &StateLayout, cells: &[u64]) -> Dynamic {
    let items = |item: &StateLayout, cells: &[u64]| -> Array {
        let size = item.cells();
        (0..cells[0] as usize).map(|index| value_of_state(item, &cells[1 + index * size..])).collect()
    };
    match layout {
        StateLayout::Int => (cells[0] as i64).into(),
        StateLayout::Bool => is_true(cells[0]).into(),
        StateLayout::Array(item, _) => items(item, cells).into(),
        StateLayout::List(item) => items(item, &cells[StateLayout::start_of_list(cells, 0)..]).into(),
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
