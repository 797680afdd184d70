//! Fuzzes links with a valid checksum, which mutation alone would never produce, and the round trip of any bytes.

#![no_main]

#[path = "../../tests/native/run_features.rs"]
mod run_features;
#[allow(dead_code, reason = "the fuzzers use only part of the test page")]
#[path = "../../tests/native/test_page.rs"]
mod test_page;

use spvscope::permalink::{CRC, CompressionMethod, Link, SharedModule};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"1") {
        _ = run_features::run_features(&[b"m=", input, format!("{:08x}", CRC.checksum(input)).as_bytes()].concat());
    } else {
        let module = SharedModule { bytes: input.into(), ..SharedModule::default() };
        let link = Link { view: String::new(), modules: vec![module] };
        assert_eq!(Link::decode(link.clone().encode(CompressionMethod::ContextModel).as_bytes()), Ok(link));
    }
});
