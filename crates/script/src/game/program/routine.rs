//! One function of a game. It runs as machine code, and falls back on the interpreter if that bails or is missing.

use std::sync::OnceLock;

use plotwright_compiler::{ArrayCapacity, Compiled, Fusion, Lowered, Returns, RuleSignature, Target};
use plotwright_core::{Error, Result, Rng, StateLayout};
use plotwright_language::{At, Declarations, Function, LoadedScript, engine, meter, random};
use rhai::{CallFnOptions, Dynamic, Engine, Scope};

use super::remembered::Remembered;
use super::states::value_of_state;
use super::{GameProgram, answers, joint};

/// A game's script, with an interpreter for it.
pub struct Interpreter {
    pub script: LoadedScript,
    engine: Engine,
}

pub struct Routine {
    pub name: String,
    pub returns: Option<Returns>,
    /// `None` if the function is interpreted.
    pub code: Option<Compiled>,
    /// A recompilation with larger arrays, made after the first bail if an array may have outgrown its capacity.
    roomier: OnceLock<Option<Compiled>>,
    arity: usize,
    at: At,
    pub may_draw: bool,
    /// The number of seats, if this is `play_all`.
    pub joint_moves: Option<usize>,
    /// Set for a primitive whose values are worth remembering.
    pub remembered: Option<Remembered>,
}

/// The arguments of a call to one of a game's functions.
pub struct Call<'a> {
    /// The script's own cells, without the header of a joint move.
    pub state: &'a [u64],
    /// The argument of `play_all`, in the form that compiled code reads. It is empty for any other function.
    pub moves: &'a [u64],
    /// A move or a seat.
    pub argument: i64,
    pub rng: Option<&'a mut Rng>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(state: &'a [u64], argument: i64) -> Self {
        Self { state, moves: &[], argument, rng: None }
    }
}

impl Interpreter {
    pub fn new(script: LoadedScript) -> Self {
        let constants = script.constants.clone();
        Self { engine: engine::interpreter(script.has_closures, move |name, _| constants.get(name).cloned()), script }
    }

    /// Interprets a function, and converts its result with `read`. An error from `read` is prefixed with "`name`
    /// returned " and points at the function.
    pub fn call<T>(
        &self,
        routine: &Routine,
        arguments: Vec<Dynamic>,
        rng: Option<&mut Rng>,
        read: impl FnOnce(&Dynamic) -> Result<T>,
    ) -> Result<T> {
        let runnable = &self.script.runnable;
        let name = &routine.name;
        let options = CallFnOptions::new().eval_ast(false);
        let interpret = || self.engine.call_fn_with_options(options, &mut Scope::new(), &runnable.ast, name, arguments);
        let guarded = || {
            engine::guarded(interpret, |result| match result {
                Ok(value) => read(&Dynamic::flatten(value)).map_err(|error| self.returned(routine, error)),
                Err(fault) => {
                    let at = runnable.locate(&fault).or(Some(routine.at));
                    Err(self.script.fault_error(&fault, at).note(format!("in the game's `{name}`")))
                }
            })
        };
        let with_rng = || match rng {
            Some(rng) => random::with_random(rng, guarded),
            None => guarded(),
        };
        engine::outside_call(|| meter::with_own_budgets(with_rng))
    }

    pub fn returned(&self, routine: &Routine, error: Error) -> Error {
        self.at(routine, as_returned_by(&routine.name, error))
    }

    pub fn at(&self, routine: &Routine, error: Error) -> Error {
        self.script.linked.place(error, routine.at)
    }
}

impl Routine {
    /// Creates an interpreted routine. Call `compile` to give it machine code.
    pub fn new(function: &Function, returns: Option<Returns>) -> Self {
        Self {
            name: function.name.clone(),
            returns,
            code: None,
            roomier: OnceLock::new(),
            arity: function.parameters.len(),
            at: function.at,
            may_draw: false,
            joint_moves: None,
            remembered: None,
        }
    }

    /// Lowers the function to IR. An error is only a notice for the user: the function still runs, interpreted.
    pub fn lower(&self, script: &LoadedScript, layout: &StateLayout, room: ArrayCapacity) -> Result<Lowered> {
        self.lower_with(Fusion::None, script, layout, room)
    }

    pub fn lower_with(
        &self,
        fusion: Fusion<'_>,
        script: &LoadedScript,
        layout: &StateLayout,
        room: ArrayCapacity,
    ) -> Result<Lowered> {
        let (Some(returns), Some(function)) = (self.returns, script.syntax.function(&self.name, self.arity)) else {
            return Err(plotwright_compiler::interpreted(&self.name, "it is seldom called"));
        };
        let signature =
            RuleSignature { layout, returns, may_draw: self.may_draw, joint_moves: self.joint_moves, fusion };
        plotwright_compiler::lower_function(Target::Rule(signature, room), function, script, &Declarations::default())
    }

    /// Compiles the function. As with `lower`, an error is only a notice.
    pub fn compile(&mut self, script: &LoadedScript, layout: &StateLayout) -> Result<()> {
        let lowered = self.lower(script, layout, ArrayCapacity::Usual)?;
        self.code = Some(Compiled::new(&self.name, lowered).map_err(|notice| script.linked.place(notice, self.at))?);
        Ok(())
    }

    fn roomier(&self, script: &LoadedScript, layout: &StateLayout) -> Option<&Compiled> {
        let compile = || Compiled::new(&self.name, self.lower(script, layout, ArrayCapacity::Ample).ok()?).ok();
        self.roomier.get_or_init(compile).as_ref()
    }

    /// The fast path, for a function that draws no random numbers. Returns false if `run_slow_path` must be called.
    #[inline(always)]
    pub fn run(&self, state: &[u64], argument: i64, out: &mut [u64]) -> bool {
        self.code.as_ref().is_some_and(|code| code.run_rule(state, argument, None, out))
    }
}

impl GameProgram {
    /// Makes a call that `run` cannot: with a random generator or joint moves, with larger arrays, or at last in
    /// the interpreter.
    #[cold]
    pub(super) fn run_slow_path(&self, routine: &Routine, mut call: Call<'_>, out: &mut [u64]) -> Result<()> {
        let mut tries = |code: &Compiled| {
            // Use a copy of the generator, so that a call that bails does not advance it.
            let mut copy = call.rng.as_deref().cloned();
            let has_run = match call.moves {
                [] => code.run_rule(call.state, call.argument, copy.as_mut(), out),
                moves => code.run_joint_rule(call.state, moves, out),
            };
            if has_run && let (Some(rng), Some(used)) = (&mut call.rng, copy) {
                **rng = used;
            }
            has_run
        };
        if let Some(code) = &routine.code {
            if (routine.may_draw || routine.joint_moves.is_some()) && tries(code) {
                return Ok(());
            }
            if code.grows_arrays && routine.roomier(&self.interpreter.script, &self.layout).is_some_and(tries) {
                return Ok(());
            }
        }
        let returns = routine.returns.unwrap_or(Returns::Word);
        self.interpret(routine, call, |value| answers::write(value, returns, &self.layout, out))
    }

    pub(super) fn interpret<T>(
        &self,
        routine: &Routine,
        call: Call<'_>,
        read: impl FnOnce(&Dynamic) -> Result<T>,
    ) -> Result<T> {
        let second = if call.moves.is_empty() { call.argument.into() } else { joint::value_of_moves(call.moves) };
        let mut arguments = vec![value_of_state(&self.layout, call.state), second];
        arguments.truncate(routine.arity);
        self.interpreter.call(routine, arguments, call.rng, read)
    }
}

/// Prefixes an error's message with "`function` returned ".
pub fn as_returned_by(function: &str, error: Error) -> Error {
    error.after(&format!("`{function}` returned "))
}
