use std::process::Command;

use spvscope::reflect::HostLanguage;

use crate::support::*;

/// Covers padded elements, a struct with no trailing padding, both matrix orders, an overlap, invalid identifiers and a
/// runtime array.
fn create_module_text() -> String {
    let names = ["type", "x; } int y; //", "class", "type", "色", "uint32_t", "2nd"].iter().enumerate();
    let names: String = names
        .map(|(member_index, name)| format!("OpMemberName %Outer {member_index} \"{}\";", name.replace(';', ",")))
        .collect();
    [
        SCALARS,
        &names,
        "OpName %Tight \"Tight\\\\\"; %half = OpTypeFloat 16;",
        &laid_out("Cell", &["vec3 0", "half 12"]),
        &laid_out("Tight", &["double 0", "float 8"]),
        "OpDecorate %cells ArrayStride 32; %cells = OpTypeArray %Cell %u3; OpDecorate %spaced ArrayStride 16
        %spaced = OpTypeArray %float %u2; OpDecorate %rest ArrayStride 16; %rest = OpTypeRuntimeArray %vec3;",
        &laid_out(
            "Outer",
            &[
                "cells 16",
                "Tight 112",
                "float 124",
                "mat2x3 128,RowMajor,MatrixStride 16",
                "spaced 176",
                "float 196",
                "mat2x3 208,ColMajor,MatrixStride 12",
                "float 212",
                "rest 240",
            ],
        ),
    ]
    .concat()
}

const EXPECTED_OFFSETS: [(&str, usize); 7] = [
    ("type_[2]._1", 16 + 2 * 32 + 12),
    ("x_int_y_._1", 120),
    ("class_", 124),
    ("type_1[2][1]", 128 + 2 * 16 + 4),
    ("uint32_t_", 196),
    ("m2nd[1][2]", 208 + 12 + 8),
    ("_8", 240),
];

/// Compiles `source` as `file` with `compiler`, runs it, and parses the offsets that it prints.
fn compile_and_read_offsets(file: &str, source: String, compiler: &[&str]) -> Vec<usize> {
    let (path, program) =
        (format!("{}/{file}", env!("CARGO_TARGET_TMPDIR")), format!("{}/{file}.out", env!("CARGO_TARGET_TMPDIR")));
    std::fs::write(&path, &source).unwrap();
    let compiled = Command::new(compiler[0]).args(&compiler[1..]).args([&path, "-o", &program]).output().unwrap();
    assert!(compiled.status.success(), "{source}\n{}", String::from_utf8_lossy(&compiled.stderr));
    let stdout = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    stdout.lines().map(|line| line.parse().unwrap()).collect()
}

fn generate_structs(language: HostLanguage) -> String {
    let document = assemble_document(&create_module_text());
    document.reflection().generate_host_structs(&[get_id(&document, "Outer")], language)
}

#[test]
fn c_structs_compile_and_match_the_shader_offsets() {
    let print_statements =
        EXPECTED_OFFSETS.map(|(path, _)| format!("printf(\"%zu\\n\", offsetof(struct Outer, {path}));")).concat();
    let source =
        format!("{}\n#include <stdio.h>\nint main(void) {{ {print_statements} }}\n", generate_structs(HostLanguage::C));
    assert!(source.contains("static_assert(offsetof(struct Outer, class_) == 124"));
    assert_eq!(
        compile_and_read_offsets("structs.c", source, &["cc", "-std=c11", "-Wall", "-Werror", "-pedantic"]),
        EXPECTED_OFFSETS.map(|(_, offset)| offset)
    );
}

#[test]
fn rust_structs_compile_and_match_the_shader_offsets() {
    let print_statements = EXPECTED_OFFSETS
        .map(|(path, _)| format!("println!(\"{{}}\", &raw const o.{path} as usize - &raw const o as usize);"));
    let main = format!("fn main() {{ let o: Outer = unsafe {{ std::mem::zeroed() }}; {} }}", print_statements.concat());
    let source = generate_structs(HostLanguage::Rust) + &main;
    assert!(source.contains("offset_of!(Outer, class_) == 124"));
    assert_eq!(
        compile_and_read_offsets("structs.rs", source, &["rustc", "--edition=2024", "-Dwarnings"]),
        EXPECTED_OFFSETS.map(|(_, offset)| offset)
    );
}

#[test]
fn standard_and_reserved_names_are_renamed() {
    let cases = [
        ("char16_t", "char16_t_"),
        ("char8_t", "char8_t_"),
        ("max_align_t", "max_align_t_"),
        ("INT_FAST8_MAX", "INT_FAST8_MAX_"),
        ("contract_assert", "contract_assert_"),
        ("_Bool", "m_Bool"),
        ("__LINE__", "m_LINE_"),
        ("_", "m_"),
        ("a__b", "a_b"),
        ("delta_t", "delta_t"),
    ];
    for (name, expected) in cases {
        let document =
            assemble_document(&format!("OpMemberName %S 0 \"{name}\"; {SCALARS}{}", laid_out("S", &["float 0"])));
        let source = document.reflection().generate_host_structs(&[get_id(&document, "S")], HostLanguage::C);
        assert!(source.contains(&format!(" float {expected};")), "{source}");
    }
}
