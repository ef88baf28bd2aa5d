//! Trains the network by minibatch gradient descent with experience replay, adapting its output scale to the targets.

use std::collections::VecDeque;

use plotwright_core::{LANE_BLOCK, Result, Rng};
use plotwright_model::{Activations, Inputs, Network};

use super::objective::Target;
use crate::training::adam::Adam;

/// The initial learning rate. It decays linearly to 0 at the end of training.
const LEARNING_RATE: f64 = 0.0025;
const BATCH_SIZE: usize = 128;
const REPLAY_CAPACITY: usize = 20_000;
/// Errors are clipped to this multiple of the network's output scale.
const ERROR_CLIP: f64 = 1.0;
/// The looser clip for log-probability targets. An unexpected loss must outweigh the many moves that went well.
const LOG_ERROR_CLIP: f64 = 8.0;
/// The number of recent targets over which their mean square is averaged.
const SCALE_WINDOW: f64 = 1000.0;

/// A training example: a board's inputs and its target value.
pub struct Sample {
    pub inputs: Vec<f64>,
    pub target: Target,
}

pub struct Trainer {
    pub network: Network,
    activations: Activations,
    /// The input buffer. It holds one board, in the first SIMD lane of each column.
    columns: Vec<f64>,
    mean_square: f64,
    adam: Adam,
    samples_in_batch: usize,
    /// The most recent samples, oldest first.
    replay_buffer: VecDeque<Sample>,
}

impl Trainer {
    pub fn new(mut network: Network) -> Result<Self> {
        Ok(Self {
            activations: Activations::default(),
            columns: vec![0.0; LANE_BLOCK * network.columns()],
            mean_square: 0.0,
            adam: Adam::new(network.numbers_mut().len())?,
            samples_in_batch: 0,
            replay_buffer: VecDeque::new(),
            network,
        })
    }

    pub fn train(&mut self, samples: impl Iterator<Item = Sample>, share_remaining: f64, rng: &mut Rng) {
        let rate = (LEARNING_RATE * share_remaining) as f32;
        let mut replay_buffer = std::mem::take(&mut self.replay_buffer);
        for sample in samples {
            self.keep_scale_near(sample.target.value);
            self.learn_from(&sample, rate);
            if replay_buffer.len() == REPLAY_CAPACITY {
                replay_buffer.pop_front();
            }
            replay_buffer.push_back(sample);
            // Computing a target costs far more than training on it, so also replay one random stored sample.
            self.learn_from(&replay_buffer[rng.below(replay_buffer.len() as u64) as usize], rate);
        }
        self.replay_buffer = replay_buffer;
    }

    fn learn_from(&mut self, sample: &Sample, rate: f32) {
        let error = self.error_on(sample);
        self.network.add_gradient(&mut self.activations, error as f32, &mut self.adam.gradients);
        self.samples_in_batch += 1;
        if self.samples_in_batch == BATCH_SIZE {
            self.adam.step(self.network.numbers_mut(), rate, 0.0);
            self.samples_in_batch = 0;
        }
    }

    fn keep_scale_near(&mut self, target: f64) {
        self.mean_square += (target * target - self.mean_square) / SCALE_WINDOW;
        if self.mean_square.sqrt() > 2.0 * self.network.scale() {
            self.network.double_scale();
        }
    }

    /// Runs the network on a sample, and returns the clipped error divided by the output scale.
    fn error_on(&mut self, sample: &Sample) -> f64 {
        for (column, &input) in self.columns.chunks_exact_mut(LANE_BLOCK).zip(&sample.inputs) {
            column[0] = input;
        }
        let mut values = [0.0; LANE_BLOCK];
        let inputs = Inputs { values: &self.columns, stride: LANE_BLOCK, lanes: 1 };
        self.network.evaluate(inputs, &mut self.activations, &mut values);
        let shortfall = sample.target.value - values[0];
        if sample.target.is_logarithm {
            return (1.0 - libm::exp(-shortfall)).max(-LOG_ERROR_CLIP) / self.network.scale();
        }
        // Clipping errors pulls the prediction towards the median, so it is disabled where the mean score matters.
        let largest = if sample.target.is_payoff { f64::MAX } else { ERROR_CLIP };
        (shortfall / self.network.scale()).clamp(-largest, largest)
    }
}
