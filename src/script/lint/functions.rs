//! The functions that a script can call, and what to say of a call that fits none.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;
use crate::script::link::plain;
use crate::script::syntax::Syntax;
use crate::text::counted;

pub struct Functions<'a> {
    syntax: &'a Syntax,
    /// The library's functions, each with its parameter counts.
    natives: BTreeMap<String, BTreeSet<usize>>,
    own_names: BTreeSet<&'a str>,
}

impl<'a> Functions<'a> {
    pub fn new(syntax: &'a Syntax, native_list: Vec<(String, usize)>) -> Self {
        let mut natives: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        for (name, arity) in native_list {
            natives.entry(name).or_default().insert(arity);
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

    /// `arity` counts a method's receiver.
    pub fn is_native(&self, name: &str, arity: usize) -> bool {
        self.natives.get(name).is_some_and(|arities| arities.contains(&arity))
    }

    /// `given` does not count a method's receiver.
    pub fn no_match(&self, flat_name: &str, given: usize, is_method: bool) -> Error {
        let name = plain(flat_name);
        let miscalled = Error::script(format!("`{name}` is called with {}", counted(given as u64, "argument")));
        if let Some(function) = self.syntax.functions.iter().find(|function| plain(&function.name) == name) {
            let receiver = if function.receiver.is_some() { "value." } else { "" };
            let parameters = plain(&function.parameters.join(", "));
            return miscalled.help(format!("it is defined as `{receiver}{name}({parameters})`"));
        }
        if name == "weighted" {
            return miscalled.help("write `.weighted(w)`");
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

pub fn is_operator(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
