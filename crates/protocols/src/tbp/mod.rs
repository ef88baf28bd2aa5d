//! The Tetris Bot Protocol, from both ends: our scripts as bots, and outside bots as entrants.

mod bot;
mod entrant;
mod game;
mod message;
mod patience;
mod process;
mod rules;
mod thinker;

pub use bot::serve;
pub use entrant::Tbp;
pub use process::kill_all;
pub use rules::{USUAL_RULES, is_timed};
