//! The Adam optimizer (Kingma and Ba, 2015), which scales each parameter's step by the size of its recent gradients.

use fearless_simd::{Level, dispatch};

/// The decay rates of the moving averages of the gradient and of its square.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
/// Moving averages below this are flushed to zero, because arithmetic on subnormal floats is very slow.
const FLUSH_THRESHOLD: f32 = 1e-15;
const EPSILON: f32 = 1e-4;

pub struct Adam {
    level: Level,
    /// The gradients accumulated since the last step.
    pub gradients: Vec<f32>,
    mean_gradients: Vec<f32>,
    mean_squares: Vec<f32>,
    /// `BETA_2` to the power of the number of steps, for the bias correction of `mean_squares`.
    beta_2_power: f32,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        let zeros = vec![0.0; parameters];
        Self {
            level: Level::new(),
            gradients: zeros.clone(),
            mean_gradients: zeros.clone(),
            mean_squares: zeros,
            beta_2_power: 1.0,
        }
    }

    /// Takes one step of gradient ascent with the learning rate `rate`, and resets the gradients to zero.
    pub fn step(&mut self, parameters: &mut [f32], rate: f32) {
        self.beta_2_power *= BETA_2;
        let rate = rate * (1.0 - self.beta_2_power).sqrt();
        dispatch!(self.level, _ => self.step_each(parameters, rate));
    }

    #[inline(always)]
    fn step_each(&mut self, parameters: &mut [f32], rate: f32) {
        let means = self.mean_gradients.iter_mut().zip(&mut self.mean_squares);
        for ((parameter, gradient), (mean, square)) in parameters.iter_mut().zip(&mut self.gradients).zip(means) {
            let gradient = std::mem::take(gradient);
            *mean = flush_to_zero(BETA_1 * *mean + (1.0 - BETA_1) * gradient);
            *square = flush_to_zero(BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient);
            *parameter += rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}

#[inline(always)]
fn flush_to_zero(mean: f32) -> f32 {
    if mean.abs() < FLUSH_THRESHOLD { 0.0 } else { mean }
}
