//! Reads what a script declares, and checks it before any game is played. Checks go on after the first error.

pub mod declarations;
pub mod diagnostics;
pub mod functions;
pub mod game;
pub mod hook;
pub mod host;
mod idioms;
pub mod lints;
pub mod mentions;
pub mod model;
pub mod names;
mod own_primitives;
mod part;
mod pictures;
mod plots;
pub mod primitives;
pub mod reader;
pub mod search_setup;
