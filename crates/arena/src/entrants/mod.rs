//! Contestants, and how the entrants that a user names are found and loaded.

pub mod contestant;
pub mod copies;
mod default_rules;
pub mod folders;
mod handicap;
pub mod live_rules;
pub mod options;
pub mod program;
pub mod program_files;
pub mod roster;
pub mod scripted;
pub mod spec;
pub mod submission;
pub mod variations;
