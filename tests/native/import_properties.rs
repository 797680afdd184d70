//! Every text format, after the edits that mail, logs and web pages make, gives the exact module or a located error.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use spvscope::analysis::Analysis;
use spvscope::diagnostic::DiagnosticKind;
use spvscope::disassemble::{self, Options};
use spvscope::import::{self, ImportError};
use spvscope::module::Module;

use crate::input_formats::{compress_gzip, format_rows};
use crate::support::*;

type Encoder = fn(&[u8]) -> String;

const BINARY_FORMATS: [(&str, Encoder); 17] = [
    ("C words", |bytes| {
        format!("uint32_t code[] = {{\n    {}\n}};", format_words(bytes, 8, "0x", ", ").join(",\n    "))
    }),
    ("C bytes", |bytes| {
        format!("char code[] = {{\n{}\n}};", format_rows(bytes, 12, |byte| format!("{byte:#04x}"), ", ").join(",\n"))
    }),
    ("JSON words", |bytes| format!("{:?}", to_words(bytes))),
    ("decimal bytes", |bytes| format_rows(bytes, 20, u8::to_string, " ").join("\n")),
    ("logged words", |bytes| format_words(bytes, 6, "0x", " ").join("\n")),
    ("hex stream", |bytes| format_hex(bytes, 30, "").join("\n")),
    ("hex bytes", |bytes| format_hex(bytes, 24, " ").join("\n")),
    ("hex words", |bytes| format_words(bytes, 8, "", " ").join("\n")),
    ("xxd", |bytes| {
        let format_row = |(index, row): (usize, &[u8])| {
            let text =
                String::from_iter(row.iter().map(|byte| if byte.is_ascii_graphic() { char::from(*byte) } else { '.' }));
            format!("{:08x}: {:39}  {text}", 16 * index, format_hex(row, 2, "").join(" "))
        };
        Vec::from_iter(bytes.chunks(16).enumerate().map(format_row)).join("\n")
    }),
    ("od", |bytes| {
        let lines = format_words(bytes, 4, "", " ").into_iter().enumerate();
        String::from_iter(lines.map(|(index, row)| format!("{:07o} {row}\n", 16 * index)))
            + &format!("{:07o}", bytes.len())
    }),
    ("gdb", |bytes| {
        let lines = format_words(bytes, 4, "0x", "\t").into_iter().zip((0..).step_by(16));
        Vec::from_iter(lines.map(|(row, offset)| format!("{:#x} <code+{offset}>:\t{row}", 0x5555_8020 + offset)))
            .join("\n")
    }),
    ("base64", |bytes| split_text(&STANDARD.encode(bytes), 76).join("\n")),
    ("unpadded base64", |bytes| URL_SAFE_NO_PAD.encode(bytes)),
    ("concatenated base64", |bytes| {
        format!("code =\n  \"{}\";", split_text(&STANDARD.encode(bytes), 64).join("\" +\n  \""))
    }),
    ("gzip in base64", |bytes| split_text(&STANDARD.encode(compress_gzip(bytes)), 64).join("\n")),
    ("Python bytes", |bytes| {
        format!("({})", Vec::from_iter(bytes.chunks(20).map(|row| format!("b'{}'", row.escape_ascii()))).join("\n "))
    }),
    ("LLVM string", |bytes| {
        format!("@code = constant c\"{}\"", String::from_iter(bytes.iter().map(|byte| format!("\\{byte:02X}"))))
    }),
];

const DISASSEMBLY_FORMATS: [(&str, Encoder); 2] =
    [("assembly", |bytes| format_disassembly(bytes, false)), ("glslang", |bytes| format_disassembly(bytes, true))];

/// These modules have no multi-line string, in which a line wrap would be indistinguishable from a line feed.
const MODULES: [&str; 3] = ["skinning.vert", "histogram.comp", "mirrors.rgen"];

fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

fn format_words(bytes: &[u8], width: usize, prefix: &str, separator: &str) -> Vec<String> {
    format_rows(&to_words(bytes), width, |word| format!("{prefix}{word:08x}"), separator)
}

fn format_hex(bytes: &[u8], width: usize, separator: &str) -> Vec<String> {
    format_rows(bytes, width, |byte| format!("{byte:02x}"), separator)
}

fn format_disassembly(bytes: &[u8], glslang: bool) -> String {
    let options = Options { glslang, names: false, ..Options::default() };
    disassemble::to_string(&Analysis::new(Module::from_bytes(bytes)), options).trim_end().into()
}

fn split_text(text: &str, width: usize) -> Vec<String> {
    Vec::from_iter(text.chars()).chunks(width).map(String::from_iter).collect()
}

/// A transformation of a text, parameterized by a random seed.
type Edit = fn(&str, usize) -> String;

const EDITS: [(&str, Edit); 18] = [
    ("hard wrap", |text, seed| map_lines(text, |_, line| split_text(line, 50 + seed % 31).join("\n"))),
    ("word wrap", |text, seed| map_lines(text, |_, line| wrap_words(line, 50 + seed % 31))),
    ("mail quote", |text, _| map_lines(text, |_, line| format!("> {line}"))),
    ("diff signs", |text, _| map_lines(text, |_, line| format!("+{line}"))),
    ("line numbers", |text, seed| map_lines(text, |index, line| format!("{:5} {line}", index + seed % 2000))),
    ("logcat", |text, _| {
        map_lines(text, |index, line| format!("01-04 10:00:01.{:03}  812  840 I vulkan  : {line}", index % 1000))
    }),
    ("CI timestamps", |text, _| {
        map_lines(text, |index, line| format!("2027-01-04T10:00:{:02}.{:07}Z {line}", index % 60, index * 7919))
    }),
    ("double spacing", |text, _| text.replace('\n', "\n\n")),
    ("blank line", |text, seed| insert_line(text, seed, "")),
    ("log line", |text, seed| insert_line(text, seed, "[warn] frame 17 took 33 ms")),
    ("prose", |text, _| format!("This one fails:\n{text}\nThanks\nAny idea what is wrong?")),
    ("JSON", |text, _| {
        let escaped = format!("{text:?}").replace('/', "\\/").replace('+', "\\u002B");
        format!("{{\"code\": {escaped}, \"name\": \"main\"}}")
    }),
    ("percent-encoding", |text, _| {
        percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
    }),
    ("HTML entities", |text, _| {
        let entities = [('&', "&amp;"), ('"', "&quot;"), ('\'', "&#39;"), ('<', "&lt;"), ('>', "&gt;"), ('+', "&#43;")];
        entities.iter().fold(text.into(), |text: String, (character, entity)| text.replace(*character, entity))
    }),
    ("no-break spaces", |text, _| text.replace(' ', "\u{a0}")),
    ("HTML line breaks", |text, _| text.replace('\n', "<br>\n")),
    ("quoted-printable", |text, _| map_lines(text, |_, line| encode_quoted_printable(line))),
    ("Markdown fence", |text, _| format!("```\n{text}\n```")),
];

fn map_lines(text: &str, edit: impl Fn(usize, &str) -> String) -> String {
    Vec::from_iter(text.split('\n').enumerate().map(|(index, line)| edit(index, line))).join("\n")
}

fn insert_line(text: &str, seed: usize, inserted: &str) -> String {
    let target = seed % text.split('\n').count();
    map_lines(text, |index, line| if index == target { format!("{line}\n{inserted}") } else { line.into() })
}

fn wrap_words(line: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for (index, word) in line.split(' ').enumerate() {
        let column = wrapped.len() - wrapped.rfind('\n').map_or(0, |end| end + 1);
        wrapped.extend((index > 0).then_some(if column + 1 + word.len() > width { '\n' } else { ' ' }));
        wrapped += word;
    }
    wrapped
}

fn encode_quoted_printable(line: &str) -> String {
    let (mut encoded, mut column) = (String::new(), 0);
    for character in line.chars() {
        let escaped = if character == '=' { "=3D".into() } else { character.to_string() };
        if column + escaped.len() > 75 {
            (encoded, column) = (encoded + "=\n", 0);
        }
        column += escaped.len();
        encoded += &escaped;
    }
    encoded
}

#[derive(Debug, PartialEq)]
enum ImportResult {
    Exact,
    /// The message has a line number.
    LocatedError(String),
    /// No module was recognized.
    NotFound,
    Mismatch(String),
}

fn classify_import(text: &str, expected: &[&[u8]]) -> ImportResult {
    let modules = match import::import_modules(text.as_bytes()) {
        Ok(output) => Vec::from_iter(output.modules.into_iter().map(|imported| imported.module)),
        Err(ImportError::Malformed { reason, .. }) if reason.contains(" on line ") => {
            return ImportResult::LocatedError(reason);
        }
        Err(ImportError::Unsupported(_)) => return ImportResult::NotFound,
        Err(error) => return ImportResult::Mismatch(error.to_string()),
    };
    let diagnostics = || modules.iter().flat_map(Module::diagnostics);
    match diagnostics().find(|diagnostic| diagnostic.kind == DiagnosticKind::SyntaxError) {
        Some(diagnostic) => ImportResult::LocatedError(diagnostic.message()),
        None if Vec::from_iter(modules.iter().map(Module::to_bytes)) == expected => ImportResult::Exact,
        None => {
            let sizes = Vec::from_iter(modules.iter().map(Module::byte_length));
            ImportResult::Mismatch(format!(
                "{sizes:?} bytes, {:?}",
                diagnostics().next().map(|diagnostic| diagnostic.message())
            ))
        }
    }
}

fn list_formats() -> Vec<(&'static str, Encoder)> {
    [&BINARY_FORMATS[..], &DISASSEMBLY_FORMATS].concat()
}

#[track_caller]
fn assert_no_failures(failures: &[String]) {
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn any_single_edit_gives_the_exact_module() {
    // Every line of plain assembly must parse, a dump's row must be on one line, and a string must keep its spaces.
    const EXPECTED_ERRORS: [(&str, &str); 3] =
        [("Python bytes", "word wrap"), ("assembly", "log line"), ("gdb", "word wrap")];
    let mut failures = Vec::new();
    for (name, seed) in MODULES.into_iter().zip([22, 1003, 61]) {
        let module = bytes(&example(name));
        for (format, encode) in list_formats() {
            let text = encode(&module);
            for (edit, apply) in EDITS {
                match classify_import(&apply(&text, seed), &[&module]) {
                    ImportResult::Exact => {}
                    ImportResult::LocatedError(_) if EXPECTED_ERRORS.contains(&(format, edit)) => {}
                    result => failures.push(format!("{name}, {format}, {edit}: {result:?}")),
                }
            }
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn combined_edits_give_the_exact_module_or_an_error() {
    const CASE_COUNT: usize = 3000;
    let (formats, modules) = (list_formats(), MODULES.map(|name| bytes(&example(name))));
    let edits = prop::collection::vec((0..EDITS.len(), 0..10_000usize), 2..=3);
    let (strategy, mut runner) = ((0..modules.len(), 0..formats.len(), edits), TestRunner::new(seeded(1)));
    let (mut failures, mut exact_count, mut not_found_count) = (Vec::new(), 0, 0);
    for _ in 0..CASE_COUNT {
        let (module_index, format_index, edits) = strategy.new_tree(&mut runner).unwrap().current();
        let (module, (format, encode)) = (&modules[module_index], formats[format_index]);
        let text = edits.iter().fold(encode(module), |text, (index, seed)| EDITS[*index].1(&text, *seed));
        let result = classify_import(&text, &[module]);
        let edits = Vec::from_iter(edits.iter().map(|(index, seed)| (EDITS[*index].0, seed)));
        match result {
            ImportResult::Exact => exact_count += 1,
            ImportResult::LocatedError(_) => {}
            ImportResult::NotFound => not_found_count += 1,
            ImportResult::Mismatch(result) => {
                failures.push(format!("{}, {format}, {edits:?}: {result}", MODULES[module_index]))
            }
        }
    }
    assert_no_failures(&failures);
    // Rejecting every input must not pass.
    assert!(exact_count * 100 >= CASE_COUNT * 85, "{exact_count} of {CASE_COUNT} are exact");
    assert!(not_found_count * 100 <= CASE_COUNT * 2, "{not_found_count} of {CASE_COUNT} are not recognized");
}

#[test]
fn a_malformed_module_in_intact_text_imports_with_the_same_bytes() {
    let words = example("skinning.vert");
    let function_start = words.iter().rposition(|word| *word == 0x0005_0036).unwrap();
    let replace_word = |index: usize, word| [&words[..index], &[word], &words[index + 1..]].concat();
    let mut variants = Vec::from_iter((20..words.len()).step_by(97).map(|length| words[..length].to_vec()));
    variants.extend([replace_word(function_start, 0), replace_word(6, 0x7ABC), [&words[..], &[0; 16]].concat()]);
    let mut failures = Vec::new();
    for (index, module) in variants.iter().map(|words| bytes(words)).enumerate() {
        for (format, encode) in BINARY_FORMATS {
            let text = encode(&module);
            let edits =
                EDITS.iter().filter(|(edit, _)| ["mail quote", "logcat", "double spacing", "JSON"].contains(edit));
            for (edit, text) in edits.map(|(edit, apply)| (*edit, apply(&text, 0))).chain([("no edit", text.clone())]) {
                match classify_import(&text, &[&module]) {
                    ImportResult::Exact => {}
                    result => failures.push(format!("variant {index}, {format}, {edit}: {result:?}")),
                }
            }
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn a_corrupt_character_in_the_data_is_an_error_on_its_line() {
    let module = bytes(&example("skinning.vert"));
    let mut failures = Vec::new();
    // A string literal may hold any character.
    for (format, encode) in
        BINARY_FORMATS.iter().filter(|(format, _)| !["Python bytes", "LLVM string"].contains(format))
    {
        let text = encode(&module);
        for offset in (200..text.len() - 12)
            .step_by(text.len() / 60)
            .filter(|offset| text.as_bytes()[*offset] == b'0' || text.as_bytes()[*offset] == b'A')
        {
            let corrupt = format!("{}?{}", &text[..offset], &text[offset + 1..]);
            let line = 1 + text[..offset].matches('\n').count();
            match classify_import(&corrupt, &[&module]) {
                // The text column and the leading zeros of a dump are redundant.
                ImportResult::Exact if ["xxd", "od", "gdb"].contains(format) => {}
                ImportResult::LocatedError(message) if message.contains(&format!("line {line} ")) => {}
                result => failures.push(format!("{format}, line {line}: {result:?}")),
            }
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn a_second_module_or_unrelated_data_is_not_an_error() {
    let [first, second, _] = MODULES.map(|name| bytes(&example(name)));
    let mut failures = Vec::new();
    for (format, encode) in list_formats() {
        for separator in ["\n", "\n\n", "\nAnd the compute shader:\n"] {
            let result = classify_import(&[encode(&first), encode(&second)].join(separator), &[&first, &second]);
            failures.extend((result != ImportResult::Exact).then(|| format!("{format}, {separator:?}: {result:?}")));
        }
        for trailer in [
            "sha1 3f786850e387550fdab836ed7e6dc881de23001b",
            "Sizes: 640, 480, 32",
            "add a face",
            "Logo: iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB",
        ] {
            let result = classify_import(&format!("{}\n{trailer}\n", encode(&first)), &[&first]);
            failures.extend((result != ImportResult::Exact).then(|| format!("{format}, {trailer:?}: {result:?}")));
        }
    }
    assert_no_failures(&failures);
}
