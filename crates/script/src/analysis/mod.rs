//! Analysing a script: its texts go in, and every diagnostic and symbol comes out. No game is played.

mod model_file;
mod recovery;
pub mod symbols;

use std::path::Path;
use std::time::Duration;

use plotwright_compiler::{ArrayCapacity, Lowered, Target, lower_function};
use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::has_extension;
use plotwright_core::{Error, Result, Rules};
use plotwright_language::{
    Declarations, Diagnostic, Diagnostics, EntryPoint, Files, Hook, LoadOptions, LoadedScript, Mentions, ScriptSource,
    SeenFile, Severity, data, functions, game, lints, reader, units, unresolved,
};

pub use self::model_file::ModelFile;
use self::recovery::ErrorRecovery;
pub use self::symbols::Symbol;
use crate::strategy::program::Routine;

/// After this much CPU time, a script that still does not load is not searched for more mistakes.
const TIME_TO_LOOK_FURTHER: Duration = Duration::from_millis(500);

pub struct Analysis {
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    pub symbols: Vec<Symbol>,
    /// The rules that the script was checked under, or `None` if its game is unknown.
    pub rules: Option<Rules>,
    pub seen: Vec<SeenFile>,
    /// The checked script, or its first error.
    pub checked: Result<CheckedScript>,
}

/// A script with no mistake, ready to be made into a program.
pub struct CheckedScript {
    pub script: LoadedScript,
    pub rules: Rules,
    pub declarations: Declarations,
    pub model_file: Option<ModelFile>,
    pub mentions: Mentions,
    /// The functions that the host calls, each with its IR if it is to be compiled at load time.
    pub routines: Vec<(Routine, Option<Lowered>)>,
    /// False if the whole script is to be interpreted.
    pub compiles: bool,
    pub warnings: Vec<Error>,
}

/// Recurses as deeply as the script nests, so call it on a thread with a large stack.
pub fn analyse(source: &ScriptSource, options: &LoadOptions) -> Analysis {
    let mut files = Files::new(source, options);
    let gather = |files: &mut Files| {
        let mut units = units::gather(source, files)?;
        data::read_all(&mut units, files)?;
        Ok(units)
    };
    let mut symbols = Vec::new();
    let check = |script: LoadedScript, files: &mut Files, found: &mut Diagnostics| {
        symbols = symbols::of(&script, &options.registry);
        check(script, options, files, found)
    };
    let (checked, diagnostics) = examine(&mut files, gather, check);
    let rules = checked.as_ref().map(|checked| checked.rules.clone());
    let warnings = diagnostics.iter().map(|warning| warning.error.clone()).collect();
    let checked = verdict(checked, &diagnostics, "script").map(|checked| CheckedScript { warnings, ..checked });
    Analysis { diagnostics, symbols, rules, seen: files.seen, checked }
}

/// Loads the files that `gather` returns, skipping broken items, and runs `check` on what is left.
pub(super) fn examine<T>(
    files: &mut Files,
    gather: impl Fn(&mut Files) -> Result<Vec<units::Unit>>,
    check: impl FnOnce(LoadedScript, &mut Files, &mut Diagnostics) -> Option<T>,
) -> (Option<T>, Vec<Diagnostic>) {
    let mut recovery = ErrorRecovery::default();
    let mut diagnostics = Diagnostics::default();
    let script = load_with_recovery(gather, files, &mut recovery, &mut diagnostics);
    let mut found = Diagnostics::default();
    let checked = script.and_then(|script| check(script, files, &mut found));
    // A warning about part of a script, such as that nothing reads a parameter, may not hold for the whole.
    let is_whole = !diagnostics.has_errors();
    for diagnostic in found.into_list() {
        let is_sure = is_whole || diagnostic.severity == Severity::Error;
        if is_sure && !recovery.may_have_caused(&diagnostic.error) {
            diagnostics.add(diagnostic);
        }
    }
    (checked, diagnostics.into_list())
}

/// Loads as much of a script as possible. The parser, the linker and the top level each stop at their first error, so
/// the function or constant that holds it is blanked out and the rest is loaded again.
fn load_with_recovery(
    gather: impl Fn(&mut Files) -> Result<Vec<units::Unit>>,
    files: &mut Files,
    recovery: &mut ErrorRecovery,
    diagnostics: &mut Diagnostics,
) -> Option<LoadedScript> {
    let mut stopwatch = Stopwatch::started();
    loop {
        let mut mistakes = Vec::new();
        let gathered = gather(files).inspect_err(|error| match error.place() {
            // Blanking out an item cannot cause a syntax error, so this one is always reported.
            Some(_) => diagnostics.error(error.clone()),
            None => mistakes.push(error.clone()),
        });
        let loaded = gathered.and_then(|units| run_top_level(units, &mut mistakes));
        for mistake in mistakes.into_iter().filter(|mistake| !recovery.may_have_caused(mistake)) {
            diagnostics.error(mistake);
        }
        let error = match loaded {
            Ok(script) => return Some(script),
            Err(error) => error,
        };
        let is_in_data = error.place().is_some_and(|place| has_extension(Path::new(place.source.name()), "json"));
        // Recovery blanks out Rhai, and trying again would run a Python file a second time.
        if is_in_data || files.has_python || diagnostics.is_full() || stopwatch.elapsed() > TIME_TO_LOOK_FURTHER {
            return None;
        }
        files.replace(recovery.remove_cause_of(&error)?);
    }
}

/// Links the files and runs their top level. The returned error says where loading stopped, and the errors to report to
/// the user are added to `mistakes`.
fn run_top_level(units: Vec<units::Unit>, mistakes: &mut Vec<Error>) -> Result<LoadedScript> {
    let mut script = LoadedScript::link(units, mistakes).inspect_err(|error| mistakes.push(error.clone()))?;
    let Err(fault) = script.run_top_level() else { return Ok(script) };
    let at = script.runnable.locate(&fault);
    let error = functions::unknown_function(&script, &fault).unwrap_or_else(|| script.fault_error(&fault, at));
    let is_listed = at.is_some_and(|at| script.linked.text[at..].starts_with(&unresolved()));
    if !is_listed {
        mistakes.push(error.clone());
    }
    Err(error)
}

/// Runs every static check, and lowers the pure hooks to IR. Returns `None` if the script's game is unknown.
fn check(
    script: LoadedScript,
    options: &LoadOptions,
    files: &mut Files,
    diagnostics: &mut Diagnostics,
) -> Option<CheckedScript> {
    let mentions = Mentions::of(&script.syntax);
    let has_misspelt_constant = lints::check_constant_names(&script, &mentions, diagnostics);
    if has_misspelt_constant && !script.constants.contains_key("GAME") {
        return None;
    }
    let rules = game::rules_for(&script, options, files, diagnostics)?;
    let declarations = reader::read(&script, &rules, has_misspelt_constant, diagnostics);
    lints::Linter { script: &script, rules: &rules, declarations: &declarations, mentions: &mentions, diagnostics }
        .run();

    let open = |model| diagnostics.report(model_file::open(&script, model, &options.model, files));
    let model_file = declarations.model.as_ref().and_then(open);

    let compiles = !options.interpret && !diagnostics.has_errors();
    let hooks = Hook::all_of(rules.info()).into_iter().map(|hook| (EntryPoint::Hook(hook), hook.function_in(&script)));
    let primitives = &declarations.primitives;
    let own = primitives
        .functions()
        .map(|index| (EntryPoint::Primitive(index), primitives.function_in(index, &script.syntax)));
    let situation = (EntryPoint::Situation, declarations.situation_in(&script));
    let mut routines = Vec::new();
    for (entry, function) in hooks.chain(own).chain([situation]) {
        let Some(function) = function else { continue };
        let mut lowered = None;
        if compiles && entry.is_pure() && !script.is_method(function) {
            match lower_function(Target::Lanes(entry, ArrayCapacity::Usual), function, &script, &declarations) {
                Ok(code) => lowered = Some(code),
                Err(notice) => diagnostics.warning(notice),
            }
        }
        let (name, arity, is_python) = (function.name.clone(), function.parameters.len(), script.is_method(function));
        routines.push((
            Routine { entry, name, compiled: None, roomier: Default::default(), is_python, arity, at: function.at },
            lowered,
        ));
    }
    Some(CheckedScript { script, rules, declarations, model_file, mentions, routines, compiles, warnings: Vec::new() })
}

/// Returns what was checked, or the first error among `diagnostics`. `kind` is "script" or "game".
pub(super) fn verdict<T>(checked: Option<T>, diagnostics: &[Diagnostic], kind: &str) -> Result<T> {
    match diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(Diagnostic { error, .. }) if error.place().is_some() => Err(error.clone().in_script()),
        Some(first) => Err(first.error.clone()),
        None => checked.ok_or_else(|| Error::script(format!("the {kind} could not be checked"))),
    }
}
