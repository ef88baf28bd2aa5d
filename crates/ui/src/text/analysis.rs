//! The diagnostics and symbols of a script, as text and as JSON.

use plotwright_core::text::Place;
use plotwright_language::{Diagnostic, Severity};
use plotwright_script::Symbol;
use serde_json::{Value, json};

/// Formats diagnostics in source order, separated by blank lines.
pub fn texts(diagnostics: Vec<Diagnostic>) -> String {
    in_reading_order(diagnostics).iter().map(text).collect::<Vec<String>>().join("\n\n")
}

/// Adds the diagnostics and symbols to one script's entry in the JSON output of `check`.
pub fn with_findings(mut report: Value, diagnostics: Vec<Diagnostic>, symbols: &[Symbol]) -> Value {
    report["diagnostics"] = in_reading_order(diagnostics).iter().map(diagnostic_json).collect();
    report["symbols"] = symbols.iter().map(symbol_json).collect();
    report
}

/// Sorts diagnostics by file and then by position. Those without a location come first.
fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let position = |place: &Place| (place.source.name().to_owned(), place.source.line_and_column(place.span.start));
    diagnostics.sort_by_cached_key(|diagnostic| diagnostic.error.place().map(position));
    diagnostics
}

fn text(diagnostic: &Diagnostic) -> String {
    match diagnostic.severity {
        Severity::Error => format!("error: {}", diagnostic.error),
        Severity::Warning => diagnostic.error.as_warning(),
    }
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let error = &diagnostic.error;
    json!({
        "severity": diagnostic.severity,
        "message": error.message(),
        "help": error.likely_fix(),
        "place": error.place().map(place_json),
    })
}

fn symbol_json(symbol: &Symbol) -> Value {
    json!({ "name": symbol.name, "kind": symbol.kind, "place": place_json(&symbol.place) })
}

fn place_json(Place { source, span }: &Place) -> Value {
    json!({
        "file": source.name(),
        "start": source.line_and_column(span.start),
        "end": source.line_and_column(span.end),
    })
}
