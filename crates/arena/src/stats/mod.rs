//! The statistics. Nothing here knows of games or files.

mod matrix;
mod mean;
mod moments;
mod ratings;
mod scores;
mod sequential;
mod sprt;

pub use mean::Mean;
pub use moments::{Estimate, Moments, Z95, is_below_half};
pub use ratings::{Comparisons, Ratings};
pub use scores::{Earned, Extremes, Finish, MeanScores, Scores};
pub use sequential::Differences;
pub use sprt::{LLR_BOUND, Lead, Pentanomial};
