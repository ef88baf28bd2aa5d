//! The forward pass for a batch. SIMD vectors run across units, and there is no fused multiply-add, so that every
//! instruction set gives bit-identical results.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};
use plotwright_core::LANE_BLOCK;

use super::codes::Integers;
use super::weights::{Layer, Network, UNITS};

/// This many boards are evaluated together, so that they share each load of a weight.
const BOARDS_AT_ONCE: usize = 4;
/// Inputs are clamped to this before they become integers, so that the conversion is the same on every CPU.
const LARGEST_CODED: f32 = 1e9;

type Vector = [f32; UNITS];

/// Columns of numbers, with a lane for each board.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub values: &'a [f64],
    /// The distance from one column to the next, which is `lanes` padded to a multiple of `LANE_BLOCK`.
    pub stride: usize,
    pub lanes: usize,
}

/// Working memory for the forward pass. After a single board is evaluated, it holds what backpropagation needs.
#[derive(Default)]
pub struct Activations {
    /// The standardised inputs of the current block of lanes, by column.
    pub(super) numbers: Vec<[f32; LANE_BLOCK]>,
    integers: Vec<Integers>,
    /// For each one-hot code, the offset of the selected row of weights, counted in SIMD vectors.
    pub(super) rows: Vec<Integers>,
    /// The current boards' activations for each vector of units, before ReLU (`sums`) and after it (`outputs`).
    pub(super) sums: Vec<[Vector; BOARDS_AT_ONCE]>,
    pub(super) outputs: Vec<[Vector; BOARDS_AT_ONCE]>,
    /// Scratch space for backpropagation: the gradient with respect to each unit's sum.
    pub(super) deltas: Vec<f32>,
}

impl Network {
    /// Writes the value of each board. `out` must be padded like a column of the inputs.
    pub fn evaluate(&self, inputs: Inputs<'_>, memory: &mut Activations, out: &mut [f64]) {
        let vectors = self.layout.last_layer().vectors.end;
        memory.numbers.resize(self.columns(), Default::default());
        memory.integers.resize(self.columns(), Default::default());
        memory.rows.resize(self.layout.codes.len(), Default::default());
        memory.sums.resize(vectors, Default::default());
        memory.outputs.resize(vectors, Default::default());
        dispatch!(self.level, simd => self.evaluate_with(simd, inputs, memory, out));
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&self, simd: S, inputs: Inputs<'_>, memory: &mut Activations, out: &mut [f64]) {
        for first in (0..inputs.lanes).step_by(BOARDS_AT_ONCE) {
            if first % LANE_BLOCK == 0 {
                self.encode(simd, inputs, first, memory);
            }
            self.first_layer(simd, first % LANE_BLOCK / BOARDS_AT_ONCE, memory);
            for pair in self.layout.layers.windows(2) {
                self.later_layer(simd, &pair[0], &pair[1], memory);
            }
            for (board, value) in out[first..first + BOARDS_AT_ONCE].iter_mut().enumerate() {
                *value = self.output(simd, board, memory).into();
            }
        }
    }

    #[inline(always)]
    fn encode<S: Simd>(&self, simd: S, inputs: Inputs<'_>, first: usize, memory: &mut Activations) {
        let shifts = &self.numbers[self.layout.input_shifts.clone()];
        let scales = &self.numbers[self.layout.input_scales.clone()];
        for column in 0..self.columns() {
            let values = &inputs.values[column * inputs.stride + first..][..LANE_BLOCK];
            let values = f32x16::load_array(simd, std::array::from_fn(|lane| values[lane] as f32));
            memory.numbers[column] = ((values - shifts[column]) * scales[column]).to_array();
            memory.integers[column] = values.max(-LARGEST_CODED).min(LARGEST_CODED).to_int::<i32x16<S>>().to_array();
        }
        let width = self.layout.layers[0].vectors.len() as i32;
        for (code, rows) in self.layout.codes.iter().zip(&mut memory.rows) {
            *rows = code.rows(&memory.integers).map(|row| row * width);
        }
    }

    #[inline(always)]
    fn first_layer<S: Simd>(&self, simd: S, group: usize, memory: &mut Activations) {
        let layer = &self.layout.layers[0];
        let width = layer.vectors.len();
        let code_rows = self.vectors(0..layer.weights.start);
        let weights = self.vectors(layer.weights.clone());
        for (vector, &biases) in self.vectors(layer.biases.clone()).iter().enumerate() {
            let mut sums = [f32x16::load_array(simd, biases); BOARDS_AT_ONCE];
            let code_rows = &code_rows[vector..];
            for rows in &memory.rows {
                for (sum, &row) in sums.iter_mut().zip(&rows.as_chunks::<BOARDS_AT_ONCE>().0[group]) {
                    *sum += f32x16::load_array_ref(simd, &code_rows[row as usize]);
                }
            }
            for (numbers, weights) in memory.numbers.iter().zip(weights.chunks_exact(width)) {
                let weights = f32x16::load_array_ref(simd, &weights[vector]);
                for (sum, &number) in sums.iter_mut().zip(&numbers.as_chunks::<BOARDS_AT_ONCE>().0[group]) {
                    *sum += weights * number;
                }
            }
            memory.keep(simd, vector, sums);
        }
    }

    #[inline(always)]
    fn later_layer<S: Simd>(&self, simd: S, below: &Layer, layer: &Layer, memory: &mut Activations) {
        let width = layer.vectors.len();
        let weights = self.vectors(layer.weights.clone());
        for (vector, &biases) in self.vectors(layer.biases.clone()).iter().enumerate() {
            let mut sums = [f32x16::load_array(simd, biases); BOARDS_AT_ONCE];
            for (inputs, weights) in memory.outputs[below.vectors.clone()].iter().zip(weights.chunks(UNITS * width)) {
                for unit in 0..UNITS {
                    let weights = f32x16::load_array_ref(simd, &weights[unit * width + vector]);
                    for (sum, inputs) in sums.iter_mut().zip(inputs) {
                        *sum += weights * inputs[unit];
                    }
                }
            }
            memory.keep(simd, layer.vectors.start + vector, sums);
        }
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, board: usize, memory: &Activations) -> f32 {
        let last = &memory.outputs[self.layout.last_layer().vectors.clone()];
        let mut products = f32x16::splat(simd, 0.0);
        for (outputs, weights) in last.iter().zip(self.vectors(self.layout.output_weights.clone())) {
            products += f32x16::load_array_ref(simd, &outputs[board]) * f32x16::load_array_ref(simd, weights);
        }
        for (sums, weights) in memory.sums.iter().zip(self.vectors(self.layout.skip.clone())) {
            products += f32x16::load_array_ref(simd, &sums[board]) * f32x16::load_array_ref(simd, weights);
        }
        let sum = sum_by_halves(products.to_array()) + self.numbers[self.layout.output_bias];
        sum * self.numbers[self.layout.output_scale]
    }

    #[inline(always)]
    fn vectors(&self, span: std::ops::Range<usize>) -> &[Vector] {
        self.numbers[span].as_chunks().0
    }
}

impl Activations {
    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, vector: usize, sums: [f32x16<S>; BOARDS_AT_ONCE]) {
        let zero = f32x16::splat(simd, 0.0);
        for (board, sum) in sums.into_iter().enumerate() {
            self.sums[vector][board] = sum.to_array();
            // ReLU avoids `max`, because instruction sets disagree on whether max(0, -0) is 0 or -0.
            self.outputs[vector][board] = sum.simd_gt(zero).select(sum, zero).to_array();
        }
    }
}

#[inline(always)]
pub fn sum_by_halves(all: Vector) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|unit| all[unit] + all[unit + 8]);
    let four: [f32; 4] = std::array::from_fn(|unit| eight[unit] + eight[unit + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}
