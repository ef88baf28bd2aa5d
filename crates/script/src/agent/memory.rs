//! What a script knows between two decisions, whichever version of it plays.

use plotwright_core::Rng;
use rhai::Dynamic;

/// It holds no strategy, so keeping many keeps no old version, and no old model, alive.
#[derive(Clone)]
pub struct ScriptMemory {
    /// Empty if no plot is in force.
    pub(crate) plot: String,
    pub(crate) notes: Dynamic,
    pub(crate) rng: Rng,
    pub(crate) moves_owed: u64,
}
