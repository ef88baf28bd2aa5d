//! The full-screen view of live and stored games.

mod logbook;
mod replay;
mod screen;
mod session;
mod speed;
#[cfg(test)]
mod tests;
mod watch;

pub use replay::Replay;
pub use session::{is_available, run};
pub use watch::Watch;
