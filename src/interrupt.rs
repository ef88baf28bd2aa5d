//! Whether the user has asked the process to stop, as with Ctrl-C. Only the command line asks.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// Returns whether it had been asked for already.
pub fn request() -> bool {
    IS_REQUESTED.swap(true, Ordering::Relaxed)
}

#[inline]
pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

/// Cuts a decision short. Whoever sees a decision fail asks `is_requested` before blaming the player.
pub fn check() -> Result<()> {
    if is_requested() {
        return Err(Error::new(ErrorKind::Io, "interrupted"));
    }
    Ok(())
}
