//! Protocols through which outside programs play with or against Plotwright's strategies.

pub mod lines;
mod process;
pub mod tbp;

use plotwright_arena::Protocol;
pub use process::kill_all;

/// The protocols through which an outside program can enter a game or a tournament.
pub const FOR_ENTRANTS: &[&dyn Protocol] = &[&lines::Lines, &tbp::Tbp];
