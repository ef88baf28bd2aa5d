//! A script, checked and compiled: everything about it that no weight changes.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use plotwright_compiler::{ArrayCapacity, Compiled, Target, lower_function};
use plotwright_core::{Error, Position, Result, Rules};
use plotwright_language::{At, Declarations, EntryPoint, Hook, LoadedScript, engine, not_a_score, score};
use plotwright_model::{Evaluator, Form, Model, PolicyNetwork, PolicyShape};
use rhai::{CallFnOptions, Dynamic, Engine, EvalContext, Scope};

use super::usage::Usage;
use super::weights::{LineTable, Weights};
use crate::analysis::{CheckedScript, ModelFile};
use crate::bindings::on_demand::OnDemand;
use crate::bindings::{properties, python};

pub struct Program {
    pub script: Arc<LoadedScript>,
    pub declarations: Arc<Declarations>,
    /// The rules that the script was loaded for.
    pub rules: Rules,
    pub model_file: Option<ModelFile>,
    /// The hooks that the script defines, then its own primitives.
    pub routines: Vec<Routine>,
    pub warnings: Vec<Error>,
    /// False under `--interpret`.
    pub compiles: bool,
    pub usage: Usage,
    pub clock_use: WarningFlag,
    /// Raised when the script's own lookahead exceeds a node budget.
    pub overrun: WarningFlag,
    /// Raised when a solved model meets a situation that its training never did.
    pub unmet_situation: WarningFlag,
    pub line_tables: Mutex<Vec<Weak<LineTable>>>,
    /// `None` if compilation is off, or if no hook receives `turn`.
    pub on_demand: Option<Arc<OnDemand>>,
    pub(crate) engine: Engine,
}

/// A function that the host calls.
pub struct Routine {
    pub entry: EntryPoint,
    pub name: String,
    /// `None` if the function is interpreted, or compiled on demand.
    pub compiled: Option<Compiled>,
    /// The same with its arrays in the heap. It is compiled when `compiled` first bails, if they may be the cause.
    pub roomier: OnceLock<Option<Compiled>>,
    /// Whether the function only calls a method of a Python class.
    pub is_python: bool,
    pub arity: usize,
    pub at: At,
}

impl Program {
    pub fn new(checked: CheckedScript) -> Self {
        let CheckedScript { mut script, rules, declarations, model_file, mentions, compiles, mut warnings, .. } =
            checked;
        let mut routines = Vec::new();
        for (mut routine, lowered) in checked.routines {
            match lowered.map(|lowered| Compiled::new(&routine.name, lowered)).transpose() {
                Ok(compiled) => routine.compiled = compiled,
                Err(notice) => warnings.push(script.linked.place(notice, routine.at)),
            }
            routines.push(routine);
        }
        let has_rhai = script.units.iter().any(|unit| unit.stand_in.is_none());
        let compiles_on_demand = compiles && has_rhai && routines.iter().any(|routine| !routine.entry.is_pure());
        script.drop_tokens();
        let usage = Usage::of(&script, &mentions, &declarations, &routines);
        // Free the AST, unless it is needed to compile more later, or to fingerprint a model's inputs.
        let may_need_room = routines.iter().flat_map(|routine| &routine.compiled).any(|code| code.grows_arrays);
        if !compiles_on_demand && !may_need_room && declarations.model.is_none() {
            script.syntax = Default::default();
        }

        let script = Arc::new(script);
        let declarations = Arc::new(declarations);
        // The inserted prologues may push a script over a size limit, in which case it is interpreted.
        let on_demand = compiles_on_demand.then(|| OnDemand::new(script.clone(), declarations.clone(), &mentions));
        let on_demand = on_demand.and_then(Result::ok).map(Arc::new);
        Self {
            engine: interpreter(&script, &declarations, on_demand.clone()),
            usage,
            script,
            declarations,
            rules,
            model_file,
            routines,
            warnings,
            compiles,
            clock_use: WarningFlag::default(),
            overrun: WarningFlag::default(),
            unmet_situation: WarningFlag::default(),
            line_tables: Mutex::default(),
            on_demand,
        }
    }

    #[inline]
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model_file.as_ref()?.model.as_ref()
    }

    /// The shape that `MODEL` declares, if it has a policy.
    pub fn policy_shape(&self) -> Option<&PolicyShape> {
        if let Form::Policy(shape) = &self.declarations.model.as_ref()?.shape.form { Some(shape) } else { None }
    }

    #[inline]
    pub fn policy(&self) -> Option<&PolicyNetwork> {
        if let Evaluator::Policy(network) = &self.model()?.evaluator { Some(network) } else { None }
    }

    /// The rank from which the model has tiles halved.
    #[inline]
    pub fn downgrade(&self) -> Option<u8> {
        self.declarations.model.as_ref()?.downgrade
    }

    /// The position to search in place of this one, if the model has its tiles halved.
    #[inline]
    pub fn downgraded(&self, position: &dyn Position) -> Option<Box<dyn Position>> {
        position.downgraded(self.downgrade()?)
    }

    #[inline]
    pub fn hook(&self, hook: Hook) -> Option<&Routine> {
        self.routine(EntryPoint::Hook(hook))
    }

    /// `None` unless the primitive is a function of the script.
    #[inline]
    pub fn own_primitive(&self, index: usize) -> Option<&Routine> {
        self.routine(EntryPoint::Primitive(index))
    }

    #[inline]
    pub fn situation(&self) -> Option<&Routine> {
        self.routine(EntryPoint::Situation)
    }

    #[inline]
    fn routine(&self, entry: EntryPoint) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.entry == entry)
    }

    #[cold]
    pub fn roomier<'a>(&self, routine: &'a Routine) -> Option<&'a Compiled> {
        let compile = || {
            let function = self.script.syntax.functions.iter().find(|function| function.at == routine.at)?;
            let target = Target::Lanes(routine.entry, ArrayCapacity::Ample);
            let lower = || lower_function(target, function, &self.script, &self.declarations);
            engine::isolated(|| Compiled::new(&routine.name, lower()?)).ok()
        };
        routine.compiled.as_ref().filter(|code| code.grows_arrays)?;
        routine.roomier.get_or_init(compile).as_ref()
    }

    /// Calls a function in the interpreter, and converts its result with `read`. Errors from `read` are reported at the
    /// function's definition.
    pub fn call<T>(
        &self,
        routine: &Routine,
        subject: Dynamic,
        weights: &Arc<Weights>,
        mut notes: Option<&mut Dynamic>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let on_demand = if routine.entry.is_pure() { None } else { self.on_demand.as_deref() };
        let runnable = on_demand.map_or(&self.script.runnable, |on_demand| &on_demand.runnable);
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = notes.as_deref_mut();
        let mut arguments = vec![subject, Dynamic::from(weights.clone())];
        arguments.truncate(routine.arity);
        let interpret =
            || self.engine.call_fn_with_options(options, &mut Scope::new(), &runnable.ast, &routine.name, arguments);
        let run = || match on_demand {
            Some(on_demand) => on_demand.around(weights, interpret),
            None => interpret(),
        };

        let at_routine = |error: Error| self.script.linked.place(error, routine.at);
        let answer = engine::guarded(run, |result| match result {
            Ok(value) => read(Dynamic::flatten(value)).map_err(at_routine),
            Err(fault) => Err(self.script.fault_error(&fault, runnable.locate(&fault).or(Some(routine.at)))),
        })?;
        if let Some(notes) = notes
            && self.usage.keeps_notes
        {
            crate::agent::notes::check_size(notes).map_err(at_routine)?;
        }
        Ok(answer)
    }

    /// Calls a scoring function, and checks that it returns a finite number, or a boolean where that makes sense.
    pub fn call_for_score(&self, routine: &Routine, subject: Dynamic, weights: &Arc<Weights>) -> Result<Dynamic> {
        self.call(routine, subject, weights, None, |value| {
            if score(&value).is_none() || (value.is_bool() && !routine.entry.may_give_boolean()) {
                return Err(not_a_score(&routine.name, &value));
            }
            Ok(value)
        })
    }

    pub fn call_for_number(&self, routine: &Routine, subject: Dynamic, weights: &Arc<Weights>) -> Result<f64> {
        Ok(score(&self.call_for_score(routine, subject, weights)?).unwrap_or(f64::NAN))
    }
}

fn interpreter(script: &LoadedScript, declarations: &Arc<Declarations>, on_demand: Option<Arc<OnDemand>>) -> Engine {
    let constants = script.constants.clone();
    let global = move |name: &str, context: &EvalContext| {
        constants.get(name).cloned().or_else(|| on_demand.as_ref()?.variable(name, context))
    };
    let mut engine = engine::interpreter(script.has_closures, global);
    properties::register(&mut engine, declarations);
    if let Some(stand_in) = &script.linked.stand_in {
        python::register(&mut engine, &stand_in.class);
    }
    engine
}

/// Records that something has happened in play, so that the user is warned of it only once.
#[derive(Default)]
pub struct WarningFlag {
    has_happened: AtomicBool,
    is_reported: AtomicBool,
}

impl WarningFlag {
    #[inline]
    pub fn raise(&self) {
        self.has_happened.store(true, Relaxed);
    }

    /// Returns true at the first call after the flag was raised, and never again.
    #[inline]
    pub fn take(&self) -> bool {
        self.has_happened.load(Relaxed) && !self.is_reported.swap(true, Relaxed)
    }
}
