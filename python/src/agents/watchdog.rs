//! Lets the engine's threads run Python, and stops a call that takes too long or whose run has been cancelled.
//!
//! Python delivers Ctrl-C only to its main thread, so a watchdog raises an exception in the others.

use std::cell::Cell;
use std::ffi::c_long;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plotwright::CancelToken;
use plotwright_core::{cancel, threads};
use pyo3::ffi;
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);

/// The calls that are under way. Whoever locks this must not then wait for the GIL.
static CALLS: Mutex<Vec<Call>> = Mutex::new(Vec::new());

struct Call {
    thread: c_long,
    token: CancelToken,
    time_left: Duration,
    /// Whether the watchdog has raised an exception for it.
    is_stopped: bool,
}

thread_local! {
    /// Python's identifier for this thread, once the thread has made a call.
    static THREAD: Cell<Option<c_long>> = const { Cell::new(None) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

fn calls() -> MutexGuard<'static, Vec<Call>> {
    CALLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether this thread is inside `attach`.
pub fn is_watching() -> bool {
    DEPTH.get() > 0
}

/// Runs a user's Python code, for at most about `allowed`.
pub fn attach<T>(allowed: Duration, work: impl FnOnce(Python<'_>) -> T) -> T {
    Python::attach(|py| {
        let thread = THREAD.get().unwrap_or_else(|| first_call_of_thread(py));
        calls().push(Call { thread, token: cancel::current(), time_left: allowed, is_stopped: false });
        DEPTH.set(DEPTH.get() + 1);
        let _watched = Watched(thread);
        work(py)
    })
}

/// Ends the watch on a thread's latest call. It is dropped while the thread holds the GIL.
struct Watched(c_long);

impl Drop for Watched {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        let mut calls = calls();
        let ended = calls.iter().rposition(|call| call.thread == self.0).map(|index| calls.remove(index));
        if ended.is_some_and(|call| call.is_stopped) {
            // SAFETY: the GIL is held. A null exception withdraws one that has not been raised yet.
            unsafe { ffi::PyThreadState_SetAsyncExc(self.0, std::ptr::null_mut()) };
        }
    }
}

/// Python makes a state for a foreign thread whenever it takes the GIL, and frees it afterwards, which costs more than
/// a move does. One more hold on that state keeps it until the thread ends.
fn first_call_of_thread(py: Python<'_>) -> c_long {
    // A process that `multiprocessing` has forked has none of its parent's threads, and so needs its own watchdog.
    static WATCHED_PROCESS: AtomicU32 = AtomicU32::new(0);
    if WATCHED_PROCESS.swap(std::process::id(), Ordering::Relaxed) != std::process::id() {
        drop(std::thread::Builder::new().spawn(watch));
    }
    if threads::at_end_of_thread(release_thread_state) {
        // SAFETY: the GIL is held, so this only counts one more hold, which `release_thread_state` gives up.
        unsafe { ffi::PyGILState_Ensure() };
    }
    let identifier = py.import("threading").and_then(|module| module.call_method0("get_ident")?.extract::<u64>());
    let thread = identifier.unwrap_or_default() as c_long;
    THREAD.set(Some(thread));
    thread
}

fn release_thread_state() {
    // SAFETY: the GIL is held, as it was at the matching `PyGILState_Ensure`, which therefore returned this value.
    Python::try_attach(|_| unsafe { ffi::PyGILState_Release(ffi::PyGILState_STATE::PyGILState_LOCKED) });
}

fn watch() {
    let is_due = |call: &Call| call.time_left.is_zero() || call.token.is_cancelled();
    loop {
        std::thread::sleep(TICK);
        let mut under_way = calls();
        // The threads share one GIL, so each is charged only for its share of the time.
        let mut threads: Vec<c_long> = under_way.iter().map(|call| call.thread).collect();
        threads.sort_unstable();
        threads.dedup();
        for call in under_way.iter_mut() {
            call.time_left = call.time_left.saturating_sub(TICK / threads.len() as u32);
        }
        if !under_way.iter().any(is_due) {
            continue;
        }
        drop(under_way);
        Python::try_attach(|py| {
            let Ok(stopped) = py.import("plotwright._errors").and_then(|module| module.getattr("Stopped")) else {
                return;
            };
            for call in calls().iter_mut().filter(|call| is_due(call)) {
                call.is_stopped = true;
                // SAFETY: the GIL is held, and `stopped` is an exception class.
                unsafe { ffi::PyThreadState_SetAsyncExc(call.thread, stopped.as_ptr()) };
            }
        });
    }
}
