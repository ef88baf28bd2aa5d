//! Lets a range index an array, as in `cards[0..5]`, which Rhai allows only for strings and integers.
//!
//! The interpreter's text gets a call before the bracket. That call wraps an array, and leaves any other value alone.

use std::collections::HashSet;

use super::runnable::Insertion;
use crate::sandbox::arrays::SLICEABLE;
use crate::syntax::tokens::Token;
use crate::{At, Expr, Kind, Syntax};

/// Whether an index is written as a range.
pub fn is_slice(index: &Expr) -> bool {
    matches!(&index.kind, Kind::Call(operator, _) if operator.starts_with(".."))
}

/// `tokens` are the tokens of the linked text.
pub fn insertions(syntax: &Syntax, tokens: &[(Token, At)]) -> Vec<Insertion> {
    // A range of an integer's bits or of a string may be assigned to, and must then stay as it is.
    let mut targets = HashSet::new();
    let mut insertions = Vec::new();
    for root in syntax.roots() {
        root.walk(&mut |expr| match &expr.kind {
            Kind::Assign(_, target, _) => _ = targets.insert(std::ptr::from_ref::<Expr>(target)),
            Kind::Index(_, index) if is_slice(index) && !targets.contains(&std::ptr::from_ref(expr)) => {
                let before = &tokens[..tokens.partition_point(|&(_, at)| at < index.at)];
                insertions.extend(open_bracket(before).map(|at| Insertion { at, text: format!(".{SLICEABLE}()") }));
            }
            _ => {}
        });
    }
    insertions.sort_by_key(|insertion| insertion.at);
    insertions.dedup_by_key(|insertion| insertion.at);
    insertions
}

/// The last `[` that has not been closed.
fn open_bracket(tokens: &[(Token, At)]) -> Option<At> {
    let mut closed = 0;
    for (token, at) in tokens.iter().rev() {
        match token {
            Token::Symbol("[") if closed == 0 => return Some(*at),
            Token::Symbol("?[") if closed == 0 => return None,
            Token::Symbol("[" | "?[") => closed -= 1,
            Token::Symbol("]") => closed += 1,
            _ => {}
        }
    }
    None
}
