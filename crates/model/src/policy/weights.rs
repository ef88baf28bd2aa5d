//! A policy network's parameters, with each layer padded to whole blocks. The padding units have no effect.

use fearless_simd::Level;
use plotwright_core::{Result, Rng};

use super::{Code, PolicyShape};
use crate::Floats;
use crate::network::transfer;
use crate::shape::Tensor;

/// A block is four SIMD vectors, which is enough sums at once to hide the latency of an addition.
pub(super) const BLOCK_UNITS: usize = 64;
pub(super) type Block = [f32; BLOCK_UNITS];

pub struct PolicyNetwork {
    pub(super) level: Level,
    pub(super) shape: PolicyShape,
    pub(super) numbers: Floats,
    pub(super) layout: Layout,
}

/// Where each tensor starts. Those with rows of units are counted in blocks, and the rest in numbers.
pub(super) struct Layout {
    pub columns: Vec<Column>,
    pub seat_biases: usize,
    pub layers: Vec<Layer>,
    /// The rows of the values, followed by those of the actions.
    pub head_weights: usize,
    pub head_biases: usize,
    pub output_scale: usize,
    pub input_scales: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub code: Code,
    /// The first row of the code for seat 0, and the distance to the next seat's.
    pub rows: usize,
    pub seat_stride: usize,
}

pub(super) struct Layer {
    pub weights: usize,
    pub biases: usize,
    pub blocks: usize,
}

fn padded(shape: &PolicyShape) -> PolicyShape {
    let hidden = shape.hidden.iter().map(|units| units.next_multiple_of(BLOCK_UNITS)).collect();
    PolicyShape { hidden, ..shape.clone() }
}

impl Layout {
    fn new(shape: &PolicyShape) -> Self {
        let tensors = shape.tensors();
        let start = |name: &str| tensors.iter().find(|tensor| tensor.name == name).map_or(0, |tensor| tensor.start);
        let layer = |(index, units): (usize, &usize)| Layer {
            weights: start(&format!("layer{index}.weight")) / BLOCK_UNITS,
            biases: start(&format!("layer{index}.bias")) / BLOCK_UNITS,
            blocks: units / BLOCK_UNITS,
        };
        let (mut columns, mut rows) = (Vec::new(), 0);
        for input in &shape.inputs {
            let each = input.code.rows() * shape.hidden[0] / BLOCK_UNITS;
            let seat_stride = input.columns * each;
            columns.extend((0..input.columns).map(|at| Column {
                code: input.code,
                rows: rows + at * each,
                seat_stride,
            }));
            rows += shape.seats * seat_stride;
        }
        Self {
            columns,
            seat_biases: start("seat.bias") / BLOCK_UNITS,
            layers: shape.hidden.iter().enumerate().map(layer).collect(),
            head_weights: start("output.weight") / BLOCK_UNITS,
            head_biases: start("output.bias"),
            output_scale: start("output.scale"),
            input_scales: start("input.scale"),
        }
    }
}

impl PolicyNetwork {
    /// Builds a network from the shape's tensors, concatenated and without padding.
    pub fn new(shape: &PolicyShape, numbers: &[f32], level: Level) -> Result<Self> {
        let wide = padded(shape);
        let mut own = Floats::zeros(wide.numbers())?;
        transfer(&shape.tensors(), numbers, &wide.tensors(), &mut own);
        Ok(Self { level, shape: shape.clone(), numbers: own, layout: Layout::new(&wide) })
    }

    /// Builds a network that gives all moves the same odds, and all positions the value 0. `rows_selected` is about how
    /// many rows of the first layer a position selects.
    pub fn untrained(shape: &PolicyShape, scales: Scales<'_>, rows_selected: f64, rng: &mut Rng) -> Result<Self> {
        let mut numbers = Vec::new();
        for tensor @ Tensor { name, lengths, .. } in &shape.tensors() {
            let spread = match &**name {
                "output.weight" | "policy.weight" => 0.0,
                _ if name == "layer0.weight" || lengths.len() == 4 => rows_selected.max(1.0).sqrt().recip(),
                _ if name.ends_with(".weight") => (6.0 / lengths[0] as f64).sqrt(),
                _ => 0.0,
            };
            match &**name {
                "output.scale" => numbers.push(scales.output),
                "input.scale" => numbers.extend(scales.inputs),
                _ => numbers.extend(tensor.span().map(|_| (spread * (2.0 * rng.unit() - 1.0)) as f32 + 0.0)),
            }
        }
        Self::new(shape, &numbers, Level::new())
    }

    pub fn shape(&self) -> &PolicyShape {
        &self.shape
    }

    /// The parameters without padding, in the layout that `new` takes.
    pub fn exported(&self) -> Result<Floats> {
        let mut numbers = Floats::zeros(self.shape.numbers())?;
        transfer(&padded(&self.shape).tensors(), &self.numbers, &self.shape.tensors(), &mut numbers);
        Ok(numbers)
    }

    pub fn duplicate(&self) -> Result<Self> {
        let mut numbers = Floats::zeros(self.numbers.len())?;
        numbers.copy_from_slice(&self.numbers);
        Ok(Self { numbers, shape: self.shape.clone(), layout: Layout::new(&padded(&self.shape)), ..*self })
    }

    /// The parameters that training changes, which are all but the scales. Those of padding units stay 0.
    pub fn trained_numbers(&mut self) -> &mut [f32] {
        &mut self.numbers[..self.layout.output_scale]
    }
}

/// The factors of a network's `input.scale` and `output.scale`.
#[derive(Clone, Copy)]
pub struct Scales<'a> {
    pub inputs: &'a [f32],
    pub output: f32,
}
