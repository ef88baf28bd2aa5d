//! Games as values that can be serialised, so that they can be played in another process.
//!
//! A `Lineup` is what many games share: the rules and the contestants. A `Job` is a few games of a lineup, by their
//! seeds. So a lineup, which may hold large models, need be sent to a worker only once.

pub mod job;
pub mod packed;
