//! Gives libFuzzer's inputs a good length and checksum, so that they reach the readers behind.
#![no_main]

mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(bytes);
    exercise::exercise(&exercise::repaired(bytes));
});
