//! Gradient descent on lessons, with steps that suit inputs and values of any size.

use std::collections::VecDeque;

use plotwright_core::{LANE_BLOCK, Rng};
use plotwright_model::{Activations, Inputs, Network};

use super::adam::Adam;
use super::objective::Target;

/// At the start of training. It falls evenly to 0 at the end.
const RATE: f64 = 0.0025;
const LESSONS_IN_A_STEP: usize = 128;
const LESSONS_KEPT: usize = 20_000;
/// As shares of the network's scale.
const LARGEST_ERROR: f64 = 1.0;
/// A loss that came as a surprise must count for much, or it would never outweigh the many moves that went well.
const LARGEST_SURPRISE: f64 = 8.0;
/// The size of the targets is averaged over about so many.
const TARGETS_REMEMBERED: f64 = 1000.0;

/// A board, and what it should be worth.
pub struct Lesson {
    pub inputs: Vec<f64>,
    pub target: Target,
}

pub struct Teacher {
    pub network: Network,
    activations: Activations,
    /// One board, in the first lane of each column.
    columns: Vec<f64>,
    mean_square: f64,
    adam: Adam,
    lessons_since_step: usize,
    /// The latest, oldest first.
    kept: VecDeque<Lesson>,
}

impl Teacher {
    pub fn new(mut network: Network) -> Self {
        Self {
            activations: Activations::default(),
            columns: vec![0.0; LANE_BLOCK * network.columns()],
            mean_square: 0.0,
            adam: Adam::new(network.numbers_mut().len()),
            lessons_since_step: 0,
            kept: VecDeque::new(),
            network,
        }
    }

    pub fn teach(&mut self, lessons: impl Iterator<Item = Lesson>, share_to_come: f64, rng: &mut Rng) {
        let rate = (RATE * share_to_come) as f32;
        let mut kept = std::mem::take(&mut self.kept);
        for lesson in lessons {
            self.keep_scale_near(lesson.target.value);
            self.learn_from(&lesson, rate);
            if kept.len() == LESSONS_KEPT {
                kept.pop_front();
            }
            kept.push_back(lesson);
            // Finding a target takes far longer than learning from it, so each is worth a second look.
            self.learn_from(&kept[rng.below(kept.len() as u64) as usize], rate);
        }
        self.kept = kept;
    }

    fn learn_from(&mut self, lesson: &Lesson, rate: f32) {
        let error = self.error_on(lesson);
        self.network.add_gradient(&mut self.activations, error as f32, &mut self.adam.slopes);
        self.lessons_since_step += 1;
        if self.lessons_since_step == LESSONS_IN_A_STEP {
            self.adam.step(self.network.numbers_mut(), rate);
            self.lessons_since_step = 0;
        }
    }

    fn keep_scale_near(&mut self, target: f64) {
        self.mean_square += (target * target - self.mean_square) / TARGETS_REMEMBERED;
        if self.mean_square.sqrt() > 2.0 * self.network.scale() {
            self.network.double_scale();
        }
    }

    /// As a share of the scale.
    fn error_on(&mut self, lesson: &Lesson) -> f64 {
        for (column, &input) in self.columns.chunks_exact_mut(LANE_BLOCK).zip(&lesson.inputs) {
            column[0] = input;
        }
        let mut values = [0.0; LANE_BLOCK];
        let inputs = Inputs { values: &self.columns, stride: LANE_BLOCK, lanes: 1 };
        self.network.evaluate(inputs, &mut self.activations, &mut values);
        let shortfall = lesson.target.value - values[0];
        if lesson.target.is_logarithm {
            return (1.0 - libm::exp(-shortfall)).max(-LARGEST_SURPRISE) / self.network.scale();
        }
        // With its errors cut short, a network learns something nearer to the median than to the mean.
        let largest = if lesson.target.is_payoff { f64::MAX } else { LARGEST_ERROR };
        (shortfall / self.network.scale()).clamp(-largest, largest)
    }
}
