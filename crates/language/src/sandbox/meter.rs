//! Meters the operations, moves, time and memory that scripts use on this thread, and stops any that exceeds a limit.

use std::cell::RefCell;
use std::time::Duration;

use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, cancel, limits};

use super::allocator;
use super::allocator::Held;
use super::faults::ENDLESS_LOOP;

const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 32;

/// The resources that the current decision (the choice of one move) has used, and its limits.
#[derive(Clone, Copy)]
struct DecisionMeter {
    operations: u64,
    moves_made: u64,
    /// How many moves the script may make under the tournament's node budget, if there is one.
    moves_allowed: Option<u64>,
    has_overrun: bool,
    time: Stopwatch,
    time_allowed: Duration,
}

/// The resources that one call into the interpreter has used.
#[derive(Clone, Copy)]
struct CallMeter {
    time: Stopwatch,
    /// The memory that the thread held when the call began.
    held_before: Held,
    /// Whether the call has looked ahead in the game. If so, only the decision's limits on time and operations apply.
    looks_ahead: bool,
}

const FRESH_DECISION: DecisionMeter = DecisionMeter {
    operations: 0,
    moves_made: 0,
    moves_allowed: None,
    has_overrun: false,
    time: Stopwatch::UNSTARTED,
    time_allowed: Duration::from_secs(limits::DECISION_SECONDS),
};

// Rhai's progress callback has no argument that could carry a meter, so the meters are thread-local. Code that runs
// unrelated work in the middle of a call must suspend them with `outside_call` or `engine::isolated`.
thread_local! {
    static DECISION: RefCell<DecisionMeter> = const { RefCell::new(FRESH_DECISION) };
    /// The meter of the current call, or `None` between calls.
    static CALL: RefCell<Option<CallMeter>> = const { RefCell::new(None) };
    /// The error that is aborting the current call. It is stored because `catch` and Rhai's `sort` swallow errors.
    static ABORT_REASON: RefCell<Option<Error>> = const { RefCell::new(None) };
}

#[inline]
pub fn start_decision() {
    DECISION.with_borrow_mut(|meter| *meter = DecisionMeter { time_allowed: meter.time_allowed, ..FRESH_DECISION });
}

/// Resets the decision's count of operations, but not its clock.
pub fn renew_operations() {
    DECISION.with_borrow_mut(|meter| meter.operations = 0);
}

/// Meters one call into the interpreter. `call` is told whether it is outermost: nested calls share one meter.
pub fn metered<T>(call: impl FnOnce(bool) -> T) -> T {
    if is_in_call() {
        return call(false);
    }
    CALL.set(Some(CallMeter { time: Stopwatch::started(), held_before: allocator::held(), looks_ahead: false }));
    ABORT_REASON.take();
    let result = call(true);
    CALL.set(None);
    result
}

/// Runs host code from inside a script call, without charging its memory to the call or applying the call's limits.
pub fn outside_call<T>(work: impl FnOnce() -> T) -> T {
    let mut call = CALL.take();
    let before = allocator::held();
    let result = work();
    if let Some(CallMeter { held_before, .. }) = &mut call {
        let after = allocator::held();
        held_before.bytes += after.bytes - before.bytes;
        held_before.blocks += after.blocks - before.blocks;
    }
    CALL.set(call);
    result
}

/// Runs code that is not part of the current decision, such as a game's rules, with fresh budgets of its own.
pub fn with_own_budgets<T>(work: impl FnOnce() -> T) -> T {
    let decision = DECISION.replace(FRESH_DECISION);
    let abort_reason = ABORT_REASON.take();
    let result = work();
    DECISION.set(decision);
    ABORT_REASON.set(abort_reason);
    result
}

pub fn note_look_ahead() {
    CALL.with_borrow_mut(|call| call.iter_mut().for_each(|call| call.looks_ahead = true));
}

/// Limits the script to `most` moves in this decision. A call that exceeds the limit is aborted.
pub fn allow_moves(most: u64) {
    DECISION.with_borrow_mut(|meter| meter.moves_allowed = Some(most));
}

#[inline]
pub fn moves_allowed() -> Option<u64> {
    DECISION.with_borrow(|meter| meter.moves_allowed)
}

/// The limit on the moves that the script may make in this decision.
#[inline]
pub fn most_moves() -> u64 {
    moves_allowed().unwrap_or(limits::DECISION_NODES)
}

/// Records that the script exceeded its node budget, so that this decision is made by its weights alone.
pub fn note_overrun() {
    DECISION.with_borrow_mut(|meter| meter.has_overrun = true);
}

#[inline]
pub fn has_overrun() -> bool {
    DECISION.with_borrow(|meter| meter.has_overrun)
}

/// Sets the count of moves and clears any over-budget error, so that the decision can go on after an aborted call.
pub fn recount_moves(moves: u64) {
    DECISION.with_borrow_mut(|meter| meter.moves_made = moves);
    ABORT_REASON.with_borrow_mut(|abort_reason| abort_reason.take_if(|error| error.is_over_budget()));
}

/// Counts moves that the script makes in its own look-ahead, and fails if they exceed the limit.
#[inline]
pub fn count_moves(moves: u64) -> Result<()> {
    DECISION.with_borrow_mut(|meter| meter.moves_made += moves);
    if moves_made() > most_moves() {
        return Err(too_many_moves());
    }
    Ok(())
}

#[cold]
fn too_many_moves() -> Error {
    if moves_allowed().is_some() {
        // The error must be uncatchable, because compiled code and the interpreter notice it at different points.
        ABORT_REASON.set(Some(Error::over_budget()));
        return Error::over_budget();
    }
    let message = format!("one decision looked at more than {} moves", grouped(limits::DECISION_NODES));
    Error::script(message).help(ENDLESS_LOOP)
}

/// The number of moves that the script has made in this decision.
#[inline]
pub fn moves_made() -> u64 {
    DECISION.with_borrow(|meter| meter.moves_made)
}

/// The number of operations that have been interpreted in this decision.
pub fn operations() -> u64 {
    DECISION.with_borrow(|meter| meter.operations)
}

pub fn is_in_call() -> bool {
    CALL.with_borrow(Option::is_some)
}

/// Counts one interpreted operation, and fails if the script must stop.
pub fn count_operation() -> Result<()> {
    if let Some(error) = abort_reason() {
        return Err(error);
    }
    check_operation().inspect_err(|error| ABORT_REASON.set(Some(error.clone())))
}

/// Counts an operation for Rhai's progress callback, where `steps` is Rhai's count for this call. Rhai takes two steps
/// for each operator, so up to a third of its steps are overhead, and every third step is not counted.
pub fn count_operation_of_call(steps: u64) -> Result<()> {
    if steps.is_multiple_of(3) {
        return abort_reason().map_or(Ok(()), Err);
    }
    if steps - steps / 3 > limits::CALL_OPERATIONS
        && !CALL.with_borrow(|call| call.is_some_and(|call| call.looks_ahead))
    {
        let message = format!("one call used up its budget of {} operations", grouped(limits::CALL_OPERATIONS));
        ABORT_REASON.set(Some(Error::script(message).help(ENDLESS_LOOP)));
    }
    count_operation()
}

/// Aborts the current call with this error, which the script cannot catch.
pub fn abort_call(error: Error) {
    ABORT_REASON.set(Some(error));
}

pub fn abort_reason() -> Option<Error> {
    ABORT_REASON.with_borrow(Clone::clone)
}

fn check_operation() -> Result<()> {
    check_memory()?;
    let operations = DECISION.with_borrow(|meter| meter.operations) + 1;
    DECISION.with_borrow_mut(|meter| meter.operations = operations);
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
    let before = CALL.with_borrow(|call| call.as_ref().map_or(now, |call| call.held_before));
    if now.bytes - before.bytes <= limits::SCRIPT_BYTES_HELD && now.blocks - before.blocks <= limits::SCRIPT_BLOCKS_HELD
    {
        return Ok(());
    }
    let size = limits::SCRIPT_BYTES_HELD >> 20;
    let count = grouped(limits::SCRIPT_BLOCKS_HELD);
    Err(Error::script(format!("the script's values grew past the limit of {size} MiB or {count} parts")))
}

/// Fails if the work was cancelled or has timed out. Every long computation in a decision must call this often.
#[cold]
pub fn check_time() -> Result<()> {
    cancel::check()?;
    let is_too_long = |call: &mut CallMeter| call.time.elapsed().as_secs() >= limits::CALL_SECONDS && !call.looks_ahead;
    if CALL.with_borrow_mut(|call| call.as_mut().is_some_and(is_too_long)) {
        let error = Error::script(format!("one call ran for more than {} seconds", limits::CALL_SECONDS));
        return Err(error.help(ENDLESS_LOOP));
    }
    if is_out_of_time() {
        let note = format!("a decision may take {} seconds of CPU time", limits::DECISION_SECONDS);
        return Err(decision_budget_spent().note(note));
    }
    Ok(())
}

/// The CPU time that one decision may take.
pub fn time_allowed() -> Duration {
    DECISION.with_borrow(|meter| meter.time_allowed)
}

pub fn is_out_of_time() -> bool {
    DECISION.with_borrow_mut(|meter| meter.time.elapsed() >= meter.time_allowed)
}

/// Runs `decide` with the decision's limit on CPU time lowered to `most`, unless it is lower already.
pub fn within_time<T>(most: Duration, decide: impl FnOnce() -> T) -> T {
    let usual = DECISION.with_borrow(|meter| meter.time_allowed);
    DECISION.with_borrow_mut(|meter| meter.time_allowed = most.min(usual));
    let decision = decide();
    DECISION.with_borrow_mut(|meter| meter.time_allowed = usual);
    decision
}

pub fn decision_budget_spent() -> Error {
    Error::script("one decision used up its budget").help(format!("{ENDLESS_LOOP}, or search less"))
}
