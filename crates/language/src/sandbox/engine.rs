//! The sandboxed interpreter: what scripts may call, and the limits that they run under.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use plotwright_core::{Error, Result, limits, threads};
use rhai::packages::{
    BasicArrayPackage, BasicMapPackage, BasicMathPackage, BitFieldPackage, CorePackage, LogicPackage,
    MoreStringPackage, Package,
};
use rhai::{Dynamic, Engine, EvalAltResult, EvalContext, Module, OptimizationLevel, Position};

use super::prints::{note_print, without_prints};
use super::values::{Native, fail};
use super::{arrays, bounded, faults, floats, integers, maths, meter, random};
use crate::internals;

/// Rhai's functions that scripts may not call.
pub const FORBIDDEN_FUNCTIONS: [&str; 3] = ["sleep", "eval", "timestamp"];

/// The names of the functions in which `load::receivers` wraps the receiver of a method.
pub const READ_ONLY: &str = "read_only__pw";
pub const COPY: &str = "copy__pw";

thread_local! {
    /// The variables that closures have captured. They can form reference cycles, so each call ends by clearing them.
    static CAPTURED: RefCell<Vec<Dynamic>> = const { RefCell::new(Vec::new()) };
}

/// The modules of functions that every script can call. Later modules override earlier ones.
static LIBRARY: LazyLock<Vec<Arc<Module>>> = LazyLock::new(|| {
    vec![
        CorePackage::new().as_shared_module(),
        BitFieldPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        BasicMathPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
        maths::module().into(),
        floats::module().into(),
        bounded::module().into(),
        arrays::module().into(),
        integers::module().into(),
        random::module().into(),
        internal_functions().into(),
    ]
});

/// Maps each function name to the numbers of parameters that it accepts.
pub type Arities = BTreeMap<String, BTreeSet<usize>>;

/// The names and arities of the functions in `LIBRARY`.
pub static FUNCTIONS: LazyLock<Arities> = LazyLock::new(|| {
    let mut functions = Arities::new();
    for (name, arity) in internals::native_functions(&interpreter(false, |_, _| None)) {
        functions.entry(name).or_default().insert(arity);
    }
    functions
});

/// The methods that `board`, `step` and `turn` have in every game, with arities that count the receiver.
pub const HOST_METHODS: [(&str, RangeInclusive<usize>); 5] =
    [("weighted", 2..=2), ("moves", 1..=2), ("sample", 1..=1), ("search", 1..=3), ("nodes_left", 1..=1)];

/// Whether the library or the host has a function of this name.
pub fn is_taken(name: &str) -> bool {
    FUNCTIONS.contains_key(name) || HOST_METHODS.iter().any(|method| method.0 == name)
}

/// Makes an engine that can only parse. Every limit is set, because Rhai's defaults differ between builds.
pub fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    // Rhai's optimiser is off, so that the lints and the compiler see the code as it was written.
    engine.set_optimization_level(OptimizationLevel::None);
    // Rhai counts several levels of depth for each bracket.
    engine.set_max_expr_depths(4 * limits::EXPRESSION_DEPTH, 4 * limits::EXPRESSION_DEPTH);
    engine.set_max_call_levels(limits::CALL_DEPTH + 2);
    // Rhai's own limit on operations is off, because `meter` enforces ours.
    engine.set_max_operations(0);
    engine.set_max_functions(limits::FUNCTIONS);
    engine.set_max_variables(limits::VARIABLES);
    engine.set_max_string_size(limits::STRING_BYTES);
    engine.set_max_array_size(limits::COLLECTION_ITEMS);
    engine.set_max_map_size(limits::COLLECTION_ITEMS);
    // The string interner is behind a lock, which threads would contend for.
    engine.set_max_strings_interned(0);
    engine.disable_symbol("eval");
    engine
}

/// Makes an engine that runs scripts. It calls `constant` to resolve any name that is not a local variable.
pub fn interpreter(
    has_closures: bool,
    constant: impl Fn(&str, &EvalContext) -> Option<Dynamic> + Send + Sync + 'static,
) -> Engine {
    let mut engine = parser();
    for module in LIBRARY.iter() {
        engine.register_global_module(module.clone());
    }
    // With fast operators on, Rhai would use its built-in operators and ignore those in `floats`.
    engine.set_fast_operators(false);
    engine.on_progress(|count| meter::count_operation_of_call(count).err().map(Dynamic::from));
    engine.on_print(note_print);
    engine.on_debug(|text, _, _| note_print(text));
    #[allow(deprecated, reason = "Rhai marks its volatile interfaces so")]
    engine.on_var(move |name, index, context| {
        if index > 0 && !has_closures {
            return Ok(None);
        }
        let local = context.scope().get(name);
        if let Some(captured) = local.filter(|value| value.is_shared()) {
            CAPTURED.with_borrow_mut(|all| all.push(captured.clone()));
        }
        // Rhai marks the value returned here as read-only, and the mark would follow it into parameters and arrays.
        // Sharing the value avoids that: only the shared wrapper is marked, and Rhai unwraps it at once.
        Ok(if local.is_some() { None } else { constant(name, &context).map(Dynamic::into_shared) })
    });
    engine
}

/// Runs interpreter code under the meter's limits, and turns panics into errors. `then` receives the result before the
/// variables that closures captured are cleared.
pub fn guarded<T, U>(run: impl FnOnce() -> Native<T>, then: impl FnOnce(Native<T>) -> U) -> U {
    meter::metered(|is_outermost| {
        // Rhai's library can panic on odd arguments, such as a comparison that contradicts itself.
        let crashed = |_| Err(fail(Error::script("a built-in function could not handle its arguments")));
        let result = then(unless_aborted(catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(crashed)));
        if is_outermost {
            empty_captured_variables();
        }
        result
    })
}

/// Runs host code, such as a search, from inside a script call. Scripts that the host code calls start afresh, without
/// this call's limits, random stream or captured variables.
pub fn outside_call<T>(work: impl FnOnce() -> T) -> T {
    outside_interpreter(|| random::without_random(work))
}

/// Like `outside_call`, but the work draws from the running hook's random stream, as a Python method does.
pub fn outside_interpreter<T>(work: impl FnOnce() -> T) -> T {
    let captured = CAPTURED.take();
    let result = meter::outside_call(work);
    CAPTURED.set(captured);
    result
}

/// Runs work that is unrelated to the current decision, such as loading a script. The work gets a large stack and its
/// own budgets, and whatever it prints is kept out of the decision's output.
pub fn isolated<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    threads::with_large_stack(|| without_prints(|| outside_call(|| meter::with_own_budgets(work))))
}

fn empty_captured_variables() {
    for mut captured in CAPTURED.take() {
        // Take the value out first, so that it is dropped only after the lock has been released.
        let emptied = captured.write_lock::<Dynamic>().map(|mut value| value.take());
        drop(emptied);
    }
}

fn unless_aborted<T>(result: Native<T>) -> Native<T> {
    let Some(abort_reason) = meter::abort_reason() else { return result };
    let position = result.err().map_or(Position::NONE, |fault| faults::position(&fault));
    Err(EvalAltResult::ErrorTerminated(Dynamic::from(abort_reason), position).into())
}

/// Wraps the current panic hook so that it prints nothing for the panics that `guarded` turns into errors.
pub fn silence_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !meter::is_in_call() {
            report(panic);
        }
    }));
}

pub fn forbidden(name: &str) -> Error {
    Error::script(format!("scripts may not use `{name}`"))
        .note("a game depends only on its scripts, its rules and its seed")
}

/// The wrappers for receivers, and overrides that make Rhai's `sleep` fail.
fn internal_functions() -> Module {
    let mut module = Module::new();
    module.set_native_fn(READ_ONLY, |value: Dynamic| Ok(value.flatten().into_read_only()));
    module.set_native_fn(COPY, |value: Dynamic| Ok(value.flatten()));
    module.set_native_fn("sleep", |_: i64| Err::<(), _>(fail(forbidden("sleep"))));
    module.set_native_fn("sleep", |_: f64| Err::<(), _>(fail(forbidden("sleep"))));
    module
}
