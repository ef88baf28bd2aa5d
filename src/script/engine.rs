//! The sandboxed interpreter: what scripts may call, and the limits that they run under.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use rhai::packages::{
    BasicArrayPackage, BasicMapPackage, BasicMathPackage, BitFieldPackage, CorePackage, LogicPackage,
    MoreStringPackage, Package,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, EvalContext, FnPtr, Module, OptimizationLevel, Position};

use super::{bounded, faults, maths, meter, receivers};
use crate::game::Rng;
use crate::text::{grouped, printable};
use crate::{Error, Result, limits};

pub type Native<T> = Result<T, Box<EvalAltResult>>;

pub const RANDOM_FUNCTIONS: [&str; 3] = ["rand_int", "rand_float", "pick"];
/// Rhai has these, and the sandbox does not.
pub const FORBIDDEN_FUNCTIONS: [&str; 3] = ["sleep", "eval", "timestamp"];

thread_local! {
    /// The random stream of the player whose `plot`, `choose` or `attack` is running.
    static RANDOM: RefCell<Option<Rng>> = const { RefCell::new(None) };
    static PRINTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// Variables that closures have captured. They can form cycles, so each call ends by emptying them.
    static CAPTURED: RefCell<Vec<Dynamic>> = const { RefCell::new(Vec::new()) };
}

/// Later modules take precedence.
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
        bounded::module().into(),
        receivers::module().into(),
        host_functions().into(),
    ]
});

/// An engine that can only parse. Every limit is set, because the defaults differ between builds.
pub fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    // Unoptimised, so that the lints see every branch and the compiler what was written.
    engine.set_optimization_level(OptimizationLevel::None);
    // Rhai counts several levels for each bracket.
    engine.set_max_expr_depths(4 * limits::EXPRESSION_DEPTH, 4 * limits::EXPRESSION_DEPTH);
    engine.set_max_call_levels(limits::CALL_DEPTH + 2);
    engine.set_max_operations(limits::CALL_OPERATIONS);
    engine.set_max_functions(limits::FUNCTIONS);
    engine.set_max_variables(limits::VARIABLES);
    engine.set_max_string_size(limits::STRING_BYTES);
    engine.set_max_array_size(limits::COLLECTION_ITEMS);
    engine.set_max_map_size(limits::COLLECTION_ITEMS);
    // The interner is behind a lock, which threads would fight over.
    engine.set_max_strings_interned(0);
    engine.disable_symbol("eval");
    engine
}

/// An engine that runs scripts, and asks `constant` for any name that is not a local variable.
pub fn interpreter(
    has_closures: bool,
    constant: impl Fn(&str, &EvalContext) -> Option<Dynamic> + Send + Sync + 'static,
) -> Engine {
    let mut engine = parser();
    for module in LIBRARY.iter() {
        engine.register_global_module(module.clone());
    }
    engine.on_progress(|_| meter::count_operation().err().map(Dynamic::from));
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
        // Rhai marks the answer read-only, and the mark would follow it into parameters and arrays. On a
        // shared value only the wrapper is marked, and that is shed at once.
        Ok(if local.is_some() { None } else { constant(name, &context).map(Dynamic::into_shared) })
    });
    engine
}

/// Runs the interpreter under the meter. `then` sees the result while captured variables still live.
pub fn guarded<T, U>(run: impl FnOnce() -> Native<T>, then: impl FnOnce(Native<T>) -> U) -> U {
    meter::metered(|is_outermost| {
        // Rhai's library can panic on odd arguments, such as a comparison that contradicts itself.
        let crashed = |_| Err(fail(Error::script("a built-in function could not handle its arguments")));
        let result = then(unless_breached(catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(crashed)));
        for mut captured in if is_outermost { CAPTURED.take() } else { Vec::new() } {
            let emptied = captured.write_lock::<Dynamic>().map(|mut value| value.take());
            drop(emptied);
        }
        result
    })
}

fn unless_breached<T>(result: Native<T>) -> Native<T> {
    let Some(breach) = meter::breach() else { return result };
    let position = result.err().map_or(Position::NONE, |fault| faults::run_error(&fault).1);
    Err(EvalAltResult::ErrorTerminated(Dynamic::from(breach), position).into())
}

/// Keeps the panics that `guarded` turns into errors from the panic hook that is now installed.
pub fn silence_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !meter::is_in_call() {
            report(panic);
        }
    }));
}

/// Lends `rng` to the script's random functions.
pub fn with_random<T>(rng: &mut Rng, call: impl FnOnce() -> T) -> T {
    RANDOM.set(Some(rng.clone()));
    let result = call();
    *rng = RANDOM.take().unwrap_or_else(|| rng.clone());
    result
}

/// What scripts on this thread have printed since the last call.
pub fn take_prints() -> Vec<String> {
    PRINTS.take()
}

pub fn without_prints<T>(call: impl FnOnce() -> T) -> T {
    let earlier = PRINTS.take();
    let result = call();
    PRINTS.set(earlier);
    result
}

/// One of our errors, on its way through the interpreter.
pub fn fail(error: Error) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}

/// Checks a value that outlives its call: a constant, or the notes in `this`.
pub fn check_kept(value: &Dynamic, what: &str) -> Result<()> {
    fn spend(value: &Dynamic, depth: usize, room: &mut usize) -> Result<(), String> {
        let mut take = |bytes: usize| {
            let left = room.checked_sub(bytes).map(|left| *room = left);
            left.ok_or_else(|| format!("is larger than the limit of {} MiB", limits::KEPT_VALUE_BYTES >> 20))
        };
        if depth > limits::KEPT_VALUE_DEPTH {
            return Err(format!("is nested more deeply than the limit of {}", limits::KEPT_VALUE_DEPTH));
        }
        if value.is_shared() || value.read_lock::<FnPtr>().is_some_and(|pointer| pointer.is_curried()) {
            return Err("cannot hold a closure that captures variables".to_owned());
        }
        if let Ok(items) = value.as_array_ref() {
            take(64)?;
            return items.iter().try_for_each(|item| spend(item, depth + 1, room));
        }
        if let Ok(map) = value.as_map_ref() {
            take(512 + map.keys().map(|key| 48 + key.len()).sum::<usize>())?;
            return map.values().try_for_each(|item| spend(item, depth + 1, room));
        }
        // A board or a step keeps its whole batch alive.
        take(if value.is_variant() { 4096 } else { 16 + value.as_immutable_string_ref().map_or(0, |text| text.len()) })
    }
    spend(value, 0, &mut { limits::KEPT_VALUE_BYTES }).map_err(|problem| Error::script(format!("{what} {problem}")))
}

fn note_print(text: &str) {
    const LIMIT: usize = limits::PRINTS_PER_DECISION;
    PRINTS.with_borrow_mut(|prints| match prints.len() {
        ..LIMIT => prints.push(printable(text)),
        LIMIT => prints.push(format!("(more than {} prints in one decision; the rest are dropped)", grouped(LIMIT))),
        _ => {}
    });
}

fn draw<T>(name: &str, draw: impl FnOnce(&mut Rng) -> T) -> Native<T> {
    RANDOM.with_borrow_mut(|rng| rng.as_mut().map(draw)).ok_or_else(|| fail(not_random_here(name)))
}

pub fn not_random_here(name: &str) -> Error {
    Error::script(format!("`{name}` works only in `plot`, `choose` and `attack`"))
        .note("everything else must give the same value every time")
}

pub fn forbidden(name: &str) -> Error {
    Error::script(format!("scripts may not use `{name}`"))
        .note("a game depends only on its scripts, its rules and its seed")
}

fn host_functions() -> Module {
    let mut module = Module::new();
    module.set_native_fn("rand_float", || draw("rand_float", Rng::unit));
    module.set_native_fn("rand_int", |low: i64, high: i64| match low <= high {
        true => draw("rand_int", |rng| low.wrapping_add_unsigned(rng.below(high.abs_diff(low).saturating_add(1)))),
        false => Err(fail(Error::script(format!("rand_int({low}, {high}) has nothing to choose from")))),
    });
    module.set_native_fn("pick", |mut items: Array| match items.len() {
        0 => Err(fail(Error::script("`pick` was given an empty array"))),
        count => draw("pick", |rng| items.swap_remove(rng.below(count as u64) as usize)),
    });
    module.set_native_fn("sleep", |_: i64| Err::<(), _>(fail(forbidden("sleep"))));
    module.set_native_fn("sleep", |_: f64| Err::<(), _>(fail(forbidden("sleep"))));
    module
}
