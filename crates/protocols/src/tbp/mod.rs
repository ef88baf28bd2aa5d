//! The Tetris Bot Protocol, from both ends: our scripts as bots, and outside bots as entrants.

mod bot;
mod entrant;
mod game;
mod message;
mod ponderer;
mod process;
mod rules;
mod wait_timer;

pub use bot::serve;
pub use entrant::Tbp;
pub use process::kill_all;
pub use rules::{USUAL_RULES, is_timed};
