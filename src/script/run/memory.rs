//! What a script knows between two decisions, whichever version of it plays.

use rhai::Dynamic;

use crate::game::Rng;

/// It holds no strategy, so keeping many keeps no old version, and no old model, alive.
#[derive(Clone)]
pub struct Memory {
    /// Empty if no plot is in force.
    pub(super) plot: String,
    pub(super) notes: Dynamic,
    pub(super) rng: Rng,
    pub(super) moves_owed: u64,
}
