//! Collects every name that a script uses, without the suffixes that linking adds.

use std::collections::HashSet;

use crate::syntax::tree::CALL_IN_CALLERS_SCOPE;
use crate::{Expr, Kind, Syntax, plain};

#[derive(Default)]
pub struct Mentions {
    pub variables: HashSet<String>,
    pub calls: HashSet<String>,
    /// Every property name and string literal.
    pub words: HashSet<String>,
    /// The properties that might be primitives: those read from anything but `turn`, `rival`, `w` or `this`.
    pub possible_primitives: HashSet<String>,
    /// The map keys that the script writes. They may hold closures, so `x.key()` may be a valid call.
    pub keys: HashSet<String>,
    /// Whether the script indexes `w` with a computed key, as in `w[name]`, and so may read any weight.
    pub has_computed_key: bool,
    /// The flat names of the functions that are called as `f!()`, which lets them see their caller's variables.
    pub called_in_callers_scope: HashSet<String>,
}

impl Mentions {
    pub fn of(syntax: &Syntax) -> Self {
        let mut mentions = Self::default();
        for root in syntax.roots() {
            root.walk(&mut |expr| mentions.note(expr));
        }
        mentions
    }

    fn note(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Variable(name) => _ = self.variables.insert(plain(name)),
            Kind::Call(name, _) | Kind::Method(name, _) => _ = self.calls.insert(plain(name)),
            Kind::Property(base, word) => {
                self.words.insert(plain(word));
                let has_no_primitives = |name: &str| ["turn", "rival", "w", "this"].contains(&name);
                if !matches!(&base.kind, Kind::Variable(name) if has_no_primitives(name)) {
                    self.possible_primitives.insert(plain(word));
                }
            }
            Kind::Text(word) => _ = self.words.insert(plain(word)),
            Kind::Other(CALL_IN_CALLERS_SCOPE, call) => {
                if let Kind::Call(name, _) = &call[0].kind {
                    self.called_in_callers_scope.insert(name.clone());
                }
            }
            Kind::Map(entries) => {
                let callable =
                    entries.iter().filter(|entry| !matches!(entry.value.kind, Kind::Int(_) | Kind::Float(_)));
                self.keys.extend(callable.map(|entry| entry.key.clone()));
            }
            Kind::Assign(_, target, _) => {
                if let Kind::Property(_, key) = &target.kind {
                    self.keys.insert(key.clone());
                }
            }
            Kind::Index(base, key) => {
                let is_on_weights = matches!(&base.kind, Kind::Variable(name) if name == "w");
                self.has_computed_key |= is_on_weights && !matches!(key.kind, Kind::Text(_));
            }
            _ => {}
        }
    }
}
