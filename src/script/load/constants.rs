//! Runs a script's top level, and settles its constants.
//!
//! A child's constant replaces its parent's even where the parent reads it, and may itself be built
//! from the parent's others. So the top level is run again, with the last run's values, until they
//! stop changing.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rhai::{AST, Dynamic, Map, Scope};

use super::units::Unit;
use crate::Error;
use crate::script::sandbox::values::{Native, check_kept, fail};
use crate::script::sandbox::{engine, prints};
use crate::script::syntax::internals;
use crate::script::syntax::names::{SUFFIX, plain, suffixed};

/// The maps in which a child changes single keys; the rest of its constants replace the parent's.
const MERGED: [&str; 5] = ["WEIGHTS", "PARAMS", "PLOTS", "SEARCH", "TUNE"];
const MAX_RUNS: usize = 8;

/// Every name that a function can read, under its flat name.
pub type Constants = HashMap<String, Dynamic>;

/// For each constant of the chain, its flat names from the first parent to the last child.
type Definitions = BTreeMap<String, Vec<String>>;

pub fn evaluate(ast: &AST, units: &[Unit], has_closures: bool) -> Native<Constants> {
    let mut definitions = Definitions::new();
    for (file, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.is_module) {
        for name in &unit.constants {
            definitions.entry(name.clone()).or_default().push(suffixed(name, file));
        }
    }
    let definitions = Arc::new(definitions);
    let mut settled = Arc::new(Constants::new());
    let mut unsettled = String::new();
    for _ in 0..MAX_RUNS {
        prints::take_prints();
        let Pass { constants, read_early } = run(ast, &definitions, &settled, has_closures)?;
        if !read_early {
            return Ok(constants);
        }
        let differs = |name: &&String| format!("{:?}", constants.get(*name)) != format!("{:?}", settled.get(*name));
        match definitions.keys().find(differs) {
            Some(name) => unsettled.clone_from(name),
            None => return Ok(constants),
        }
        settled = Arc::new(constants);
    }
    let error = Error::script(format!("the constant `{unsettled}` is defined in terms of itself"));
    Err(fail(error.help(format!("write `parent::{unsettled}` for the value that it replaces"))))
}

/// What one run of the top level gave.
struct Pass {
    constants: Constants,
    /// A constant was read before its last definition had run.
    read_early: bool,
}

fn run(ast: &AST, definitions: &Arc<Definitions>, settled: &Arc<Constants>, has_closures: bool) -> Native<Pass> {
    let read_early = Arc::new(AtomicBool::new(false));
    let chain = definitions.clone();
    let last_run = settled.clone();
    let flag = read_early.clone();
    let engine = engine::interpreter(has_closures, move |name, context| {
        let name = name.strip_suffix(SUFFIX).unwrap_or(name);
        let Some(flat_names) = chain.get(name) else { return internals::constant_so_far(context, name) };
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
        // A scope lists its oldest entry first, so a constant defined twice keeps its later value.
        let defined = scope.iter().filter(|(name, ..)| name.contains(SUFFIX));
        Ok(defined.map(|(name, _, value)| (name.to_owned(), value)).collect::<Constants>())
    };
    let mut constants = engine::guarded(run_top_level, |constants| constants)?;
    for (name, value) in constants.iter().collect::<BTreeMap<_, _>>() {
        check_kept(value, &format!("the constant `{}`", plain(name))).map_err(fail)?;
    }
    for (name, flat_names) in definitions.iter() {
        if let Some(value) = combined(name, flat_names.iter().filter_map(|flat| constants.get(flat).cloned()).collect())
        {
            constants.insert(format!("{name}{SUFFIX}"), value.clone());
            constants.insert(name.clone(), value);
        }
    }
    Ok(Pass { constants, read_early: read_early.load(Ordering::Relaxed) })
}

fn combined(name: &str, values: Vec<Dynamic>) -> Option<Dynamic> {
    if MERGED.contains(&name) { values.into_iter().reduce(merged) } else { values.into_iter().next_back() }
}

fn merged(parent: Dynamic, child: Dynamic) -> Dynamic {
    if !parent.is_map() || !child.is_map() {
        return child;
    }
    let mut map: Map = parent.cast();
    for (key, value) in child.cast::<Map>() {
        let inherited = map.remove(&key).unwrap_or_default();
        map.insert(key, merged(inherited, value));
    }
    map.into()
}
