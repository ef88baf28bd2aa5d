//! A model's architecture: its inputs and its size, as a script's `MODEL` and the rules determine them.

use serde_json::{Map, Value, json};

use crate::{EquilibriumShape, PolicyShape, Situations};

/// An input's one-hot code has a row of weights for each integer from 0 to `LEVELS - 1`.
pub const LEVELS: usize = 32;
/// The difference between two neighbouring inputs is one-hot encoded from `-LARGEST_STEP` to `LARGEST_STEP`.
pub const LARGEST_STEP: usize = 8;
/// The limit on each difference when two consecutive differences are one-hot encoded as a pair.
pub const LARGEST_STEP_OF_A_SHAPE: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub game: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    Tables(TableShape),
    Network(NetworkShape),
    Policy(PolicyShape),
    Equilibrium(EquilibriumShape),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableShape {
    /// The length of a side of the square board.
    pub side: usize,
    pub tuples: Vec<Vec<usize>>,
    /// The number of distinct ranks in a cell. Higher ranks are clamped to the highest of these.
    pub ranks: usize,
    /// Where each stage after the first begins, in rising order. A board is in the last stage whose number is at most
    /// the sum of the board's distinct tiles. Each stage has tables of its own.
    pub stages: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkShape {
    pub inputs: Vec<InputShape>,
    pub hidden: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputShape {
    pub name: String,
    pub columns: usize,
    /// True if the numbers are adjacent on the board, like column heights, so their differences are encoded too.
    pub has_neighbours: bool,
}

/// One array of a model's file.
pub struct Tensor {
    pub name: String,
    pub lengths: Vec<usize>,
    /// The tensor's offset among all of the model's parameters.
    pub start: usize,
    /// The value that fills the tensor when a file omits it, or `None` if the tensor is required.
    pub default: Option<f32>,
}

#[derive(Default)]
pub(crate) struct TensorList(pub Vec<Tensor>);

impl TensorList {
    pub fn add(&mut self, name: impl Into<String>, lengths: &[usize], default: Option<f32>) {
        let start = self.0.last().map_or(0, Tensor::end);
        self.0.push(Tensor { name: name.into(), lengths: lengths.to_vec(), start, default });
    }
}

impl Tensor {
    /// The offset just past the tensor. It saturates, so that an absurdly large shape can be measured and refused.
    pub fn end(&self) -> usize {
        let size = self.lengths.iter().fold(1_usize, |size, &length| size.saturating_mul(length));
        self.start.saturating_add(size)
    }

    pub fn span(&self) -> std::ops::Range<usize> {
        self.start..self.end()
    }
}

impl Shape {
    /// The keys that `keys` leaves out when they have their usual values.
    pub const OPTIONAL_KEYS: [&str; 3] = ["stages", "policy", "goal"];

    /// The model's tensors, in the order in which they lie in memory.
    pub fn tensors(&self) -> Vec<Tensor> {
        match &self.form {
            Form::Tables(tables) => tables.tensors(),
            Form::Network(network) => network.tensors(),
            Form::Policy(policy) => policy.tensors(),
            Form::Equilibrium(equilibrium) => equilibrium.tensors(),
        }
    }

    pub fn numbers(&self) -> usize {
        self.tensors().last().map_or(0, Tensor::end)
    }

    /// This shape, with what `train` decides and a script does not, as a file's `keys` give it: the stages that were
    /// reached, or the codes of the inputs. The error says what is wrong with those keys.
    pub fn as_stored(&self, keys: &Map<String, Value>) -> Result<Self, String> {
        let mut shape = self.clone();
        match &mut shape.form {
            Form::Tables(tables) => {
                tables.stages.truncate(keys.get("stages").and_then(Value::as_array).map_or(0, Vec::len))
            }
            Form::Network(_) | Form::Equilibrium(_) => {}
            Form::Policy(policy) => policy.read_codes(keys)?,
        }
        Ok(shape)
    }

    /// Whether a script that declares this shape can play with a model of the shape `stored`.
    pub fn is_fitted_by(&self, stored: &Self) -> bool {
        match self.form {
            Form::Equilibrium(_) => self.game == stored.game && self.keys() == stored.keys(),
            _ => self.as_stored(&stored.keys()).is_ok_and(|own| own == *stored),
        }
    }

    /// The situations of a solved model.
    pub fn situations(&self) -> Option<&Situations> {
        if let Form::Equilibrium(shape) = &self.form { Some(&shape.situations) } else { None }
    }

    /// The shape as it is written in a file's metadata.
    pub fn keys(&self) -> Map<String, Value> {
        let keys = match &self.form {
            Form::Tables(TableShape { side, tuples, ranks, stages }) => {
                let stages = (!stages.is_empty()).then(|| ("stages", json!(stages)));
                [("tuples", json!(tuples)), ("ranks", json!(ranks)), ("side", json!(side))]
                    .into_iter()
                    .chain(stages)
                    .collect()
            }
            Form::Network(NetworkShape { inputs, hidden }) => {
                let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
                vec![("inputs", json!(names)), ("hidden", json!(hidden))]
            }
            Form::Policy(policy) => policy.keys(),
            Form::Equilibrium(equilibrium) => {
                vec![("goal", json!("equilibrium")), ("situation", json!(equilibrium.has_situation))]
            }
        };
        keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// The default value of a key that the metadata may omit.
    pub fn usual_value(&self, key: &str) -> Option<Value> {
        let is_policy = matches!(self.form, Form::Policy(_));
        match key {
            "hidden" if is_policy => Some(json!(PolicyShape::USUAL_HIDDEN)),
            "inputs" if is_policy => Some(json!([])),
            "levels" | "binary" => Some(json!({})),
            "policy" => Some(json!(false)),
            "ranks" => Some(json!(TableShape::USUAL_RANKS)),
            "stages" => Some(json!([])),
            "side" => Some(json!(4)),
            "hidden" => Some(json!(NetworkShape::USUAL_HIDDEN)),
            _ => None,
        }
    }
}

impl TableShape {
    pub const USUAL_RANKS: usize = 16;

    /// The number of entries in the tables of one stage.
    pub fn entries(&self) -> usize {
        self.tensors()[self.tuples.len() - 1].end()
    }

    pub fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = TensorList::default();
        for stage in 0..=self.stages.len() {
            let prefix = if stage == 0 { String::new() } else { format!("stage{stage}.") };
            for (index, tuple) in self.tuples.iter().enumerate() {
                tensors.add(format!("{prefix}tuple{index}"), &vec![self.ranks; tuple.len()], None);
            }
        }
        tensors.0
    }
}

impl NetworkShape {
    pub const USUAL_HIDDEN: [usize; 2] = [32, 16];

    pub fn columns(&self) -> usize {
        self.inputs.iter().map(|input| input.columns).sum()
    }

    pub fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = TensorList::default();
        let first = self.hidden[0];
        let steps = 2 * LARGEST_STEP + 1;
        let short_steps = 2 * LARGEST_STEP_OF_A_SHAPE + 1;
        for InputShape { name, columns, has_neighbours } in &self.inputs {
            tensors.add(format!("{name}.levels"), &[*columns, LEVELS, first], Some(0.0));
            if *has_neighbours {
                tensors.add(format!("{name}.steps"), &[columns - 1, steps, first], Some(0.0));
                tensors.add(format!("{name}.shapes"), &[columns - 2, short_steps, short_steps, first], Some(0.0));
            }
        }
        let mut width = self.columns();
        for (index, &units) in self.hidden.iter().enumerate() {
            tensors.add(format!("layer{index}.weight"), &[width, units], None);
            tensors.add(format!("layer{index}.bias"), &[units], None);
            width = units;
        }
        tensors.add("output.weight", &[width], None);
        tensors.add("output.skip", &[first], Some(0.0));
        tensors.add("output.bias", &[1], None);
        tensors.add("output.scale", &[1], Some(1.0));
        tensors.add("input.shift", &[self.columns()], Some(0.0));
        tensors.add("input.scale", &[self.columns()], Some(1.0));
        tensors.0
    }
}
