use std::assert_matches;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::write::GzEncoder;
use spvscope::import::{self, ImportError, InputBuffer, InputFormat, UnsupportedFormat};
use spvscope::limits;

use crate::assembler::format_diagnostics;
use crate::glslang_style::disassemble_as_glslang;
use crate::support::*;

fn load_example_words() -> Vec<u32> {
    example("histogram.comp")
}

#[track_caller]
fn assert_imports_as(input: impl AsRef<[u8]>, formats: &str) {
    let output = import::import_modules(input.as_ref()).unwrap();
    let actual = Vec::from_iter(
        output
            .modules
            .iter()
            .map(|imported| (imported.describe_formats(), imported.module.to_bytes() == bytes(&load_example_words()))),
    );
    assert_eq!(actual, [(formats.to_string(), true)]);
}

pub fn format_rows<T>(items: &[T], width: usize, format_item: impl Fn(&T) -> String, separator: &str) -> Vec<String> {
    items.chunks(width).map(|row| Vec::from_iter(row.iter().map(&format_item)).join(separator)).collect()
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn create_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

fn format_c_array() -> String {
    format!(
        "// 16.6.0\nconst uint32_t code[695] = {{\n{}\n}};\n",
        format_rows(&load_example_words(), 8, |word| format!("{word:#010x}u"), ", ").join(", // row\n")
    )
}

fn format_assembly() -> String {
    let options = spvscope::disassemble::Options { names: false, ..Default::default() };
    spvscope::disassemble::to_string(&spvscope::analysis::Analysis::new(decode(&load_example_words())), options)
}

#[test]
fn arrays_import_in_any_language() {
    let (words, bytes) = (load_example_words(), bytes(&load_example_words()));
    assert_imports_as(format_c_array(), "array");
    assert_imports_as(
        format!(
            "static S: [u32; 695] = [{}];",
            format_rows(&words, 6, |word| format!("0x{:04x}_{:04x}_u32", word >> 16, word & 0xFFFF), ", ").join(",\n")
        ),
        "array",
    );
    assert_imports_as(format!("{words:?}"), "array");
    assert_imports_as(
        format!("byte[] b = {{{}}};", format_rows(&bytes, 1, |byte| (*byte as i8).to_string(), "").join(",\n")),
        "array",
    );
    assert_imports_as(format_c_array().lines().map(|line| format!("// {line}\n")).collect::<String>(), "array");
    let log = format_rows(&words, 4, |word| format!("{word:#x}"), " ")
        .into_iter()
        .enumerate()
        .map(|(row_index, row)| format!("12:00:{row_index:02} I/vk(77): {row}\n"));
    assert_imports_as(log.collect::<String>(), "array");
    assert_imports_as(format!("#if 0\n{}#endif\n{}", "; SPIR-V\nOpCapability Shader\n", format_c_array()), "array");
}

#[test]
fn hex_imports_as_a_stream_or_a_dump() {
    let bytes = bytes(&load_example_words());
    assert_imports_as(format_rows(&bytes, 30, |byte| format!("{byte:02X}"), "").join("\n") + "\nadd a comment", "hex");
    assert_imports_as(format_rows(&load_example_words(), 8, |word| format!("{word:08x}"), " ").join("\n"), "hex");
    let xxd = format_rows(bytes.as_chunks::<2>().0, 8, |[low, high]| format!("{low:02x}{high:02x}"), " ");
    assert_imports_as(
        xxd.iter()
            .enumerate()
            .map(|(row_index, row)| format!("{:08x}: {row}  ..#.\n", row_index * 16))
            .collect::<String>(),
        "hex dump",
    );
    let od = format_rows(bytes.as_chunks::<2>().0, 8, |[low, high]| format!("{high:02x}{low:02x}"), " ");
    assert_imports_as(
        od.iter().enumerate().map(|(row_index, row)| format!("{:07o} {row}\n", row_index * 16)).collect::<String>(),
        "hex dump",
    );
    assert_imports_as(format!("code = b'{}'", bytes.escape_ascii()), "string literal");
}

#[test]
fn a_dump_expands_repeat_markers_and_rejects_an_offset_gap() {
    let start = "0000000 07230203 00010000 00000000 00000009\n0000020 00000000 00010000 00010000 00010000\n0000040 00010000 00010000 00010000 00010000\n";
    assert_eq!(import::import_modules(format!("{start}*\n0000120\n").as_bytes()).unwrap().modules[0].module.len(), 15);
    let error = import::import_modules(format!("{start}0000100 00010000\n").as_bytes()).err().unwrap();
    assert_eq!(
        error.to_string(),
        "cannot read the hex dump: '0000100' on line 4 has an offset that is not contiguous with the previous row"
    );
}

#[test]
fn a_dump_with_a_decreasing_offset_is_an_error() {
    let dump = "0000 07230203 00010000 00000000 00000009\n0010 00000000\n0008\n*\n0040 00000000\n";
    assert_matches!(
        import::import_modules(dump.as_bytes()).err(),
        Some(ImportError::Malformed { format: InputFormat::HexDump, .. })
    );
}

#[test]
fn base64_imports_wrapped_or_in_a_url() {
    let text = STANDARD.encode(bytes(&load_example_words()));
    assert_imports_as(
        format!(
            "Here it is:\n{}\nThanks",
            format_rows(text.as_bytes(), 76, |digit| char::from(*digit).into(), "").join("\n")
        ),
        "base64",
    );
    assert_imports_as(format!("<a href=\"data:application/spirv;base64,{text}\">"), "base64");
    assert_imports_as(
        format!("{{\"spirv\": \"{}\"}}", URL_SAFE_NO_PAD.encode(compress_gzip(&bytes(&load_example_words())))),
        "gzip in base64",
    );
}

#[test]
fn formats_nest() {
    assert_imports_as(compress_gzip(format_c_array().as_bytes()), "array in gzip");
    assert_imports_as(
        create_zip(&[
            ("notes.txt", b"hello"),
            ("a.gz", &compress_gzip(disassemble_as_glslang(&load_example_words()).as_bytes())),
        ]),
        "glslang disassembly in gzip in zip",
    );
    assert_imports_as(
        format!("See:\n\n```sh\nspirv-dis a\n```\n\n```cpp\nauto t = R\"x({})x\";\n```\n", format_assembly()),
        "assembly in raw string in Markdown",
    );
    assert_imports_as(format!("let t = r#\"\n{}\"#;", format_assembly()), "assembly in raw string");
    assert_imports_as(format!("{{\"msg\": {:?}}}", format_assembly()), "assembly in string literal");
    assert_imports_as(
        format_assembly().replace("Op", "\x1b[1;34mOp").replace('\n', "\x1b[0m\n"),
        "assembly in terminal colors",
    );
    assert_imports_as(
        format_assembly().lines().map(|line| format!("; {line}\n")).collect::<String>(),
        "assembly in comments",
    );
}

#[test]
fn text_imports_in_any_encoding_and_line_ending() {
    assert_imports_as(format_assembly().replacen("Glslang Reference", "Glslang\u{a0}Reference", 1), "assembly");
    let with_source = example("tonemap.frag");
    let text = disassemble_as_glslang(&with_source);
    let crlf_text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = crlf_text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for input in [crlf_text.into_bytes(), utf_16, text.replace('\n', "\r").into_bytes()] {
        assert!(import::import_modules(&input).unwrap().modules[0].module.to_bytes() == bytes(&with_source));
    }
}

#[test]
fn one_file_may_contain_several_modules() {
    let (first, second) = (example("skinning.vert"), load_example_words());
    let inputs = [
        [bytes(&first), bytes(&second)].concat(),
        format!(
            "a.vert\n{}b.comp\nLinked compute stage:\n0:4 Function Definition: main(\n{}",
            disassemble_as_glslang(&first),
            disassemble_as_glslang(&second)
        )
        .into_bytes(),
        format!("{first:?}\n{}", format_c_array()).into_bytes(),
        create_zip(&[("a", &bytes(&first)), ("b", format_assembly().as_bytes())]),
    ];
    for input in inputs {
        let modules = import::import_modules(&input).unwrap().modules;
        assert!(
            Vec::from_iter(modules.iter().map(|imported| imported.module.to_bytes()))
                == [bytes(&first), bytes(&second)]
        );
    }
}

#[test]
fn a_long_line_of_partial_signatures_is_rejected() {
    for start in ["3 /* ", "0x07230203 x ", "Op", "AwIjB ", " R\"( ", "&m=1 "] {
        let expected =
            if start.starts_with("0x") { UnsupportedFormat::UnreadableDump } else { UnsupportedFormat::Text };
        assert_eq!(import::import_modules(start.repeat(200_000).as_bytes()).err(), Some(expected.into()));
    }
}

#[test]
fn overlapping_zip_members_are_rejected() {
    let mut archive = create_zip(&[("a", &[1; 4096]), ("b", b"")]);
    let entries = Vec::from_iter(memchr::memmem::find_iter(&archive, b"PK\x01\x02"));
    archive.copy_within(entries[0]..entries[1], entries[1]);
    assert_eq!(import::import_modules(&archive).err().unwrap().to_string(), "cannot read the zip: its members overlap");
}

#[test]
fn module_count_is_limited() {
    let header = bytes(&with_header(Vec::new()));
    assert_eq!(import::import_modules(&header.repeat(limits::MAX_MODULES)).unwrap().modules.len(), limits::MAX_MODULES);
    assert_eq!(
        import::import_modules(&header.repeat(limits::MAX_MODULES + 1)).err(),
        Some(ImportError::TooManyModules { count: limits::MAX_MODULES + 1 })
    );
}

#[test]
fn malformed_or_oversized_input_has_a_specific_error() {
    let get_import_error = |input: &[u8]| import::import_modules(input).err().unwrap();
    let compressed = compress_gzip(&bytes(&load_example_words()));
    assert_matches!(
        get_import_error(&compressed[..compressed.len() / 2]),
        ImportError::Malformed { format: InputFormat::Gzip, .. }
    );
    assert_eq!(get_import_error(&compress_gzip(b"#version 450")), UnsupportedFormat::Glsl.into());
    assert_eq!(get_import_error(&create_zip(&[("a", b"b")])), ImportError::EmptyZip);

    assert_eq!(
        get_import_error(&(0..9).fold(bytes(&load_example_words()), |inner, _| compress_gzip(&inner))).to_string(),
        "nesting depth 9 exceeds the limit of 8"
    );
    assert_matches!(get_import_error(&compress_gzip(&[0; 1 << 20]).repeat((limits::MAX_INPUT_BYTES >> 20) + 1)), ImportError::DecompressedTooLarge { size } if size > limits::MAX_INPUT_BYTES as u64);
    let markup_error = get_import_error(format_c_array().replacen("0x00020011u", "<b>é</b>", 1).as_bytes());
    assert_matches!(markup_error, ImportError::Malformed { format: InputFormat::Array, .. });
    let corrupt_array = format_c_array().replacen("0x00020011u", "0x0002OO11u", 1);
    assert_eq!(
        get_import_error(corrupt_array.as_bytes()).to_string(),
        "cannot read the array: '0x0002OO11u' on line 3 is not a 32-bit word"
    );
    assert_eq!(
        get_import_error(b"#version 450\n// This becomes OpKill\nvoid main() { discard; }\nconst uint m = 0x07230203;"),
        UnsupportedFormat::Glsl.into()
    );
}

#[track_caller]
fn get_error_message(input: impl AsRef<[u8]>) -> String {
    import::import_modules(input.as_ref()).err().unwrap().to_string()
}

#[test]
fn a_line_between_rows_is_skipped_and_listed() {
    let text = format_c_array().replacen("// row\n", "\nsome prose\n", 1);
    assert_imports_as(&text, "array");
    assert_eq!(import::import_modules(text.as_bytes()).unwrap().skipped_lines.lines, [(4, "some prose".into())]);
}

#[test]
fn omitted_data_is_an_error() {
    let lines = Vec::from_iter(format_c_array().lines().map(String::from));
    let elided = [&lines[..10], &["...".into()], &lines[20..]].concat().join("\n");
    assert_eq!(get_error_message(elided), "cannot read the array: '...' on line 11 stands for omitted data");
    let collapsed = [&lines[..10], &["chatty: identical 10 lines".into()], &lines[20..]].concat().join("\n");
    assert_eq!(get_error_message(collapsed), "cannot read the array: 'chatty:' on line 11 stands for omitted data");
    let replaced = [&lines[..50], &["Page 2".into()], &lines[70..]].concat().join("\n");
    assert_eq!(
        get_error_message(replaced),
        "cannot read the array: 'Page' on line 51 interrupts the data, and the result is malformed"
    );
}

#[test]
fn an_array_may_contain_other_items_around_its_module() {
    let (words, bytes) = (load_example_words(), bytes(&load_example_words()));
    for width in 1..=16 {
        let items = [&[4 * words.len() as u32], &words[..]].concat();
        assert_imports_as(
            format!("{{\n{}\n}}", format_rows(&items, width, |word| format!("{word:#x}"), ", ").join(",\n")),
            "array",
        );
        let items = [b"CSH\x0B\0\0\x09", &bytes[..], b"\0\x01\x01\0\x10"].concat();
        assert_imports_as(
            format!("{{\n{}\n}}", format_rows(&items, width, |byte| format!("{byte:#04x}"), ", ").join(", // ...\n")),
            "array",
        );
    }
}

#[test]
fn array_items_may_have_casts_comments_and_brackets() {
    let (words, bytes) = (load_example_words(), bytes(&load_example_words()));
    assert_imports_as(format_rows(&bytes, 8, |byte| format!("(byte) {byte:#04x}"), ", ").join(",\n"), "array");
    assert_imports_as(
        format_rows(&words, 4, |word| format!("{}L /* a, b */", *word as i32), ", ").join(",\n"),
        "array",
    );
    assert_imports_as(String::from_iter(words.iter().map(|word| format!("{word}, // {word:x} in hex\n"))), "array");
    assert_imports_as(format!("{:?}", Vec::from_iter(words.chunks(16))), "array");
    assert_imports_as(String::from_iter(words.chunks(16).map(|row| format!("{row:?}\n"))), "array");
    assert_imports_as(
        String::from_iter(words.iter().enumerate().map(|(index, word)| format!("code[{index}] = {word:#x}\n"))),
        "array",
    );
}

#[test]
fn debugger_dumps_import() {
    let bytes = bytes(&load_example_words());
    let format_dump = |format_row: fn(usize, &[u8]) -> String| {
        String::from_iter(bytes.chunks(16).enumerate().map(|(index, row)| format_row(16 * index, row) + "\n"))
    };
    fn format_bytes(row: &[u8], width: usize) -> Vec<String> {
        format_rows(row, width, |byte| format!("{byte:02X}"), " ")
    }
    let windbg = format_dump(|offset, row| {
        format!("000001f4`{:08x}  {}  ........", 0x7000 + offset, format_bytes(row, 8).join("-"))
    });
    let lldb =
        format_dump(|offset, row| format!("{:#x}: {}  ........", 0x1_0000_8000 + offset, format_bytes(row, 16)[0]));
    let powershell = format_dump(|offset, row| format!("{offset:016X} {} ........", format_bytes(row, 16)[0]));
    let ungrouped =
        format_dump(|offset, row| format!("{offset:08x}: {}  ....", format_bytes(row, 16)[0].replace(' ', "")));
    let decimal = format_dump(|offset, row| format!("{offset:07o} {}", format_rows(row, 16, u8::to_string, " ")[0]));
    for dump in [windbg, lldb, powershell, ungrouped, decimal] {
        assert_imports_as(dump, "hex dump");
    }
    assert_imports_as(
        String::from_iter(
            load_example_words().iter().enumerate().map(|(index, word)| format!("{:07o} {word:08x}\n", 4 * index)),
        ),
        "hex dump",
    );
}

#[test]
fn concatenated_literals_are_one_string() {
    let base64 = STANDARD.encode(bytes(&load_example_words()));
    let chunks = Vec::from_iter(base64.as_bytes().chunks(60).map(|chunk| str::from_utf8(chunk).unwrap()));
    for separator in [
        "\" +\n\"",
        "\"\n  + \"",
        "\" .\n\"",
        "\" ..\n\"",
        "\" & _\n\"",
        "\" \\\n\"",
        "\",\n\"",
        "\"+\"",
        "\");\nadd(\"",
    ] {
        assert_imports_as(format!("add(\"{}\");", chunks.join(separator)), "base64");
    }
    let lines = Vec::from_iter(format_assembly().lines().map(|line| format!("{:?}", format!("{line}\n"))));
    for separator in [" +\n", "\n+ ", ",\n", " // next\n"] {
        assert_imports_as(format!("text = {};", lines.join(separator)), "assembly in string literal");
    }
}

#[test]
fn transport_encodings_are_decoded_and_reported() {
    let map_lines =
        |text: &str, edit: fn(&str) -> String| String::from_iter(text.lines().map(|line| edit(line) + "\n"));
    assert_imports_as(map_lines(&format_assembly(), |line| format!("`{line}`")), "assembly in Markdown");
    assert_imports_as(format_assembly().replace('=', "=3D"), "assembly in quoted-printable");
    let diff = map_lines(&format_c_array(), |line| {
        if line.contains("0x0006") { format!("-0x1, 0x2,\n+{line}") } else { format!(" {line}") }
    });
    assert_imports_as(format!("@@ -1,90 +1,90 @@\n{diff}"), "array in diff");
}

#[test]
fn joined_lines_are_an_error_if_a_comment_covers_the_data() {
    let array = format_c_array().replacen("// 16.6.0", "", 1).replace('\n', " ");
    assert_eq!(get_error_message(array), "cannot read the array: '//' on line 1 is not a 32-bit word");
    let output =
        import::import_modules(disassemble_as_glslang(&load_example_words()).replace('\n', " ").as_bytes()).unwrap();
    assert!(output.modules[0].module.diagnostics()[0].message().ends_with("the disassembly has lost its line breaks"));
    assert_eq!(
        import::import_modules(format_assembly().replace('\n', " ").as_bytes()).err(),
        Some(UnsupportedFormat::JoinedLines.into())
    );
}

#[test]
fn base64_whose_plus_signs_became_spaces_is_an_error() {
    let text = STANDARD.encode(bytes(&load_example_words())).replace('+', " ");
    assert_matches!(
        import::import_modules(text.as_bytes()).err(),
        Some(ImportError::Malformed { format: InputFormat::Base64, .. })
    );
}

#[test]
fn an_invalid_digit_in_a_single_line_of_hex_is_an_error() {
    let mut text = format_rows(&bytes(&load_example_words()), 1, |byte| format!("{byte:02x}"), "").concat();
    text.replace_range(1000..1001, "z");
    assert_matches!(
        import::import_modules(text.as_bytes()),
        Err(ImportError::Malformed { format: InputFormat::HexStream, .. })
    );
}

#[test]
fn binary_import_equals_general_import() {
    let import_binary = |input: &[u8]| {
        let mut buffer = InputBuffer::zeroed(input.len() as u64).unwrap();
        buffer.bytes_mut().copy_from_slice(input);
        buffer.import_binary()
    };
    let summarize = |output: import::ImportOutput| {
        Vec::from_iter(output.modules.iter().map(|imported| {
            (imported.describe_formats(), imported.module.to_bytes(), format_diagnostics(&imported.module))
        }))
    };
    let module = bytes(&load_example_words());
    let big_endian = Vec::from_iter(load_example_words().into_iter().flat_map(u32::to_be_bytes));
    let too_many = bytes(&with_header(Vec::new())).repeat(limits::MAX_MODULES + 1);
    for input in [&module[..], &module[..4], &module[..101], &module.repeat(2), &big_endian, &too_many] {
        assert_eq!(import_binary(input).map(summarize), import::import_modules(input).map(summarize));
    }
    assert_eq!(import_binary(&compress_gzip(&module)).err(), Some(UnsupportedFormat::Binary.into()));
}

#[test]
fn gzip_may_be_padded() {
    assert_imports_as([compress_gzip(&bytes(&load_example_words())), vec![0; 512]].concat(), "gzip");
    let compressed = compress_gzip(&bytes(&load_example_words()));
    let expected =
        format!("cannot read the gzip: the data at byte {} is neither a member nor padding", compressed.len());
    assert_eq!(get_error_message([&compressed[..], b"other"].concat()), expected);
}

#[test]
fn unreadable_zip_members_are_reported_and_the_others_import() {
    const FLAGS_OFFSET: usize = 8;
    const METHOD_OFFSET: usize = 10;
    const CRC_OFFSET: usize = 16;
    let (module, header) = (bytes(&load_example_words()), format_c_array().replacen("0x00020011u", "0x0002OO11u", 1));
    let compressed = compress_gzip(&module);
    let members: [(&str, &[u8]); 6] = [
        ("locked", b"a"),
        ("bzip2", b"b"),
        ("crc", b"c"),
        ("short.gz", &compressed[..99]),
        ("a\n.h", header.as_bytes()),
        ("good", &module),
    ];
    let build_archive = |members: &[(&str, &[u8])]| {
        let mut archive = create_zip(members);
        let entries = Vec::from_iter(memchr::memmem::find_iter(&archive, b"PK\x01\x02"));
        archive[entries[0] + FLAGS_OFFSET] |= 1;
        archive[entries[1] + METHOD_OFFSET] = 12;
        archive[entries[2] + CRC_OFFSET] ^= 1;
        archive
    };
    assert_imports_as(build_archive(&members), "zip");
    let unreadable = import::import_modules(&build_archive(&members)).unwrap().unreadable_members;
    assert_eq!(
        Vec::from_iter(unreadable.iter().map(|member| &member.path)),
        ["locked", "bzip2", "crc", "short.gz", "a\n.h"]
    );
    assert_eq!(unreadable[0].to_string(), "locked: cannot read the zip: the member is encrypted");
    assert_eq!(
        unreadable[4].to_string(),
        "a\u{fffd}.h: cannot read the array: '0x0002OO11u' on line 3 is not a 32-bit word"
    );
    assert_eq!(
        import::import_modules(&build_archive(&members[..5])).err(),
        Some(ImportError::UnreadableMembers(unreadable))
    );

    let too_deep = (0..8).fold(module.clone(), |inner, _| compress_gzip(&inner));
    assert_eq!(
        import::import_modules(&create_zip(&[("good", &module), ("deep", &too_deep)])).err(),
        Some(ImportError::NestingTooDeep { depth: 9 })
    );
}
