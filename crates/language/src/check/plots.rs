//! Checks the names of plots, weights and search keys in the values that the `plot` hook returns.

use plotwright_core::Result;

use super::hook::Hook;
use super::lints::Linter;
use super::search_setup::SearchSetup;
use crate::{At, Expr, Kind, MapEntry};

impl Linter<'_> {
    pub(super) fn check_plots(&mut self) {
        let Self { script, rules, declarations, .. } = *self;
        let Some(function) = Hook::Plot.function_in(script).filter(|_| !declarations.is_partial) else { return };
        let mut report = |found: Result<()>, at: At| {
            self.diagnostics.report(found.map_err(|error| script.linked.place(error, at)));
        };
        let mut results = returned_values(&function.body);
        while let Some(result) = results.pop() {
            match &result.kind {
                Kind::Block(statements) => results.extend(statements.last()),
                Kind::If(parts) => results.extend(&parts[1..]),
                Kind::Switch(switch) => results.extend(switch.arms.iter().map(|[_, body]| body)),
                Kind::Text(name) if !name.is_empty() => report(declarations.plot_index(name).map(drop), result.at),
                Kind::Map(entries) => {
                    for entry in entries {
                        match (entry.key.as_str(), &entry.value.kind) {
                            ("plot", _) => results.push(&entry.value),
                            ("set", Kind::Map(weights)) => {
                                let is_number = |weight: &&MapEntry| !declarations.arrays.contains_key(&weight.key);
                                for weight in weights.iter().filter(is_number) {
                                    report(declarations.slot(&weight.key).map(drop), weight.at);
                                }
                            }
                            ("search", Kind::Map(settings)) => {
                                for setting in settings {
                                    report(SearchSetup::check_key(&setting.key, rules), setting.at);
                                }
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// The expressions whose value a function may return: its body, and the operand of each `return`.
fn returned_values(body: &Expr) -> Vec<&Expr> {
    let mut values = vec![body];
    let mut pending = vec![body];
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            Kind::Closure(..) => continue,
            Kind::Return(value) => values.extend(value.as_deref()),
            _ => {}
        }
        pending.extend(expr.children());
    }
    values
}
