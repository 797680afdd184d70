use spvscope::analysis::Analysis;
use spvscope::disassemble::{self, Options};
use spvscope::import;
use spvscope::module::InstructionIndex;

use crate::assembler::format_diagnostics;
use crate::support::*;

/// Adds noise to a line, given its text and its line number.
type Noise = fn(&str, usize) -> String;

/// Noise that preserves multi-line strings.
const GUTTERS: [(&str, Noise); 12] = [
    ("bars", |line, _| format!("| {line} |")),
    ("numbers", |line, line_number| format!("{line_number:4} {line}")),
    ("numbers and tabs", |line, line_number| format!("{line_number}\t{line}")),
    ("grep", |line, line_number| format!("Test/a.out:{line_number}:{line}")),
    ("grep -n", |line, line_number| format!("{line_number}:{line}")),
    ("bat", |line, line_number| format!("{line_number:4} │ {line}")),
    ("mail", |line, _| format!("> > {line}")),
    ("added", |line, _| format!("+{line}")),
    ("comment", |line, _| format!("// {line}")),
    ("log", |line, line_number| format!("2027-01-04T10:00:{:02}.{line_number}Z {line}", line_number % 60)),
    ("logcat", |line, line_number| format!("01-04 10:00:01.{line_number}  812  840 I vulkan  : {line}")),
    ("bars between", |line, _| format!("{line}\n|\n|")),
];

const LOSSY_NOISE: [(&str, Noise); 7] =
    [
        ("no indentation", |line, _| Vec::from_iter(line.split_whitespace()).join(" ")),
        ("no-break spaces", |line, _| line.replace(' ', "\u{a0}")),
        ("numbers between", |line, line_number| format!("{line_number}\n{line}")),
        ("double spacing", |line, _| format!("{line}\n")),
        ("entities", |line, _| line.replace('"', "&quot;")),
        ("blame", |line, line_number| {
            format!(
                "{:08x} ({} 2020-01-02 {line_number:3}) {line}",
                line_number * 0x0123_4567 % 0xFFFF_FFFF,
                ["A B", "C"][line_number % 2]
            )
        }),
        ("diff", |line, line_number| {
            if line_number % 7 == 0 { format!("-{}\n+{line}", line.replace('1', "2")) } else { format!(" {line}") }
        }),
    ];

fn disassemble_example(name: &str, glslang: bool) -> String {
    disassemble::to_string(
        &Analysis::new(decode(&example(name))),
        Options { glslang, names: false, ..Options::default() },
    )
}

fn assert_imports_with_noise(name: &str, noises: &[(&str, Noise)]) {
    let mut failures = Vec::new();
    for glslang in [false, true] {
        for (kind, add_noise) in noises {
            let lines = Vec::from_iter(
                disassemble_example(name, glslang)
                    .lines()
                    .zip(1..)
                    .map(|(line, line_number)| add_noise(line, line_number)),
            );
            let page = format!(
                "Source\nBranch: main\n142 lines (6.9 KiB)\n{}\nLoad more\nReturn to top\n© 2027",
                lines.join("\n")
            );
            match import::import_modules(page.as_bytes()).map(|output| output.modules) {
                Ok(modules) if modules.len() == 1 && modules[0].module.to_bytes() == bytes(&example(name)) => {}
                result => failures.push((
                    kind,
                    glslang,
                    result
                        .map(|modules| format_diagnostics(&modules[0].module).into_iter().take(2).collect::<Vec<_>>()),
                )),
            }
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn both_styles_import_with_noise() {
    assert_imports_with_noise("lighting.frag", &GUTTERS);
    assert_imports_with_noise("lighting.frag", &LOSSY_NOISE);
}

#[test]
fn gutters_are_removed_from_embedded_source() {
    assert_imports_with_noise("tonemap.frag", &GUTTERS);
}

#[test]
fn noise_is_skipped_and_misspelled_instructions_are_reported() {
    let output = import::import_modules(b"a.frag\n| // Module Version 10000 |\n| Capabilty Shader |\n| Page 2 |\n| 1: TypeVoid |\n| 2: TypeFlaot 32 |\n\nRaw").unwrap();
    assert_eq!(output.skipped_lines.lines, [(1, "a.frag".into()), (4, "| Page 2 |".into()), (8, "Raw".into())]);
    let expected = [
        "line 3, column 3: unknown opcode 'Capabilty'; did you mean Capability?",
        "line 6, column 6: unknown opcode 'TypeFlaot'; did you mean TypeFloat?",
    ];
    assert_eq!(format_diagnostics(&output.modules[0].module), expected);
}

#[test]
fn plain_assembly_has_syntax_errors_instead_of_skipped_lines() {
    let output = import::import_modules(
        b"OpCapability Shader\nnonsense here\n; OpCapability Kernel\nOpMemoryModel Logical GLSL450\n",
    )
    .unwrap();
    assert_eq!((output.skipped_lines.count, output.modules[0].module.len()), (0, 3));
    assert_eq!(
        format_diagnostics(&output.modules[0].module),
        ["line 2, column 1: expected an instruction, but found 'nonsense'"]
    );
}

#[test]
fn a_partial_module_imports_from_prose() {
    let report = "The OpLoad here fails:\n\n    %7 = OpLoad %float %ptr\n    ...\n    OpStore %out %7\n\nAny idea why?";
    let output = import::import_modules(report.as_bytes()).unwrap();
    assert_eq!(
        (output.skipped_lines.count, output.modules[0].module.len(), output.modules[0].module.has_syntax_errors()),
        (3, 2, false)
    );
}

#[test]
fn operands_on_a_line_of_their_own_are_not_skipped() {
    let assembly = "Here:\n%1 = OpLoad %2 %3\n%4 = OpCompositeExtract %5 %1 0\n1 2\nOpStore %3 %4\nThanks";
    assert_eq!(
        import::import_modules(assembly.as_bytes()).unwrap().modules[0]
            .module
            .get_instruction(InstructionIndex::new(1))
            .words[4..],
        [0, 1, 2]
    );
    let glslang = "// Module Version 10000\n1: TypeVoid\n2: TypeFunction 1\n1 1\n3: TypeBool";
    assert_eq!(
        format_diagnostics(&import::import_modules(glslang.as_bytes()).unwrap().modules[0].module),
        ["line 4, column 3: unknown opcode '1'"]
    );
}

#[test]
fn a_line_wrap_after_a_gutter_is_reported() {
    let import_module = |text: &str| import::import_modules(text.as_bytes()).unwrap().modules.remove(0).module;
    assert!(
        import_module("log: ; SPIR-V\nlog: ;\nVersion: 1.5\nlog: %1 = OpTypeVoid\nlog: %2 = OpTypeBool")
            .has_syntax_errors()
    );
    assert!(
        import_module("1001 %1 = OpTypeVoid\n1002 %2 = OpTypeStruct %1 %1\n1 %1\n1003 %3 = OpTypeBool")
            .has_syntax_errors()
    );
}
