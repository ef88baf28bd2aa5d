//! The statistics. Nothing here knows of games or files.

mod matrix;
mod moments;
mod ratings;
mod sprt;

pub use moments::Moments;
pub use ratings::{Comparisons, Ratings};
pub use sprt::{LLR_BOUND, Lead, Pentanomial};

/// The normal quantile of a 95% interval.
pub const Z95: f64 = 1.959963984540054;
