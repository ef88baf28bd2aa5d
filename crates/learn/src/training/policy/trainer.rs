//! Trains a policy network by minibatch gradient descent on a replay buffer of its latest examples.

use std::collections::VecDeque;

use plotwright_core::{Result, Rng};
use plotwright_model::{Example, Pass, PolicyNetwork};

use super::symmetries::Permutation;
use crate::training::adam::Adam;

/// The initial learning rate. It decays linearly to 0 at the end of training.
const LEARNING_RATE: f64 = 0.004;
/// The rate also falls as the examples pass this number. A high rate, kept up for long, turns units off for good.
const EXAMPLES_AT_FULL_RATE: f64 = 3e6;
/// Weight decay makes the network forget in about this many passes over the buffer, so that a small one is not learned
/// by heart.
const PASSES_TO_FORGET: f64 = 3.0;
const BATCH_SIZE: usize = 256;
/// How often an example is trained on, on average.
const REPLAYS: usize = 8;
/// If more new examples than this come at once, the games are outrunning the trainer, and each is replayed less often.
const MOST_EXAMPLES_AT_ONCE: usize = 8192;
/// Adam's first steps are large, so the learning rate starts low. That matters most when a run is resumed.
const WARM_UP_STEPS: u64 = 100;
/// The buffer holds this share of the run's examples, since the older ones come from much weaker play.
const SHARE_KEPT: f64 = 0.35;
const FEWEST_KEPT: usize = 20_000;
const MOST_BYTES_KEPT: usize = 300 << 20;

pub struct Trainer {
    pub network: PolicyNetwork,
    adam: Adam,
    pass: Pass,
    symmetries: Vec<Permutation>,
    /// Oldest first.
    replay_buffer: VecDeque<Example>,
    bytes_kept: usize,
    examples_seen: usize,
    /// The replays that have been earned, and are too few for a batch.
    replays_owed: usize,
    steps: u64,
}

fn bytes_of(example: &Example) -> usize {
    size_of::<Example>() + size_of_val(&example.features[..]) + 2 * size_of_val(&example.actions[..])
}

impl Trainer {
    pub fn new(mut network: PolicyNetwork, symmetries: Vec<Permutation>) -> Result<Self> {
        Ok(Self {
            adam: Adam::new(network.trained_numbers().len())?,
            network,
            pass: Pass::default(),
            symmetries,
            replay_buffer: VecDeque::new(),
            bytes_kept: 0,
            examples_seen: 0,
            replays_owed: 0,
            steps: 0,
        })
    }

    pub fn train(&mut self, examples: impl ExactSizeIterator<Item = Example>, share_remaining: f64, rng: &mut Rng) {
        self.replays_owed += REPLAYS * examples.len().min(MOST_EXAMPLES_AT_ONCE);
        examples.for_each(|example| self.keep(example));
        // Copying a batch first lets the cache misses of its examples overlap.
        let mut batch = vec![Example::default(); BATCH_SIZE];
        while self.replays_owed >= BATCH_SIZE {
            self.replays_owed -= BATCH_SIZE;
            for copy in &mut batch {
                let Example { seat, features, actions, policy, values } =
                    &self.replay_buffer[rng.below(self.replay_buffer.len() as u64) as usize];
                copy.seat = *seat;
                copy.features.clone_from(features);
                copy.actions.clone_from(actions);
                copy.policy.clone_from(policy);
                copy.values.clone_from(values);
            }
            for example in &mut batch {
                if let Some(symmetry) = self.symmetries.get(rng.below(self.symmetries.len() as u64 + 1) as usize) {
                    symmetry.apply(example);
                }
                self.network.add_gradient(example, &mut self.pass, &mut self.adam.gradients);
            }
            self.steps += 1;
            let warmth = self.steps.min(WARM_UP_STEPS) as f64 / WARM_UP_STEPS as f64;
            let pace = warmth * share_remaining;
            let rate = LEARNING_RATE / (1.0 + self.examples_seen as f64 / EXAMPLES_AT_FULL_RATE).sqrt();
            let decay = BATCH_SIZE as f64 / (PASSES_TO_FORGET * self.replay_buffer.len().max(2 * FEWEST_KEPT) as f64);
            self.adam.step(self.network.trained_numbers(), (pace * rate) as f32, (pace * decay) as f32);
        }
    }

    fn keep(&mut self, example: Example) {
        self.examples_seen += 1;
        self.bytes_kept += bytes_of(&example);
        self.replay_buffer.push_back(example);
        let most = FEWEST_KEPT.max((SHARE_KEPT * self.examples_seen as f64) as usize);
        while self.replay_buffer.len() > most || self.bytes_kept > MOST_BYTES_KEPT {
            self.bytes_kept -= self.replay_buffer.pop_front().map_or(0, |oldest| bytes_of(&oldest));
        }
    }
}
