//! The data of a fumen, after its prefix.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| plotwright_fuzz::try_board(&format!("v115@{data}")));
