//! The Rust functions that compiled code calls. They report failure as `NO_ANSWER` or NaN, and the code then bails.
//!
//! A *held* board or step is one that the `Explorer` resolves by its handle. Any other is in the batch being scored.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use plotwright_core::{Moment, MoveBatch, PrimitiveKind, Rng, limits};
use plotwright_language::{is_in_library, meter, random};

use crate::context::{Context, OPERATIONS_BETWEEN_CHECKS};
use crate::explorer::{Expansion, NewBatch};
use crate::{Explorer, Handle};

pub const NO_ANSWER: i64 = i64::MIN;
/// The fuel charged for generating one move or one sample.
const OPERATIONS_PER_MOVE: i64 = 8;

pub extern "C" fn cell(context: &Context<'_>, primitive: usize, is_after: i64, lane: usize, a: i64, b: i64) -> i64 {
    let moment = if is_after == 0 { Moment::Before } else { Moment::After };
    context.batch.and_then(|batch| batch.cell(primitive, moment, lane, a, b)).unwrap_or(NO_ANSWER)
}

/// The address of `board.state`, valid while its batch lives. Fails if the code was compiled for another layout.
pub extern "C" fn state(context: &Context<'_>, board: Handle, is_held: i64, layout_id: u64) -> i64 {
    let state =
        batch_of(context, board, is_held).and_then(|batch| batch.states()?.state(board.moment(), board.lane()).ok());
    match state {
        Some(state) if state.layout_id == layout_id => state.cells.as_ptr().expose_provenance() as i64,
        _ => NO_ANSWER,
    }
}

/// The exact integer in a primitive's column, for when its `f64` is rounded. `in_game` is the game's index for it.
pub extern "C" fn exact(context: &Context<'_>, handle: Handle, is_held: i64, in_game: usize, column: usize) -> i64 {
    let batch = batch_of(context, handle, is_held);
    batch.and_then(|batch| batch.exact(in_game, handle.moment(), handle.lane(), column).ok()?).unwrap_or(NO_ANSWER)
}

/// The interned string of `step.name`.
pub extern "C" fn move_name(context: &Context<'_>, step: Handle, is_held: i64) -> i64 {
    let name = batch_of(context, step, is_held).and_then(|batch| batch.label(step.lane()).ok());
    name.and_then(|name| context.words.number_of(&name)).unwrap_or(NO_ANSWER)
}

fn batch_of<'c>(context: &'c Context<'_>, handle: Handle, is_held: i64) -> Option<&'c dyn MoveBatch> {
    if is_held == 0 {
        return context.batch;
    }
    Some(context.explorer.as_ref()?.batch(handle.batch())?.batch)
}

/// # Safety
///
/// `to` and `from` must each be valid for `cells` cells.
pub unsafe extern "C" fn copy_cells(to: *mut u64, from: *const u64, cells: usize) -> i64 {
    // A step that runs in place copies its state onto itself.
    if !std::ptr::eq(to, from) {
        // SAFETY: the caller promises it.
        unsafe { std::ptr::copy(from, to, cells) };
    }
    0
}

/// # Safety
///
/// `to` must be valid for `cells` cells.
pub unsafe extern "C" fn fill_cells(to: *mut MaybeUninit<u64>, value: u64, cells: usize) -> i64 {
    // SAFETY: the caller promises it.
    unsafe { std::slice::from_raw_parts_mut(to, cells) }.fill(MaybeUninit::new(value));
    0
}

pub extern "C" fn power(base: i64, exponent: i64) -> i64 {
    u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)).unwrap_or(NO_ANSWER)
}

/// # Safety
///
/// `array` must point at a length that is followed by that many integers.
pub unsafe extern "C" fn sort(array: *mut i64) -> i64 {
    // SAFETY: the caller promises it.
    unsafe { std::slice::from_raw_parts_mut(array.add(1), *array as usize) }.sort_unstable();
    0
}

/// The index of the map field whose key is the interned string `word`, or -1.
///
/// # Safety
///
/// `table` must point at `count` pairs of an interned key and an index, sorted by key.
pub unsafe extern "C" fn find_key(table: *const [i64; 2], count: usize, word: i64) -> i64 {
    // SAFETY: the caller promises it.
    let pairs = unsafe { std::slice::from_raw_parts(table, count) };
    pairs.binary_search_by_key(&word, |pair| pair[0]).map_or(-1, |found| pairs[found][1])
}

pub extern "C" fn text_length(context: &Context<'_>, word: i64) -> i64 {
    context.words.length(word)
}

pub extern "C" fn char_at(context: &Context<'_>, word: i64, index: i64) -> i64 {
    context.words.char_at(word, index).unwrap_or(NO_ANSWER)
}

pub extern "C" fn int_to_string(context: &Context<'_>, int: i64) -> i64 {
    context.words.id_of_int(int).unwrap_or(NO_ANSWER)
}

/// The position of `sought` in the string, counted in characters, or -1.
pub extern "C" fn find_text(context: &mut Context<'_>, word: i64, sought: i64) -> i64 {
    let text = context.words.text(word);
    context.fuel -= text.len() as i64 / 16;
    text.find(&*context.words.text(sought)).map_or(-1, |at| text[..at].chars().count() as i64)
}

pub extern "C" fn unless_library_name(context: &Context<'_>, word: i64) -> i64 {
    if is_in_library(&context.words.text(word)) { NO_ANSWER } else { 0 }
}

pub extern "C" fn rand_int(context: &mut Context<'_>, low: i64, high: i64) -> i64 {
    rng(context).map_or(0, |rng| random::between(rng, low, high))
}

pub extern "C" fn rand_float(context: &mut Context<'_>) -> f64 {
    rng(context).map_or(0.0, Rng::unit)
}

pub extern "C" fn held_column(context: &mut Context<'_>, handle: Handle, primitive: usize, column: usize) -> f64 {
    explore(context, |explorer| explorer.read(handle, primitive, column)).unwrap_or(f64::NAN)
}

/// Reads a built-in primitive that has one column, for one lane if the game can. `in_game` is the game's index for it.
pub extern "C" fn held_value(context: &mut Context<'_>, handle: Handle, primitive: usize, in_game: usize) -> f64 {
    let read = |explorer: &mut Explorer<'_>| {
        let value = explorer.batch(handle.batch())?.batch.read_lane(in_game, handle.moment(), handle.lane());
        value.or_else(|| explorer.read(handle, primitive, 0))
    };
    explore(context, read).unwrap_or(f64::NAN)
}

pub extern "C" fn held_weighted(context: &mut Context<'_>, handle: Handle, is_step: i64) -> f64 {
    let kind = if is_step == 0 { PrimitiveKind::Board } else { PrimitiveKind::Step };
    explore(context, |explorer| explorer.weighted(handle, kind)).unwrap_or(f64::NAN)
}

pub extern "C" fn held_cell(context: &mut Context<'_>, handle: Handle, primitive: usize, a: i64, b: i64) -> i64 {
    let cell = |explorer: &mut Explorer<'_>| {
        explorer.batch(handle.batch())?.batch.cell(primitive, handle.moment(), handle.lane(), a, b)
    };
    explore(context, cell).unwrap_or(NO_ANSWER)
}

pub extern "C" fn held_depth(context: &mut Context<'_>, handle: Handle) -> i64 {
    explore(context, |explorer| Some(explorer.batch(handle.batch())?.depth.into())).unwrap_or(NO_ANSWER)
}

/// Generates a board's moves. Returns the new batch's number in the high 32 bits, and the move count in the low 32.
pub extern "C" fn moves(context: &mut Context<'_>, board: Handle) -> i64 {
    expand(context, board, Expansion::Moves).map_or(NO_ANSWER, pack_moves)
}

/// Like `moves`, for `board.moves(name)`.
pub extern "C" fn moves_of(context: &mut Context<'_>, board: Handle, word: i64) -> i64 {
    let name = context.words.text(word);
    expand(context, board, Expansion::MovesOf(&name)).map_or(NO_ANSWER, pack_moves)
}

/// Like `moves`, for `board.sample().moves()`.
pub extern "C" fn moves_after_sample(context: &mut Context<'_>, board: Handle) -> i64 {
    expand(context, board, Expansion::MovesAfterSample).map_or(NO_ANSWER, pack_moves)
}

pub extern "C" fn sample(context: &mut Context<'_>, board: Handle) -> i64 {
    expand(context, board, Expansion::Sample).map_or(NO_ANSWER, |made| made.first.0)
}

pub extern "C" fn keep(context: &mut Context<'_>, handle: Handle) -> i64 {
    if let Some(explorer) = &mut context.explorer {
        explorer.keep(handle);
    }
    0
}

pub extern "C" fn sweep(context: &mut Context<'_>, first: usize) -> i64 {
    if let Some(explorer) = &mut context.explorer {
        explorer.sweep(first);
        context.batches_held = explorer.batches_held() as i64;
    }
    context.batches_held
}

fn pack_moves(made: NewBatch) -> i64 {
    made.first.0 - Handle::AFTER + made.lanes as i64
}

#[inline(always)]
fn rng<'c>(context: &'c mut Context<'_>) -> Option<&'c mut Rng> {
    match &mut context.explorer {
        Some(explorer) => explorer.rng.as_mut(),
        None => context.rng.as_deref_mut(),
    }
}

/// Runs `work` and catches any panic of a third-party game, because a panic must not unwind through compiled code.
#[inline(always)]
fn explore<T>(context: &mut Context<'_>, work: impl FnOnce(&mut Explorer<'_>) -> Option<T>) -> Option<T> {
    let explorer = context.explorer.as_mut()?;
    catch_unwind(AssertUnwindSafe(|| work(explorer))).ok().flatten()
}

/// Creates a batch from a board. This renews the call's fuel, so only the decision's budgets limit a long search.
#[inline(always)]
fn expand(context: &mut Context<'_>, board: Handle, expansion: Expansion<'_>) -> Option<NewBatch> {
    let made = explore(context, |explorer| explorer.expand(board, expansion))?;
    context.batches_held += 1;
    context.fuel -= OPERATIONS_PER_MOVE * (made.lanes as i64 + 1);
    context.fuel_floor = context.fuel_floor.min(context.fuel - limits::CALL_OPERATIONS as i64);
    if context.fuel_at_check - context.fuel > OPERATIONS_BETWEEN_CHECKS {
        check_budgets(context)?;
    }
    Some(made)
}

#[cold]
fn check_budgets(context: &mut Context<'_>) -> Option<()> {
    context.fuel_at_check = context.fuel;
    meter::note_look_ahead();
    meter::check_time().ok()?;
    let moves_made = context.explorer.as_ref()?.moves_made;
    if meter::moves_made() + moves_made > meter::most_moves() {
        // The moves are counted even though this call bails, so that the interpreter hits the limit at once.
        return meter::count_moves(moves_made).ok();
    }
    (-context.fuel <= limits::COMPILED_DECISION_OPERATIONS).then_some(())
}
