//! The mistakes and warnings found in a script.

use plotwright_core::{Error, Result, limits};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The script cannot play.
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, its range in a file, and a likely fix.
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

/// In the order found, each once.
#[derive(Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn error(&mut self, error: Error) {
        self.add(Diagnostic::error(error));
    }

    pub fn warning(&mut self, error: Error) {
        self.add(Diagnostic::warning(error));
    }

    /// The value, unless there is an error to note.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        // Counted apart, so that no number of warnings can hide an error.
        let is_new = !self.0.iter().any(|known| known.error.repeats(&diagnostic.error));
        if is_new && self.count(diagnostic.severity) < limits::DIAGNOSTICS {
            self.0.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether there is no point in looking for more errors.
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
