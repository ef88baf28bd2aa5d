//! Adam (Kingma and Ba, 2015): each number moves at a pace that suits the size of its own slopes.

use fearless_simd::{Level, dispatch};

/// How much of its mean slope, and of the mean square, a number keeps at each step.
const SLOPE_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
/// A mean below this is 0, since numbers that fade to nothing become very slow to compute with.
const FAINTEST_SLOPE: f32 = 1e-15;
const SMALLEST_DIVISOR: f32 = 1e-4;

pub struct Adam {
    level: Level,
    /// Summed since the last step.
    pub slopes: Vec<f32>,
    mean_slopes: Vec<f32>,
    mean_squares: Vec<f32>,
    /// The weight in `mean_squares` of the zeros that they began as.
    unlearned: f32,
}

impl Adam {
    pub fn new(numbers: usize) -> Self {
        let zeros = vec![0.0; numbers];
        Self {
            level: Level::new(),
            slopes: zeros.clone(),
            mean_slopes: zeros.clone(),
            mean_squares: zeros,
            unlearned: 1.0,
        }
    }

    /// Moves the numbers up their slopes, each by about `rate` at most.
    pub fn step(&mut self, numbers: &mut [f32], rate: f32) {
        self.unlearned *= SQUARE_KEPT;
        let rate = rate * (1.0 - self.unlearned).sqrt();
        dispatch!(self.level, _ => self.step_each(numbers, rate));
    }

    #[inline(always)]
    fn step_each(&mut self, numbers: &mut [f32], rate: f32) {
        let means = self.mean_slopes.iter_mut().zip(&mut self.mean_squares);
        for ((number, slope), (mean, square)) in numbers.iter_mut().zip(&mut self.slopes).zip(means) {
            let slope = std::mem::take(slope);
            *mean = unless_faint(SLOPE_KEPT * *mean + (1.0 - SLOPE_KEPT) * slope);
            *square = unless_faint(SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * slope * slope);
            *number += rate * *mean / (square.sqrt() + SMALLEST_DIVISOR);
        }
    }
}

#[inline(always)]
fn unless_faint(mean: f32) -> f32 {
    if mean.abs() < FAINTEST_SLOPE { 0.0 } else { mean }
}
