//! Rhai's closures do not capture a variable that is named as a function is, such as the `view` of `guess(view, seat)`.
//!
//! So the interpreter runs a text in which such a variable has another name. Nothing else sees that text.

use super::receivers::captured_locals;
use super::runnable::Insertion;
use crate::limits;
use crate::script::syntax::names::suffixed;
use crate::script::syntax::tokens::Token::{self, Name, Symbol};
use crate::script::syntax::tree::{At, Syntax};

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
