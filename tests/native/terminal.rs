//! No input and no file name can send control sequences to a terminal.

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;
use std::process::Command;
use std::ptr::null_mut;

use crate::cli::run_cli;
use crate::input_formats::create_zip;
use crate::support::*;

/// Sequences that set the title and clear the screen in two ways, then a backspace, a delete and a carriage return.
const CONTROL_SEQUENCES: &str = "x\x1b]0;t\x07\x1b[2J\u{9b}2J\x08\x7f\rx";

unsafe extern "C" {
    fn openpty(reader: *mut i32, terminal: *mut i32, name: *mut u8, settings: *mut u8, size: *mut u8) -> i32;
}

/// Runs the CLI with a pseudo-terminal as its standard output and standard error, and returns what it wrote.
fn run_in_terminal(arguments: &[&str]) -> Vec<u8> {
    let (mut reader, mut terminal) = (0, 0);
    // SAFETY: `openpty` accepts null for its optional arguments, and returns two new file descriptors.
    let (mut reader, terminal) = unsafe {
        assert_eq!(openpty(&mut reader, &mut terminal, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(reader), File::from_raw_fd(terminal))
    };
    let mut child = Command::new(env!("CARGO_BIN_EXE_spvscope"))
        .args(arguments)
        .env("NO_COLOR", "1")
        .stdout(terminal.try_clone().unwrap())
        .stderr(terminal)
        .spawn()
        .unwrap();
    let mut text = Vec::new();
    // On Linux, reading a pseudo-terminal whose other end is closed fails with `EIO`.
    _ = reader.read_to_end(&mut text);
    child.wait().unwrap();
    text
}

#[track_caller]
fn assert_no_control_characters(arguments: &[&str]) {
    let text =
        String::from_utf8(run_in_terminal(arguments)).unwrap_or_else(|_| panic!("{arguments:?} writes invalid UTF-8"));
    // The CLI's own color sequences are the only ones allowed.
    let mut segments = text.split("\x1b[");
    let mut uncolored_text = segments.next().unwrap().to_string();
    for segment in segments {
        uncolored_text += segment
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == ';')
            .strip_prefix('m')
            .unwrap_or("\x1b");
    }
    let unescaped_line = uncolored_text
        .split("\r\n")
        .find(|line| line.contains(|character: char| character.is_control() && character != '\t'));
    assert_eq!((uncolored_text.is_empty(), unescaped_line), (false, None), "{arguments:?}");
}

/// Returns the example `name` with more strings. Every string ends in control sequences and a lone C1 byte.
fn inject_control_sequences(name: &str) -> Vec<u8> {
    use spvscope::module::OperandValue;
    let module = decode(&example(name));
    let mut words = example(name)[..5].to_vec();
    for original in module.instructions() {
        let arguments = module.collect_operands(original).into_iter().map(|operand| match operand.value {
            OperandValue::String(text) if original.op() != rspirv::spirv::Op::ExtInstImport => {
                format!("{}{CONTROL_SEQUENCES}\x01", str::from_utf8(text).unwrap()).as_str().words()
            }
            _ => original.words[operand.word_offset..][..operand.word_count].to_vec(),
        });
        words.extend(instruction(original.opcode_number(), &Vec::from_iter(arguments)));
    }
    words.extend(words![
        Extension(CONTROL_SEQUENCES),
        ExtInstImport(9000, CONTROL_SEQUENCES),
        DecorateString(1, 5635, CONTROL_SEQUENCES)
    ]);
    let mut bytes = bytes(&words);
    Vec::from_iter(memchr::memmem::find_iter(&bytes, b"\rx\x01"))
        .into_iter()
        .for_each(|byte_offset| bytes[byte_offset + 2] = 0x9b);
    bytes
}

fn write_temp_file(name: &str, content: &[u8]) -> String {
    let path = format!("{}/{name}{CONTROL_SEQUENCES}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, content).unwrap();
    path
}

#[test]
fn every_subcommand_escapes_control_characters() {
    let text = format!(
        "{CONTROL_SEQUENCES}\n%1 = OpTypeVoid\nOpCapability {CONTROL_SEQUENCES}\nOpName %1 \"{CONTROL_SEQUENCES}\" \"{CONTROL_SEQUENCES}\"\n"
    );
    let mut encrypted = create_zip(&[(CONTROL_SEQUENCES, b"")]);
    let entry = memchr::memmem::find(&encrypted, b"PK\x01\x02").unwrap();
    encrypted[entry + 8] |= 1;
    let files = [
        write_temp_file("lighting", &inject_control_sequences("lighting.frag")),
        write_temp_file("debug", &create_zip(&[(CONTROL_SEQUENCES, &inject_control_sequences("tonemap.frag"))])),
        write_temp_file("text", text.as_bytes()),
        write_temp_file("encrypted", &encrypted),
        format!("missing{CONTROL_SEQUENCES}"),
    ];
    let valid_path = example_path("lighting.frag");
    let invocations: [&[&str]; 17] = [
        &["dis", "--comment", "--show-passed-over"],
        &["dis", "--no-color", "--handle-unknown-opcodes"],
        &["dis", "--style", "glslang"],
        &["dis", "--style", "pseudo"],
        &["dis", "-o", "/dev/stdout"],
        &["dis", &valid_path],
        &["as", "-o", "-"],
        &["reflect"],
        &["reflect", "--structs", "c"],
        &["reflect", "--structs", "rust"],
        &["check"],
        &["check", "--json"],
        &["diff", "--all", &valid_path],
        &["diff", &files[0]],
        &["graph"],
        &["graph", "--calls"],
        &["link"],
    ];
    for (invocation, file) in invocations.iter().flat_map(|invocation| files.iter().map(move |file| (invocation, file)))
    {
        assert_no_control_characters(&[invocation, &[file.as_str()][..]].concat());
    }
}

#[test]
fn pipes_and_files_receive_unescaped_strings() {
    let input = bytes(&with_header(words![String(1, CONTROL_SEQUENCES)]));
    let (arguments, output_path) = (["dis", "--no-header", "--no-indent"], write_temp_file("exact", b""));
    assert_eq!(run_cli(&arguments, &input).1, format!("%1 = OpString \"{CONTROL_SEQUENCES}\"\n"));
    run_cli(&[&arguments[..], &["-o", &output_path]].concat(), &input);
    assert_eq!(std::fs::read_to_string(output_path).unwrap(), run_cli(&arguments, &input).1);
}
