//! Whether the user has asked the process to stop, as with Ctrl-C. Only the command line asks.
//! Work on one thread can also be called off by itself.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static CANCELLATION: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// Set once some work is no longer wanted.
#[derive(Clone, Default)]
pub struct Cancellation {
    is_set: Arc<AtomicBool>,
    /// The work goes on after Ctrl-C.
    must_finish: bool,
}

impl Cancellation {
    /// The one that this thread's work is under, if any.
    pub fn current() -> Option<Self> {
        CANCELLATION.with_borrow(Clone::clone)
    }

    pub fn set(&self) {
        self.is_set.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.is_set.load(Ordering::Relaxed)
    }
}

/// Runs work for which `check` fails once the cancellation is set. Its result then means nothing.
pub fn until_cancelled<T>(cancellation: &Cancellation, work: impl FnOnce() -> T) -> T {
    let outer = CANCELLATION.replace(Some(cancellation.clone()));
    let result = work();
    CANCELLATION.set(outer);
    result
}

/// Runs work that is needed to show what was done before Ctrl-C.
pub fn regardless<T>(work: impl FnOnce() -> T) -> T {
    until_cancelled(&Cancellation { must_finish: true, ..Cancellation::default() }, work)
}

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
    let must_stop = |own: &Cancellation| own.is_set() || (is_requested() && !own.must_finish);
    if CANCELLATION.with_borrow(|own| own.as_ref().map_or_else(is_requested, must_stop)) {
        return Err(Error::new(ErrorKind::Io, "interrupted"));
    }
    Ok(())
}
