//! Lists of moves, queues and the other options of a position.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| plotwright_fuzz::try_options(text));
