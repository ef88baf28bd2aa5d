//! Something that play has shown of a script, and that its user is to hear of once.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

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

    /// True once, after it has first happened.
    #[inline]
    pub fn take(&self) -> bool {
        self.has_happened.load(Relaxed) && !self.is_told.swap(true, Relaxed)
    }
}
