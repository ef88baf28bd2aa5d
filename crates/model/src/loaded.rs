//! A model in memory. It never changes, so any number of threads and strategies can share it.

use fearless_simd::Level;
use plotwright_core::{Error, Result, mix};
use twox_hash::XxHash3_64;

use crate::{EntryOrder, Floats, Form, History, Network, PolicyNetwork, Shape, TupleIndexer};

pub struct Model {
    pub shape: Shape,
    /// The parameters: all of the shape's tensors, concatenated. Every one is finite.
    pub numbers: Floats,
    pub precision: Precision,
    /// The training history, or `None` if the model was not made by `train`.
    pub history: Option<History>,
    /// A hash of the parameters.
    pub fingerprint: String,
    pub evaluator: Evaluator,
}

/// How a model's parameters are stored in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Floats,
    /// Each parameter is a 16-bit integer multiplied by this scale.
    Quantized(f32),
}

pub enum Evaluator {
    Tables(TupleIndexer),
    Network(Network),
    Policy(PolicyNetwork),
    /// The model evaluates no board. Its moves are looked up in its shape's situations.
    Equilibrium,
}

impl Precision {
    /// Quantizes the numbers in place, to multiples of a scale that lets them fit in 16-bit integers.
    pub fn quantize(numbers: &mut [f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, number| number.abs().max(largest));
        let unit = largest / f32::from(i16::MAX);
        for number in numbers {
            // Adding zero turns -0 into 0, as storing it as an integer would.
            *number = (*number / unit).round_ties_even() * unit + 0.0;
        }
        Self::Quantized(unit)
    }
}

impl Model {
    pub fn new(shape: Shape, numbers: Floats, precision: Precision, history: Option<History>) -> Result<Self> {
        for tensor in shape.tensors() {
            if !numbers[tensor.span()].iter().fold(true, |all, number| all & number.is_finite()) {
                return Err(Error::stored(format!("`{}` holds a number that is not finite", tensor.name)));
            }
        }
        let evaluator = match &shape.form {
            Form::Tables(tables) => Evaluator::Tables(TupleIndexer::new(tables, EntryOrder::Plain, Level::new())),
            Form::Network(network) => Evaluator::Network(Network::new(network, &numbers, Level::new())?),
            Form::Policy(policy) => Evaluator::Policy(PolicyNetwork::new(policy, &numbers, Level::new())?),
            Form::Equilibrium(solved) if solved.split(&numbers)[0].iter().any(|&odds| odds < 0.0) => {
                return Err(Error::stored("`probabilities` holds a number below 0"));
            }
            Form::Equilibrium(_) => Evaluator::Equilibrium,
        };
        let integers = shape.situations().into_iter().flat_map(|situations| situations.as_tensors());
        let of_floats = XxHash3_64::oneshot(bytemuck::cast_slice(&numbers));
        let hash =
            integers.fold(of_floats, |hash, tensor| mix(hash, XxHash3_64::oneshot(bytemuck::cast_slice(&tensor))));
        let fingerprint = format!("{hash:016x}");
        Ok(Self { shape, numbers, precision, history, fingerprint, evaluator })
    }

    /// A hash of the parameters and the shape. Unlike the fingerprint, it differs when only the shape does.
    pub fn name_by_content(&self) -> String {
        let whole = serde_json::json!([self.fingerprint, self.shape.game, self.shape.keys()]);
        format!("{:016x}", XxHash3_64::oneshot(whole.to_string().as_bytes()))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(&self.fingerprint).finish()
    }
}
