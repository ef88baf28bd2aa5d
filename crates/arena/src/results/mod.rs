//! Results folders: a manifest, a journal of games, and copies of the scripts.

pub mod folder;
mod journal;
pub mod manifest;
pub mod reader;
pub mod replaced;
pub mod revision;
pub mod rounds;
pub mod stored_decision;
pub mod sweeps;
