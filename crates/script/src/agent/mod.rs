//! A strategy playing one game: what it remembers, and how it makes each decision.

pub mod answers;
mod appraiser;
pub mod notes;
mod policy;
pub mod ponder;
pub mod script_agent;
pub mod search_workers;
pub mod self_play;
mod solved;
pub mod state;
