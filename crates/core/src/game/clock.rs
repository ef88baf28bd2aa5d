//! The clock of a game whose steps are moments rather than turns.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// What one step is called.
    pub step_name: &'static str,
    /// How long a step lasts for someone who watches.
    pub step: Duration,
    /// Tapes hold keys rather than moves, so a replay gives no `Status::Replayed`.
    pub tapes_keys: bool,
}
