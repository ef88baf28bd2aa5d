//! Counts what scripts spend on this thread (operations, time and memory) and stops a runaway.

use std::cell::{Cell, RefCell};

use super::allocator::{self, Held};
use super::faults::ENDLESS_LOOP;
use crate::stopwatch::Stopwatch;
use crate::text::grouped;
use crate::{Error, Result, interrupt, limits};

const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 32;

thread_local! {
    static HELD_BEFORE_CALL: Cell<Held> = const { Cell::new(Held::NOTHING) };
    static OPERATIONS: Cell<u64> = const { Cell::new(0) };
    static DECISION_TIME: Cell<Stopwatch> = const { Cell::new(Stopwatch::UNSTARTED) };
    /// The limit that this call has passed. Rhai's `sort` swallows errors, so it is kept here too.
    static BREACH: RefCell<Option<Error>> = const { RefCell::new(None) };
    /// `None` between calls.
    static CALL_TIME: Cell<Option<Stopwatch>> = const { Cell::new(None) };
}

pub fn start_decision() {
    renew_operations();
    DECISION_TIME.set(Stopwatch::UNSTARTED);
}

/// A fresh budget of operations, on the same clock.
pub fn renew_operations() {
    OPERATIONS.set(0);
}

/// Runs one call into the interpreter, telling it whether it is the outermost: a call made from
/// inside another counts as part of it.
pub fn metered<T>(call: impl FnOnce(bool) -> T) -> T {
    if is_in_call() {
        return call(false);
    }
    CALL_TIME.set(Some(Stopwatch::started()));
    HELD_BEFORE_CALL.set(allocator::held());
    BREACH.take();
    let result = call(true);
    CALL_TIME.set(None);
    result
}

pub fn is_in_call() -> bool {
    CALL_TIME.get().is_some()
}

/// Counts one interpreted operation. The error says why the script must stop.
pub fn count_operation() -> Result<()> {
    if let Some(error) = breach() {
        return Err(error);
    }
    check_operation().inspect_err(|error| BREACH.set(Some(error.clone())))
}

pub fn breach() -> Option<Error> {
    BREACH.with_borrow(Clone::clone)
}

fn check_operation() -> Result<()> {
    check_memory()?;
    let operations = OPERATIONS.get() + 1;
    OPERATIONS.set(operations);
    if !operations.is_multiple_of(OPERATIONS_BETWEEN_CLOCK_READS) {
        return Ok(());
    }
    if operations > limits::DECISION_OPERATIONS {
        return Err(decision_budget_spent());
    }
    check_time()
}

fn check_memory() -> Result<()> {
    let now = allocator::held();
    let before = HELD_BEFORE_CALL.get();
    if now.bytes - before.bytes <= limits::SCRIPT_BYTES_HELD && now.blocks - before.blocks <= limits::SCRIPT_BLOCKS_HELD
    {
        return Ok(());
    }
    let size = limits::SCRIPT_BYTES_HELD >> 20;
    let count = grouped(limits::SCRIPT_BLOCKS_HELD);
    Err(Error::script(format!("the script's values grew past the limit of {size} MiB or {count} parts")))
}

/// Every long piece of work in a decision comes here often, so that it can be stopped.
#[cold]
pub fn check_time() -> Result<()> {
    interrupt::check()?;
    if let Some(mut stopwatch) = CALL_TIME.get() {
        let seconds = stopwatch.elapsed().as_secs();
        CALL_TIME.set(Some(stopwatch));
        if seconds >= limits::CALL_SECONDS {
            let error = Error::script(format!("one call ran for more than {} seconds", limits::CALL_SECONDS));
            return Err(error.help(ENDLESS_LOOP));
        }
    }
    if is_out_of_time() {
        let note = format!("a decision may take {} seconds of CPU time", limits::DECISION_SECONDS);
        return Err(decision_budget_spent().note(note));
    }
    Ok(())
}

pub fn is_out_of_time() -> bool {
    let mut stopwatch = DECISION_TIME.get();
    let seconds = stopwatch.elapsed().as_secs();
    DECISION_TIME.set(stopwatch);
    seconds >= limits::DECISION_SECONDS
}

pub fn decision_budget_spent() -> Error {
    Error::script("one decision used up its budget").help("make the hooks quicker, or the search smaller")
}
