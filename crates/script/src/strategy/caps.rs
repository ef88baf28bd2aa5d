//! The limits that a tournament's organiser sets on each move. A script cannot raise them.

use plotwright_core::Error;
use plotwright_core::text::counted;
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

pub fn overrun_warning(strategy: &str, budget: u64) -> Error {
    let budget = counted(budget, "node");
    Error::script(format!("`{strategy}` looks ahead past the budget of {budget}, and its weights then choose alone"))
        .help("before each step, check that `turn.nodes_left()` covers all that the step may look at")
}

pub fn clock_warning(strategy: &str) -> Error {
    Error::script(format!("under a budget, the `milliseconds` of `{strategy}` are ignored"))
        .help("ask for `nodes` in their place: a number past the budget is cut to it")
}
