//! The clock of a game whose steps are moments rather than turns.

use std::time::Duration;

/// Describes the clock of a real-time game, whose steps are ticks and not turns.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The name of one step, as shown to people.
    pub step_name: &'static str,
    /// How long one step lasts when the game is shown in real time.
    pub step: Duration,
    /// True if the replay record holds key presses and not moves, so that a replay never gives `Status::Replayed`.
    pub tapes_keys: bool,
}
