//! The errors and warnings found in a script.

use plotwright_core::{Error, Result, limits};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A mistake that keeps the script from being played.
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The message, with its place in a file and a likely fix.
    pub error: Error,
}

impl Diagnostic {
    pub fn error(error: Error) -> Self {
        Self { severity: Severity::Error, error }
    }

    pub fn warning(error: Error) -> Self {
        Self { severity: Severity::Warning, error }
    }
}

/// Collects diagnostics in the order in which they are found, without duplicates.
#[derive(Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn error(&mut self, error: Error) {
        self.add(Diagnostic::error(error));
    }

    pub fn warning(&mut self, error: Error) {
        self.add(Diagnostic::warning(error));
    }

    /// Returns the result's value, or records its error and returns `None`.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        // Errors and warnings have separate limits, so that a flood of warnings cannot hide an error.
        let is_new = !self.0.iter().any(|known| known.error.repeats(&diagnostic.error));
        if is_new && self.count(diagnostic.severity) < limits::DIAGNOSTICS {
            self.0.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether the limit on errors has been reached, so that checking can stop.
    pub fn is_full(&self) -> bool {
        self.count(Severity::Error) == limits::DIAGNOSTICS
    }

    pub fn into_list(self) -> Vec<Diagnostic> {
        self.0
    }

    fn count(&self, severity: Severity) -> usize {
        self.0.iter().filter(|known| known.severity == severity).count()
    }
}
