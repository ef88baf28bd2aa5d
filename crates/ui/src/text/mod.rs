//! The output of commands: tables, JSON and CSV.

pub mod analysis;
pub mod comparison;
pub mod csv;
pub mod curve;
pub mod explain;
pub mod ladder;
pub mod primitives;
pub mod standings;
pub mod summary;
pub mod trace;
pub mod verdict;
