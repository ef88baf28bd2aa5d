//! Who can take a seat, and loading those that a user names.

pub mod contestant;
mod default_rules;
pub mod entry;
pub mod live_rules;
pub mod options;
pub mod protocol;
pub mod roster;
pub mod scripted;
