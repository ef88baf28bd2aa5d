//! The random functions of scripts. Each seat (player) draws from its own seeded stream.

use std::cell::RefCell;

use plotwright_core::{Error, Rng};
use rhai::{Array, FuncRegistration, Module};

use super::values::{Native, fail};

pub const RANDOM_FUNCTIONS: [&str; 4] = ["rand_int", "rand_float", "pick", "shuffle"];

thread_local! {
    /// The random stream of the seat whose hook is running, or `None` if that hook must be deterministic.
    static RANDOM: RefCell<Option<Rng>> = const { RefCell::new(None) };
}

/// Runs `call` with `rng` as the stream that the script's random functions draw from.
pub fn with_random<T>(rng: &mut Rng, call: impl FnOnce() -> T) -> T {
    RANDOM.set(Some(rng.clone()));
    let result = call();
    if let Some(used) = RANDOM.take() {
        *rng = used;
    }
    result
}

/// Runs `call` with no random stream, so that the random functions fail in it.
pub fn without_random<T>(call: impl FnOnce() -> T) -> T {
    let lent = RANDOM.take();
    let result = call();
    RANDOM.set(lent);
    result
}

/// Returns a copy of the current stream. Compiled code draws from a copy, so that its draws can be undone.
pub fn lent() -> Option<Rng> {
    RANDOM.with_borrow(Clone::clone)
}

/// Makes `rng` the current stream, which commits the draws made from a copy that `lent` returned.
pub fn commit_stream(rng: Rng) {
    RANDOM.set(Some(rng));
}

pub fn randomness_not_allowed(name: &str) -> Error {
    let message = format!("`{name}` works only in hooks that are given `turn`, such as `plot` and `choose`");
    let error = Error::script(message).note("everything else must give the same value every time");
    if name == "sample" {
        return error.help("in Tetris, `board.moves(piece)` tries any piece of `board.bag`");
    }
    error
}

pub fn module() -> Module {
    let mut module = Module::new();
    module.set_native_fn("rand_float", || draw("rand_float", Rng::unit));
    module.set_native_fn("rand_int", rand_int);
    module.set_native_fn("pick", |mut items: Array| {
        if items.is_empty() {
            return Err(fail(Error::script("`pick` was given an empty array")));
        }
        draw("pick", |rng| items.swap_remove(rng.below(items.len() as u64) as usize))
    });
    FuncRegistration::new("shuffle").with_purity(false).set_into_module(&mut module, |items: &mut Array| {
        draw("shuffle", |rng| {
            (1..items.len()).rev().for_each(|last| items.swap(last, between(rng, 0, last as i64) as usize))
        })
    });
    module
}

fn rand_int(low: i64, high: i64) -> Native<i64> {
    if low > high {
        return Err(fail(Error::script(format!("rand_int({low}, {high}) has nothing to choose from"))));
    }
    draw("rand_int", |rng| between(rng, low, high))
}

/// Draws an integer from `low` to `high`, inclusive.
#[inline]
pub fn between(rng: &mut Rng, low: i64, high: i64) -> i64 {
    low.wrapping_add_unsigned(rng.below(high.abs_diff(low).saturating_add(1)))
}

pub fn draw<T>(name: &str, draw: impl FnOnce(&mut Rng) -> T) -> Native<T> {
    // The stream is moved out rather than borrowed, because `sample` runs the game's `guess` with another stream.
    let mut rng = RANDOM.take().ok_or_else(|| fail(randomness_not_allowed(name)))?;
    let drawn = draw(&mut rng);
    commit_stream(rng);
    Ok(drawn)
}
