//! Talking to other programs.

pub mod tbp;

use plotwright_arena::Protocol;

/// Those by which an outside program can be an entrant.
pub const FOR_ENTRANTS: &[&dyn Protocol] = &[&tbp::Tbp];

/// Ends every outside program, for a run that must stop at once, without unwinding.
pub fn kill_all() {
    tbp::kill_all();
}
