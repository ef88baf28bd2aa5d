//! Finds a script's files, links them into one, and runs its top level.

pub mod constants;
pub mod files;
pub mod link;
pub mod options;
mod receivers;
mod rename;
pub mod script;
pub mod source;
pub mod units;
