use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use spvscope::analysis::Analysis;
use spvscope::disassemble::{self, Options};

use crate::support::*;

fn spawn_cli(arguments: &[&str], input: &[u8]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spvscope"));
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child
}

/// Runs the CLI with `input` on standard input, and returns its exit status, standard output and standard error.
pub fn run_cli(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let output = spawn_cli(arguments, input).wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8_lossy(&output.stdout).into(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn dis_reads_a_file_or_standard_input_and_writes_either() {
    let expected = include_str!("../fixtures/tree-search.spvasm");
    assert_eq!(run_cli(&["dis", &example_path("tree-search.comp")], b""), (0, expected.into(), String::new()));
    let output_path = format!("{}/disassembly.spvasm", env!("CARGO_TARGET_TMPDIR"));
    assert_eq!(
        run_cli(&["dis", "-", "-o", &output_path], &bytes(&example("tree-search.comp"))),
        (0, String::new(), String::new())
    );
    assert_eq!(std::fs::read_to_string(output_path).unwrap(), expected);
}

#[test]
fn a_disassembly_that_is_printed_in_parallel_is_complete_and_in_order() {
    // The long strings span several parts each.
    let generate_name = |id| if id % 9_000 == 0 { "long".repeat(30_000) } else { format!("file{id}") };
    let words = with_header((1..40_000).flat_map(|id| words![String(id, generate_name(id).as_str())]).collect());
    for (style, glslang) in [("spirv-dis", false), ("glslang", true)] {
        let expected =
            disassemble::to_string(&Analysis::new(decode(&words)), Options { glslang, ..Options::default() });
        assert!(expected.contains("file39999"));
        assert!(run_cli(&["dis", "--style", style], &bytes(&words)).1 == expected, "{style}");
    }
}

#[test]
fn colors_match_spirv_dis() {
    let (_, disassembly, _) = run_cli(
        &["dis", "--color", "--no-header", "--no-indent"],
        &bytes(&with_header(words![String(1, "a"), Line(1, 2, 3)])),
    );
    let expected = "\x1b[34m%1\x1b[0m = OpString \"\x1b[32ma\x1b[0m\"\x1b[0m\nOpLine \x1b[33m%1\x1b[0m \x1b[31m2\x1b[0m\x1b[0m \x1b[31m3\x1b[0m\x1b[0m\n";
    assert_eq!(disassembly, expected);
}

#[test]
fn a_malformed_module_is_printed_and_exits_1() {
    let input = bytes(&with_header(words![Capability(31_000), Capability(1), TypeVoid(1)]));
    let (status, disassembly, messages) = run_cli(&["dis", "--no-header", "--no-indent"], &input);
    assert_eq!((status, disassembly.lines().nth(1)), (1, Some("OpCapability Shader")));
    assert_eq!(messages, "spvscope: standard input: error: instruction 1, byte 0x18: unknown Capability 31000\n");

    let (status, disassembly, _) = run_cli(&["dis", "--no-header", "--no-indent", "--handle-unknown-opcodes"], &input);
    assert_eq!(
        (status, disassembly.lines().next()),
        (0, Some("OpUnknown(17, 2) 31000  ; note: ID bound may be incorrect after reassembly"))
    );
}

#[test]
fn a_warning_exits_0() {
    let (status, _, messages) = run_cli(&["dis"], &bytes(&with_header(words![Branch(7)])));
    assert_eq!(status, 0);
    assert!(messages.contains("warning: instruction 1, byte 0x18: %7 is never defined"));
}

#[test]
fn an_input_without_a_module_or_a_usage_error_exits_2() {
    for (arguments, input, expected_message) in [
        (&["dis"][..], "#version 450", "GLSL source"),
        (&["dis", "no-such-file.spv"], "", "cannot read no-such-file.spv"),
        (&["dis", "--no-such-flag"], "", "--no-such-flag"),
    ] {
        let (status, disassembly, message) = run_cli(arguments, input.as_bytes());
        assert_eq!((status, disassembly.as_str()), (2, ""));
        assert!(message.contains(expected_message), "{message}");
    }
}

#[test]
fn a_closed_pipe_exits_0_without_a_message() {
    let mut child = spawn_cli(&["dis"], &bytes(&with_header(words![Nop()].repeat(500_000))));
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn as_converts_any_input_format_to_a_binary() {
    let output_path = format!("{}/assembled.spv", env!("CARGO_TARGET_TMPDIR"));
    let (_, disassembly, _) = run_cli(&["dis", "--style", "glslang", &example_path("mirrors.rgen")], b"");
    let input = format!("a.rgen\n{disassembly}");
    let (status, _, stderr) = run_cli(&["as", "-o", &output_path], input.as_bytes());
    assert_eq!((status, std::fs::read(output_path).unwrap()), (0, bytes(&example("mirrors.rgen"))));
    assert!(stderr.contains("skipped 1 line"));
}

#[test]
fn syntax_errors_exit_1_and_write_nothing() {
    let (status, output, stderr) = run_cli(&["as", "-o", "-"], "OpCapability Shadr\n".repeat(30).as_bytes());
    assert_eq!((status, output.as_str(), stderr.lines().count()), (1, "", 30));
    assert!(stderr.ends_with("error: line 30, column 14: unknown Capability 'Shadr'; did you mean Shader?\n"));
}

#[test]
fn a_module_is_selected_by_number() {
    let input = b"; SPIR-V\nOpCapability Shader\n; SPIR-V\nOpCapability Kernel\n";
    assert_eq!(
        run_cli(&["dis", "--no-header", "--no-indent", "--module", "2"], input),
        (0, "OpCapability Kernel\n".into(), String::new())
    );
    assert!(run_cli(&["dis"], input).2.contains("contains 2 modules"));
    assert_eq!(run_cli(&["dis", "--module", "3"], input).0, 2);
}
