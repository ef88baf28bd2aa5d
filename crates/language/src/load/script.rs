//! A script whose files are linked and whose top level has run. Nothing in it has been checked yet.

use std::sync::Arc;

use plotwright_core::{Error, Result};
use rhai::{Dynamic, EvalAltResult};

use super::constants::Constants;
use super::link::Linked;
use super::runnable::{Insertion, Runnable, parse};
use super::source::ScriptSource;
use super::units::{DataFile, Unit};
use super::{constants, name_clashes, receivers, slices};
use crate::syntax::tokens::Offsets;
use crate::{At, Expr, Function, Kind, Syntax, faults, internals, meter, plain, prints};

pub struct LoadedScript {
    /// The script's files. Each comes after those that it depends on, so the main file is last.
    pub units: Vec<Unit>,
    pub linked: Linked,
    pub syntax: Syntax,
    pub runnable: Runnable,
    /// The insertions in `runnable` that work around Rhai's quirks (see `name_clashes` and `receivers`).
    workarounds: Vec<Insertion>,
    pub has_closures: bool,
    /// The values of the constants. This is empty until the top level has run.
    pub constants: Arc<Constants>,
    /// The lines that the top level printed.
    pub prints: Vec<String>,
}

impl LoadedScript {
    /// Links and parses the files. This recurses as deeply as the script nests, so call it on a large stack.
    pub fn link(units: Vec<Unit>, mistakes: &mut Vec<Error>) -> Result<Self> {
        let linked = Linked::new(&units, mistakes)?;
        let offsets = Offsets::new(&linked.text);
        let parsed = parse(&linked.text, &offsets, &linked)?;
        let syntax = internals::syntax(&parsed, &offsets);
        let mut workarounds = name_clashes::renamings(&syntax, &parsed.tokens);
        let constants = units.iter().flat_map(|unit| unit.constants.clone()).collect();
        workarounds.extend(name_clashes::forwarders(&syntax, &constants, linked.text.len()));
        workarounds.extend(receivers::wrappers(&syntax, &constants));
        workarounds.extend(slices::insertions(&syntax, &parsed.tokens));
        let runnable = if workarounds.is_empty() {
            Runnable { ast: parsed.ast, offsets }
        } else {
            Runnable::with_insertions(&linked, workarounds.clone())?
        };
        let has_closures = syntax.any(&mut |expr| matches!(expr.kind, Kind::Closure(..)));
        let constants = Arc::default();
        Ok(Self { units, linked, syntax, runnable, workarounds, has_closures, constants, prints: Vec::new() })
    }

    pub fn run_top_level(&mut self) -> Result<(), Box<EvalAltResult>> {
        meter::start_decision();
        let constants = constants::evaluate(&self.runnable.ast, &self.units, self.has_closures)?;
        self.constants = Arc::new(constants);
        self.prints = prints::take_prints();
        Ok(())
    }

    /// Makes a variant of `runnable` that has these insertions as well.
    pub fn runnable_with(&self, mut insertions: Vec<Insertion>) -> Result<Runnable> {
        insertions.extend_from_slice(&self.workarounds);
        Runnable::with_insertions(&self.linked, insertions)
    }

    pub fn data_files(&self) -> impl Iterator<Item = &DataFile> {
        self.units.iter().flat_map(|unit| &unit.data)
    }

    /// Frees the tokens and the parsed JSON, which are needed only while the script is loading.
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

    /// Points an error at a constant, or at a key or index inside it, given by a path such as `["PLOTS", "dig"]`.
    pub fn place_at_key(&self, error: Error, path: &[&str]) -> Error {
        self.place_if_known(error, self.find_key(path))
    }

    /// Finds where a path of keys is written. The definition that matches the most keys wins, and then the last one.
    pub fn find_key(&self, path: &[&str]) -> Option<At> {
        let places = self.syntax.top_level.iter().filter_map(|statement| follow_keys(statement, path));
        places.max().map(|(_, at)| at)
    }

    /// Whether this function only calls a Python method.
    pub fn is_method(&self, function: &Function) -> bool {
        self.linked.stand_in_at(function.at).is_some()
    }

    /// Whether the offset `at` lies in the script's main file, rather than in a parent or an import.
    pub fn is_in_own_file(&self, at: At) -> bool {
        self.linked.locate(at).file + 1 == self.units.len()
    }

    /// Whether the offset `at` lies in the script's main file, and that file is not a bundled strategy.
    pub fn is_in_users_file(&self, at: At) -> bool {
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

/// If the statement defines the path's constant, returns how many of its keys match, and the offset of the last match.
fn follow_keys(statement: &Expr, path: &[&str]) -> Option<(usize, At)> {
    let Kind::Let(name, value) = &statement.kind else { return None };
    if plain(name) != path[0] {
        return None;
    }
    let mut place = (0, statement.at);
    let mut value: &Expr = value;
    for key in &path[1..] {
        let Some((at, inner)) = part_of(value, key) else { break };
        place = (place.0 + 1, at);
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
