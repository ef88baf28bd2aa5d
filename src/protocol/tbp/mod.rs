//! The Tetris Bot Protocol, from both ends: our scripts as bots, and outside bots as entrants.

mod bot;
mod entrant;
mod message;
mod patience;
mod process;
mod rules;

pub use bot::serve;
pub use entrant::Tbp;
pub use process::kill_all;
pub use rules::USUAL_RULES;
