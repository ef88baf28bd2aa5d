//! Who can take a seat, and loading those that a user names.

pub mod contestant;
pub mod entry;
pub mod options;
pub mod protocol;
pub mod roster;
pub mod scripted;
