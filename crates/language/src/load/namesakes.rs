//! Mends two ways in which Rhai mixes up things that share a name.
//!
//! - Closures do not capture a variable that is named as a function is, such as the `view` of `guess(view, seat)`.
//! - `map(sign)` calls the library's `sign`, even if the script has its own.
//!
//! So the interpreter runs a text in which such a variable or function has another name. Nothing else sees that text.

use std::collections::{BTreeSet, HashSet};

use plotwright_core::limits;

use super::receivers::{captured_locals, locals_of};
use super::runnable::Insertion;
use crate::syntax::names::suffixed;
use crate::syntax::tokens::Token;
use crate::syntax::tokens::Token::{Name, Symbol};
use crate::{At, Expr, Function, Kind, Syntax, is_taken};

/// With the suffix of a file that there cannot be.
pub fn renamed(variable: &str) -> String {
    suffixed(variable, 2 * limits::SCRIPT_FILES)
}

/// `tokens` are those of the linked text.
pub fn renamings(syntax: &Syntax, tokens: &[(Token, At)]) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    for function in &syntax.functions {
        let mut namesakes = captured_locals(function);
        namesakes.retain(|name| syntax.functions.iter().any(|other| other.name == *name));
        if namesakes.is_empty() {
            continue;
        }
        let mut last = function.at;
        function.body.walk(&mut |expr| last = last.max(expr.at));
        let first = tokens.partition_point(|&(_, at)| at < function.at);
        for window in tokens[first..].windows(3).take_while(|window| window[1].1 <= last) {
            let [(before, _), (Name(name), at), (after, _)] = window else { continue };
            let is_variable = !matches!(before, Symbol("." | "?.")) && !matches!(after, Symbol("(" | "()" | ":"));
            if is_variable && namesakes.contains(name) {
                insertions.push(Insertion { at: at + name.len(), text: renamed("") });
            }
        }
    }
    insertions
}

/// In `map(sign)`, where the script has its own `sign`, this puts a function with an unused name, which only calls the
/// script's. The definitions of such functions are added at `end`.
pub fn stand_ins(syntax: &Syntax, constants: &HashSet<String>, end: At) -> Vec<Insertion> {
    let has_namesake = |name: &str| syntax.functions.iter().any(|function| function.name == name) && is_taken(name);
    let top_level = (syntax.top_level.iter().collect(), &[][..]);
    let functions = syntax.functions.iter().map(|function| (vec![&function.body], &function.parameters[..]));
    let mut insertions = Vec::new();
    let mut names = BTreeSet::new();
    for (body, parameters) in functions.chain([top_level]) {
        let locals = locals_of(parameters, &body);
        let mut note = |expr: &Expr| {
            let (name, at) = match &expr.kind {
                Kind::Variable(name) if !locals.contains(name) && !constants.contains(name) => (name, expr.at),
                Kind::Call(maker, arguments) if maker == "Fn" => match &arguments[..] {
                    [Expr { kind: Kind::Text(name), at }] => (name, at + 1),
                    _ => return,
                },
                _ => return,
            };
            if has_namesake(name) {
                insertions.push(Insertion { at: at + name.len(), text: stand_in("") });
                names.insert(name.clone());
            }
        };
        body.iter().for_each(|statement| statement.walk(&mut note));
    }
    insertions.sort_by_key(|insertion| insertion.at);
    insertions.dedup_by_key(|insertion| insertion.at);
    let replaced =
        syntax.functions.iter().filter(|function| function.receiver.is_none() && names.contains(&function.name));
    insertions.extend(replaced.map(|function| Insertion { at: end, text: definition_of_stand_in(function) }));
    insertions
}

fn stand_in(function: &str) -> String {
    suffixed(function, 2 * limits::SCRIPT_FILES + 1)
}

fn definition_of_stand_in(function: &Function) -> String {
    let parameters = function.parameters.join(", ");
    let receiver = if function.body.own_this().is_some() { "this." } else { "" };
    format!("\nfn {}({parameters}) {{ {receiver}{}({parameters}) }}", stand_in(&function.name), function.name)
}
