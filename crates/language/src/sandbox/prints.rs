//! A thread-local buffer for the lines that scripts print.

use std::cell::RefCell;

use plotwright_core::limits::PRINTS_PER_DECISION;
use plotwright_core::text::{grouped, printable};

thread_local! {
    static PRINTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub fn has_prints() -> bool {
    PRINTS.with_borrow(|prints| !prints.is_empty())
}

/// Removes and returns the lines that scripts have printed on this thread.
pub fn take_prints() -> Vec<String> {
    PRINTS.take()
}

pub fn without_prints<T>(call: impl FnOnce() -> T) -> T {
    let earlier = PRINTS.take();
    let result = call();
    PRINTS.set(earlier);
    result
}

pub fn note_print(text: &str) {
    PRINTS.with_borrow_mut(|prints| {
        if prints.len() < PRINTS_PER_DECISION {
            prints.push(printable(text));
        } else if prints.len() == PRINTS_PER_DECISION {
            let limit = grouped(PRINTS_PER_DECISION);
            prints.push(format!("(more than {limit} prints in one decision; the rest are dropped)"));
        }
    });
}
