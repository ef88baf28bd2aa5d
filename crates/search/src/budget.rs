//! Where a search, or a part of one, must stop.

use std::time::Instant;

use plotwright_core::Error;

use crate::Settings;

#[derive(Clone, Copy)]
pub struct Budget {
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

/// Why a part of a search has no value.
pub enum Stop {
    Spent,
    Failed(Error),
}

impl Stop {
    /// Whether the script's own looking ahead has passed an organiser's budget.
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
    pub const ENDLESS: Self = Self { nodes: u64::MAX, deadline: None };

    /// Its clock starts now. `most_nodes` holds where the settings give no number.
    #[inline]
    pub fn new(settings: &Settings, most_nodes: u64) -> Self {
        Self { nodes: settings.nodes.unwrap_or(most_nodes), deadline: settings.time.map(|time| Instant::now() + time) }
    }

    /// One of equal parts of what is left after `spent` nodes. Its nodes count from 0.
    pub fn share(self, spent: u64, parts: u32) -> Self {
        let share_of_time = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / parts
        };
        Self { nodes: self.nodes.saturating_sub(spent) / u64::from(parts), deadline: self.deadline.map(share_of_time) }
    }

    /// It is spent, too, once the nodes have passed `cap`.
    #[inline]
    pub fn within(self, cap: u64) -> Self {
        Self { nodes: self.nodes.min(cap.saturating_add(1)), ..self }
    }

    /// What is left after `spent` nodes.
    pub fn less(self, spent: u64) -> Self {
        Self { nodes: self.nodes.saturating_sub(spent), ..self }
    }

    #[inline]
    pub fn is_late(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
