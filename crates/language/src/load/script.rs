//! A script whose files are linked and whose top level has run. Nothing in it has been checked yet.

use std::sync::Arc;

use plotwright_core::{Error, Result};
use rhai::{Dynamic, EvalAltResult};

use super::constants::Constants;
use super::link::Linked;
use super::runnable::{Insertion, Runnable, parse};
use super::source::ScriptSource;
use super::units::{DataFile, Unit};
use super::{constants, namesakes, receivers};
use crate::syntax::tokens::Offsets;
use crate::{At, Expr, Kind, Syntax, faults, internals, meter, plain, prints};

pub struct LoadedScript {
    /// The one named is last.
    pub units: Vec<Unit>,
    pub linked: Linked,
    pub syntax: Syntax,
    pub runnable: Runnable,
    /// What its text has that the linked one lacks.
    mends: Vec<Insertion>,
    pub has_closures: bool,
    /// Empty until the top level has run.
    pub constants: Arc<Constants>,
    /// What the top level printed.
    pub prints: Vec<String>,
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
        let offsets = Offsets::new(&linked.text);
        let parsed = parse(&linked.text, &offsets, &linked)?;
        let syntax = internals::syntax(&parsed, &offsets);
        let mut mends = namesakes::renamings(&syntax, &parsed.tokens);
        let constants = units.iter().flat_map(|unit| unit.constants.clone()).collect();
        mends.extend(namesakes::stand_ins(&syntax, &constants, linked.text.len()));
        mends.extend(receivers::wrappers(&syntax, &constants));
        let runnable = if mends.is_empty() {
            Runnable::new(parsed.ast, offsets)
        } else {
            Runnable::with_insertions(&linked, mends.clone())?
        };
        let has_closures = syntax.any(&mut |expr| matches!(expr.kind, Kind::Closure(..)));
        let constants = Arc::default();
        Ok(Self { units, linked, syntax, runnable, mends, has_closures, constants, prints: Vec::new() })
    }

    pub fn run_top_level(&mut self) -> Result<(), Box<EvalAltResult>> {
        meter::start_decision();
        let constants = constants::evaluate(&self.runnable.ast, &self.units, self.has_closures)?;
        self.constants = Arc::new(constants);
        self.prints = prints::take_prints();
        Ok(())
    }

    /// Another text to run, with more put in.
    pub fn runnable_with(&self, mut insertions: Vec<Insertion>) -> Result<Runnable> {
        insertions.extend_from_slice(&self.mends);
        Runnable::with_insertions(&self.linked, insertions)
    }

    pub fn data_files(&self) -> impl Iterator<Item = &DataFile> {
        self.units.iter().flat_map(|unit| &unit.data)
    }

    /// Frees what only linking needs.
    pub fn drop_tokens(&mut self) {
        for unit in &mut self.units {
            unit.tokens = Vec::new();
            for data in &mut unit.data {
                data.value = Dynamic::UNIT;
            }
        }
    }

    pub fn fault_error(&self, fault: &EvalAltResult, at: Option<At>) -> Error {
        let mut error = faults::run_error(fault);
        if matches!(fault.unwrap_inner(), EvalAltResult::ErrorArrayBounds(0, ..))
            && self.linked.text.contains(".rivals")
        {
            error = error.note("in a game played alone there are no rivals, and `turn.rivals` is empty");
        }
        self.place_if_known(error, at)
    }

    /// Places an error at a constant, or at a key or an index inside it: `["PLOTS", "dig", "holes"]`.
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

    /// The same, unless that script is a bundled one.
    pub fn is_users_own(&self, at: At) -> bool {
        self.is_in_own_file(at)
            && !self.units.last().is_some_and(|unit| matches!(unit.origin, ScriptSource::Bundled(..)))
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
        let Some((at, inner)) = part_of(value, key) else { break };
        place = KeyPlace { depth: place.depth + 1, at };
        value = inner;
    }
    Some(place)
}

fn part_of<'a>(collection: &'a Expr, key: &str) -> Option<(At, &'a Expr)> {
    match &collection.kind {
        Kind::Map(entries) => entries.iter().find(|entry| entry.key == key).map(|entry| (entry.at, &entry.value)),
        Kind::Array(items) => items.get(key.parse::<usize>().ok()?).map(|item| (item.at, item)),
        _ => None,
    }
}
