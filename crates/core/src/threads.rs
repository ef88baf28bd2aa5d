//! Threads and stacks for running scripts. Rhai recurses on the native stack, so a script needs a large one.

use std::cell::{Cell, RefCell};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle, Scope, ScopedJoinHandle};

use crate::{Error, ErrorKind, Result, cancel, limits};

type CleanUps = Vec<fn()>;

thread_local! {
    static IS_ON_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
    /// What to do when this thread's work ends. `None` on a thread that `spawn` or `spawn_scoped` did not start.
    static CLEAN_UPS: RefCell<Option<CleanUps>> = const { RefCell::new(None) };
}

/// Runs a thread's clean-ups, also after a panic.
struct CleanUpOnDrop;

impl Drop for CleanUpOnDrop {
    fn drop(&mut self) {
        CLEAN_UPS.take().into_iter().flatten().for_each(|clean_up| clean_up());
    }
}

/// Has `clean_up` called when this thread's work ends, before the thread can be joined. A destructor of a thread-local
/// would run later than that. Returns false, and does nothing, on a thread that was started elsewhere.
pub fn at_end_of_thread(clean_up: fn()) -> bool {
    CLEAN_UPS.with_borrow_mut(|clean_ups| clean_ups.as_mut().map(|clean_ups| clean_ups.push(clean_up)).is_some())
}

/// Locks a mutex, even if a thread panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread that can run scripts. It inherits this thread's cancel token.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    Builder::new().stack_size(limits::STACK_BYTES).spawn(for_script_thread(work)).map_err(cannot_start)
}

/// Like [`spawn`], for a thread that borrows from its caller.
pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, for_script_thread(work)).map_err(cannot_start)
}

/// Starts a thread that runs no script, and so needs only the usual stack. It inherits this thread's cancel token.
pub fn spawn_plain(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let token = cancel::current();
    Builder::new().spawn(move || cancel::under(&token, work)).map(drop).map_err(cannot_start)
}

fn for_script_thread<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let token = cancel::current();
    move || {
        IS_ON_LARGE_STACK.set(true);
        CLEAN_UPS.set(Some(Vec::new()));
        let _at_the_end = CleanUpOnDrop;
        cancel::under(&token, work)
    }
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}")).help("try fewer `--threads`")
}

/// Runs work that may run a script. If this thread was not started with a large stack, the work switches to a cached
/// one, which takes nanoseconds.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_ON_LARGE_STACK.get() { work() } else { on_another_stack(work) }
}

#[cfg(not(all(windows, target_arch = "aarch64")))]
fn on_another_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    use corosensei::stack::DefaultStack;

    thread_local! {
        static SPARE_STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }
    let mut stack =
        SPARE_STACK.take().map_or_else(|| DefaultStack::new(limits::STACK_BYTES), Ok).map_err(cannot_start)?;
    IS_ON_LARGE_STACK.set(true);
    let outcome = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(work)));
    IS_ON_LARGE_STACK.set(false);
    SPARE_STACK.set(Some(stack));
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// `corosensei` cannot switch stacks on this system, so the work gets a thread.
#[cfg(all(windows, target_arch = "aarch64"))]
fn on_another_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        spawn_scoped(scope, work)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
