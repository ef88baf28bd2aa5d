//! The functions on arrays and ranges that Rhai's library lacks.

use std::ops::{Range, RangeInclusive};

use plotwright_core::{Error, limits};
use rhai::{Array, Dynamic, FnPtr, FuncRegistration, Module, NativeCallContext};

use super::bounded::too_large;
use super::values::{Native, describe, fail, number};

/// The method that `load::slices` calls on whatever a range indexes.
pub const SLICEABLE: &str = "sliceable__pw";
/// The methods with a callback that a range shares with an array.
const METHODS_OF_RANGES: [&str; 6] = ["map", "filter", "reduce", "all", "some", "find"];

/// Rhai lets only integers index an array, but lets a type of ours take ranges.
#[derive(Clone)]
struct Sliceable(Array);

pub fn module() -> Module {
    let mut module = Module::new();
    module.set_native_fn("sum", |items: &mut Array| sum(items));
    module.set_native_fn("min", |items: &mut Array| extreme("min", items));
    module.set_native_fn("max", |items: &mut Array| extreme("max", items));
    for name in ["sort", "sort_by"] {
        FuncRegistration::new(name).with_purity(false).set_into_module(&mut module, sort);
    }
    module.set_native_fn(SLICEABLE, |value: Dynamic| {
        let value = value.flatten();
        Ok(if value.is_array() { Dynamic::from(Sliceable(value.cast())) } else { value })
    });
    module.set_indexer_get_fn(|items: &mut Sliceable, range: Range<i64>| Ok(items.part(range.start, range.end)));
    module.set_indexer_get_fn(|items: &mut Sliceable, range: RangeInclusive<i64>| {
        let (start, last) = range.into_inner();
        Ok(items.part(start, if last == -1 { i64::MAX } else { last.saturating_add(1) }))
    });
    add_methods_of::<Range<i64>>(&mut module);
    add_methods_of::<RangeInclusive<i64>>(&mut module);
    module
}

fn add_methods_of<R: Iterator<Item = i64> + Clone + Send + Sync + 'static>(module: &mut Module) {
    for name in METHODS_OF_RANGES {
        FuncRegistration::new(name).set_into_module(module, move |call: NativeCallContext, range: R, each: FnPtr| {
            call.call_native_fn::<Dynamic>(name, (listed(range)?, each))
        });
    }
    let reduce = |call: NativeCallContext, range: R, each: FnPtr, first: Dynamic| {
        call.call_native_fn::<Dynamic>("reduce", (listed(range)?, each, first))
    };
    FuncRegistration::new("reduce").set_into_module(module, reduce);
    module.set_native_fn("to_array", |range: R| listed(range));
}

fn listed(range: impl Iterator<Item = i64>) -> Native<Array> {
    if range.size_hint().0 > limits::COLLECTION_ITEMS {
        return Err(too_large("array"));
    }
    Ok(range.map(Dynamic::from).collect())
}

impl Sliceable {
    /// As in Python, a negative end counts from the back, and one that is out of range is moved within it.
    fn part(&self, start: i64, end: i64) -> Array {
        let length = self.0.len() as i64;
        let [start, end] = [start, end].map(|at| (if at < 0 { at + length } else { at }).clamp(0, length) as usize);
        self.0[start..end.max(start)].to_vec()
    }
}

fn float_in(function: &str, item: &Dynamic) -> Native<f64> {
    let float = item.as_float().ok().or_else(|| number(item));
    float.ok_or_else(|| fail(Error::script(format!("`{function}` needs numbers, and was given {}", describe(item)))))
}

/// A boolean counts as 0 or 1.
fn sum(items: &Array) -> Native<Dynamic> {
    items.iter().try_fold(Dynamic::from(0_i64), |total, item| {
        let item = item.as_bool().map_or_else(|_| item.clone(), |flag| i64::from(flag).into());
        let (Ok(a), Ok(b)) = (total.as_int(), item.as_int()) else {
            return Ok((float_in("sum", &total)? + float_in("sum", &item)?).into());
        };
        a.checked_add(b).map(Dynamic::from).ok_or_else(|| fail(Error::script("`sum` is too large for an integer")))
    })
}

/// `name` is `min` or `max`. As with two numbers, the result is a float if any of them is.
fn extreme(name: &str, items: &Array) -> Native<Dynamic> {
    let first = items.first().ok_or_else(|| fail(Error::script(format!("`{name}` was given an empty array"))))?;
    let is_max = name == "max";
    items.iter().try_fold(first.clone(), |best, item| {
        if let (Ok(a), Ok(b)) = (best.as_int(), item.as_int()) {
            return Ok((if is_max { a.max(b) } else { a.min(b) }).into());
        }
        let [a, b] = [float_in(name, &best)?, float_in(name, item)?];
        let is_better = if is_max { a < b } else { b < a };
        Ok((if is_better { b } else { a }).into())
    })
}

/// Replaces Rhai's `sort` with a closure, which ignores the closure's errors and its floats. Compiled code makes the
/// same comparisons in the same order, so even a closure that contradicts itself gives the same result there.
fn sort(call: NativeCallContext, items: &mut Array, compare: FnPtr) -> Native<()> {
    let mut order: Vec<u32> = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let (mut low, mut high) = (0, index);
        while low < high {
            let middle = (low + high) / 2;
            let answer = compare.call_raw(&call, None, [item.clone(), items[order[middle] as usize].clone()])?;
            let comes_first = answer.as_bool().or_else(|_| float_in("sort", &answer).map(|sign| sign < 0.0))?;
            if comes_first { high = middle } else { low = middle + 1 }
        }
        order.insert(low, index as u32);
    }
    *items = order.into_iter().map(|index| items[index as usize].take()).collect();
    Ok(())
}
