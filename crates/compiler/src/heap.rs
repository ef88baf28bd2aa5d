//! Memory for the arrays of compiled code that have no fixed capacity.
//!
//! Such an array is a cell that points at a *block*: its length and then its items, with its capacity just before. Each
//! block has one owner, and a cell that has never had one is 0. Blocks are freed together, when their call returns.

use std::cell::RefCell;

use plotwright_core::limits;

use crate::natives::NO_ANSWER;

const CELLS_OF_A_CHUNK: usize = 1 << 16;
/// Old blocks are not reused as an array grows, so this is some multiple of what the interpreter lets a script hold.
const MOST_CELLS: usize = 4 * limits::SCRIPT_BYTES_HELD as usize / size_of::<u64>();
pub const MOST_ITEMS: usize = 1 << 22;

/// Positions in the heap count the cells of all the chunks, end to end.
#[derive(Default)]
struct Heap {
    /// Each chunk with its first position. A `Vec` is used only for its memory, which never moves.
    chunks: Vec<(usize, Vec<u64>)>,
    used: usize,
}

thread_local! {
    static HEAP: RefCell<Heap> = RefCell::default();
}

impl Heap {
    fn end(&self) -> usize {
        self.chunks.last().map_or(0, |(start, chunk)| start + chunk.capacity())
    }

    fn allocate(&mut self, cells: usize) -> Option<*mut u64> {
        if self.used + cells > self.end() {
            let start = Some(self.end()).filter(|start| start + cells <= MOST_CELLS)?;
            self.chunks.push((start, Vec::with_capacity(cells.max(CELLS_OF_A_CHUNK))));
            self.used = start;
        }
        let (start, chunk) = self.chunks.last_mut()?;
        let block = chunk.as_mut_ptr().wrapping_add(self.used - *start);
        self.used += cells;
        Some(block)
    }
}

pub extern "C" fn mark() -> i64 {
    HEAP.with_borrow(|heap| heap.used as i64)
}

/// Frees every block that was made since `mark` returned this.
pub extern "C" fn release(mark: i64) -> i64 {
    HEAP.with_borrow_mut(|heap| {
        heap.used = mark as usize;
        while heap.chunks.len() > 1 && heap.chunks.pop_if(|(start, _)| *start > heap.used).is_some() {}
    });
    0
}

/// Runs compiled code, and reads its result, before freeing its blocks.
#[inline(always)]
pub fn freeing_afterwards<T>(uses_heap: bool, work: impl FnOnce() -> T) -> T {
    let before = if uses_heap { mark() } else { 0 };
    let result = work();
    if uses_heap {
        release(before);
    }
    result
}

/// Makes room for `length` items in the array that `owner` points at, and returns its block.
///
/// # Safety
///
/// `owner` must hold 0, or a block of this heap that has not been freed and whose items have `item_cells` cells.
pub unsafe extern "C" fn reserve(owner: *mut *mut u64, length: i64, item_cells: usize) -> i64 {
    let length = length.max(0) as usize;
    // SAFETY: the caller promises that a block is valid for its capacity, which lies just before it.
    unsafe {
        let old = *owner;
        let old_capacity = if old.is_null() { 0 } else { *old.sub(1) as usize };
        if !old.is_null() && length <= old_capacity {
            return old.expose_provenance() as i64;
        }
        let capacity = length.max(2 * old_capacity);
        let cells = capacity.saturating_mul(item_cells).saturating_add(2).min(MOST_CELLS + 1);
        let Some(start) = HEAP.with_borrow_mut(|heap| heap.allocate(cells)).filter(|_| length <= MOST_ITEMS) else {
            return NO_ANSWER;
        };
        // The spare items are zeroed, since they may hold arrays of their own.
        start.write_bytes(0, cells);
        *start = capacity as u64;
        let block = start.add(1);
        if !old.is_null() {
            block.copy_from_nonoverlapping(old, 1 + old_capacity * item_cells);
        }
        *owner = block;
        block.expose_provenance() as i64
    }
}
