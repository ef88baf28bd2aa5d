//! A script, loaded, checked and compiled: everything about it that no weight changes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use super::compile::{self, CompiledHook};
use super::declarations::{self, Declarations, Reader};
use super::files::{Files, ScriptSource};
use super::hook::Hook;
use super::line::LineTable;
use super::link::{Linked, plain};
use super::syntax::{At, Kind};
use super::tokens::Offsets;
use super::weights::Weights;
use super::{bindings, constants, engine, faults, internals, lint, meter, receivers, units};
use crate::text::Source;
use crate::{Error, Result, Rules, registry};

/// How scripts are loaded, whichever they are.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Without them, a script's own `RULES` apply.
    pub rules: Option<Rules>,
    pub script_root: Option<PathBuf>,
    pub interpret: bool,
}

impl LoadOptions {
    pub fn under(rules: &Rules) -> Self {
        Self { rules: Some(rules.clone()), ..Self::default() }
    }
}

pub struct Program {
    pub declarations: Declarations,
    /// Those that it was loaded for.
    pub rules: Rules,
    /// Each file that it loads; the one named is last.
    pub files: Vec<(ScriptSource, Source)>,
    pub warnings: Vec<Error>,
    /// What its top level printed.
    pub prints: Vec<String>,
    pub reads_moves: bool,
    pub keeps_notes: bool,
    pub line_tables: Mutex<Vec<Weak<LineTable>>>,
    hooks: [Option<Defined>; Hook::ALL.len()],
    engine: Engine,
    ast: AST,
    linked: Linked,
    offsets: Offsets,
}

struct Defined {
    at: At,
    compiled: Option<CompiledHook>,
}

impl Program {
    /// Recurses as deeply as the script nests, so it belongs on a thread with a large stack.
    pub fn load(origin: &ScriptSource, options: &LoadOptions, files: &mut Files) -> Result<Self> {
        let units = units::gather(origin, files)?;
        let linked = Linked::new(&units)?;
        let mut offsets = Offsets::new(&linked.text);
        let mut parsed = parse(&linked.text, &offsets, &linked)?;
        let syntax = internals::syntax(&parsed, &offsets);
        if let Some(wrapped) = receivers::wrap(&linked.text, &syntax, &units) {
            parsed = parse(&wrapped.text, &wrapped.offsets, &linked)?;
            offsets = wrapped.offsets;
        }
        let has_closures = syntax.any(&mut |expr| matches!(expr.kind, Kind::Closure(..)));
        meter::start_decision();
        let constants = constants::evaluate(&parsed.ast, &units, has_closures).map_err(|fault| {
            let at = offsets.of(faults::run_error(&fault).1);
            let is_unknown = matches!(fault.unwrap_inner(), EvalAltResult::ErrorFunctionNotFound(..));
            let unknown = if is_unknown { lint::unknown_function_at(at, &syntax, &linked) } else { None };
            unknown.unwrap_or_else(|| place(&fault, &linked, &offsets, None))
        })?;
        let (constants, prints) = (Arc::new(constants), engine::take_prints());

        let reader = Reader { constants: &constants, syntax: &syntax, linked: &linked };
        let mentions = lint::Mentions::of(&reader);
        lint::check_constant_names(&reader, &mentions)?;
        let rules = rules_for(&reader, options)?;
        let declarations = reader.declarations(rules.set.info())?;
        let known = constants.clone();
        let mut engine = engine::interpreter(has_closures, move |name, _| known.get(name).cloned());
        bindings::register(&mut engine, &declarations);
        let mut warnings = lint::check(&reader, &declarations, internals::native_functions(&engine), &mentions)?;

        warnings.extend(lint::idle_attack_hook(&reader, &rules));

        let hooks = Hook::ALL.map(|hook| {
            let function =
                syntax.function(hook.name(), 2).filter(|_| hook != Hook::Line || rules.set.line_length().is_some())?;
            let attempt = (hook.is_pure() && !options.interpret)
                .then(|| compile::compile(hook, function, &reader, &declarations));
            let compiled = attempt.and_then(|attempt| attempt.map_err(|notice| warnings.push(notice)).ok());
            Some(Defined { at: function.at, compiled })
        });
        let (reads_moves, keeps_notes) = (mentions.words.contains("moves"), mentions.variables.contains("this"));
        let files = units.into_iter().map(|unit| (unit.origin, unit.source)).collect();
        let (line_tables, ast) = (Mutex::default(), parsed.ast);
        Ok(Self {
            declarations,
            rules,
            files,
            warnings,
            prints,
            reads_moves,
            keeps_notes,
            line_tables,
            hooks,
            engine,
            ast,
            linked,
            offsets,
        })
    }

    #[inline]
    pub fn has(&self, hook: Hook) -> bool {
        self.hooks[hook as usize].is_some()
    }

    #[inline]
    pub fn compiled(&self, hook: Hook) -> Option<&CompiledHook> {
        self.hooks[hook as usize].as_ref()?.compiled.as_ref()
    }

    /// Calls a hook in the interpreter. Whatever `read` objects to is placed at the hook.
    pub fn call<T>(
        &self,
        hook: Hook,
        subject: Dynamic,
        weights: &Arc<Weights>,
        mut notes: Option<&mut Dynamic>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = notes.as_deref_mut();
        let arguments = (subject, Dynamic::from(weights.clone()));
        let run = || {
            self.engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &self.ast, hook.name(), arguments)
        };
        let at = self.hooks[hook as usize].as_ref().map_or(0, |defined| defined.at);
        let answer = engine::guarded(run, |result| match result {
            Ok(value) => read(value.flatten()).map_err(|error| self.linked.place(error, at)),
            Err(fault) => Err(place(&fault, &self.linked, &self.offsets, Some(at))),
        })?;
        if let Some(notes) = notes.filter(|_| self.keeps_notes) {
            engine::check_kept(notes, "`this`").map_err(|error| self.linked.place(error, at))?;
        }
        Ok(answer)
    }

    pub fn call_for_number(&self, hook: Hook, subject: Dynamic, weights: &Arc<Weights>) -> Result<f64> {
        self.call(hook, subject, weights, None, |value| {
            declarations::number(&value).ok_or_else(|| {
                let error = Error::script(format!(
                    "`{}` must return a finite number, and returned {}",
                    hook.name(),
                    declarations::describe(&value)
                ));
                if value.is_unit() {
                    error.help("end it with the value, and give each `if` there an `else`")
                } else {
                    error
                }
            })
        })
    }
}

fn parse(text: &str, offsets: &Offsets, linked: &Linked) -> Result<internals::Parsed> {
    internals::parse(engine::parser(), text, offsets).map_err(|error| {
        linked.place(Error::script(plain(&error.err_type().to_string())), offsets.of(error.position()).unwrap_or(0))
    })
}

fn place(fault: &EvalAltResult, linked: &Linked, offsets: &Offsets, otherwise: Option<At>) -> Error {
    let (error, position) = faults::run_error(fault);
    match offsets.of(position).or(otherwise) {
        Some(at) => linked.place(error, at),
        None => linked.attribute(error),
    }
}

fn rules_for(reader: &Reader<'_>, options: &LoadOptions) -> Result<Rules> {
    let missing = || reader.error(&["GAME"], "the script does not say which game it plays".to_owned());
    let game = reader
        .word("GAME")?
        .ok_or_else(|| missing().help("add `const GAME = \"tetris\";` or `const GAME = \"2048\";`"))?;
    let is_for_game = |rules: &Rules| rules.game().eq_ignore_ascii_case(&game);
    let Some(bundled) = registry::game(&game) else {
        let unknown = || {
            reader
                .error(&["GAME"], format!("unknown game `{game}`"))
                .suggest(&game, registry::GAMES.iter().map(|game| game.name))
        };
        return options.rules.clone().filter(is_for_game).ok_or_else(unknown);
    };
    let names: Vec<&str> = bundled.rule_sets.iter().map(|set| set.0).collect();
    let own = Rules::named(reader.word("RULES")?.as_deref().unwrap_or(names[0]))
        .map_err(|error| reader.place(error, &["RULES"]))?;
    for (rules, constant) in [(Some(&own), "RULES"), (options.rules.as_ref(), "GAME")] {
        if let Some(rules) = rules.filter(|rules| !is_for_game(rules)) {
            let message =
                format!("this strategy plays {}, but the rules `{rules}` are for {}", bundled.name, rules.game());
            return Err(reader.error(&[constant], message).help(format!(
                "the rules of {} are: {}",
                bundled.name,
                names.join(", ")
            )));
        }
    }
    Ok(options.rules.clone().unwrap_or(own))
}
