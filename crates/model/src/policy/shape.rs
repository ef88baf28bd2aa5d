//! The architecture of a policy network, and its tensors.

use plotwright_core::limits;
use serde_json::{Map, Value, json};

use crate::shape::{Tensor, TensorList};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyShape {
    /// The primitives that the script names, or else the parts of the seat's view.
    pub inputs: Vec<PolicyInput>,
    pub reads_view: bool,
    pub hidden: Vec<usize>,
    pub seats: usize,
    pub actions: usize,
    /// One for the seat to move, if that gives the others' values too. Otherwise one for each seat, starting with it.
    pub values: usize,
    /// Whether a value is a result from -1 to 1, and not a score.
    pub is_bounded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyInput {
    pub name: String,
    pub columns: usize,
    pub code: Code,
}

/// How each of an input's numbers selects rows of the first layer. `train` chooses it from the numbers that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    None,
    /// A row for each whole number in this range.
    Levels {
        lowest: i32,
        highest: i32,
    },
    /// A row for each binary digit.
    Binary {
        digits: u32,
    },
}

impl Code {
    pub const MOST_LEVELS: i32 = 256;
    /// An `f32` has this many significant bits.
    pub const MOST_DIGITS: u32 = 24;

    pub(super) fn rows(self) -> usize {
        match self {
            Self::None => 0,
            Self::Levels { lowest, highest } => highest.abs_diff(lowest) as usize + 1,
            Self::Binary { digits } => digits as usize,
        }
    }

    fn read(key: &str, value: &Value) -> Result<Self, String> {
        if key == "levels" {
            let range = serde_json::from_value::<(i32, i32)>(value.clone()).ok();
            let range = range.filter(|&(low, high)| low <= high && high.abs_diff(low) < Self::MOST_LEVELS as u32);
            let problem =
                || format!("must be the lowest and the highest of at most {} whole numbers", Self::MOST_LEVELS);
            return range.map(|(lowest, highest)| Self::Levels { lowest, highest }).ok_or_else(problem);
        }
        let digits = value.as_u64().filter(|digits| (1..=Self::MOST_DIGITS.into()).contains(digits));
        let problem = || format!("must be a number of digits from 1 to {}", Self::MOST_DIGITS);
        digits.map(|digits| Self::Binary { digits: digits as u32 }).ok_or_else(problem)
    }
}

impl PolicyShape {
    pub const USUAL_HIDDEN: [usize; 2] = [512, 64];

    pub fn columns(&self) -> usize {
        self.inputs.iter().map(|input| input.columns).sum()
    }

    pub fn numbers(&self) -> usize {
        self.tensors().last().map_or(0, Tensor::end)
    }

    /// The tensors whose rows are as wide as a layer come first, so that padding keeps them all aligned.
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = TensorList::default();
        let first = self.hidden[0];
        for PolicyInput { name, columns, code } in self.inputs.iter().filter(|input| input.code != Code::None) {
            let kind = if let Code::Levels { .. } = code { "levels" } else { "binary" };
            tensors.add(format!("{name}.{kind}"), &[self.seats, *columns, code.rows(), first], None);
        }
        tensors.add("seat.bias", &[self.seats, first], Some(0.0));
        let mut width = self.columns();
        for (index, &units) in self.hidden.iter().enumerate() {
            tensors.add(format!("layer{index}.weight"), &[width, units], None);
            tensors.add(format!("layer{index}.bias"), &[units], None);
            width = units;
        }
        tensors.add("output.weight", &[self.values, width], None);
        tensors.add("policy.weight", &[self.actions, width], None);
        tensors.add("output.bias", &[self.values], None);
        tensors.add("policy.bias", &[self.actions], None);
        tensors.add("output.scale", &[1], Some(1.0));
        tensors.add("input.scale", &[self.columns()], Some(1.0));
        tensors.0
    }

    pub(crate) fn keys(&self) -> Vec<(&'static str, Value)> {
        let names = Vec::from_iter(self.inputs.iter().filter(|_| !self.reads_view).map(|input| &input.name));
        let (mut levels, mut binary) = (Map::new(), Map::new());
        for PolicyInput { name, code, .. } in &self.inputs {
            match code {
                Code::None => None,
                Code::Levels { lowest, highest } => levels.insert(name.clone(), json!([lowest, highest])),
                Code::Binary { digits } => binary.insert(name.clone(), json!(digits)),
            };
        }
        let declared = [("policy", json!(true)), ("inputs", json!(names)), ("hidden", json!(self.hidden))];
        declared.into_iter().chain([("levels", levels.into()), ("binary", binary.into())]).collect()
    }

    pub(crate) fn read_codes(&mut self, keys: &Map<String, Value>) -> Result<(), String> {
        for input in &mut self.inputs {
            input.code = Code::None;
            for key in ["levels", "binary"] {
                if let Some(value) = keys.get(key).and_then(|codes| codes.get(&input.name)) {
                    let code = Code::read(key, value);
                    input.code = code.map_err(|problem| format!("the `{key}` of `{}` {problem}", input.name))?;
                }
            }
        }
        if self.numbers() > limits::MODEL_NUMBERS {
            return Err("its `levels` are too many for one model".to_owned());
        }
        Ok(())
    }
}
