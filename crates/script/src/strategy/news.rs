//! Something that play has shown of a script, and that its user is to hear of once.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Records that something has happened in play, so that the user is warned of it only once.
#[derive(Default)]
pub struct News {
    has_happened: AtomicBool,
    is_told: AtomicBool,
}

impl News {
    #[inline]
    pub fn note(&self) {
        self.has_happened.store(true, Relaxed);
    }

    /// Returns true at the first call after the flag was raised, and never again.
    #[inline]
    pub fn take(&self) -> bool {
        self.has_happened.load(Relaxed) && !self.is_told.swap(true, Relaxed)
    }
}
