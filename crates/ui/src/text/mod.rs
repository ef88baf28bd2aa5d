//! The output of commands: tables, JSON and CSV.

pub mod analysis;
pub mod comparison;
pub mod csv;
pub mod curve;
pub mod explain;
pub mod ladder;
pub mod position;
pub mod primitives;
pub mod review;
pub mod standings;
pub mod suite;
pub mod summary;
mod sweeps;
pub mod trace;
pub mod verdict;
