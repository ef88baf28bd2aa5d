//! The functions that a script can call, and the error messages for calls that match none of them.

use std::collections::BTreeSet;

use plotwright_core::text::counted;
use plotwright_core::{Error, Primitive};
use rhai::EvalAltResult;

use crate::load::data::{LOAD, misplaced_load};
use crate::sandbox::engine::{Arities, FUNCTIONS, HOST_METHODS};
use crate::{Expr, Kind, LoadedScript, Syntax, plain};

pub struct Functions<'a> {
    syntax: &'a Syntax,
    /// The built-in functions: Rhai's library, and the methods of `board`, `step` and `turn`.
    natives: Arities,
    own_names: BTreeSet<&'a str>,
}

impl<'a> Functions<'a> {
    pub fn new(syntax: &'a Syntax, primitives: &[Primitive]) -> Self {
        let mut natives = FUNCTIONS.clone();
        for (name, arities) in HOST_METHODS {
            natives.entry(name.to_owned()).or_default().extend(arities);
        }
        for primitive in primitives {
            if let Some(arity) = primitive.value_type.arity() {
                natives.entry(primitive.name.to_string()).or_default().insert(arity + 1);
            }
        }
        let own_names = syntax.functions.iter().map(|function| function.name.as_str()).collect();
        Self { syntax, natives, own_names }
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.own_names.contains(name)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.natives.contains_key(name) || self.is_own(name)
    }

    /// Whether a built-in function has this name and arity. The receiver of a method counts as an argument.
    pub fn is_native(&self, name: &str, arity: usize) -> bool {
        self.natives.get(name).is_some_and(|arities| arities.contains(&arity))
    }

    /// The error for a call that matches no function. `given` counts the arguments, without a method's receiver.
    pub fn no_match(&self, flat_name: &str, given: usize, is_method: bool) -> Error {
        let name = plain(flat_name);
        let miscalled = Error::script(format!("`{name}` is called with {}", counted(given as u64, "argument")));
        if let Some(function) = self.syntax.functions.iter().find(|function| plain(&function.name) == name) {
            if function.name != flat_name && function.parameters.len() == given && function.receiver.is_none() {
                return Error::script(format!("unknown function `{name}`"))
                    .help(format!("a function of an imported file is called as `alias::{name}(..)`"));
            }
            let receiver = if function.receiver.is_some() { "value." } else { "" };
            let parameters = plain(&function.parameters.join(", "));
            return miscalled.help(format!("it is defined as `{receiver}{name}({parameters})`"));
        }
        if name == "zip" {
            return miscalled.help("it needs a closure that joins two items, as in `a.zip(b, |x, y| x * y)`");
        }
        if name == "weighted" {
            return miscalled.help("write `.weighted(w)`");
        }
        if name == "range" && given == 1 && !is_method {
            return miscalled.help("write `0..n`");
        }
        if ["rand", "random"].contains(&name.as_str()) {
            return Error::script(format!("unknown function `{name}`"))
                .help("there are `rand_float()`, `rand_int(low, high)` and `pick(array)`");
        }
        if name == LOAD && !is_method {
            return misplaced_load();
        }
        if let Some(arities) = self.natives.get(flat_name) {
            let wanted = arities.iter().filter_map(|arity| arity.checked_sub(is_method.into()));
            let wanted: Vec<String> = wanted.map(|count| count.to_string()).collect();
            return miscalled.help(format!("it takes {}", wanted.join(" or ")));
        }
        let own = self.own_names.iter().map(|name| plain(name));
        let natives = self.natives.keys().filter(|name| !name.contains('$')).cloned();
        Error::script(format!("unknown function `{name}`")).suggest(&name, own.chain(natives))
    }
}

/// Whether this name is an operator or a function of the interpreter's library.
pub fn is_in_library(name: &str) -> bool {
    FUNCTIONS.contains_key(name) || is_operator(name)
}

pub fn is_operator(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Explains a failure of the script's top level, if the cause was a call to an unknown function. The name check would
/// report it too, but that check runs only after the top level has succeeded.
pub fn unknown_function(script: &LoadedScript, fault: &EvalAltResult) -> Option<Error> {
    if !matches!(fault.unwrap_inner(), EvalAltResult::ErrorFunctionNotFound(..)) {
        return None;
    }
    let at = script.runnable.locate(fault)?;
    let functions = Functions::new(&script.syntax, &[]);
    let mut error = None;
    script.syntax.any(&mut |expr| {
        if expr.at == at {
            error = missing_callee(&functions, expr);
        }
        error.is_some()
    });
    Some(script.linked.place(error?, at))
}

fn missing_callee(functions: &Functions<'_>, expr: &Expr) -> Option<Error> {
    let (Kind::Call(name, arguments) | Kind::Method(name, arguments)) = &expr.kind else { return None };
    let is_method = matches!(expr.kind, Kind::Method(..));
    let given = arguments.len() - usize::from(is_method);
    let is_own = !functions.syntax.overloads(name, given).is_empty();
    let exists = is_own || is_operator(name) || functions.is_native(name, arguments.len());
    (!exists).then(|| functions.no_match(name, given, is_method))
}
