//! Reads a `MODEL` that is a neural network: its `inputs` and `hidden` layers.

use plotwright_core::{Error, PrimitiveKind, Result, Rules, ValueType, limits};
use plotwright_model::{InputShape, NetworkShape};

use crate::check::part::Part;
use crate::{PrimitiveSet, PrimitiveSource, describe};

const FEWEST_NEIGHBOURS: usize = 3;

/// A primitive that a network reads.
#[derive(Clone, Copy, Debug)]
pub struct NetworkInput {
    pub primitive: usize,
    pub kind: InputKind,
    pub columns: usize,
    /// Whether the primitive describes the move that led to the board. The input is 0 if there was no such move.
    pub is_step: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Columns,
    /// One value for each cell of the square board, read through the game's primitive with this index.
    Cells(usize),
    Function,
}

pub fn read_inputs(model: &Part<'_>, rules: &Rules, primitives: &PrimitiveSet) -> Result<Vec<NetworkInput>> {
    let mut inputs: Vec<NetworkInput> = Vec::new();
    let Some(given) = model.get("inputs") else { return Ok(inputs) };
    for item in given.items("`inputs`", limits::NETWORK_COLUMNS, "[\"name\", \"other\"]")? {
        let input = read_input(&item, rules, primitives).map_err(|error| item.place(error))?;
        if inputs.iter().any(|known| known.primitive == input.primitive) {
            return Err(item.place(Error::script(format!("`{}` is an input twice", item.value))));
        }
        inputs.push(input);
    }
    let columns: usize = inputs.iter().map(|input| input.columns).sum();
    if columns > limits::NETWORK_COLUMNS {
        let limit = limits::NETWORK_COLUMNS;
        return Err(given.place(Error::script(format!("the inputs hold {columns} numbers, and the limit is {limit}"))));
    }
    Ok(inputs)
}

fn read_input(item: &Part<'_>, rules: &Rules, primitives: &PrimitiveSet) -> Result<NetworkInput> {
    if !item.value.is_string() {
        let given = describe(&item.value);
        return Err(Error::script(format!("an input must be a primitive's name in double quotes, not {given}")));
    }
    let name = item.value.to_string();
    let Some(primitive) = primitives.iter().position(|primitive| primitive.name == name) else {
        return Err(unknown_input(&name, rules, primitives));
    };
    let value_type = primitives[primitive].value_type;
    let mut columns = value_type.columns();
    let kind = match (primitives.source(primitive), value_type) {
        (PrimitiveSource::Function { .. }, _) => InputKind::Function,
        (PrimitiveSource::Game(in_game), ValueType::Cell { .. }) => {
            let Some(square) = rules.properties().square else {
                return Err(Error::script(format!("`{name}` has no fixed number of values, so it cannot be an input"))
                    .help("read it in a primitive of your own, and give that as the input"));
            };
            columns = square.side * square.side;
            InputKind::Cells(in_game)
        }
        _ => InputKind::Columns,
    };
    Ok(NetworkInput { primitive, kind, columns, is_step: primitives[primitive].kind == PrimitiveKind::Step })
}

fn unknown_input(name: &str, rules: &Rules, primitives: &PrimitiveSet) -> Error {
    if name == "learned" {
        return Error::script("`learned` is what the model gives, so it cannot be an input");
    }
    if name == "view" || name.starts_with("view.") {
        let error = Error::script(format!("`inputs` are primitives, and `{name}` is not one"));
        return error.help("with `policy: true` and no `inputs`, a network reads the whole view");
    }
    let game = rules.info();
    let error = Error::script(format!("{} has no primitive `{name}`", game.name));
    let known: Vec<&str> = primitives.iter().map(|primitive| &*primitive.name).collect();
    match game.meant_by(name, &known) {
        Some(near) => error.did_you_mean(name, near),
        None => error.help(format!("`plotwright primitives {}` lists them; your own go in `PRIMITIVES`", game.name)),
    }
}

pub fn read_hidden(model: &Part<'_>, usual: &[usize]) -> Result<Vec<usize>> {
    let Some(given) = model.get("hidden") else { return Ok(usual.to_vec()) };
    let layers = given.items("`hidden`", limits::NETWORK_LAYERS, "[32, 16]")?;
    layers.iter().map(|layer| layer.whole("a layer's size", 1..=limits::LAYER_UNITS)).collect()
}

pub fn read(model: &Part<'_>, inputs: &[NetworkInput], primitives: &PrimitiveSet) -> Result<NetworkShape> {
    let hidden = read_hidden(model, &NetworkShape::USUAL_HIDDEN)?;
    let shape_of = |input: &NetworkInput| {
        let primitive = &primitives[input.primitive];
        let is_list = matches!(primitive.value_type, ValueType::List([_]) | ValueType::Indexed { .. });
        let has_neighbours = is_list && input.columns >= FEWEST_NEIGHBOURS;
        InputShape { name: primitive.name.to_string(), columns: input.columns, has_neighbours }
    };
    Ok(NetworkShape { inputs: inputs.iter().map(shape_of).collect(), hidden })
}
