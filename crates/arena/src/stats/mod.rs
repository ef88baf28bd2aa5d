//! Ratings, confidence intervals and sequential tests. This module does not depend on games or files.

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
pub use scores::{Finish, GameScore, MeanScores, ScoreRange, Scores};
pub use sequential::Differences;
pub use sprt::{LLR_BOUND, Lead, Pentanomial};
