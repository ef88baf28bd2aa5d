//! Counts what scripts spend on this thread (operations, time and memory) and stops a runaway.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::text::grouped;
use crate::{Error, limits};

const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 64;
/// A longer gap between two readings of the clock is a suspended process, not a slow script.
const LONGEST_GAP: Duration = Duration::from_millis(500);
const STOPPED: Clock = Clock { read: None, call: Duration::ZERO, decision: Duration::ZERO };

thread_local! {
    /// Bytes and blocks that this thread has allocated and not freed.
    static HELD: Cell<(i64, i64)> = const { Cell::new((0, 0)) };
    static HELD_BEFORE_CALL: Cell<(i64, i64)> = const { Cell::new((0, 0)) };
    static OPERATIONS: Cell<u64> = const { Cell::new(0) };
    static CLOCK: Cell<Clock> = const { Cell::new(STOPPED) };
}

#[derive(Clone, Copy)]
struct Clock {
    /// `None` between calls.
    read: Option<Instant>,
    call: Duration,
    decision: Duration,
}

pub fn start_decision() {
    OPERATIONS.set(0);
    CLOCK.set(STOPPED);
}

/// Runs one call into the interpreter, telling it whether it is the outermost: a call made from
/// inside another counts as part of it.
pub fn metered<T>(call: impl FnOnce(bool) -> T) -> T {
    let is_outermost = CLOCK.get().read.is_none();
    if is_outermost {
        CLOCK.set(Clock { read: Some(Instant::now()), call: Duration::ZERO, ..CLOCK.get() });
        HELD_BEFORE_CALL.set(HELD.get());
    }
    let result = call(is_outermost);
    if is_outermost {
        CLOCK.set(Clock { read: None, ..read_clock() });
    }
    result
}

pub fn is_in_call() -> bool {
    CLOCK.get().read.is_some()
}

/// Counts one operation, and says why the script must stop, if it must.
pub fn count_operation() -> Option<Error> {
    let ((bytes, blocks), (bytes_before, blocks_before)) = (HELD.get(), HELD_BEFORE_CALL.get());
    if bytes - bytes_before > limits::SCRIPT_BYTES_HELD || blocks - blocks_before > limits::SCRIPT_BLOCKS_HELD {
        let (size, count) = (limits::SCRIPT_BYTES_HELD >> 20, grouped(limits::SCRIPT_BLOCKS_HELD));
        return Some(Error::script(format!("the script's values grew past the limit of {size} MiB or {count} parts")));
    }
    let operations = OPERATIONS.get() + 1;
    OPERATIONS.set(operations);
    if !operations.is_multiple_of(OPERATIONS_BETWEEN_CLOCK_READS) {
        return None;
    }
    let clock = read_clock();
    CLOCK.set(clock);
    if clock.call.as_secs() >= limits::CALL_SECONDS {
        return Some(
            Error::script(format!("one call ran for more than {} seconds", limits::CALL_SECONDS))
                .help(super::faults::ENDLESS_LOOP),
        );
    }
    (operations > limits::DECISION_OPERATIONS || clock.decision.as_secs() >= limits::DECISION_SECONDS)
        .then(decision_budget_spent)
}

pub fn decision_budget_spent() -> Error {
    Error::script("one decision used up its budget").help("make the hooks quicker, or the search smaller")
}

fn read_clock() -> Clock {
    let (clock, now) = (CLOCK.get(), Instant::now());
    let gap = clock.read.map_or(Duration::ZERO, |read| (now - read).min(LONGEST_GAP));
    Clock { read: Some(now), call: clock.call + gap, decision: clock.decision + gap }
}

/// The system allocator, with a count for each thread that lets the sandbox bound a script's total
/// memory. Without it, only the size of each value is bounded.
///
/// A program that runs other people's scripts should install it, as the `plotwright` binary does:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: plotwright::MeteredAllocator = plotwright::MeteredAllocator::new();
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct MeteredAllocator;

impl MeteredAllocator {
    /// The allocator.
    pub const fn new() -> Self {
        Self
    }
}

#[inline]
fn note_allocation(bytes: i64, blocks: i64) {
    let held = HELD.get();
    HELD.set((held.0.wrapping_add(bytes), held.1.wrapping_add(blocks)));
}

// SAFETY: each method passes its arguments to `System` unchanged. The counter is a constant-
// initialised thread local with no destructor, so using it neither allocates nor panics.
unsafe impl GlobalAlloc for MeteredAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note_allocation(layout.size() as i64, 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note_allocation(layout.size() as i64, 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note_allocation(-(layout.size() as i64), -1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note_allocation(size as i64 - layout.size() as i64, 0);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.realloc(pointer, layout, size) }
    }
}
