//! Fuzzes every input format. The seed corpus determines which parser is exercised most.

#![no_main]

#[path = "../../tests/native/run_features.rs"]
mod run_features;
#[allow(dead_code, reason = "the fuzzers use only part of the test page")]
#[path = "../../tests/native/test_page.rs"]
mod test_page;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Most inputs are not SPIR-V, so an import error is expected.
    _ = run_features::run_features(input);
});
