//! Side-effect analysis: which variables an expression may mutate, and whether it may draw random numbers.

use std::collections::HashSet;

use plotwright_language::{Expr, Function, Kind, RANDOM_FUNCTIONS, Syntax};

use super::state::{Flow, Stop};

/// The built-in functions that the compiler supports and that mutate their first argument.
pub const MUTATORS: [&str; 14] = [
    "push", "pop", "shift", "pad", "clear", "sort", "reverse", "remove", "insert", "truncate", "append", "retain",
    "shuffle", "sort_by",
];

/// The variable that this AST node mutates, not counting its subexpressions.
pub fn changed_variable<'a>(expr: &'a Expr, syntax: &Syntax) -> Option<&'a str> {
    changing_method(expr, syntax).map(|(variable, _)| variable).or_else(|| changed_by_host(expr, syntax))
}

/// For a call like `state.place(cell)` of a script method that may mutate `this`, returns the variable and the method.
pub fn changing_method<'a, 's>(expr: &'a Expr, syntax: &'s Syntax) -> Option<(&'a str, &'s Function)> {
    own_method_on_variable(expr, syntax).filter(|&(_, method)| changes_this(&method.body, syntax, &mut vec![method]))
}

fn own_method_on_variable<'a, 's>(expr: &'a Expr, syntax: &'s Syntax) -> Option<(&'a str, &'s Function)> {
    let Kind::Method(name, arguments) = &expr.kind else { return None };
    let Kind::Variable(variable) = &arguments[0].kind else { return None };
    match syntax.overloads(name, arguments.len() - 1) {
        [function] if function.receiver.is_none() => Some((variable, function)),
        _ => None,
    }
}

/// Whether `expr` may mutate `this`. `seen` lists the functions already visited, which stops infinite recursion.
fn changes_this<'s>(expr: &Expr, syntax: &'s Syntax, seen: &mut Vec<&'s Function>) -> bool {
    if matches!(expr.kind, Kind::Closure(..)) {
        return false;
    }
    if let Some(("this", function)) = own_method_on_variable(expr, syntax)
        && !seen.iter().any(|&known| std::ptr::eq(known, function))
    {
        seen.push(function);
        if changes_this(&function.body, syntax, seen) {
            return true;
        }
    }
    let is_for_each = matches!(&expr.kind, Kind::Call(name, _) | Kind::Method(name, _) if name == "for_each");
    if !is_for_each && changed_by_host(expr, syntax) == Some("this") {
        return true;
    }
    expr.children().into_iter().any(|part| changes_this(part, syntax, seen))
}

/// The variable that this node mutates by an assignment or through a built-in function.
fn changed_by_host<'a>(expr: &'a Expr, syntax: &Syntax) -> Option<&'a str> {
    match &expr.kind {
        Kind::Assign(_, target, _) => target.root_variable(),
        Kind::Call(name, arguments) | Kind::Method(name, arguments) => {
            let changes_items = || {
                name == "for_each" && arguments[1..].iter().any(|closure| changed_in(closure, syntax).contains("this"))
            };
            let receiver = arguments.first()?;
            let arity = arguments.len() - usize::from(matches!(expr.kind, Kind::Method(..)));
            let is_mutator = MUTATORS.contains(&name.as_str()) && syntax.function(name, arity).is_none();
            if is_mutator || changes_items() { receiver.root_variable() } else { None }
        }
        _ => None,
    }
}

/// Whether `change` takes an item off an array that its statement names nowhere else, as in `hand[i] = deck.pop()`.
/// Nothing can then tell when that happens. `body` is that of the function which holds it.
pub fn is_lone_pop(change: &Expr, variable: &str, body: &Expr) -> bool {
    let Kind::Method(name, arguments) = &change.kind else { return false };
    let holds_it = |expr: &&Expr| expr.any(&mut |part| std::ptr::eq(part, change));
    let (mut statement, mut inner) = (None, body);
    while let Some(part) = inner.children().into_iter().find(holds_it) {
        // A block that is itself an operand, such as a branch of an `if`, is part of the outer statement.
        let is_list = matches!(inner.kind, Kind::Block(_) | Kind::For(_) | Kind::Loop(_) | Kind::If(_));
        if statement.is_none() && !is_list {
            statement = Some(inner);
        }
        inner = part;
    }
    let mut mentions = 0;
    statement.iter().for_each(|it| {
        it.walk(&mut |part| mentions += usize::from(matches!(&part.kind, Kind::Variable(own) if own == variable)))
    });
    ["pop", "shift"].contains(&name.as_str())
        && matches!(arguments[..], [Expr { kind: Kind::Variable(_), .. }])
        && mentions == 1
}

/// The names that are assigned to anywhere in a body.
pub fn changed_in<'a>(body: &'a Expr, syntax: &Syntax) -> HashSet<&'a str> {
    let mut changed = HashSet::new();
    body.walk(&mut |expr| match &expr.kind {
        // Assume that `for_each` mutates its receiver, which avoids walking nested closures repeatedly.
        Kind::Method(name, arguments) | Kind::Call(name, arguments) if name == "for_each" => {
            changed.extend(arguments.first().and_then(Expr::root_variable).filter(|&root| root != "this"));
        }
        _ => changed.extend(changed_variable(expr, syntax)),
    });
    changed
}

/// The names of the functions that may draw random numbers.
pub fn random_functions(syntax: &Syntax) -> HashSet<&str> {
    let mut random_functions: HashSet<&str> = RANDOM_FUNCTIONS.into_iter().chain(["sample"]).collect();
    loop {
        let is_new = |name: &str, body: &Expr| !random_functions.contains(name) && draws(body, &random_functions);
        let found = syntax.functions.iter().filter(|function| is_new(&function.name, &function.body));
        let found: Vec<&str> = found.map(|function| function.name.as_str()).collect();
        if found.is_empty() {
            return random_functions;
        }
        random_functions.extend(found);
    }
}

fn draws(expr: &Expr, random_functions: &HashSet<&str>) -> bool {
    expr.any(&mut |part| match &part.kind {
        Kind::Call(name, _) | Kind::Method(name, _) | Kind::Variable(name) => random_functions.contains(name.as_str()),
        _ => false,
    })
}

/// Refuses a chain like `a[i].f(x)[j]` whose evaluation order is observable. Rhai evaluates the indexes and arguments
/// before `a`, in its own order, which matters only if one of them exits early or two of them draw random numbers.
pub fn check_evaluation_order(body: &Expr, random_functions: &HashSet<&str>) -> Flow<()> {
    let mut outcome = Ok(());
    body.any(&mut |expr| {
        let parts = expr.children();
        let is_link = matches!(expr.kind, Kind::Index(..) | Kind::Method(..)) && parts.len() > 1;
        if !is_link || matches!(parts[0].kind, Kind::Variable(_)) {
            return false;
        }
        let is_drawn =
            |part: &&Expr| !matches!(part.kind, Kind::Closure(..) | Kind::Variable(_)) && draws(part, random_functions);
        if leaves_early(expr) {
            let what = "`return`, `break` or `continue` in the middle of a chain of indexes and methods";
            outcome = Err(Stop::Unsupported(what.to_owned(), Some(expr.at)));
        } else if parts[1..].iter().any(is_drawn) && draws(parts[0], random_functions) {
            let what = "two random draws in one chain of indexes and methods";
            outcome = Err(Stop::Unsupported(what.to_owned(), Some(expr.at)));
        }
        outcome.is_err()
    });
    outcome
}

fn leaves_early(expr: &Expr) -> bool {
    match expr.kind {
        Kind::Return(_) | Kind::Break(_) | Kind::Continue => true,
        Kind::Closure(..) => false,
        _ => expr.children().into_iter().any(leaves_early),
    }
}
