//! Backpropagation for one position.
//!
//! The loss is the cross-entropy of the policy, plus that of each result, or half the squared error of each score in
//! units of the output's scale. For all three, the gradient at the output is simply the error.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::forward::{add_scaled, dot, load, store};
use super::weights::{BLOCK_UNITS, Block};
use super::{Feature, Pass, PolicyNetwork};

/// A position, and what the network should say of it.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Example {
    pub seat: usize,
    pub features: Vec<Feature>,
    /// The legal actions, and the probability of each.
    pub actions: Vec<u32>,
    pub policy: Vec<f32>,
    pub values: Vec<f32>,
}

impl PolicyNetwork {
    /// Adds the direction that lowers an example's loss fastest to `gradients`, which is laid out as `trained_numbers`.
    pub fn add_gradient(&self, example: &Example, pass: &mut Pass, gradients: &mut [f32]) {
        self.evaluate(example.seat, &example.features, &example.actions, pass);
        let scale = if self.shape.is_bounded { 1.0 } else { self.numbers[self.layout.output_scale].into() };
        for (value, &target) in pass.values.iter_mut().zip(&example.values) {
            *value = (f64::from(target) - *value) / scale;
        }
        let highest = pass.logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        pass.logits.iter_mut().for_each(|logit| *logit = libm::expf((*logit - highest) as f32).into());
        let sum: f64 = pass.logits.iter().sum();
        for (share, &target) in pass.logits.iter_mut().zip(&example.policy) {
            let error = f64::from(target) - *share / sum;
            // Arithmetic on subnormal floats is very slow.
            *share = if error.abs() < 1e-9 { 0.0 } else { error };
        }
        dispatch!(self.level, simd => self.backpropagate(simd, &example.actions, pass, gradients));
    }

    /// The outputs in `pass` must have been replaced by their errors.
    #[inline(always)]
    fn backpropagate<S: Simd>(&self, simd: S, actions: &[u32], pass: &mut Pass, gradients: &mut [f32]) {
        let layout = &self.layout;
        let weights: &[Block] = self.numbers.as_chunks().0;
        let (gradients, of_head_biases) = gradients.split_at_mut(layout.head_biases);
        let gradients: &mut [Block] = gradients.as_chunks_mut().0;
        let Pass { rows, last, deltas: [deltas, below], values, logits } = pass;

        deltas.clear();
        deltas.resize(last.len(), [0.0; BLOCK_UNITS]);
        let heads = (0..self.shape.values).chain(actions.iter().map(|&action| self.shape.values + action as usize));
        for (&error, head) in values.iter().chain(&*logits).zip(heads) {
            let start = layout.head_weights + head * last.len();
            add_row(simd, deltas, &weights[start..], error as f32);
            add_row(simd, &mut gradients[start..], last, error as f32);
            of_head_biases[head] += error as f32;
        }
        for (delta, &unit) in deltas.as_flattened_mut().iter_mut().zip(last.as_flattened()) {
            *delta = if unit > 0.0 { *delta } else { 0.0 };
        }

        for (index, layer) in layout.layers.iter().enumerate().rev() {
            for row in &rows[index] {
                add_row(simd, &mut gradients[row.start as usize..], deltas, row.factor);
            }
            let Some(lower) = index.checked_sub(1) else { break };
            below.clear();
            below.resize(layout.layers[lower].blocks, [0.0; BLOCK_UNITS]);
            for row in &rows[index][1..] {
                let unit = (row.start - layer.weights as u32) / layer.blocks as u32;
                below.as_flattened_mut()[unit as usize] = dot(simd, &weights[row.start as usize..], deltas);
            }
            std::mem::swap(deltas, below);
        }
    }
}

/// Adds as many blocks as the shorter of the two has.
#[inline(always)]
fn add_row<S: Simd>(simd: S, sums: &mut [Block], row: &[Block], factor: f32) {
    for (block, row) in sums.iter_mut().zip(row) {
        let mut sums = load(simd, block);
        add_scaled(&mut sums, load(simd, row), factor);
        store(sums, block);
    }
}
