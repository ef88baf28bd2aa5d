//! Whether a script searches by the clock, so that a run can say that its seed will not repeat it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Error;

#[derive(Default)]
pub struct ClockUse {
    is_used: AtomicBool,
    is_told: AtomicBool,
}

impl ClockUse {
    #[inline]
    pub fn note_use(&self) {
        self.is_used.store(true, Relaxed);
    }

    /// True once, after the first use.
    #[inline]
    pub fn is_news(&self) -> bool {
        self.is_used.load(Relaxed) && !self.is_told.swap(true, Relaxed)
    }
}

pub fn warning(strategy: &str) -> Error {
    Error::script(format!("`{strategy}` searches by the clock, so a seed will not repeat its games"))
        .help("where results must repeat, give it a budget of `nodes` in place of `milliseconds`")
}
