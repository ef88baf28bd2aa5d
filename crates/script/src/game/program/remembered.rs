//! Remembers the values of slow primitives, such as a poker hand's equity.
//!
//! In a game with secrets, a search or a solver asks about the same cards after each of many different bets. A
//! primitive that reads only some fields of the state is looked up by those fields.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use plotwright_core::{Result, StateLayout, mix};
use plotwright_language::{Expr, Function, Kind, Syntax};

const SLOTS: usize = 1024;

thread_local! {
    /// Each slot has a key and its value. A newer value replaces an older one.
    static VALUES: RefCell<Vec<(u64, u64)>> = RefCell::new(vec![(0, 0); SLOTS]);
}

pub struct Remembered {
    /// Tells this primitive's values from those of every other that has been loaded.
    id: u64,
    /// The cells of the fields that it reads.
    cells: Vec<Range<usize>>,
}

impl Remembered {
    /// Returns `None` if the function has no loop, and so is quick, or if it may read the whole state.
    pub fn of(function: &Function, syntax: &Syntax, layout: &StateLayout) -> Option<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let StateLayout::Map(fields) = layout else { return None };
        let mut reads = Reads { syntax, fields: BTreeSet::new(), followed: BTreeSet::new(), has_loop: false };
        reads.follow(function, 0)?;
        let mut cells = Vec::new();
        let mut start = 0;
        for field in fields {
            let end = start + field.layout.cells();
            // A list's items lie elsewhere, so a field that has one stays in the set, as if it were unknown.
            if field.layout.last_list().is_none() && reads.fields.remove(field.name.as_str()) {
                cells.push(start..end);
            }
            start = end;
        }
        let pays = reads.has_loop && reads.fields.is_empty() && cells.len() < fields.len();
        pays.then(|| Self { id: MADE.fetch_add(1, Ordering::Relaxed), cells })
    }

    /// The value for this state and seat. `compute` is called unless it is remembered.
    #[inline]
    pub fn value(&self, state: &[u64], seat: usize, compute: impl FnOnce() -> Result<u64>) -> Result<u64> {
        let read = self.cells.iter().flat_map(|cells| &state[cells.clone()]);
        let key = read.fold(mix(self.id, seat as u64), |key, &cell| mix(key, cell));
        let slot = key as usize % SLOTS;
        let (known, value) = VALUES.with_borrow(|values| values[slot]);
        if known == key {
            return Ok(value);
        }
        let value = compute()?;
        VALUES.with_borrow_mut(|values| values[slot] = (key, value));
        Ok(value)
    }
}

/// What has been found out about a function and the helpers that it hands the state to.
struct Reads<'a> {
    syntax: &'a Syntax,
    fields: BTreeSet<&'a str>,
    /// The place of each function that has been read, and which of its parameters was the state.
    followed: BTreeSet<(usize, usize)>,
    has_loop: bool,
}

impl<'a> Reads<'a> {
    fn follow(&mut self, function: &'a Function, parameter: usize) -> Option<()> {
        if !self.followed.insert((function.at, parameter)) {
            return Some(());
        }
        self.visit(&function.body, &function.parameters[parameter])
    }

    /// Gives `None` if the state is used in any way but to read a field, or to pass to a function of the script.
    fn visit(&mut self, expr: &'a Expr, state: &str) -> Option<()> {
        let is_state = |expr: &Expr| matches!(&expr.kind, Kind::Variable(name) if name == state);
        self.has_loop |= matches!(expr.kind, Kind::For(_) | Kind::Loop(_));
        match &expr.kind {
            Kind::Property(base, field) if is_state(base) => _ = self.fields.insert(field),
            Kind::Call(name, arguments) => {
                for (index, argument) in arguments.iter().enumerate() {
                    if is_state(argument) {
                        self.follow(self.syntax.function(name, arguments.len())?, index)?;
                    } else {
                        self.visit(argument, state)?;
                    }
                }
            }
            Kind::Other(..) => return None,
            _ if is_state(expr) => return None,
            _ => expr.children().into_iter().try_for_each(|child| self.visit(child, state))?,
        }
        Some(())
    }
}
