use spvscope::import::{self, ImportError, InputBuffer, UnsupportedFormat};
use spvscope::limits;

fn detect_format(input: impl AsRef<[u8]>) -> UnsupportedFormat {
    match import::import_modules(input.as_ref()) {
        Err(ImportError::Unsupported(format)) => format,
        result => panic!("expected an unsupported format, got {result:?}"),
    }
}

#[test]
fn unsupported_formats_are_identified() {
    assert_eq!(detect_format(""), UnsupportedFormat::Empty);
    assert_eq!(detect_format("\u{feff} \r\n"), UnsupportedFormat::Empty);
    assert_eq!(detect_format("// Licence\n#version 450\nvoid main() {}"), UnsupportedFormat::Glsl);
    assert_eq!(detect_format("float4 main() : SV_Target { return 0; }"), UnsupportedFormat::Hlsl);
    assert_eq!(detect_format("@fragment fn main() {}"), UnsupportedFormat::Wgsl);
    assert_eq!(detect_format("__kernel void k(global float4* p) {}"), UnsupportedFormat::OpenClC);
    assert_eq!(detect_format(b"DXBC\0\0\0\0"), UnsupportedFormat::Dxbc);
    assert_eq!(detect_format("<!DOCTYPE html><title>404</title>"), UnsupportedFormat::Html);
    assert_eq!(detect_format("version https://git-lfs.github.com/spec/v1"), UnsupportedFormat::LfsPointer);
    assert_eq!(detect_format("119734787 65536 393230 4 0 \n2 Capability Kernel \n"), UnsupportedFormat::TranslatorText);
    assert_eq!(detect_format("SPIR-V 1.3 module, <id> bound of 9\nOutput float4* a;"), UnsupportedFormat::RenderDoc);
    assert_eq!(detect_format("00000000: 0302 2307 ..#. 00000004: 0000 0100 ...."), UnsupportedFormat::UnreadableDump);
    assert_eq!(detect_format("hello"), UnsupportedFormat::Text);
    assert_eq!(detect_format([1, 0, 2, 0, 9]), UnsupportedFormat::Binary);
}

#[test]
fn utf_16_from_a_windows_shell_is_identified() {
    let encode_utf_16 =
        |text: &str| -> Vec<u8> { format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    assert_eq!(detect_format(encode_utf_16("#version 450")), UnsupportedFormat::Glsl);
    assert_eq!(detect_format(encode_utf_16("\x03\x02#\x07\0\0\x01\0")), UnsupportedFormat::ReencodedBinary);
}

#[test]
fn oversized_input_is_rejected_before_it_is_read() {
    assert!(InputBuffer::zeroed(limits::MAX_INPUT_BYTES as u64).is_ok());
    let error = InputBuffer::zeroed(limits::MAX_INPUT_BYTES as u64 + 1).unwrap_err();
    assert_eq!(error.to_string(), "input size 268435457 exceeds the limit of 268435456 bytes");
}
