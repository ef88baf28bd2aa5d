//! Bounded replacements for the functions of Rhai's library that could use unlimited time or memory. Rhai checks its
//! limits only between operations, and each call of these is a single operation.

use plotwright_core::limits;
use rhai::{Array, Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Map, Module, Position};

use super::meter;
use super::values::{Native, check_kept, fail};

pub fn module() -> Module {
    let mut module = Module::new();
    let mutating = |name: &str| FuncRegistration::new(name).with_purity(false);
    mutating("replace").set_into_module(&mut module, replace);
    mutating("replace").set_into_module(&mut module, |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, &from.to_string(), to)
    });
    mutating("pad").set_into_module(&mut module, pad_text);
    mutating("pad").set_into_module(&mut module, pad_array);
    module.set_native_fn("to_json", |map: &mut Map| {
        check_kept(&map.clone().into(), "the map").map_err(fail)?;
        Ok(rhai::format_map_as_json(map))
    });
    module
}

pub fn too_large(what: &str) -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into()
}

fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Native<()> {
    if text.len() + text.matches(from).count() * to.len().saturating_sub(from.len()) > limits::STRING_BYTES {
        return Err(too_large("string"));
    }
    *text = if text.is_empty() { text.clone() } else { text.replace(from, to).into() };
    Ok(())
}

/// Replaces Rhai's `pad` for strings, which loops for ever if the padding is empty.
fn pad_text(text: &mut ImmutableString, length: i64, padding: &str) -> Native<()> {
    if length > limits::STRING_BYTES as i64 {
        return Err(too_large("string"));
    }
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count());
    *text = text.chars().chain(padding.chars().cycle().take(missing)).collect::<String>().into();
    Ok(())
}

/// Replaces Rhai's `pad` for arrays, whose size check overlooks a map's keys and a closure's captured values.
fn pad_array(items: &mut Array, length: i64, item: Dynamic) -> Native<()> {
    if length > limits::COLLECTION_ITEMS as i64 {
        return Err(too_large("array"));
    }
    while (items.len() as i64) < length {
        items.push(item.clone());
        meter::count_operation().map_err(fail)?;
    }
    Ok(())
}
