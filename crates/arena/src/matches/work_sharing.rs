//! Lets a thread that has run out of jobs take over games from one that has several in flight.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub struct WorkSharing<T> {
    threads: usize,
    /// The number of threads that have nothing to do. It changes only while `offered` is locked.
    idle: AtomicUsize,
    offered: Mutex<Vec<T>>,
    has_changed: Condvar,
}

/// What an idle thread has found.
pub enum Found<T> {
    Work(T),
    /// No thread has any work left.
    AllIdle,
    Nothing,
}

impl<T> WorkSharing<T> {
    pub fn new(threads: usize) -> Self {
        Self { threads, idle: AtomicUsize::new(0), offered: Mutex::default(), has_changed: Condvar::new() }
    }

    /// If a thread is idle, offers it the work that `split` gives.
    pub fn offer(&self, split: impl FnOnce() -> Option<T>) {
        if self.idle.load(Ordering::Relaxed) == 0 {
            return;
        }
        let mut offered = self.lock();
        if offered.len() < self.idle.load(Ordering::Relaxed)
            && let Some(work) = split()
        {
            offered.push(work);
            self.has_changed.notify_one();
        }
    }

    /// Waits for an offer, for at most `patience`. Only a thread that `is_leaving` finds `AllIdle`, and it must leave.
    pub fn wait(&self, patience: Duration, is_leaving: bool) -> Found<T> {
        let offered = self.lock();
        self.idle.fetch_add(1, Ordering::Relaxed);
        let is_over = || is_leaving && self.idle.load(Ordering::Relaxed) == self.threads;
        let waited = self.has_changed.wait_timeout_while(offered, patience, |offered| offered.is_empty() && !is_over());
        let (mut offered, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if offered.is_empty() && is_over() {
            self.has_changed.notify_all();
            return Found::AllIdle;
        }
        self.idle.fetch_sub(1, Ordering::Relaxed);
        offered.pop().map_or(Found::Nothing, Found::Work)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.offered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
