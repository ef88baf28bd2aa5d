//! Counts the memory that each thread holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// An amount of memory that has been allocated and not yet freed.
#[derive(Clone, Copy)]
pub struct Held {
    pub bytes: i64,
    pub blocks: i64,
}

thread_local! {
    static HELD: Cell<Held> = const { Cell::new(Held { bytes: 0, blocks: 0 }) };
}

/// The memory that this thread has allocated and not yet freed.
#[inline]
pub fn held() -> Held {
    HELD.get()
}

/// The bytes that this thread has allocated, minus those that it has freed.
#[inline]
pub fn held_bytes() -> i64 {
    held().bytes
}

/// Runs `make`, and returns its value with the net bytes that it allocated (0 without a `MeteredAllocator`).
pub fn with_allocated_bytes<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let before = held().bytes;
    let value = make();
    (value, (held().bytes - before).max(0) as usize)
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
    /// Makes the allocator. This is `const`, so that it can initialise a `static`.
    pub const fn new() -> Self {
        Self
    }
}

#[inline]
fn note_allocation(bytes: i64, blocks: i64) {
    let held = HELD.get();
    HELD.set(Held { bytes: held.bytes.wrapping_add(bytes), blocks: held.blocks.wrapping_add(blocks) });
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
