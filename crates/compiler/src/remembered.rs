//! The recent answers of maths functions. Scripts take powers and logarithms of the same few tiles and heights.

use std::cell::Cell;

const BITS: u32 = 9;

#[derive(Clone, Copy)]
struct Answer {
    /// The function's address, and the bits of its arguments.
    question: [u64; 3],
    value: f64,
}

thread_local! {
    static ANSWERS: [Cell<Answer>; 1 << BITS] = const { [const { Cell::new(Answer { question: [0; 3], value: 0.0 }) }; _] };
}

pub extern "C" fn unary(function: extern "C" fn(f64) -> f64, x: f64) -> f64 {
    answer([function as usize as u64, x.to_bits(), 0], || function(x))
}

pub extern "C" fn binary(function: extern "C" fn(f64, f64) -> f64, x: f64, y: f64) -> f64 {
    answer([function as usize as u64, x.to_bits(), y.to_bits()], || function(x, y))
}

#[inline(always)]
fn answer(question: [u64; 3], work_out: impl FnOnce() -> f64) -> f64 {
    let [function, x, y] = question;
    // A small number's bits are all near the top.
    let hash = (function ^ x.rotate_left(20) ^ y.rotate_left(40)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ANSWERS.with(|answers| {
        let slot = &answers[(hash >> (64 - BITS)) as usize];
        let known = slot.get();
        if known.question[0] == function && known.question[1] == x && known.question[2] == y {
            return known.value;
        }
        let value = work_out();
        slot.set(Answer { question, value });
        value
    })
}
