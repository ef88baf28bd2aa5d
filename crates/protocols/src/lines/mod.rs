//! The line protocol, which is for any game: outside bots as entrants, and our scripts as bots. See docs/bots.md.

mod bot;
mod entrant;
mod message;
mod seeds;

pub use bot::serve;
pub use entrant::Lines;
