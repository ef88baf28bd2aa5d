//! Checks and converts the values that a game's interpreted functions return. Each error message is the end of a
//! sentence, to which the caller adds a start such as "`moves` returned ".

use plotwright_compiler::{Returns, range_of};
use plotwright_core::text::{counted, grouped};
use plotwright_core::{Error, Result, StateLayout, hash_step, limits};
use plotwright_language::{describe, score};
use rhai::Dynamic;

use super::states::cells_of_state;

const KEYS_HOLD: &str = "a key is made of integers, booleans, arrays and maps, as in `[state.cells, state.seat]`";
const EVERY_BRANCH: &str = "end it with the value, and give each `if` there an `else`";

/// Writes an interpreted function's result to `out`, in the same encoding that compiled code uses.
pub fn write(value: &Dynamic, returns: Returns, layout: &StateLayout, out: &mut [u64]) -> Result<()> {
    match returns {
        Returns::State => {
            let cells = cells_of_state(value, layout)?;
            out[..cells.len()].copy_from_slice(&cells);
        }
        Returns::Hash => out[0] = hash_with(0, value)?,
        Returns::Moves => return write_moves(value, out),
        Returns::Numbers(count) => return write_numbers(value, &mut out[..count]),
        Returns::Integer => out[0] = integer(value)? as u64,
        Returns::Measure => {
            out[0] = integer(value).map_err(|error| error.help("give it one type on every branch"))? as u64;
        }
        Returns::Number => out[0] = score(value).ok_or_else(|| unexpected(value, "a finite number"))?.to_bits(),
        Returns::Word => return Err(unexpected(value, "cells")),
    }
    Ok(())
}

/// Converts to an integer. A whole float or a boolean is accepted too.
fn integer(value: &Dynamic) -> Result<i64> {
    if let Ok(int) = value.as_int() {
        return Ok(int);
    }
    match score(value) {
        Some(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => Ok(number as i64),
        Some(_) => {
            Err(unexpected(value, "an integer").help("count in smaller units, such as 2 for a win and 1 for a draw"))
        }
        None => Err(unexpected(value, "an integer")),
    }
}

fn write_moves(value: &Dynamic, out: &mut [u64]) -> Result<()> {
    let moves: Vec<i64> = match range_of(value) {
        Some(range) => range.take(limits::LEGAL_MOVES + 1).collect(),
        None => {
            let items = value.as_array_ref().map_err(|_| unexpected(value, "an array of integers"))?;
            items.iter().map(|item| item.as_int().map_err(|_| not_a_move(item))).collect::<Result<_>>()?
        }
    };
    if moves.len() > limits::LEGAL_MOVES {
        return Err(Error::script(format!("more than the limit of {} moves", grouped(limits::LEGAL_MOVES))));
    }
    out[0] = moves.len() as u64;
    for (cell, mv) in out[1..].iter_mut().zip(moves) {
        *cell = mv as u64;
    }
    Ok(())
}

fn hash_with(hash: u64, value: &Dynamic) -> Result<u64> {
    if let Ok(number) = value.as_int().or_else(|_| value.as_bool().map(i64::from)) {
        return Ok(hash_step(hash, number.cast_unsigned()));
    }
    if let Ok(items) = value.as_array_ref() {
        return Ok(hash_step(items.iter().try_fold(hash, hash_with)?, items.len() as u64));
    }
    let map = value.as_map_ref().map_err(|_| unexpected(value, "a part of the state").help(KEYS_HOLD))?;
    Ok(hash_step(map.values().try_fold(hash, hash_with)?, map.len() as u64))
}

/// Converts the result of `other_names`.
pub fn names(value: &Dynamic) -> Result<Vec<String>> {
    match value.as_array_ref() {
        Ok(items) => items.iter().map(name).collect(),
        Err(_) if value.is_unit() => Ok(Vec::new()),
        Err(_) => Ok(vec![name(value)?]),
    }
}

fn not_a_move(item: &Dynamic) -> Error {
    Error::script(format!("a move that is not an integer: {}", describe(item)))
        .help("let a number stand for each move, such as `from * 64 + to`; `move_name` gives it a word for people")
}

fn write_numbers(value: &Dynamic, out: &mut [u64]) -> Result<()> {
    let wanted = format!("an array of {}", counted(out.len() as u64, "integer"));
    let items = value.as_array_ref().map_err(|_| unexpected(value, &wanted))?;
    if items.len() != out.len() {
        return Err(Error::script(format!("{} items, not {wanted}", items.len())).help("its length must never change"));
    }
    for (cell, item) in out.iter_mut().zip(items.iter()) {
        let number = item.as_int().or_else(|_| item.as_bool().map(i64::from)).ok();
        *cell = number.ok_or_else(|| Error::script(format!("an array that holds {}", describe(item))))? as u64;
    }
    Ok(())
}

pub fn name(value: &Dynamic) -> Result<String> {
    text(value).ok_or_else(|| unexpected(value, "a word"))
}

/// Converts the result of `draw`, which is a string or an array of rows, to one string with line breaks.
pub fn drawing(value: &Dynamic) -> Result<String> {
    let whole = match value.as_array_ref() {
        Ok(rows) => {
            let row =
                |row: &Dynamic| text(row).ok_or_else(|| Error::script(format!("a row that is {}", describe(row))));
            rows.iter().map(row).collect::<Result<Vec<String>>>()?.join("\n")
        }
        Err(_) => text(value).ok_or_else(|| unexpected(value, "an array of text rows"))?,
    };
    let side = limits::DRAWING_SIDE;
    if whole.lines().count() > side || whole.lines().any(|row| row.chars().count() > side) {
        return Err(Error::script(format!("a drawing past the limit of {side} rows of {side} characters")));
    }
    Ok(whole)
}

fn text(value: &Dynamic) -> Option<String> {
    (value.is_string() || value.is_char() || value.is_int()).then(|| value.to_string())
}

fn unexpected(value: &Dynamic, wanted: &str) -> Error {
    let error = Error::script(format!("{}, not {wanted}", describe(value)));
    if value.is_unit() { error.help(EVERY_BRANCH) } else { error }
}
