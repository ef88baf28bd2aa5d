//! Works around two problems with the receiver of a method call, such as the `a` of `a.push(1)`.
//!
//! - Functions get copies of the constants, so a method that mutates one would silently do nothing.
//! - Rhai locks a captured variable while one of its methods runs, so a closure given to that method could not read it.
//!
//! Such a receiver is wrapped in a call that makes it read-only or copies it, but only in the interpreter's text.

use std::collections::{BTreeMap, HashSet};

use super::runnable::Insertion;
use crate::sandbox::engine::{COPY, READ_ONLY};
use crate::{At, Expr, Function, Kind, SUFFIX, Syntax, plain};

/// The methods of Rhai's library that mutate their receiver.
#[rustfmt::skip]
const MUTATING: [&str; 29] = [
    "append", "chop", "clear", "crop", "dedup", "drain", "fill_with", "insert", "make_lower", "make_upper", "mixin",
    "pad", "pop", "push", "remove", "replace", "retain", "reverse", "set", "set_bit", "set_bits", "shift", "shuffle",
    "sort", "sort_by", "sort_desc", "splice", "trim", "truncate",
];
/// The methods of Rhai's library that call a closure, and do not mutate their receiver.
const HIGHER_ORDER: [&str; 12] =
    ["all", "call", "filter", "find", "find_map", "for_each", "index_of", "map", "reduce", "reduce_rev", "some", "zip"];

pub fn wrappers(syntax: &Syntax, constants: &HashSet<String>) -> Vec<Insertion> {
    let mut wrappers = BTreeMap::new();
    for scope in Scope::all_in(syntax) {
        scope.walk(|expr| wrappers.extend(scope.wrapper_for(expr, syntax, constants)));
    }
    wrappers.into_values().flatten().collect()
}

/// The code and the variables of one function, or of the top level.
pub struct Scope<'a> {
    body: &'a [Expr],
    /// The names of the parameters, and of every variable that is declared in `body`.
    pub locals: HashSet<String>,
    pub read_by_closures: HashSet<String>,
}

impl<'a> Scope<'a> {
    pub fn all_in(syntax: &'a Syntax) -> impl Iterator<Item = Self> {
        [Self::new(&[], &syntax.top_level)].into_iter().chain(syntax.functions.iter().map(Self::of))
    }

    pub fn of(function: &'a Function) -> Self {
        Self::new(&function.parameters, std::slice::from_ref(&function.body))
    }

    pub fn walk(&self, mut visit: impl FnMut(&Expr)) {
        self.body.iter().for_each(|statement| statement.walk(&mut visit));
    }

    fn new(parameters: &[String], body: &'a [Expr]) -> Self {
        let locals = parameters.iter().cloned().chain(["this".to_owned()]).collect();
        let mut scope = Self { body, locals, read_by_closures: HashSet::new() };
        body.iter().for_each(|statement| statement.walk(&mut |expr| scope.note(expr)));
        scope
    }

    fn note(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Let(name, _) | Kind::Try(_, Some(name), _) => _ = self.locals.insert(name.clone()),
            Kind::For(each) => self.locals.extend(each.counter.iter().chain([&each.variable]).cloned()),
            Kind::Closure(parameters, body) => {
                self.locals.extend(parameters.iter().cloned());
                body.walk(&mut |inner| {
                    if let Kind::Variable(name) = &inner.kind
                        && name != "this"
                        && !parameters.contains(name)
                    {
                        self.read_by_closures.insert(name.clone());
                    }
                });
            }
            _ => {}
        }
    }

    /// If `expr` is a method call whose receiver must be wrapped, returns the receiver's offset and the insertions.
    fn wrapper_for(&self, expr: &Expr, syntax: &Syntax, constants: &HashSet<String>) -> Option<(At, [Insertion; 2])> {
        let Kind::Method(method, arguments) = &expr.kind else { return None };
        let (root, first_method) = start_of_chain(expr);
        let Kind::Variable(name) = &root.kind else { return None };
        let may_change = first_method.is_some_and(|first| may_change_receiver(first, syntax));
        let is_own = !syntax.overloads(method, arguments.len() - 1).is_empty();
        let may_call = is_own || HIGHER_ORDER.contains(&method.as_str()) || MUTATING.contains(&method.as_str());
        let is_constant = (!self.locals.contains(name) || name.contains(SUFFIX)) && constants.contains(&plain(name));
        let function = if may_change && is_constant {
            READ_ONLY
        } else if !may_change && may_call && self.read_by_closures.contains(name) {
            COPY
        } else {
            return None;
        };
        let open = Insertion { at: root.at, text: format!("{function}(") };
        Some((root.at, [open, Insertion { at: root.at + name.len(), text: ")".to_owned() }]))
    }
}

/// For `a.b[i].f().g()`, returns `a` and the call of `f`, which is the only call that could mutate `a`.
fn start_of_chain(mut expr: &Expr) -> (&Expr, Option<&Expr>) {
    let mut first_method = None;
    loop {
        expr = match &expr.kind {
            Kind::Property(base, _) | Kind::Index(base, _) => base,
            Kind::Method(_, arguments) => {
                first_method = Some(expr);
                &arguments[0]
            }
            _ => return (expr, first_method),
        };
    }
}

fn may_change_receiver(call: &Expr, syntax: &Syntax) -> bool {
    let Kind::Method(name, arguments) = &call.kind else { return false };
    let overloads = syntax.overloads(name, arguments.len() - 1);
    MUTATING.contains(&name.as_str())
        || overloads.iter().any(|function| may_change_this(&function.body, syntax))
        || (name == "for_each" && arguments[1..].iter().any(|closure| may_change_this(closure, syntax)))
}

fn may_change_this(body: &Expr, syntax: &Syntax) -> bool {
    body.any(&mut |expr| match &expr.kind {
        Kind::Assign(_, target, _) => target.root_variable() == Some("this"),
        Kind::Method(name, arguments) | Kind::Call(name, arguments) => {
            let is_own = !syntax.overloads(name, arguments.len().saturating_sub(1)).is_empty();
            let is_on_this = arguments.first().and_then(Expr::root_variable) == Some("this");
            is_on_this && (is_own || name == "for_each" || MUTATING.contains(&name.as_str()))
        }
        _ => false,
    })
}
