//! A script, checked and compiled: everything about it that no weight changes.

use std::sync::{Arc, Mutex, Weak};

use rhai::{CallFnOptions, Dynamic, Engine, Scope};

use super::bindings;
use super::weights::{LineTable, Weights};
use crate::game::Rules;
use crate::script::analysis::{CheckedHook, CheckedScript};
use crate::script::check::declarations::Declarations;
use crate::script::check::hook::Hook;
use crate::script::compile::CompiledHook;
use crate::script::load::script::LoadedScript;
use crate::script::sandbox::engine;
use crate::script::sandbox::values::{check_kept, describe, number};
use crate::script::syntax::tree::At;
use crate::{Error, Result};

pub struct Program {
    pub script: LoadedScript,
    pub declarations: Arc<Declarations>,
    /// Those that it was loaded for.
    pub rules: Rules,
    /// Those that the script defines.
    pub hooks: Vec<DefinedHook>,
    pub warnings: Vec<Error>,
    pub reads_moves: bool,
    pub line_tables: Mutex<Vec<Weak<LineTable>>>,
    keeps_notes: bool,
    engine: Engine,
}

pub struct DefinedHook {
    pub hook: Hook,
    /// `None` if it is interpreted.
    pub compiled: Option<CompiledHook>,
    at: At,
}

impl Program {
    pub fn new(checked: CheckedScript) -> Self {
        let CheckedScript { mut script, rules, declarations, mentions, hooks: checked_hooks, mut warnings } = checked;
        let mut hooks = Vec::new();
        for CheckedHook { hook, at, lowered } in checked_hooks {
            let mut compiled = None;
            match lowered.map(|lowered| CompiledHook::new(hook, lowered)) {
                Some(Ok(code)) => compiled = Some(code),
                Some(Err(notice)) => warnings.push(script.linked.place(notice, at)),
                None => {}
            }
            hooks.push(DefinedHook { hook, compiled, at });
        }
        script.drop_syntax();

        let declarations = Arc::new(declarations);
        let constants = script.constants.clone();
        let mut engine = engine::interpreter(script.has_closures, move |name, _| constants.get(name).cloned());
        bindings::register(&mut engine, &declarations);
        Self {
            script,
            declarations,
            rules,
            hooks,
            warnings,
            reads_moves: mentions.words.contains("moves"),
            line_tables: Mutex::default(),
            keeps_notes: mentions.variables.contains("this"),
            engine,
        }
    }

    #[inline]
    pub fn hook(&self, hook: Hook) -> Option<&DefinedHook> {
        self.hooks.iter().find(|defined| defined.hook == hook)
    }

    /// Calls a hook in the interpreter. Whatever `read` objects to is placed at the hook.
    pub fn call<T>(
        &self,
        hook: &DefinedHook,
        subject: Dynamic,
        weights: &Arc<Weights>,
        mut notes: Option<&mut Dynamic>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = notes.as_deref_mut();
        let arguments = (subject, Dynamic::from(weights.clone()));
        let name = hook.hook.name();
        let run = || {
            self.engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &self.script.ast, name, arguments)
        };
        let at_hook = |error: Error| self.script.linked.place(error, hook.at);
        let answer = engine::guarded(run, |result| match result {
            Ok(value) => read(value.flatten()).map_err(at_hook),
            Err(fault) => Err(self.script.fault_error(&fault, Some(hook.at))),
        })?;
        if let Some(notes) = notes
            && self.keeps_notes
        {
            check_kept(notes, "`this`").map_err(at_hook)?;
        }
        Ok(answer)
    }

    pub fn call_for_number(&self, hook: &DefinedHook, subject: Dynamic, weights: &Arc<Weights>) -> Result<f64> {
        self.call(hook, subject, weights, None, |value| number(&value).ok_or_else(|| not_a_number(hook.hook, &value)))
    }
}

fn not_a_number(hook: Hook, value: &Dynamic) -> Error {
    let error =
        Error::script(format!("`{}` must return a finite number, and returned {}", hook.name(), describe(value)));
    if value.is_unit() {
        return error.help("end it with the value, and give each `if` there an `else`");
    }
    error
}
