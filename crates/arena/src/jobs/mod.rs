//! Games as values that can be serialised, so that they can be played in another process.
//!
//! A `Lineup` holds what many games share: the rules and the contestants. A `Job` lists a few games by seed and
//! seating. So a lineup, which may hold large models, is sent to a worker only once.

pub mod job;
pub mod packed;
