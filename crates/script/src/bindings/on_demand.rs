//! Compiles the hooks that receive `turn`, and their helpers, just in time: at the first call, when the types of the
//! arguments are known.
//!
//! These hooks are interpreted in a copy of the script where each function begins `if ran_7 { return result; }`.
//! Reading the variable `ran_7` tries to run the machine code of function 7. So a function that does not compile can
//! still call helpers that do.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use plotwright_compiler::{ArrayCapacity, Compiled, Machine, Shape, StringTable, Target, interpreted, lower_function};
use plotwright_core::threads::lock;
use plotwright_core::{Error, Result, stopwatch};
use plotwright_language::{
    Declarations, Function, Insertion, Kind, LoadedScript, Mentions, Runnable, internals, meter, renamed,
};
use rhai::{Dynamic, EvalContext};

use super::marshal::{Arguments, shape_of_argument};
use crate::strategy::weights::Weights;

const RAN: &str = "ran__pw";
const RESULT: &str = "result__pw";
/// A function is compiled for at most this many kinds of arguments.
const MAX_VARIANTS: usize = 12;
const MAX_ARGUMENT_CELLS: usize = 1 << 20;
/// If a hook interprets more operations than this, the user is told which of its loops did not compile.
const OPERATIONS_OF_A_SLOW_CALL: u64 = 5_000;

pub struct OnDemand {
    pub runnable: Runnable,
    script: Arc<LoadedScript>,
    declarations: Arc<Declarations>,
    /// The properties that the script mentions.
    fields: HashSet<String>,
    /// One entry for each of the script's functions, in order.
    functions: Vec<OnDemandFunction>,
    notices: Mutex<Notices>,
    has_new_notices: AtomicBool,
}

struct OnDemandFunction {
    /// The compiled specialisations, oldest first. Where possible, each also accepts the arguments of the one before.
    variants: [OnceLock<Variant>; MAX_VARIANTS],
    /// Set if the function cannot be compiled for any arguments, with the reason.
    refusal: Option<Error>,
    has_loops: bool,
    /// Why the function was first left to the interpreter. An occasional bail is not recorded.
    reason: OnceLock<Error>,
}

struct Variant {
    shapes: Vec<Shape>,
    /// The machine code, or a notice that tells the user why there is none.
    code: Result<Compiled>,
    /// A recompilation with larger arrays, made after the first bail if an array may have outgrown its capacity.
    roomier: OnceLock<Option<Compiled>>,
}

#[derive(Default)]
struct Notices {
    all: Vec<Error>,
    reported: usize,
}

/// The hook that is running on this thread.
#[derive(Default)]
struct Running {
    weights: Option<Arc<Weights>>,
    machine: Machine,
    result: Dynamic,
    /// The functions with loops that were interpreted during this hook, by index, each with a notice that says why.
    missed: Vec<(usize, Error)>,
}

/// Why a call was left to the interpreter.
enum Miss<'a> {
    Refused(&'a Error),
    Arguments,
    Bailed,
}

thread_local! {
    static RUNNING: RefCell<Running> = RefCell::default();
}

impl OnDemand {
    pub fn new(script: Arc<LoadedScript>, declarations: Arc<Declarations>, mentions: &Mentions) -> Result<Self> {
        let mut prologues = Vec::new();
        let mut functions = Vec::new();
        for (index, function) in script.syntax.functions.iter().enumerate() {
            let sees_callers_scope = mentions.called_in_callers_scope.contains(&function.name);
            if function.receiver.is_none() && !sees_callers_scope && !script.is_method(function) {
                let text = format!("if {RAN}{index} {{ return {RESULT}; }}");
                prologues.push(Insertion { at: function.body_start, text });
            }
            let refusal = function.body.own_this().map(|at| script.linked.place(keeps_notes(function), at));
            let (variants, reason) = Default::default();
            functions.push(OnDemandFunction { variants, refusal, has_loops: has_loops(function), reason });
        }
        Ok(Self {
            runnable: script.runnable_with(prologues)?,
            script,
            declarations,
            fields: mentions.words.clone(),
            functions,
            notices: Mutex::default(),
            has_new_notices: AtomicBool::new(false),
        })
    }

    /// Runs `hook`, an interpreted call into `runnable`, with the thread-local state that compiled helpers need.
    pub fn around<T>(&self, weights: &Arc<Weights>, hook: impl FnOnce() -> T) -> T {
        RUNNING.with_borrow_mut(|running| {
            running.weights = Some(weights.clone());
            running.machine.start_decision();
        });
        let operations_before = meter::operations();
        let result = hook();
        let missed = RUNNING.with_borrow_mut(|running| {
            running.weights = None;
            std::mem::take(&mut running.missed)
        });
        if meter::operations().saturating_sub(operations_before) > OPERATIONS_OF_A_SLOW_CALL
            && meter::abort_reason().is_none()
        {
            self.add_notices(missed);
        }
        result
    }

    /// Resolves the two variables in a function's inserted prologue. Reading `ran_N` attempts the compiled call.
    pub fn variable(&self, name: &str, context: &EvalContext) -> Option<Dynamic> {
        if name == RESULT {
            return Some(RUNNING.with_borrow_mut(|running| running.result.take()));
        }
        let index: usize = name.strip_prefix(RAN)?.parse().ok()?;
        let has_run = RUNNING.with_borrow_mut(|running| {
            let outcome = self.try_call(index, context, running);
            outcome.map_err(|miss| self.note_miss(index, &miss, running)).is_ok()
        });
        Some(has_run.into())
    }

    /// The linked names of the functions that have been compiled so far, and have no recorded reason to be interpreted.
    pub fn compiled_names(&self) -> impl Iterator<Item = &str> {
        let is_compiled = |entry: &OnDemandFunction| entry.known().next().is_some() && entry.reason.get().is_none();
        let both = self.script.syntax.functions.iter().zip(&self.functions);
        both.filter(move |(_, entry)| is_compiled(entry)).map(|(function, _)| function.name.as_str())
    }

    /// For each function that has been left to the interpreter, a notice that says why.
    pub fn reasons(&self) -> impl Iterator<Item = &Error> {
        self.functions.iter().filter_map(|entry| entry.reason.get())
    }

    pub fn notices(&self) -> Vec<Error> {
        lock(&self.notices).all.clone()
    }

    /// Returns the notices that have been added since the last call.
    #[inline]
    pub fn take_new_notices(&self) -> Vec<Error> {
        if !self.has_new_notices.load(Ordering::Relaxed) {
            return Vec::new();
        }
        let mut notices = lock(&self.notices);
        self.has_new_notices.store(false, Ordering::Relaxed);
        let new_notices = notices.all[notices.reported..].to_vec();
        notices.reported = notices.all.len();
        new_notices
    }

    fn try_call(&self, index: usize, context: &EvalContext, running: &mut Running) -> Result<(), Miss<'_>> {
        let entry = &self.functions[index];
        if let Some(refusal) = &entry.refusal {
            return Err(Miss::Refused(refusal));
        }
        let function = &self.script.syntax.functions[index];
        let argument = |name: &String| context.scope().get(name).or_else(|| context.scope().get(&renamed(name)));
        let values: Option<Vec<&Dynamic>> = function.parameters.iter().map(argument).collect();
        let (Some(values), Some(weights)) = (values, &running.weights) else { return Err(Miss::Arguments) };

        let (variant, code, arguments) = self.variant_for(index, &values, weights)?;
        let level = internals::call_level(context);
        let mut result = arguments.pass_to(code, level, &mut running.machine);
        if result.is_none() && code.grows_arrays && variant.roomier.get().is_none() {
            let roomier =
                variant.roomier.get_or_init(|| self.compile(index, &variant.shapes, ArrayCapacity::Ample).ok());
            let code = roomier.as_ref().ok_or(Miss::Bailed)?;
            let arguments = Arguments::new(&values, &variant.shapes, &code.words, weights).ok_or(Miss::Arguments)?;
            result = arguments.pass_to(code, level, &mut running.machine);
        }
        running.result = result.ok_or(Miss::Bailed)?;
        Ok(())
    }

    /// Finds the newest variant that accepts these arguments, or compiles a new one.
    fn variant_for<'s: 'a, 'a>(
        &'s self,
        index: usize,
        values: &[&Dynamic],
        weights: &'a Arc<Weights>,
    ) -> Result<(&'s Variant, &'s Compiled, Arguments<'a>), Miss<'s>> {
        let added = std::iter::once_with(|| self.add_variant(index, values, weights)).flatten();
        for variant in self.functions[index].known().rev().chain(added) {
            match variant.best_code() {
                Ok(code) => {
                    if let Some(arguments) = Arguments::new(values, &variant.shapes, &code.words, weights) {
                        return Ok((variant, code, arguments));
                    }
                }
                Err(notice) if fit(values, &variant.shapes, weights) => return Err(Miss::Refused(notice)),
                Err(_) => {}
            }
        }
        Err(Miss::Arguments)
    }

    /// Returns `None` if the function has `MAX_VARIANTS` already, or if compiled code cannot take these arguments.
    fn add_variant(&self, index: usize, values: &[&Dynamic], weights: &Arc<Weights>) -> Option<&Variant> {
        let entry = &self.functions[index];
        if entry.known().count() == MAX_VARIANTS {
            return None;
        }
        let own: Vec<Shape> =
            values.iter().map(|value| shape_of_argument(value, &self.fields)).collect::<Option<_>>()?;
        let is_small = |shapes: &[Shape]| {
            shapes.iter().fold(0, |cells: usize, shape| cells.saturating_add(shape.cells())) <= MAX_ARGUMENT_CELLS
        };
        if !is_small(&own) || !fit(values, &own, weights) {
            return None;
        }
        let joined = |last: &Variant| last.shapes.iter().zip(&own).map(|(a, b)| a.join(b)).collect::<Option<Vec<_>>>();
        let shapes = entry.known().next_back().and_then(joined).filter(|shapes| is_small(shapes)).unwrap_or(own);
        // Another thread may fill the first free slot with a different variant, so go on until one fits.
        let new_variant = || Variant {
            shapes: shapes.clone(),
            code: self.compile(index, &shapes, ArrayCapacity::Usual),
            roomier: OnceLock::new(),
        };
        let mut variants = entry.variants.iter().map(|place| place.get_or_init(new_variant));
        variants.find(|variant| fit(values, &variant.shapes, weights))
    }

    fn compile(&self, index: usize, shapes: &[Shape], room: ArrayCapacity) -> Result<Compiled> {
        let function = &self.script.syntax.functions[index];
        let target = Target::Call(shapes, room);
        let code = stopwatch::uncharged(|| {
            Compiled::new(&function.name, lower_function(target, function, &self.script, &self.declarations)?)
        });
        code.map_err(|notice| self.script.linked.place(notice, function.at))
    }

    fn note_miss(&self, index: usize, miss: &Miss<'_>, running: &mut Running) {
        let entry = &self.functions[index];
        if !matches!(miss, Miss::Bailed) {
            entry.reason.get_or_init(|| self.notice_of(index, miss));
        }
        if entry.has_loops && running.missed.iter().all(|known| known.0 != index) {
            running.missed.push((index, self.notice_of(index, miss)));
        }
    }

    fn notice_of(&self, index: usize, miss: &Miss<'_>) -> Error {
        let function = &self.script.syntax.functions[index];
        let because = |cause: &str| self.script.linked.place(interpreted(&function.name, cause), function.at);
        match miss {
            Miss::Refused(notice) => (*notice).clone(),
            Miss::Arguments => because("it is given a function, an array of mixed types, or maps whose keys change"),
            Miss::Bailed => because("it does something rare, such as holding thousands of boards at once")
                .help("the end of \"What compiles\" in docs/scripts.md lists them"),
        }
    }

    /// Records notices for the user. If several point at the same place, only the innermost function's is kept.
    fn add_notices(&self, missed: Vec<(usize, Error)>) {
        let mut notices = lock(&self.notices);
        for (function, notice) in missed.into_iter().rev() {
            self.functions[function].reason.get_or_init(|| notice.clone());
            let place_of = |error: &Error| error.place().map(|place| (place.source.clone(), place.span.start));
            if notices.all.iter().all(|known| place_of(known) != place_of(&notice)) {
                notices.all.push(notice);
                self.has_new_notices.store(true, Ordering::Relaxed);
            }
        }
    }
}

impl OnDemandFunction {
    fn known(&self) -> impl DoubleEndedIterator<Item = &Variant> {
        self.variants.iter().filter_map(OnceLock::get)
    }
}

impl Variant {
    fn best_code(&self) -> Result<&Compiled, &Error> {
        self.roomier.get().and_then(Option::as_ref).map_or(self.code.as_ref(), Ok)
    }
}

fn fit(values: &[&Dynamic], shapes: &[Shape], weights: &Arc<Weights>) -> bool {
    Arguments::new(values, shapes, &StringTable::default(), weights).is_some()
}

fn keeps_notes(function: &Function) -> Error {
    interpreted(&function.name, "it uses `this`").help("move its loops into a helper that is given what it needs")
}

/// Whether the function has a loop, a closure or a call to itself, and so may be slow to interpret.
fn has_loops(function: &Function) -> bool {
    function.body.any(&mut |expr| match &expr.kind {
        Kind::Loop(_) | Kind::For(_) | Kind::Closure(..) => true,
        Kind::Call(name, _) => *name == function.name,
        _ => false,
    })
}
