//! Board files and saved positions.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| plotwright_fuzz::try_board(text));
