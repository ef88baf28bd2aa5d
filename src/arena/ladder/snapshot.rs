//! The ladder at one moment.

use crate::arena::stats::Elo;

pub struct Snapshot {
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
    pub elo: Elo,
    pub games: u64,
    pub points: f64,
    pub mean_score: f64,
    pub forfeits: u64,
    /// Against the version before it.
    pub trend: Option<Trend>,
}

pub struct Trend {
    pub previous: String,
    pub lead: Elo,
    /// `None` until it is clear.
    pub is_better: Option<bool>,
}
