//! A script whose files are linked and whose top level has run. Nothing in it has been checked yet.

use std::sync::Arc;

use rhai::{AST, EvalAltResult};

use super::constants::{self, Constants};
use super::link::Linked;
use super::receivers;
use super::units::Unit;
use crate::script::sandbox::{engine, faults, meter, prints};
use crate::script::syntax::internals::{self, Parsed};
use crate::script::syntax::names::plain;
use crate::script::syntax::tokens::Offsets;
use crate::script::syntax::tree::{At, Expr, Kind, Syntax};
use crate::{Error, Result};

pub struct LoadedScript {
    /// The one named is last.
    pub units: Vec<Unit>,
    pub linked: Linked,
    pub syntax: Syntax,
    pub ast: AST,
    pub has_closures: bool,
    /// Empty until the top level has run.
    pub constants: Arc<Constants>,
    /// What the top level printed.
    pub prints: Vec<String>,
    offsets: Offsets,
}

/// Where a constant, or a key inside it, is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KeyPlace {
    /// How many keys of the path were found.
    depth: usize,
    at: At,
}

impl LoadedScript {
    /// Recurses as deeply as the script nests, so it belongs on a thread with a large stack.
    pub fn link(units: Vec<Unit>, mistakes: &mut Vec<Error>) -> Result<Self> {
        let linked = Linked::new(&units, mistakes)?;
        let mut offsets = Offsets::new(&linked.text);
        let mut parsed = parse(&linked.text, &offsets, &linked)?;
        let syntax = internals::syntax(&parsed, &offsets);
        if let Some(wrapped) = receivers::wrap(&linked.text, &syntax, &units) {
            parsed = parse(&wrapped.text, &wrapped.offsets, &linked)?;
            offsets = wrapped.offsets;
        }
        let has_closures = syntax.any(&mut |expr| matches!(expr.kind, Kind::Closure(..)));
        let constants = Arc::default();
        Ok(Self { units, linked, syntax, ast: parsed.ast, has_closures, constants, prints: Vec::new(), offsets })
    }

    pub fn run_top_level(&mut self) -> Result<(), Box<EvalAltResult>> {
        meter::start_decision();
        self.constants = Arc::new(constants::evaluate(&self.ast, &self.units, self.has_closures)?);
        self.prints = prints::take_prints();
        Ok(())
    }

    /// Frees what only checking and compiling need.
    pub fn drop_syntax(&mut self) {
        self.syntax = Syntax::default();
        for unit in &mut self.units {
            unit.tokens = Vec::new();
        }
    }

    /// The innermost place known for a fault of the interpreter's.
    pub fn locate_fault(&self, fault: &EvalAltResult) -> Option<At> {
        self.offsets.of(faults::position(fault))
    }

    pub fn fault_error(&self, fault: &EvalAltResult, otherwise: Option<At>) -> Error {
        self.place_if_known(faults::run_error(fault), self.locate_fault(fault).or(otherwise))
    }

    /// Places an error at a constant, or at a key inside it: `["PLOTS", "dig", "holes"]`.
    pub fn place_at_key(&self, error: Error, path: &[&str]) -> Error {
        self.place_if_known(error, self.find_key(path))
    }

    /// Of the definitions that go deepest, the last.
    pub fn find_key(&self, path: &[&str]) -> Option<At> {
        let places = self.syntax.top_level.iter().filter_map(|statement| follow_keys(statement, path));
        places.max().map(|place| place.at)
    }

    /// Whether `at` lies in the script itself, and not in a parent or an import.
    pub fn is_in_own_file(&self, at: At) -> bool {
        self.linked.locate(at).file + 1 == self.units.len()
    }

    fn place_if_known(&self, error: Error, at: Option<At>) -> Error {
        match at {
            Some(at) => self.linked.place(error, at),
            None => self.linked.attribute(error),
        }
    }
}

fn follow_keys(statement: &Expr, path: &[&str]) -> Option<KeyPlace> {
    let Kind::Let(name, value) = &statement.kind else { return None };
    if plain(name) != path[0] {
        return None;
    }
    let mut place = KeyPlace { depth: 0, at: statement.at };
    let mut value: &Expr = value;
    for key in &path[1..] {
        let Kind::Map(entries) = &value.kind else { break };
        let Some(entry) = entries.iter().find(|entry| entry.key == *key) else { break };
        place = KeyPlace { depth: place.depth + 1, at: entry.at };
        value = &entry.value;
    }
    Some(place)
}

fn parse(text: &str, offsets: &Offsets, linked: &Linked) -> Result<Parsed> {
    internals::parse(engine::parser(), text, offsets).map_err(|error| {
        let message = plain(&error.err_type().to_string());
        linked.place(Error::script(message), offsets.of(error.position()).unwrap_or(0))
    })
}
