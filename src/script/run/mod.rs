//! A strategy, and the agent that decides with it.

pub mod agent;
mod answers;
mod bindings;
mod columns;
mod copies;
pub mod decision;
mod explain;
mod lines;
mod program;
pub mod scorer;
mod shares;
pub mod spec;
pub mod strategy;
mod subjects;
mod weights;
