//! Protocols through which outside programs play with or against Plotwright's strategies.

pub mod tbp;

use plotwright_arena::Protocol;

/// The protocols through which an outside program can enter a game or a tournament.
pub const FOR_ENTRANTS: &[&dyn Protocol] = &[&tbp::Tbp];

/// Ends every outside program, for a run that must stop at once, without unwinding.
pub fn kill_all() {
    tbp::kill_all();
}
