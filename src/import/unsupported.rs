//! Identifies input that contains no module, so that the error can tell the user how to get one.

/// The length of the prefix that is searched for keywords. It allows for a long license header.
const SAMPLE_BYTES: usize = 64 << 10;

/// The probable format of an input that contains no module. The message says how to obtain SPIR-V from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnsupportedFormat {
    #[error("input is empty. Check that the compiler wrote its output.")]
    Empty,
    #[error("input looks like GLSL source. Compile it first: glslang -V shader.frag -o shader.spv")]
    Glsl,
    #[error("input looks like HLSL or Slang source. Compile it first, with dxc -spirv or slangc -target spirv.")]
    Hlsl,
    #[error("input looks like WGSL source. Translate it first: naga shader.wgsl shader.spv")]
    Wgsl,
    #[error("input looks like OpenCL C source. Compile it first: clang --target=spirv64 -c kernel.cl -o kernel.spv")]
    OpenClC,
    #[error("input looks like Metal source or a Metal library. Open the SPIR-V that it was translated from.")]
    Metal,
    #[error("input looks like a Direct3D shader (DXBC or DXIL). Compile its source again with dxc -spirv.")]
    Dxbc,
    #[error("input looks like LLVM bitcode. Translate it first: llvm-spirv module.bc -o module.spv")]
    LlvmBitcode,
    #[error(
        "input looks like the text format of llvm-spirv. Convert it first: llvm-spirv -to-binary module.spt -o module.spv"
    )]
    TranslatorText,
    #[error(
        "input looks like RenderDoc's disassembly, which omits part of the module. Save the shader from RenderDoc as a .spv file."
    )]
    RenderDoc,
    #[error(
        "input looks like assembly whose line breaks were lost, so the header comments out the instructions. Copy it again."
    )]
    JoinedLines,
    #[error(
        "input looks like a SPIR-V binary that was re-encoded as UTF-8 or UTF-16 text. It must be rebuilt: use the compiler's -o, not >."
    )]
    ReencodedBinary,
    #[error(
        "input has the SPIR-V magic number in hex, but no readable data follows. If it is a dump whose lines were wrapped or joined, copy it again."
    )]
    UnreadableDump,
    #[error("input is an archive in a format other than gzip or zip. Extract it and open the module inside.")]
    Archive,
    #[error("input looks like a web page. Use the URL of the raw file, or download the file itself.")]
    Html,
    #[error("input is a Git LFS pointer. Fetch the file itself with git lfs pull.")]
    LfsPointer,
    #[error(
        "input looks like an executable or an object file. Extract the module, which starts with the bytes 03 02 23 07."
    )]
    Executable,
    #[error(
        "input is text that contains no SPIR-V disassembly, array, hex or base64. Open a compiled module, usually a .spv file."
    )]
    Text,
    #[error(
        "input does not start with the SPIR-V magic number, 0x07230203. Open a compiled module, usually a .spv file."
    )]
    Binary,
}

use UnsupportedFormat::*;

const SIGNATURES: [(&[u8], UnsupportedFormat); 12] = [
    (b"DXBC", Dxbc),
    (b"BC\xC0\xDE", LlvmBitcode),
    (b"\xDE\xC0\x17\x0B", LlvmBitcode),
    (b"MTLB", Metal),
    (b"\x28\xB5\x2F\xFD", Archive),
    (b"\xFD7zXZ", Archive),
    (b"7z\xBC\xAF", Archive),
    (b"\x7FELF", Executable),
    (b"MZ\x90", Executable),
    (b"\xCF\xFA\xED\xFE", Executable),
    (b"\0asm", Executable),
    (b"version https://git-lfs", LfsPointer),
];

/// The lower-case keywords of each text format. The first match takes precedence, because a web page may quote any
/// source code.
const KEYWORDS: [(&[&str], UnsupportedFormat); 10] = [
    (&["\x03\x02#\x07"], ReencodedBinary),
    (&["<!doctype html", "<html"], Html),
    (&["module, <id> bound of"], RenderDoc),
    (&["; spir-v ; version:", "; spir-v; version:"], JoinedLines),
    (&["metal_stdlib"], Metal),
    (&["@vertex", "@fragment", "@compute", "@group("], Wgsl),
    (&["__kernel", "kernel void"], OpenClC),
    (&["#version", "gl_position", "gl_frag", "layout(", "layout ("], Glsl),
    (&["sv_", "cbuffer", "[numthreads", "[shader(", "float4"], Hlsl),
    (&["07230203", "03022307", "0302 2307", "0203 0723", "03 02 23 07"], UnreadableDump),
];

const TRANSLATOR_MAGIC: &str = "119734787 ";

/// Whether `text` starts with the output of `llvm-spirv -to-text`: a decimal header, then word counts and opcode names.
pub fn is_translator_text(text: &[u8]) -> bool {
    text.starts_with(TRANSLATOR_MAGIC.as_bytes())
        && text[..text.len().min(crate::limits::MAX_GUTTER_BYTES)]
            .windows(13)
            .any(|window| window.eq_ignore_ascii_case(b"2 Capability "))
}

impl UnsupportedFormat {
    /// Returns the most probable format of `bytes`.
    pub(super) fn detect(bytes: &[u8]) -> Self {
        if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            return *format;
        }
        let text = String::from_utf8_lossy(&crate::lines::decode_text(&bytes[..bytes.len().min(SAMPLE_BYTES)]))
            .to_ascii_lowercase();
        let is_text = !text.contains('\0');
        let is_match = |(keywords, format): &&(&[&str], UnsupportedFormat)| match format {
            ReencodedBinary => text.starts_with(keywords[0]),
            _ => is_text && keywords.iter().any(|keyword| text.contains(keyword)),
        };
        match KEYWORDS.iter().find(is_match) {
            _ if text.find(TRANSLATOR_MAGIC).is_some_and(|start| is_translator_text(&text.as_bytes()[start..])) => {
                TranslatorText
            }
            Some((_, format)) => *format,
            None if text.trim().is_empty() => Empty,
            None if is_text => Text,
            None => Binary,
        }
    }
}
