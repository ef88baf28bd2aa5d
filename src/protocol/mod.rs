//! Talking to other programs.

pub mod lsp;
pub mod tbp;

use crate::arena::Protocol;

/// Those by which an outside program can be an entrant.
pub const FOR_ENTRANTS: &[&dyn Protocol] = &[&tbp::Tbp];

/// Ends every outside program, for a run that must stop at once, without unwinding.
pub fn kill_all() {
    tbp::kill_all();
}
