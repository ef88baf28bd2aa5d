//! The full-screen view of live and stored games.

mod replay;
mod saved_positions;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod watch;

pub use replay::Replay;
pub use session::{height, is_available, run};
pub use watch::Watch;
