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
const MUTATING: [&str; 28] = [
    "append", "chop", "clear", "crop", "dedup", "drain", "fill_with", "insert", "make_lower", "make_upper", "mixin",
    "pad", "pop", "push", "remove", "replace", "retain", "reverse", "set", "set_bit", "set_bits", "shift", "sort",
    "sort_by", "sort_desc", "splice", "trim", "truncate",
];
/// The methods of Rhai's library that call a closure, and do not mutate their receiver.
const HIGHER_ORDER: [&str; 12] =
    ["all", "call", "filter", "find", "find_map", "for_each", "index_of", "map", "reduce", "reduce_rev", "some", "zip"];

pub fn wrappers(syntax: &Syntax, constants: &HashSet<String>) -> Vec<Insertion> {
    let mut wrappers = BTreeMap::new();
    let top_level: Vec<&Expr> = syntax.top_level.iter().collect();
    Scope::new(constants, &[], &top_level).find(&top_level, syntax, &mut wrappers);
    for function in &syntax.functions {
        Scope::new(constants, &function.parameters, &[&function.body]).find(&[&function.body], syntax, &mut wrappers);
    }
    wrappers.into_values().flatten().collect()
}

/// The local variables of a function that its closures capture.
pub fn captured_locals(function: &Function) -> HashSet<String> {
    let no_constants = HashSet::new();
    let scope = Scope::new(&no_constants, &function.parameters, &[&function.body]);
    &scope.locals & &scope.read_by_closures
}

/// The names of the parameters, and of every variable that is declared in `body`.
pub fn locals_of(parameters: &[String], body: &[&Expr]) -> HashSet<String> {
    Scope::new(&HashSet::new(), parameters, body).locals
}

/// The variables of one function, or of the top level.
struct Scope<'a> {
    constants: &'a HashSet<String>,
    locals: HashSet<String>,
    read_by_closures: HashSet<String>,
}

impl<'a> Scope<'a> {
    fn new(constants: &'a HashSet<String>, parameters: &[String], body: &[&Expr]) -> Self {
        let mut scope = Self { constants, locals: HashSet::new(), read_by_closures: HashSet::new() };
        scope.locals.extend(parameters.iter().cloned());
        scope.locals.insert("this".to_owned());
        for statement in body {
            statement.walk(&mut |expr| scope.note(expr));
        }
        scope
    }

    fn note(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Let(name, _) | Kind::Try(_, Some(name), _) => {
                self.locals.insert(name.clone());
            }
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

    fn find(&self, body: &[&Expr], syntax: &Syntax, wrappers: &mut BTreeMap<At, [Insertion; 2]>) {
        for statement in body {
            statement.walk(&mut |expr| {
                let Kind::Method(method, arguments) = &expr.kind else { return };
                let (root, first_method) = start_of_chain(expr);
                let Kind::Variable(name) = &root.kind else { return };
                let may_change = first_method.is_some_and(|first| may_change_receiver(first, syntax));
                let is_own = !syntax.overloads(method, arguments.len() - 1).is_empty();
                let may_call = is_own || HIGHER_ORDER.contains(&method.as_str()) || MUTATING.contains(&method.as_str());
                let is_constant =
                    (!self.locals.contains(name) || name.contains(SUFFIX)) && self.constants.contains(&plain(name));
                let function = if may_change && is_constant {
                    READ_ONLY
                } else if !may_change && may_call && self.read_by_closures.contains(name) {
                    COPY
                } else {
                    return;
                };
                let open = Insertion { at: root.at, text: format!("{function}(") };
                wrappers.insert(root.at, [open, Insertion { at: root.at + name.len(), text: ")".to_owned() }]);
            });
        }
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
