//! A network's parameters, with each layer padded to whole SIMD vectors. The padding units have no effect.

use std::ops::Range;

use fearless_simd::Level;
use plotwright_core::{Result, Rng};

use super::codes::{Code, codes_of};
use crate::shape::Tensor;
use crate::{Floats, NetworkShape};

/// The number of units in one SIMD vector.
pub const UNITS: usize = 16;
/// Output weights start small, so that random initial preferences do not drown out the first training signal.
const INITIAL_OUTPUT_GAIN: f64 = 0.05;
const INITIAL_SCALE: f32 = 0.125;

pub struct Network {
    pub(super) level: Level,
    shape: NetworkShape,
    /// All the parameters, starting with the weight rows of the one-hot codes.
    pub(super) numbers: Floats,
    pub(super) layout: Layout,
}

/// The position of each tensor among the parameters.
pub(super) struct Layout {
    pub codes: Vec<Code>,
    pub layers: Vec<Layer>,
    pub output_weights: Range<usize>,
    pub skip: Range<usize>,
    pub output_bias: usize,
    pub output_scale: usize,
    pub input_shifts: Range<usize>,
    pub input_scales: Range<usize>,
}

pub(super) struct Layer {
    /// The weight matrix, with one row for each input.
    pub weights: Range<usize>,
    pub biases: Range<usize>,
    /// The layer's range among the SIMD vectors that hold all layers' activations.
    pub vectors: Range<usize>,
}

fn padded(shape: &NetworkShape) -> NetworkShape {
    let hidden = shape.hidden.iter().map(|units| units.next_multiple_of(UNITS)).collect();
    NetworkShape { inputs: shape.inputs.clone(), hidden }
}

/// Copies tensors between the padded and unpadded layouts, taking as much of each as fits.
pub fn transfer(from: &[Tensor], source: &[f32], to: &[Tensor], target: &mut [f32]) {
    for (from, to) in from.iter().zip(to) {
        let source_width = from.lengths[from.lengths.len() - 1];
        let target_width = to.lengths[to.lengths.len() - 1];
        let width = source_width.min(target_width);
        let source_rows = source[from.span()].chunks(source_width);
        for (source, target) in source_rows.zip(target[to.span()].chunks_mut(target_width)) {
            target[..width].copy_from_slice(&source[..width]);
        }
    }
}

impl Layout {
    fn new(shape: &NetworkShape) -> Self {
        let tensors = shape.tensors();
        let span = |name: &str| tensors.iter().find(|tensor| tensor.name == name).map_or(0..0, Tensor::span);
        let mut layers: Vec<Layer> = Vec::new();
        for (index, units) in shape.hidden.iter().enumerate() {
            let first_vector = layers.last().map_or(0, |layer| layer.vectors.end);
            layers.push(Layer {
                weights: span(&format!("layer{index}.weight")),
                biases: span(&format!("layer{index}.bias")),
                vectors: first_vector..first_vector + units / UNITS,
            });
        }
        Self {
            codes: codes_of(shape),
            layers,
            output_weights: span("output.weight"),
            skip: span("output.skip"),
            output_bias: span("output.bias").start,
            output_scale: span("output.scale").start,
            input_shifts: span("input.shift"),
            input_scales: span("input.scale"),
        }
    }

    pub fn last_layer(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }
}

impl Network {
    /// Builds a network from the shape's tensors, concatenated and without padding.
    pub fn new(shape: &NetworkShape, numbers: &[f32], level: Level) -> Result<Self> {
        let wide = padded(shape);
        let tensors = wide.tensors();
        let mut own = Floats::zeros(tensors.last().map_or(0, Tensor::end))?;
        transfer(&shape.tensors(), numbers, &tensors, &mut own);
        Ok(Self { level, shape: shape.clone(), numbers: own, layout: Layout::new(&wide) })
    }

    /// Builds a network with the small random weights that training starts from.
    pub fn untrained(shape: &NetworkShape, rng: &mut Rng) -> Result<Self> {
        let mut numbers = Vec::new();
        for tensor in shape.tensors() {
            let is_drawn = tensor.name.ends_with(".weight") || tensor.name == "output.skip";
            let mut spread = if is_drawn { (3.0 / tensor.lengths[0] as f64).sqrt() } else { 0.0 };
            if tensor.name.starts_with("output.") {
                spread *= INITIAL_OUTPUT_GAIN;
            }
            let middle = if tensor.name == "output.scale" { INITIAL_SCALE } else { tensor.default.unwrap_or(0.0) };
            numbers.extend(tensor.span().map(|_| middle + (spread * (2.0 * rng.unit() - 1.0)) as f32));
        }
        Self::new(shape, &numbers, Level::new())
    }

    pub fn shape(&self) -> &NetworkShape {
        &self.shape
    }

    /// The parameters without padding, in the layout that `new` takes.
    pub fn exported(&self) -> Result<Floats> {
        let tensors = self.shape.tensors();
        let mut numbers = Floats::zeros(tensors.last().map_or(0, Tensor::end))?;
        transfer(&padded(&self.shape).tensors(), &self.numbers, &tensors, &mut numbers);
        Ok(numbers)
    }

    pub fn duplicate(&self) -> Result<Self> {
        Self::new(&self.shape, &self.exported()?, self.level)
    }

    /// Copies the parameters of another network of the same shape.
    pub fn copy_from(&mut self, other: &Self) {
        self.numbers.copy_from_slice(&other.numbers);
    }

    /// The parameters, including those of the padding units, whose gradients are always 0.
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        &mut self.numbers
    }

    pub fn columns(&self) -> usize {
        self.layout.input_shifts.len()
    }

    /// Makes the first layer see an input column as `(value - mean) / spread`.
    pub fn standardise(&mut self, column: usize, mean: f64, spread: f64) {
        self.numbers[self.layout.input_shifts.start + column] = mean as f32;
        self.numbers[self.layout.input_scales.start + column] = spread.recip() as f32;
    }

    /// The factor that the network's output is multiplied by.
    pub fn scale(&self) -> f64 {
        self.numbers[self.layout.output_scale].into()
    }

    /// Doubles the output scale and halves the output weights, which leaves every value unchanged.
    pub fn double_scale(&mut self) {
        for number in &mut self.numbers[self.layout.output_weights.start..=self.layout.output_bias] {
            *number /= 2.0;
        }
        self.numbers[self.layout.output_scale] *= 2.0;
    }
}
