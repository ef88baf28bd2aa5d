//! Runs a script's top level to compute its constants.
//!
//! A child script (one that `EXTENDS` a parent) overrides the parent's constants, even where the parent's own top level
//! reads them. An override may in turn depend on the parent's other constants. So the top level is run repeatedly, with
//! the values of the previous run, until they reach a fixed point.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plotwright_core::Error;
use rhai::{AST, Dynamic, Map, Scope};

use super::units::Unit;
use crate::sandbox::values::check_kept;
use crate::syntax::names::suffixed;
use crate::{Native, SUFFIX, engine, fail, internals, plain, prints};

pub const PRIMITIVES: &str = "PRIMITIVES";
pub const PATTERNS: &str = "PATTERNS";
pub const MODEL: &str = "MODEL";
/// The maps that declare primitives. A child's entry replaces the whole of the parent's entry with the same key.
pub const DECLARING_CONSTANTS: [&str; 3] = [PRIMITIVES, PATTERNS, MODEL];
/// The maps that are merged recursively with the parent's, so that a child can override single keys.
const MERGED: [&str; 5] = ["WEIGHTS", "PARAMS", "PLOTS", "SEARCH", "TUNE"];
const MAX_RUNS: usize = 8;

/// The value of every constant that a function can read, by flat name (see `syntax::names`).
pub type Constants = HashMap<String, Dynamic>;

/// The names that the top level can read besides the variables that it has defined so far.
struct Names {
    /// The flat names of each constant's definitions, from the most distant ancestor to the script itself.
    definitions: BTreeMap<String, Vec<String>>,
    /// The contents of the JSON files read by `load`, by flat name.
    data: Constants,
}

pub fn evaluate(ast: &AST, units: &[Unit], has_closures: bool) -> Native<Constants> {
    let mut definitions: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (file, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.is_module) {
        for name in &unit.constants {
            definitions.entry(name.clone()).or_default().push(suffixed(name, file));
        }
    }
    let data = units.iter().flat_map(|unit| &unit.data).map(|data| (data.name.clone(), data.value.clone())).collect();
    let names = Arc::new(Names { definitions, data });
    let mut previous = Arc::new(Constants::new());
    let mut still_changing = String::new();
    for _ in 0..MAX_RUNS {
        prints::take_prints();
        let (constants, read_early) = run(ast, &names, &previous, has_closures)?;
        if !read_early {
            return Ok(constants);
        }
        let differs = |name: &&String| format!("{:?}", constants.get(*name)) != format!("{:?}", previous.get(*name));
        match names.definitions.keys().find(differs) {
            Some(name) => still_changing.clone_from(name),
            None => return Ok(constants),
        }
        previous = Arc::new(constants);
    }
    let error = Error::script(format!("the constant `{still_changing}` is defined in terms of itself"));
    Err(fail(error.help(format!("write `parent::{still_changing}` for the value that it replaces"))))
}

/// Runs the top level once. Also returns whether any constant was read before its last definition had run.
fn run(ast: &AST, names: &Arc<Names>, previous: &Arc<Constants>, has_closures: bool) -> Native<(Constants, bool)> {
    let read_early = Arc::new(AtomicBool::new(false));
    let known = names.clone();
    let last_run = previous.clone();
    let flag = read_early.clone();
    let engine = engine::interpreter(has_closures, move |name, context| {
        let name = name.strip_suffix(SUFFIX).unwrap_or(name);
        let Some(flat_names) = known.definitions.get(name) else {
            return known.data.get(name).cloned().or_else(|| internals::constant_so_far(context, name));
        };
        let values: Vec<Dynamic> =
            flat_names.iter().filter_map(|flat| internals::constant_so_far(context, flat)).collect();
        if values.len() < flat_names.len() {
            flag.store(true, Ordering::Relaxed);
            if let Some(value) = last_run.get(name) {
                return Some(value.clone());
            }
        }
        combined(name, values)
    });
    let mut scope = Scope::new();
    let run_top_level = || {
        engine.run_ast_with_scope(&mut scope, ast)?;
        // A scope lists its oldest entry first, so a constant that is defined twice keeps its later value.
        let defined = scope.iter().filter(|(name, ..)| name.contains(SUFFIX));
        Ok(defined.map(|(name, _, value)| (name.to_owned(), value)).collect::<Constants>())
    };
    let mut constants = engine::guarded(run_top_level, |constants| constants)?;
    for (name, value) in constants.iter().collect::<BTreeMap<_, _>>() {
        check_kept(value, &format!("the constant `{}`", plain(name))).map_err(fail)?;
    }
    for (name, flat_names) in &names.definitions {
        let values = flat_names.iter().filter_map(|flat| constants.get(flat).cloned()).collect();
        if let Some(value) = combined(name, values) {
            constants.insert(format!("{name}{SUFFIX}"), value.clone());
            constants.insert(name.clone(), value);
        }
    }
    Ok((constants, read_early.load(Ordering::Relaxed)))
}

/// Combines the definitions of one constant, given from the most distant ancestor to the script itself.
fn combined(name: &str, values: Vec<Dynamic>) -> Option<Dynamic> {
    let is_recursive = MERGED.contains(&name);
    if is_recursive || DECLARING_CONSTANTS.contains(&name) {
        return values.into_iter().reduce(|parent, child| merged(parent, child, is_recursive));
    }
    values.into_iter().next_back()
}

fn merged(parent: Dynamic, child: Dynamic, is_recursive: bool) -> Dynamic {
    if !parent.is_map() || !child.is_map() {
        return child;
    }
    let mut map: Map = parent.cast();
    for (key, value) in child.cast::<Map>() {
        let inherited = map.remove(&key).filter(|_| is_recursive).unwrap_or_default();
        map.insert(key, merged(inherited, value, is_recursive));
    }
    map.into()
}
