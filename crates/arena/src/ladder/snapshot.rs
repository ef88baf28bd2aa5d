//! The ladder at one moment.

use plotwright_core::Ranking;

use crate::stats::Estimate;

pub struct Snapshot {
    pub ranking: Ranking,
    /// Best first.
    pub rungs: Vec<Rung>,
    pub games: u64,
    /// Every pairing has played its games.
    pub is_resting: bool,
}

/// One line of the ladder.
pub struct Rung {
    pub name: String,
    pub is_current: bool,
    /// Its Elo or its mean score, as the ranking goes.
    pub merit: Estimate,
    pub games: u64,
    pub points: f64,
    pub mean_score: f64,
    pub forfeits: u64,
    /// Against the version before it.
    pub trend: Option<Trend>,
}

pub struct Trend {
    pub previous: String,
    /// In the unit of `Rung::merit`.
    pub lead: Estimate,
    /// `None` until it is clear.
    pub is_better: Option<bool>,
}
