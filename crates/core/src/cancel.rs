//! Cancelling work from another thread, as on Ctrl-C.
//!
//! Work runs under a token, and the threads that it starts inherit that token. So a loop deep in a search or a script
//! can ask [`check`] without every function above it passing the token along.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result};

thread_local! {
    static CURRENT: RefCell<Option<CancelToken>> = const { RefCell::new(None) };
}

/// Asks running work to stop soon and cleanly. Clones share one flag, so keep one and hand another to the work.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    is_set: AtomicBool,
    parent: Option<CancelToken>,
}

/// Puts a thread's earlier token back, also after a panic.
struct Restore(Option<CancelToken>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels the token permanently. This may be called from any thread.
    pub fn cancel(&self) {
        self.0.is_set.store(true, Ordering::Relaxed);
    }

    /// Cancels this token and all its ancestors, and so the whole of the work that it is part of.
    #[doc(hidden)]
    pub fn cancel_all(&self) {
        self.cancel();
        self.0.parent.iter().for_each(Self::cancel_all);
    }

    /// Whether this token, or any of its ancestors, has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_set.load(Ordering::Relaxed) || self.0.parent.as_ref().is_some_and(Self::is_cancelled)
    }

    /// Makes a token that is cancelled whenever this one is, and that can also be cancelled on its own.
    #[must_use]
    pub fn child(&self) -> Self {
        Self(Arc::new(Flag { is_set: AtomicBool::new(false), parent: Some(self.clone()) }))
    }
}

/// Runs `work` with `token` as this thread's current token.
pub fn under<T>(token: &CancelToken, work: impl FnOnce() -> T) -> T {
    let _outer = Restore(CURRENT.replace(Some(token.clone())));
    work()
}

/// Runs work that must finish even after a cancellation, such as showing the results so far.
pub fn regardless<T>(work: impl FnOnce() -> T) -> T {
    under(&CancelToken::new(), work)
}

/// The token that this thread's work runs under; a fresh one if there is none.
pub fn current() -> CancelToken {
    CURRENT.with_borrow(Clone::clone).unwrap_or_default()
}

/// Whether this thread's work has been cancelled.
pub fn is_cancelled() -> bool {
    CURRENT.with_borrow(|token| token.as_ref().is_some_and(CancelToken::is_cancelled))
}

/// Fails if this thread's work has been cancelled.
pub fn check() -> Result<()> {
    if is_cancelled() { Err(error()) } else { Ok(()) }
}

/// The error with which cancelled work ends.
pub fn error() -> Error {
    Error::new(ErrorKind::Cancelled, "interrupted")
}

/// Turns a cancellation error into `None`, for a caller that keeps its partial results.
pub fn unless_cancelled<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
        outcome => outcome.map(Some),
    }
}
