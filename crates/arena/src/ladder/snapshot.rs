//! A snapshot of the ladder's table, for display.

use plotwright_core::Ranking;

use crate::stats::Estimate;

pub struct Snapshot {
    pub ranking: Ranking,
    /// The rows, best first.
    pub rungs: Vec<Rung>,
    pub games: u64,
    /// Whether every pairing has played all its games.
    pub is_resting: bool,
}

/// One version's row in the ladder's table.
pub struct Rung {
    pub name: String,
    pub is_current: bool,
    /// The mean score when ranking by score, and otherwise the Elo rating.
    pub merit: Estimate,
    pub games: u64,
    pub points: f64,
    pub mean_score: f64,
    pub forfeits: u64,
    /// How this version compares with the previous version of its script.
    pub trend: Option<Trend>,
}

pub struct Trend {
    pub previous: String,
    /// The lead over the previous version, in the same unit as `Rung::merit`.
    pub lead: Estimate,
    /// `None` until the lead is statistically significant.
    pub is_better: Option<bool>,
}
