//! The statistics. Nothing here knows of games or files.

mod matrix;
mod mean;
mod moments;
mod ratings;
mod sprt;

pub use mean::Mean;
pub use moments::{Moments, Z95};
pub use ratings::{Comparisons, Elo, Ratings};
pub use sprt::{LLR_BOUND, Lead, Pentanomial};
