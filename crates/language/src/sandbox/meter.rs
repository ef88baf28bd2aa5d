//! Counts what scripts spend on this thread (operations, moves, time and memory) and stops a runaway.

use std::cell::RefCell;
use std::time::Duration;

use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, cancel, limits};

use super::allocator;
use super::allocator::Held;
use super::faults::ENDLESS_LOOP;

const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 32;

/// What one decision has spent, and may spend.
#[derive(Clone, Copy)]
struct DecisionMeter {
    operations: u64,
    moves_made: u64,
    /// What an organiser's budget leaves the script.
    moves_allowed: Option<u64>,
    has_overrun: bool,
    time: Stopwatch,
    time_allowed: Duration,
}

/// What one call into the interpreter has spent.
#[derive(Clone, Copy)]
struct CallMeter {
    time: Stopwatch,
    /// The memory that the thread held when the call began.
    held_before: Held,
    /// The call has looked ahead, so only the decision's limits hold for it.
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

// Rhai calls back at each operation with no argument that could carry a meter, so the meters belong to the thread.
// Whatever runs other code in the middle of a call sets them aside with `apart` or `isolated`.
thread_local! {
    static DECISION: RefCell<DecisionMeter> = const { RefCell::new(FRESH_DECISION) };
    /// `None` between calls.
    static CALL: RefCell<Option<CallMeter>> = const { RefCell::new(None) };
    /// Why this call must end. It is kept here as well as returned, because `catch` and Rhai's `sort` swallow errors.
    static BREACH: RefCell<Option<Error>> = const { RefCell::new(None) };
}

#[inline]
pub fn start_decision() {
    DECISION.with_borrow_mut(|meter| *meter = DecisionMeter { time_allowed: meter.time_allowed, ..FRESH_DECISION });
}

/// A fresh budget of operations, on the same clock.
pub fn renew_operations() {
    DECISION.with_borrow_mut(|meter| meter.operations = 0);
}

/// Runs one call into the interpreter, telling it whether it is the outermost: a call made from
/// inside another counts as part of it.
pub fn metered<T>(call: impl FnOnce(bool) -> T) -> T {
    if is_in_call() {
        return call(false);
    }
    CALL.set(Some(CallMeter { time: Stopwatch::started(), held_before: allocator::held(), looks_ahead: false }));
    BREACH.take();
    let result = call(true);
    CALL.set(None);
    result
}

/// Runs the host's own work from inside a call. Its time and memory are not the call's, but still the decision's.
pub fn apart<T>(work: impl FnOnce() -> T) -> T {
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

/// Runs code that is no part of the decision under way, such as a game's rules, with fresh budgets of its own.
pub fn with_own_budgets<T>(work: impl FnOnce() -> T) -> T {
    let decision = DECISION.replace(FRESH_DECISION);
    let breach = BREACH.take();
    let result = work();
    DECISION.set(decision);
    BREACH.set(breach);
    result
}

pub fn note_look_ahead() {
    CALL.with_borrow_mut(|call| call.iter_mut().for_each(|call| call.looks_ahead = true));
}

/// From here to the end of the decision, a call that takes the script's moves past `most` is broken off.
pub fn allow_moves(most: u64) {
    DECISION.with_borrow_mut(|meter| meter.moves_allowed = Some(most));
}

#[inline]
pub fn moves_allowed() -> Option<u64> {
    DECISION.with_borrow(|meter| meter.moves_allowed)
}

/// The most that the script's moves may come to in this decision.
#[inline]
pub fn most_moves() -> u64 {
    moves_allowed().unwrap_or(limits::DECISION_NODES)
}

/// The budget has left this decision to the weights alone.
pub fn note_overrun() {
    DECISION.with_borrow_mut(|meter| meter.has_overrun = true);
}

#[inline]
pub fn has_overrun() -> bool {
    DECISION.with_borrow(|meter| meter.has_overrun)
}

/// Goes on after a call that was broken off, with this count of moves.
pub fn recount_moves(moves: u64) {
    DECISION.with_borrow_mut(|meter| meter.moves_made = moves);
    BREACH.with_borrow_mut(|breach| breach.take_if(|error| error.is_over_budget()));
}

/// Counts the moves that a script makes by itself.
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
    DECISION.with_borrow(|meter| meter.moves_made)
}

/// Interpreted in this decision.
pub fn operations() -> u64 {
    DECISION.with_borrow(|meter| meter.operations)
}

pub fn is_in_call() -> bool {
    CALL.with_borrow(Option::is_some)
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
    if steps - steps / 3 > limits::CALL_OPERATIONS
        && !CALL.with_borrow(|call| call.is_some_and(|call| call.looks_ahead))
    {
        let message = format!("one call used up its budget of {} operations", grouped(limits::CALL_OPERATIONS));
        BREACH.set(Some(Error::script(message).help(ENDLESS_LOOP)));
    }
    count_operation()
}

/// Ends the call under way with this error, whatever the script does to catch it.
pub fn abort_call(error: Error) {
    BREACH.set(Some(error));
}

pub fn breach() -> Option<Error> {
    BREACH.with_borrow(Clone::clone)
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

/// Every long piece of work in a decision comes here often, so that it can be stopped.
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

pub fn is_out_of_time() -> bool {
    DECISION.with_borrow_mut(|meter| meter.time.elapsed() >= meter.time_allowed)
}

/// Runs a decision that fails after `most` of CPU time, if that is sooner than usual.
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
