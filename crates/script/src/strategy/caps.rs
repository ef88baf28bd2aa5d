//! What an organiser allows a strategy for a move. No script can raise it.

use plotwright_core::Error;
use plotwright_core::text::counted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    /// Nodes a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// Mean CPU time a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_ms: Option<f64>,
}

impl Caps {
    /// Each of its own, or else the other's.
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
