//! Budgets of nodes and time, for a whole search or a part of one.

use std::time::Instant;

use plotwright_core::Error;

use crate::Settings;

const NODES_BETWEEN_CLOCK_READS: u64 = 256;

#[derive(Clone, Copy)]
pub struct Budget {
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

/// The reason that a part of a search ended without a value.
pub enum Stop {
    OutOfBudget,
    /// Another thread has found the value of a position on the current path.
    Overtaken,
    Failed(Error),
}

impl Stop {
    /// Whether the script's own lookahead has passed a tournament's node budget.
    pub fn is_over_budget(&self) -> bool {
        matches!(self, Self::Failed(error) if error.is_over_budget())
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Budget {
    pub const UNLIMITED: Self = Self { nodes: u64::MAX, deadline: None };

    /// Makes the budget that the settings ask for, starting now. `most_nodes` applies if they set no `nodes`.
    #[inline]
    pub fn new(settings: &Settings, most_nodes: u64) -> Self {
        Self { nodes: settings.nodes.unwrap_or(most_nodes), deadline: settings.time.map(|time| Instant::now() + time) }
    }

    /// One of `parts` equal shares of the budget that is left after `spent` nodes. The share counts its nodes from 0.
    pub fn share(self, spent: u64, parts: u32) -> Self {
        let share_of_time = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / parts
        };
        Self { nodes: self.nodes.saturating_sub(spent) / u64::from(parts), deadline: self.deadline.map(share_of_time) }
    }

    /// Tightens the budget, so that it also runs out once the node count exceeds `cap`.
    #[inline]
    pub fn within(self, cap: u64) -> Self {
        Self { nodes: self.nodes.min(cap.saturating_add(1)), ..self }
    }

    /// The budget that is left after `spent` nodes.
    pub fn less(self, spent: u64) -> Self {
        Self { nodes: self.nodes.saturating_sub(spent), ..self }
    }

    /// Fails if the budget has run out after `spent` nodes. Otherwise returns the node count at which to check again.
    #[inline]
    pub fn check(self, spent: u64) -> Result<u64, Stop> {
        if spent >= self.nodes || self.is_past_deadline() {
            return Err(Stop::OutOfBudget);
        }
        Ok(if self.deadline.is_some() { self.nodes.min(spent + NODES_BETWEEN_CLOCK_READS) } else { self.nodes })
    }

    #[inline]
    pub fn is_past_deadline(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
