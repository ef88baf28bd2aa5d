//! A loaded strategy: its compiled program, and its weights and search settings in every plot.

pub mod files;
pub mod loaded;
pub mod numbers;
pub mod program;
pub mod search_warnings;
pub mod spec;
pub mod usage;
pub mod weights;
