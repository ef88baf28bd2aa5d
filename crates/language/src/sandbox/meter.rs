//! Counts what scripts spend on this thread (operations, moves, time and memory) and stops a runaway.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, interrupt, limits};

use super::allocator;
use super::allocator::Held;
use super::faults::ENDLESS_LOOP;

const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 32;

thread_local! {
    static HELD_BEFORE_CALL: Cell<Held> = const { Cell::new(Held::NOTHING) };
    static OPERATIONS: Cell<u64> = const { Cell::new(0) };
    static MOVES_MADE: Cell<u64> = const { Cell::new(0) };
    /// What an organiser's budget leaves the script in this decision.
    static MOVES_ALLOWED: Cell<Option<u64>> = const { Cell::new(None) };
    static HAS_OVERRUN: Cell<bool> = const { Cell::new(false) };
    static TIME_ALLOWED: Cell<Duration> = const { Cell::new(Duration::from_secs(limits::DECISION_SECONDS)) };
    /// This call has looked ahead, so only the decision's limits hold for it.
    static LOOKS_AHEAD: Cell<bool> = const { Cell::new(false) };
    static DECISION_TIME: Cell<Stopwatch> = const { Cell::new(Stopwatch::UNSTARTED) };
    /// The limit that this call has passed. Rhai's `sort` swallows errors, so it is kept here too.
    static BREACH: RefCell<Option<Error>> = const { RefCell::new(None) };
    /// `None` between calls.
    static CALL_TIME: Cell<Option<Stopwatch>> = const { Cell::new(None) };
}

pub fn start_decision() {
    renew_operations();
    MOVES_MADE.set(0);
    MOVES_ALLOWED.set(None);
    HAS_OVERRUN.set(false);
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
    LOOKS_AHEAD.set(false);
    BREACH.take();
    let result = call(true);
    CALL_TIME.set(None);
    result
}

/// Runs the host's own work from inside a call, whose time and memory it is not counted in. Its calls are their own.
pub fn apart<T>(work: impl FnOnce() -> T) -> T {
    let call_time = CALL_TIME.take();
    let held_before_call = HELD_BEFORE_CALL.get();
    let before = allocator::held();
    let result = work();
    let after = allocator::held();
    let bytes = held_before_call.bytes + after.bytes - before.bytes;
    HELD_BEFORE_CALL.set(Held { bytes, blocks: held_before_call.blocks + after.blocks - before.blocks });
    CALL_TIME.set(call_time);
    result
}

/// Runs code that is not the script's whose decision is under way. It has budgets of its own.
pub fn with_own_budgets<T>(work: impl FnOnce() -> T) -> T {
    let operations = OPERATIONS.replace(0);
    let decision_time = DECISION_TIME.replace(Stopwatch::UNSTARTED);
    let time_allowed = TIME_ALLOWED.replace(Duration::from_secs(limits::DECISION_SECONDS));
    let looks_ahead = LOOKS_AHEAD.get();
    let breach = BREACH.take();
    let result = work();
    OPERATIONS.set(operations);
    DECISION_TIME.set(decision_time);
    TIME_ALLOWED.set(time_allowed);
    LOOKS_AHEAD.set(looks_ahead);
    BREACH.set(breach);
    result
}

/// The moves that a script makes within `work` count in no decision, and no organiser's budget holds for them.
pub fn with_moves_uncounted<T>(work: impl FnOnce() -> T) -> T {
    let made = MOVES_MADE.replace(0);
    let allowed = MOVES_ALLOWED.take();
    let result = work();
    MOVES_MADE.set(made);
    MOVES_ALLOWED.set(allowed);
    result
}

pub fn note_look_ahead() {
    LOOKS_AHEAD.set(true);
}

/// From here to the end of the decision, a call that takes the script's moves past `most` is broken off.
pub fn allow_moves(most: u64) {
    MOVES_ALLOWED.set(Some(most));
}

#[inline]
pub fn moves_allowed() -> Option<u64> {
    MOVES_ALLOWED.get()
}

/// The most that the script's moves may come to in this decision.
#[inline]
pub fn most_moves() -> u64 {
    moves_allowed().unwrap_or(limits::DECISION_NODES)
}

/// The budget has left this decision to the weights alone.
pub fn note_overrun() {
    HAS_OVERRUN.set(true);
}

#[inline]
pub fn has_overrun() -> bool {
    HAS_OVERRUN.get()
}

/// Goes on after a call that was broken off, with this count of moves.
pub fn recount_moves(moves: u64) {
    MOVES_MADE.set(moves);
    BREACH.with_borrow_mut(|breach| breach.take_if(|error| error.is_over_budget()));
}

/// Counts the moves that a script makes by itself.
#[inline]
pub fn count_moves(moves: u64) -> Result<()> {
    MOVES_MADE.set(moves_made() + moves);
    if moves_made() > most_moves() {
        return Err(too_many_moves());
    }
    Ok(())
}

#[cold]
fn too_many_moves() -> Error {
    if moves_allowed().is_some() {
        // No `catch` may keep it: compiled code and the interpreter notice it at different points.
        BREACH.set(Some(Error::over_budget()));
        return Error::over_budget();
    }
    let message = format!("one decision looked at more than {} moves", grouped(limits::DECISION_NODES));
    Error::script(message).help(ENDLESS_LOOP)
}

/// In this decision.
#[inline]
pub fn moves_made() -> u64 {
    MOVES_MADE.get()
}

/// Interpreted in this decision.
pub fn operations() -> u64 {
    OPERATIONS.get()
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

/// The same, given the interpreter's count of steps for this call. It takes two steps over an operator, so that up to
/// one step in three is no operation of the script's.
pub fn count_operation_of_call(steps: u64) -> Result<()> {
    if steps.is_multiple_of(3) {
        return breach().map_or(Ok(()), Err);
    }
    if steps - steps / 3 > limits::CALL_OPERATIONS && !LOOKS_AHEAD.get() {
        let message = format!("one call used up its budget of {} operations", grouped(limits::CALL_OPERATIONS));
        BREACH.set(Some(Error::script(message).help(ENDLESS_LOOP)));
    }
    count_operation()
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
        if seconds >= limits::CALL_SECONDS && !LOOKS_AHEAD.get() {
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
    let elapsed = stopwatch.elapsed();
    DECISION_TIME.set(stopwatch);
    elapsed >= TIME_ALLOWED.get()
}

/// Runs a decision that fails after `most` of CPU time, if that is sooner than usual.
pub fn within_time<T>(most: Duration, decide: impl FnOnce() -> T) -> T {
    let usual = TIME_ALLOWED.get();
    TIME_ALLOWED.set(most.min(usual));
    let decision = decide();
    TIME_ALLOWED.set(usual);
    decision
}

pub fn decision_budget_spent() -> Error {
    Error::script("one decision used up its budget").help(format!("{ENDLESS_LOOP}, or search less"))
}
