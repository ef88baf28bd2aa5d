//! Backpropagation: the gradient of a network's output for one board.

use super::forward::Activations;
use super::weights::{Layer, Network, UNITS};

impl Activations {
    fn output_of(&self, unit: usize) -> f32 {
        self.outputs[unit / UNITS][0][unit % UNITS]
    }
}

impl Layer {
    fn units(&self) -> std::ops::Range<usize> {
        self.vectors.start * UNITS..self.vectors.end * UNITS
    }
}

impl Network {
    /// Adds `factor` times the gradient of the unscaled output to `gradients`, which is laid out like the parameters.
    /// `memory` must hold the activations from evaluating that one board.
    pub fn add_gradient(&self, memory: &mut Activations, factor: f32, gradients: &mut [f32]) {
        let layout = &self.layout;
        let numbers: &[f32] = &self.numbers;
        let mut deltas = std::mem::take(&mut memory.deltas);
        deltas.clear();
        deltas.resize(layout.last_layer().units().end, 0.0);

        gradients[layout.output_bias] += factor;
        for (unit, weight) in layout.last_layer().units().zip(layout.output_weights.clone()) {
            if memory.output_of(unit) > 0.0 {
                deltas[unit] = factor * numbers[weight];
                gradients[weight] += factor * memory.output_of(unit);
            }
        }
        for pair in layout.layers.windows(2).rev() {
            let (lower, own) = deltas[..pair[1].units().end].split_at_mut(pair[1].units().start);
            add_scaled(&mut gradients[pair[1].biases.clone()], own, 1.0);
            for (unit, row) in pair[0].units().zip(pair[1].weights.clone().step_by(own.len())) {
                if memory.output_of(unit) > 0.0 {
                    lower[unit] = dot(&numbers[row..], own);
                    add_scaled(&mut gradients[row..], own, memory.output_of(unit));
                }
            }
        }

        let first = &layout.layers[0];
        for (unit, weight) in layout.skip.clone().enumerate() {
            deltas[unit] += factor * numbers[weight];
            gradients[weight] += factor * memory.sums[unit / UNITS][0][unit % UNITS];
        }
        let own = &deltas[first.units()];
        add_scaled(&mut gradients[first.biases.clone()], own, 1.0);
        for (inputs, row) in memory.numbers.iter().zip(first.weights.clone().step_by(own.len())) {
            add_scaled(&mut gradients[row..], own, inputs[0]);
        }
        for rows in &memory.rows {
            add_scaled(&mut gradients[rows[0] as usize * UNITS..], own, 1.0);
        }
        memory.deltas = deltas;
    }
}

fn add_scaled(gradients: &mut [f32], deltas: &[f32], factor: f32) {
    for (gradient, delta) in gradients.iter_mut().zip(deltas) {
        *gradient += factor * delta;
    }
}

/// A dot product. It keeps a separate sum for each SIMD lane, so that the compiler can vectorise it.
fn dot(weights: &[f32], deltas: &[f32]) -> f32 {
    let mut sums = [0.0; UNITS];
    for (weights, deltas) in weights.as_chunks::<UNITS>().0.iter().zip(deltas.as_chunks::<UNITS>().0) {
        for unit in 0..UNITS {
            sums[unit] += weights[unit] * deltas[unit];
        }
    }
    sums.iter().sum()
}
