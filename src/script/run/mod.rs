//! A strategy, and the agent that decides with it.

pub mod agent;
mod answers;
mod bindings;
mod clock;
mod columns;
mod copies;
mod crew;
pub mod decision;
mod explain;
mod lines;
mod lookahead;
mod marshal;
mod on_demand;
pub mod ponder;
mod program;
mod readings;
pub mod scorer;
mod search_warnings;
mod services;
mod shares;
pub mod spec;
pub mod state;
pub mod strategy;
mod subjects;
mod weights;
