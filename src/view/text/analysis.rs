//! A script's diagnostics and symbols.

use serde_json::{Value, json};

use crate::script::{Diagnostic, Severity, Symbol};
use crate::text::Place;

/// By file, and from the top down. Those with no place come first.
pub fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let position = |place: &Place| (place.source.name().to_owned(), place.source.line_and_column(place.span.start));
    diagnostics.sort_by_cached_key(|diagnostic| diagnostic.error.place().map(position));
    diagnostics
}

pub fn text(diagnostic: &Diagnostic) -> String {
    match diagnostic.severity {
        Severity::Error => format!("error: {}", diagnostic.error),
        Severity::Warning => diagnostic.error.as_warning(),
    }
}

pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let error = &diagnostic.error;
    json!({
        "severity": diagnostic.severity,
        "message": error.message(),
        "help": error.likely_fix(),
        "place": error.place().map(place_json),
    })
}

pub fn symbol_json(symbol: &Symbol) -> Value {
    json!({ "name": symbol.name, "kind": symbol.kind, "place": place_json(&symbol.place) })
}

fn place_json(Place { source, span }: &Place) -> Value {
    json!({
        "file": source.name(),
        "start": source.line_and_column(span.start),
        "end": source.line_and_column(span.end),
    })
}
