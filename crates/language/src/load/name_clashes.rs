//! Works around two ways in which Rhai confuses things that have the same name.
//!
//! - A closure does not capture a variable that has a function's name, such as the `view` of `guess(view, seat)`.
//! - `map(sign)` calls the library's `sign`, even if the script defines its own.
//!
//! Such variables and functions are renamed, but only in the text that the interpreter runs.

use std::collections::{BTreeSet, HashSet};

use plotwright_core::limits;

use super::receivers::Scope;
use super::runnable::Insertion;
use crate::syntax::names::suffixed;
use crate::syntax::tokens::Token;
use crate::syntax::tokens::Token::{Name, Symbol};
use crate::{At, Expr, Function, Kind, Syntax, is_taken};

/// Gives a variable a name that cannot clash, by adding the suffix of a file index that no real file has.
pub fn renamed(variable: &str) -> String {
    suffixed(variable, 2 * limits::SCRIPT_FILES)
}

/// Renames each captured variable that has a function's name. `tokens` are the tokens of the linked text.
pub fn renamings(syntax: &Syntax, tokens: &[(Token, At)]) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    for function in &syntax.functions {
        let scope = Scope::of(function);
        let mut clashing = &scope.locals & &scope.read_by_closures;
        clashing.retain(|name| syntax.functions.iter().any(|other| other.name == *name));
        if clashing.is_empty() {
            continue;
        }
        let mut last = function.at;
        function.body.walk(&mut |expr| last = last.max(expr.at));
        let first = tokens.partition_point(|&(_, at)| at < function.at);
        for window in tokens[first..].windows(3).take_while(|window| window[1].1 <= last) {
            let [(before, _), (Name(name), at), (after, _)] = window else { continue };
            let is_variable = !matches!(before, Symbol("." | "?.")) && !matches!(after, Symbol("(" | "()" | ":"));
            if is_variable && clashing.contains(name) {
                insertions.push(Insertion { at: at + name.len(), text: renamed("") });
            }
        }
    }
    insertions
}

/// Redirects a function pointer such as the `sign` of `map(sign)`, if both the script and the library define it, to a
/// uniquely named function that calls the script's. The definitions of these forwarders are inserted at `end`.
pub fn forwarders(syntax: &Syntax, constants: &HashSet<String>, end: At) -> Vec<Insertion> {
    let shadows_built_in = |name: &str| syntax.functions.iter().any(|function| function.name == name) && is_taken(name);
    let mut insertions = Vec::new();
    let mut names = BTreeSet::new();
    for scope in Scope::all_in(syntax) {
        scope.walk(|expr| {
            let (name, at) = match &expr.kind {
                Kind::Variable(name) if !scope.locals.contains(name) && !constants.contains(name) => (name, expr.at),
                Kind::Call(maker, arguments) if maker == "Fn" => match &arguments[..] {
                    [Expr { kind: Kind::Text(name), at }] => (name, at + 1),
                    _ => return,
                },
                _ => return,
            };
            if shadows_built_in(name) {
                insertions.push(Insertion { at: at + name.len(), text: forwarder_name("") });
                names.insert(name.clone());
            }
        });
    }
    insertions.sort_by_key(|insertion| insertion.at);
    insertions.dedup_by_key(|insertion| insertion.at);
    let replaced =
        syntax.functions.iter().filter(|function| function.receiver.is_none() && names.contains(&function.name));
    insertions.extend(replaced.map(|function| Insertion { at: end, text: forwarder_definition(function) }));
    insertions
}

fn forwarder_name(function: &str) -> String {
    suffixed(function, 2 * limits::SCRIPT_FILES + 1)
}

fn forwarder_definition(function: &Function) -> String {
    let parameters = function.parameters.join(", ");
    let receiver = if function.body.own_this().is_some() { "this." } else { "" };
    format!("\nfn {}({parameters}) {{ {receiver}{}({parameters}) }}", forwarder_name(&function.name), function.name)
}
