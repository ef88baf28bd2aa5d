//! The limits that a tournament's organiser sets on each move. A script cannot raise them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    /// The most nodes that one move may search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The most CPU time per move, on average, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_ms: Option<f64>,
}

impl Caps {
    /// Fills in each limit that is unset from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { budget: self.budget.or(other.budget), max_ms: self.max_ms.or(other.max_ms) }
    }
}
