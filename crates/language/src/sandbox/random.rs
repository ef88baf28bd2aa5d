//! A script's random numbers, which come from its seat's own stream.

use std::cell::RefCell;

use plotwright_core::{Error, Rng};
use rhai::{Array, Module};

use super::values::{Native, fail};

pub const RANDOM_FUNCTIONS: [&str; 3] = ["rand_int", "rand_float", "pick"];

thread_local! {
    /// The stream of the seat whose hook is running, if that hook may use it.
    static RANDOM: RefCell<Option<Rng>> = const { RefCell::new(None) };
}

/// Lends `rng` to the script's random functions.
pub fn with_random<T>(rng: &mut Rng, call: impl FnOnce() -> T) -> T {
    RANDOM.set(Some(rng.clone()));
    let result = call();
    if let Some(used) = RANDOM.take() {
        *rng = used;
    }
    result
}

/// Hides the stream from what `call` runs.
pub fn without_random<T>(call: impl FnOnce() -> T) -> T {
    let lent = RANDOM.take();
    let result = call();
    RANDOM.set(lent);
    result
}

/// A copy of the stream, for a call that may yet be undone.
pub fn lent() -> Option<Rng> {
    RANDOM.with_borrow(Clone::clone)
}

/// Goes on from where such a copy has got to.
pub fn give_back(rng: Rng) {
    RANDOM.set(Some(rng));
}

pub fn not_random_here(name: &str) -> Error {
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
    module
}

fn rand_int(low: i64, high: i64) -> Native<i64> {
    if low > high {
        return Err(fail(Error::script(format!("rand_int({low}, {high}) has nothing to choose from"))));
    }
    draw("rand_int", |rng| between(rng, low, high))
}

/// With both ends.
#[inline]
pub fn between(rng: &mut Rng, low: i64, high: i64) -> i64 {
    low.wrapping_add_unsigned(rng.below(high.abs_diff(low).saturating_add(1)))
}

pub fn draw<T>(name: &str, draw: impl FnOnce(&mut Rng) -> T) -> Native<T> {
    // Taken out, not borrowed: `sample` runs the game's own script, whose `guess` has a stream of its own.
    let mut rng = RANDOM.take().ok_or_else(|| fail(not_random_here(name)))?;
    let drawn = draw(&mut rng);
    give_back(rng);
    Ok(drawn)
}
