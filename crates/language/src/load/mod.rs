//! Finds a script's files, links them into one text, and runs its top level.

pub mod constants;
pub mod data;
pub mod files;
pub mod link;
pub mod name_clashes;
pub mod options;
mod receivers;
mod rename;
pub mod runnable;
pub mod script;
pub mod slices;
pub mod source;
pub mod units;
