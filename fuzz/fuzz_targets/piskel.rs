#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bakesheet::fuzz::piskel(bytes));
