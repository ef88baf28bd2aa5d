//! Warns about code that runs, but means something different in Rhai than in Python, JavaScript or C.

use plotwright_core::Error;

use super::diagnostics::Diagnostics;
use crate::{At, Expr, Kind, LoadedScript};

pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub fn check(script: &LoadedScript, diagnostics: &mut Diagnostics) {
    for root in script.syntax.roots() {
        root.walk(&mut |expr| {
            if let Some((call, error)) = changed_literal(expr) {
                diagnostics.error(script.linked.place(error, call.at));
            }
            if let Some(warning) =
                item_taken_for_index(expr).or_else(|| surprising_precedence(expr, &script.linked.text))
            {
                diagnostics.warning(script.linked.place(warning, expr.at));
            }
        });
    }
}

/// Finds a value such as `[].pad(52, 0)`, which is `()` and not the array.
fn changed_literal(expr: &Expr) -> Option<(&Expr, Error)> {
    let values = match &expr.kind {
        Kind::Let(..) | Kind::Map(_) | Kind::Assign(..) => expr.children(),
        _ => return None,
    };
    values.into_iter().find_map(|value| {
        let Kind::Method(name, arguments) = &value.kind else { return None };
        (name == "pad" && matches!(arguments[0].kind, Kind::Array(_))).then(|| {
            let error = Error::script("`pad` changes an array in place, and gives `()`");
            (value, error.help("for an array of `n` copies of a value, write `(0..n).map(|i| value)`"))
        })
    })
}

fn item_taken_for_index(expr: &Expr) -> Option<Error> {
    let Kind::Method(name, arguments) = &expr.kind else { return None };
    let [_, Expr { kind: Kind::Closure(parameters, body), .. }] = &arguments[..] else { return None };
    let [parameter] = &parameters[..] else { return None };
    (name == "for_each" && body.own_this().is_none()).then(|| {
        Error::script(format!("`for_each` gives `{parameter}` each index, not each item"))
            .help("the item is `this`, as in `for_each(|| total += this)`; or write a `for` loop")
    })
}

fn surprising_precedence(expr: &Expr, text: &str) -> Option<Error> {
    let (outer, [left, right]) = operation(expr)?;
    [(left, right), (right, left)].into_iter().find_map(|(operand, other)| {
        let (inner, _) = operation(operand).filter(|_| !has_bracket_between(text, expr.at, operand.at))?;
        let help = match (outer, inner) {
            ("&" | "|" | "^", _) if COMPARISONS.contains(&inner) && !is_boolean(other) => {
                format!("write `(a {outer} b) {inner} c`")
            }
            ("+" | "-" | "*" | "/" | "%", "<<" | ">>") => {
                format!("say which you mean with brackets: `a {inner} (b {outer} c)`, or `(a {inner} b) {outer} c`")
            }
            _ => return None,
        };
        Some(Error::script(format!("`{inner}` is worked out before `{outer}` here")).help(help))
    })
}

fn operation(expr: &Expr) -> Option<(&str, &[Expr; 2])> {
    let Kind::Call(operator, operands) = &expr.kind else { return None };
    Some((operator, operands[..].try_into().ok()?))
}

/// Whether the syntax alone shows that the expression is a boolean.
pub fn is_boolean(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Bool(_) | Kind::And(_) | Kind::Or(_) => true,
        Kind::Call(name, operands) if ["&", "|", "^"].contains(&name.as_str()) => operands.iter().all(is_boolean),
        Kind::Call(name, _) => name == "!" || COMPARISONS.contains(&name.as_str()),
        _ => false,
    }
}

/// Whether parentheses separate the operators at `a` and `b`. The syntax tree drops them, so this reads the text.
fn has_bracket_between(text: &str, a: At, b: At) -> bool {
    let between = text.get(a.min(b)..a.max(b)).unwrap_or_default();
    between.matches('(').count() != between.matches(')').count()
}
