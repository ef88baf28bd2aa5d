//! The Adam optimizer (Kingma and Ba, 2015), which scales each parameter's step by the size of its recent gradients.

use fearless_simd::{Level, dispatch};
use plotwright_core::Result;
use plotwright_model::Floats;

/// The decay rates of the moving averages of the gradient and of its square.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
/// Numbers below this are flushed to zero, because arithmetic on subnormal floats is very slow.
const FLUSH_THRESHOLD: f32 = 1e-15;
const EPSILON: f32 = 1e-4;

pub struct Adam {
    level: Level,
    /// The gradients accumulated since the last step.
    pub gradients: Floats,
    mean_gradients: Floats,
    mean_squares: Floats,
    /// `BETA_2` to the power of the number of steps, for the bias correction of `mean_squares`.
    beta_2_power: f32,
}

impl Adam {
    pub fn new(parameters: usize) -> Result<Self> {
        Ok(Self {
            level: Level::new(),
            gradients: Floats::zeros(parameters)?,
            mean_gradients: Floats::zeros(parameters)?,
            mean_squares: Floats::zeros(parameters)?,
            beta_2_power: 1.0,
        })
    }

    /// Takes one step of gradient ascent with the learning rate `rate`, and resets the gradients to zero. Each
    /// parameter also shrinks by the fraction `decay`.
    pub fn step(&mut self, parameters: &mut [f32], rate: f32, decay: f32) {
        self.beta_2_power *= BETA_2;
        let rate = rate * (1.0 - self.beta_2_power).sqrt();
        dispatch!(self.level, _ => self.step_each(parameters, rate, 1.0 - decay));
    }

    #[inline(always)]
    fn step_each(&mut self, parameters: &mut [f32], rate: f32, kept: f32) {
        let means = self.mean_gradients.iter_mut().zip(self.mean_squares.iter_mut());
        for ((parameter, gradient), (mean, square)) in parameters.iter_mut().zip(self.gradients.iter_mut()).zip(means) {
            let gradient = std::mem::take(gradient);
            *mean = flush_to_zero(BETA_1 * *mean + (1.0 - BETA_1) * gradient);
            *square = flush_to_zero(BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient);
            *parameter = flush_to_zero(kept * *parameter + rate * *mean / (square.sqrt() + EPSILON));
        }
    }
}

#[inline(always)]
fn flush_to_zero(number: f32) -> f32 {
    if number.abs() < FLUSH_THRESHOLD { 0.0 } else { number }
}
