//! A per-thread cache of maths results, since scripts take powers and logarithms of the same few tiles and heights.

use std::cell::Cell;

const BITS: u32 = 9;

#[derive(Clone, Copy)]
struct CacheEntry {
    /// The function's address, and the bits of its arguments.
    key: [u64; 3],
    value: f64,
}

thread_local! {
    static CACHE: [Cell<CacheEntry>; 1 << BITS] =
        const { [const { Cell::new(CacheEntry { key: [0; 3], value: 0.0 }) }; _] };
}

pub extern "C" fn unary(function: extern "C" fn(f64) -> f64, x: f64) -> f64 {
    cached([function as usize as u64, x.to_bits(), 0], || function(x))
}

pub extern "C" fn binary(function: extern "C" fn(f64, f64) -> f64, x: f64, y: f64) -> f64 {
    cached([function as usize as u64, x.to_bits(), y.to_bits()], || function(x, y))
}

#[inline(always)]
fn cached(key: [u64; 3], compute: impl FnOnce() -> f64) -> f64 {
    let [function, x, y] = key;
    // Small whole floats differ only in their top bits, so the rotations move those bits down before hashing.
    let hash = (function ^ x.rotate_left(20) ^ y.rotate_left(40)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    CACHE.with(|cache| {
        let slot = &cache[(hash >> (64 - BITS)) as usize];
        let known = slot.get();
        if known.key[0] == function && known.key[1] == x && known.key[2] == y {
            return known.value;
        }
        let value = compute();
        slot.set(CacheEntry { key, value });
        value
    })
}
