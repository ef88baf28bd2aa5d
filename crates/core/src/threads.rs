//! Threads for running scripts. Rhai recurses on the native stack, so they all get a large one.

use std::thread;
use std::thread::{Builder, JoinHandle};

use crate::interrupt::Cancellation;
use crate::{Error, ErrorKind, Result, interrupt, limits};

pub fn builder() -> Builder {
    Builder::new().stack_size(limits::STACK_BYTES)
}

pub fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}")).help("try fewer `--threads`")
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    builder().spawn(work).map_err(cannot_start)
}

/// For a thread that runs no script.
pub fn spawn_plain(work: impl FnOnce() + Send + 'static) -> Result<()> {
    Builder::new().spawn(work).map(drop).map_err(cannot_start)
}

pub fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let cancellation = Cancellation::current().unwrap_or_default();
    let work = move || interrupt::until_cancelled(&cancellation, work);
    thread::scope(|scope| {
        let thread = builder().spawn_scoped(scope, work).map_err(cannot_start)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
