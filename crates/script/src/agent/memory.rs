//! What a script knows between two decisions, whichever version of it plays.

use plotwright_core::Rng;
use rhai::Dynamic;

/// A snapshot of what a script remembers between decisions. It does not refer to the strategy, so keeping many
/// snapshots does not keep old versions and their models in memory.
#[derive(Clone)]
pub struct ScriptMemory {
    /// The name of the current plot, or empty if there is none.
    pub(crate) plot: String,
    pub(crate) notes: Dynamic,
    pub(crate) rng: Rng,
    pub(crate) moves_owed: u64,
}
