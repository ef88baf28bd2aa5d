//! Reads the `MODEL` constant, which declares a learned evaluator and adds the primitive `learned`, or else declares
//! an equilibrium.

pub mod equilibrium;
pub mod network;
mod policy;
mod tables;

use plotwright_core::text::grouped;
use plotwright_core::{Error, LearningGoal, Primitive, Result, Rules, ValueType, limits};
use plotwright_model::{Form, Shape};

pub use self::network::NetworkInput;
use super::part::Part;
use super::primitives::{PrimitiveSet, PrimitiveSource};
use super::reader::Reader;
use crate::syntax::names::suffixed;
use crate::{Declarations, LoadedScript, MODEL, describe};

pub const LEARNED: &str = "learned";
pub const HOW_TO_GET_LEARNED: &str = "it comes with a `MODEL` (docs/learning.md)";
pub const LEARNED_HELP: &str = "What the script's `MODEL` makes of the board; its weight is 1 unless given";
const TABLE_KEYS: [&str; 7] = ["file", "goal", "tuples", "ranks", "bits", "stages", "downgrade"];
const NETWORK_KEYS: [&str; 6] = ["file", "goal", "inputs", "hidden", "policy", "playouts"];

#[derive(Debug)]
pub struct ModelDeclaration {
    pub shape: Shape,
    /// The model's file name as written. It is relative to the script file whose index is `unit`.
    pub file: String,
    pub unit: usize,
    /// The training target. If it is `None`, the game's default is used.
    pub goal: Option<LearningGoal>,
    /// Whether `train` stores each number in 16 bits instead of 32.
    pub is_rounded: bool,
    /// For tables: a board with a tile of this rank or more is downgraded.
    pub downgrade: Option<u8>,
    /// For a policy: the playouts for each move of a training game.
    pub playouts: Option<usize>,
    /// The primitives that a neural network reads.
    pub inputs: Vec<NetworkInput>,
}

impl Reader<'_> {
    /// Reads `MODEL` and adds `learned`. An invalid model still adds it, so that its uses cause no further errors.
    pub(super) fn read_model(&mut self) {
        let Some(value) = self.script.constants.get(MODEL) else { return };
        let model = Part::new(self.script, &[MODEL], value.clone());
        if ["file", "tuples", "inputs", "policy"].iter().all(|key| model.get(key).is_none())
            && !equilibrium::is_wanted(&model)
        {
            let error =
                Error::script(format!("`{MODEL}` must be a map with a `file`, and `tuples`, `inputs` or `policy`"));
            let help =
                "it declares a learned evaluator (docs/learning.md); if you mean something else, rename your constant";
            return self.report_error(&[MODEL], error.help(help));
        }
        let Declarations { model: declared, primitives, is_partial, .. } = &mut self.declarations;
        if equilibrium::is_wanted(&model) {
            *declared = self.diagnostics.report(read_equilibrium(&model, self.rules));
            *is_partial |= declared.is_none();
            return;
        }
        *declared = self.diagnostics.report(read(&model, self.rules, primitives));
        let source = if declared.is_some() { PrimitiveSource::Learned } else { PrimitiveSource::Undefined };
        primitives.add(Primitive::board(LEARNED, ValueType::Float, LEARNED_HELP), source);
    }
}

fn read_equilibrium(model: &Part<'_>, rules: &Rules) -> Result<ModelDeclaration> {
    let shape = Shape { game: rules.info().name.clone(), form: Form::Equilibrium(equilibrium::read(model, rules)?) };
    let (file, unit) = read_file(model)?;
    let goal = Some(LearningGoal::Equilibrium);
    Ok(ModelDeclaration {
        shape,
        file,
        unit,
        goal,
        is_rounded: false,
        downgrade: None,
        playouts: None,
        inputs: Vec::new(),
    })
}

fn read(model: &Part<'_>, rules: &Rules, primitives: &PrimitiveSet) -> Result<ModelDeclaration> {
    if primitives.named(LEARNED).is_some() {
        let error = Error::script(format!("`{MODEL}` adds the primitive `{LEARNED}`, and there is one already"));
        return Err(model.place(error.help("rename the other")));
    }
    let goal = read_goal(model, model.get("tuples").is_some())?;
    let is_tables = has_tables(model)?;
    let (mut inputs, mut downgrade) = (Vec::new(), None);
    let form = if is_tables {
        let shape = tables::read(model, rules)?;
        downgrade = tables::read_downgrade(model, &shape)?;
        Form::Tables(shape)
    } else {
        inputs = network::read_inputs(model, rules, primitives)?;
        if policy::is_wanted(model)? {
            Form::Policy(policy::read(model, rules, &inputs, primitives)?)
        } else {
            Form::Network(network::read(model, &inputs, primitives)?)
        }
    };
    let shape = Shape { game: rules.info().name.clone(), form };
    if shape.numbers() > limits::MODEL_NUMBERS {
        return Err(model.place_at(too_large(&shape), "tuples"));
    }
    let (file, unit) = read_file(model)?;
    let playouts = policy::read_playouts(model)?;
    Ok(ModelDeclaration { shape, file, unit, goal, is_rounded: read_bits(model)?, downgrade, playouts, inputs })
}

/// Whether the model is n-tuple tables rather than a neural network. Fails on a key that this kind does not have.
fn has_tables(model: &Part<'_>) -> Result<bool> {
    let all: Vec<&str> = TABLE_KEYS.into_iter().chain(NETWORK_KEYS.into_iter().skip(2)).collect();
    if let Some(key) = model.unknown_key(&all) {
        return Err(model.place_at(Error::script(format!("`{MODEL}` has no key `{key}`")).suggest(&key, &all), &key));
    }
    let is_tables = model.get("tuples").is_some();
    if !is_tables && model.get("inputs").is_none() && !policy::is_wanted(model)? {
        let error = Error::script(format!("`{MODEL}` does not say what to look at"));
        return Err(model.place(error.help(
            "give `tuples` of cells, primitives as `inputs`, `policy: true` to read the view, \
                 or `goal: \"equilibrium\"`",
        )));
    }
    let own: &[&str] = if is_tables { &TABLE_KEYS } else { &NETWORK_KEYS };
    if let Some(key) = model.unknown_key(own) {
        let other = ["tuples", "inputs"].into_iter().find(|key| model.get(key).is_some()).unwrap_or("policy");
        let error = Error::script(format!("a `{MODEL}` with `{other}` cannot have `{key}`"));
        let help =
            "a model is either tables over `tuples` or a network over `inputs`, and a child keeps its parent's kind";
        return Err(model.place_at(error.help(help), &key));
    }
    Ok(is_tables)
}

fn too_large(shape: &Shape) -> Error {
    let numbers = if shape.numbers() == usize::MAX { "far more".to_owned() } else { grouped(shape.numbers()) };
    Error::script(format!("a model may have {} numbers, and this has {numbers}", grouped(limits::MODEL_NUMBERS)))
        .help("use shorter tuples, or fewer, or fewer stages: each cell of a tuple multiplies its table by `ranks`")
}

fn read_file(model: &Part<'_>) -> Result<(String, usize)> {
    let example = "write `file: \"mine.safetensors\"`";
    let Some(Part { value: file, .. }) = model.get("file") else {
        return Err(model.place(Error::script(format!("`{MODEL}` has no `file`")).help(example)));
    };
    if !file.is_string() || file.to_string().trim().is_empty() {
        let error = Error::script(format!("`file` must be a file's name in double quotes, not {}", describe(&file)));
        return Err(model.place_at(error.help(example), "file"));
    }
    let LoadedScript { units, constants, .. } = model.script;
    let gives_file = |&unit: &usize| {
        let own = constants.get(&suffixed(MODEL, unit)).and_then(|own| own.as_map_ref().ok());
        !units[unit].is_module && own.is_some_and(|own| own.contains_key("file"))
    };
    Ok((file.to_string(), (0..units.len()).rfind(gives_file).unwrap_or(units.len() - 1)))
}

fn read_goal(model: &Part<'_>, is_tables: bool) -> Result<Option<LearningGoal>> {
    let Some(name) = model.get("goal").map(|goal| goal.value.to_string()) else { return Ok(None) };
    let error = match LearningGoal::ALL.into_iter().find(|goal| goal.name() == name) {
        Some(LearningGoal::Result) if is_tables => {
            Error::script("tables learn \"reward\" or \"survival\", not \"result\"")
        }
        Some(goal) => return Ok(Some(goal)),
        None => Error::script(format!("there is no goal `{name}`"))
            .suggest(&name, LearningGoal::ALL.map(LearningGoal::name)),
    };
    Err(model.place_at(error, "goal"))
}

fn read_bits(model: &Part<'_>) -> Result<bool> {
    match model.get("bits").map(|bits| bits.value.as_int()) {
        None | Some(Ok(32)) => Ok(false),
        Some(Ok(16)) => Ok(true),
        Some(_) => Err(model.place_at(Error::script("`bits` must be 16 or 32"), "bits")),
    }
}
