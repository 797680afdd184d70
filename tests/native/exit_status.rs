//! The exit status of `check` and `diff`, and the files that `-o` writes.

use std::fs;
use std::path::Path;

use spvscope::limits;

use crate::cli::run_cli;
use crate::support::*;

fn write_file(directory: &Path, name: &str, content: &[u8]) -> String {
    fs::write(directory.join(name), content).unwrap();
    directory.join(name).to_str().unwrap().into()
}

fn concatenate_examples(names: &[&str]) -> Vec<u8> {
    names.iter().flat_map(|name| bytes(&example(name))).collect()
}

#[test]
fn check_covers_every_module_unless_one_is_selected() {
    let invalid =
        bytes(&with_header(words![Capability(1), Capability(5), MemoryModel(0, 1), TypeVoid(1), TypeVoid(2)]));
    let input = [bytes(&example("skinning.vert")), invalid].concat();
    let (status, output, _) = run_cli(&["check"], &input);
    assert!(status == 1 && output.starts_with("error: module 2, instruction 5: "), "{output}");
    let json: serde_json::Value = serde_json::from_str(&run_cli(&["check", "--json"], &input).1).unwrap();
    assert_eq!((&json["problems"][0]["module"], &json["problems"][0]["rule"]), (&2.into(), &"unique-type".into()));
    assert_eq!(["1", "2"].map(|number| run_cli(&["check", "--module", number], &input).0), [0, 1]);
}

#[test]
fn diff_compares_every_module() {
    let directory = tempfile::tempdir().unwrap();
    let old = write_file(directory.path(), "old", &concatenate_examples(&["skinning.vert", "lighting.frag"]));
    let diff =
        |flags: &[&str], names: &[&str]| run_cli(&[&["diff", &old, "-"], flags].concat(), &concatenate_examples(names));
    assert_eq!(diff(&[], &["skinning.vert", "lighting.frag"]).0, 0);
    let (status, output, _) = diff(&[], &["skinning.vert", "histogram.comp"]);
    assert!(status == 1 && output.contains(" ; module 2\n") && output.contains("LocalSize"), "{output}");
    let (status, output, _) = diff(&[], &["skinning.vert"]);
    assert!(status == 1 && output.contains("-; module 2 is only in "), "{output}");
    assert_eq!(diff(&[], &["skinning.vert", "lighting.frag", "lighting.frag"]).0, 1);
    assert_eq!(diff(&["--module", "1"], &["skinning.vert", "histogram.comp"]).0, 0);
    assert_eq!(diff(&["--module", "2", "--new-module", "1"], &["lighting.frag"]).0, 0);
}

#[test]
fn diff_compares_lines_with_syntax_errors() {
    let directory = tempfile::tempdir().unwrap();
    let old = write_file(directory.path(), "old", b"OpCapability Shader\nOpCapability Shadr\n");
    assert_eq!(run_cli(&["diff", &old, "-"], b"OpCapability Shader\nOpCapability Shadr\n").0, 0);
    let (status, output, _) = run_cli(&["diff", &old, "-"], b"OpCapability Shader\nOpCapability Kernl\n");
    assert!(status == 1 && output.contains("Kernl"), "{output}");
}

#[test]
fn warnings_beyond_the_limit_do_not_hide_an_error() {
    let function_ids = (0..=limits::MAX_DIAGNOSTICS as u32).map(|index| 10 + 2 * index);
    let lacks_parameter = |id| words![Function(1, id, 0, 3), Label(id + 1), Return(), FunctionEnd()];
    let declarations =
        words![Capability(1), Capability(5), MemoryModel(0, 1), TypeVoid(1), TypeBool(2), TypeFunction(3, 1, 2)];
    let warnings = [declarations, function_ids.flat_map(lacks_parameter).collect()].concat();
    assert_eq!(run_cli(&["check"], &bytes(&with_header(warnings.clone()))).0, 0);

    // The invalid call is to a function that has a warning.
    let error = words![
        Function(1, 4, 0, 3),
        FunctionParameter(2, 5),
        Label(6),
        FunctionCall(1, 7, 10),
        Return(),
        FunctionEnd()
    ];
    let (status, output, messages) = run_cli(&["check"], &bytes(&with_header([warnings, error].concat())));
    assert_eq!((status, output.lines().count()), (1, limits::MAX_DIAGNOSTICS + 1));
    assert!(output.lines().last().unwrap().starts_with("error: ") && messages.contains("1 more"), "{messages}");
}

#[test]
fn unknown_opcodes_beyond_the_limit_do_not_hide_a_malformed_instruction() {
    let unknown = [[2 << 16 | 0x7ABC, 7].repeat(limits::MAX_DIAGNOSTICS + 1), words![TypeVoid(1)]].concat();
    let run_dis = |body: Vec<u32>| run_cli(&["dis", "--handle-unknown-opcodes"], &bytes(&with_header(body))).0;
    assert_eq!([run_dis(unknown.clone()), run_dis([unknown, words![TypeBool(1)]].concat())], [0, 1]);
}

#[test]
fn decorations_beyond_the_limit_do_not_hide_an_error() {
    let semantics = "OpDecorateString %1 UserSemantic \"A\"\n".repeat(limits::MAX_ANNOTATIONS);
    let check_decorations = |decorations: &str| {
        let header = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
        let text = format!("; SPIR-V\n; Version: 1.3\n{header}\n{semantics}{decorations}\n%1 = OpTypeStruct");
        run_cli(&["check"], text.as_bytes()).1.matches("[repeated-decoration]").count()
    };
    let decorations = ["OpDecorate %1 Block", "OpDecorate %1 BufferBlock\nOpDecorate %1 Block"];
    assert_eq!(decorations.map(check_decorations), [0, 1]);
}

#[test]
fn every_entry_point_is_checked() {
    const COUNT: usize = 1_500;
    let build_module = |last_interface: &str, last_statement: &str| {
        let entry_point = |index| {
            let interface = if index == COUNT { last_interface } else { "%input" };
            format!("OpEntryPoint Vertex %main{index} \"main{index}\" {interface}\n")
        };
        let function = |index| {
            let statement = if index == COUNT { last_statement } else { "OpReturn" };
            format!(
                "%main{index} = OpFunction %void None %signature\n%label{index} = OpLabel\n\
                 %call{index} = OpFunctionCall %void %shared\n{statement}\nOpFunctionEnd\n"
            )
        };
        format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\n{}%void = OpTypeVoid\n%signature = OpTypeFunction %void
            %float = OpTypeFloat 32\n%pointer = OpTypePointer Input %float\n%input = OpVariable %pointer Input
            %shared = OpFunction %void None %signature\n%label = OpLabel\n%value = OpLoad %float %input
            OpReturn\nOpFunctionEnd\n{}",
            String::from_iter((1..=COUNT).map(entry_point)),
            String::from_iter((1..=COUNT).map(function)),
        )
    };
    assert_eq!(run_cli(&["check"], build_module("%input", "OpReturn").as_bytes()).0, 0);
    for (module, rule) in
        [(build_module("", "OpReturn"), "[interface]"), (build_module("%input", "OpKill"), "[execution-model]")]
    {
        let (status, output, _) = run_cli(&["check"], module.as_bytes());
        assert!(status == 1 && output.lines().count() == 1 && output.contains(rule), "{output}");
    }
}

#[test]
fn output_replaces_its_input_only_if_it_restores_it() {
    let directory = tempfile::tempdir().unwrap();
    let binary = bytes(&example("skinning.vert"));
    let assembly = b"; a comment\n%bool = OpTypeBool\n".to_vec();
    let two_modules = concatenate_examples(&["skinning.vert", "lighting.frag"]);
    for (content, command) in [
        (&binary, &["dis"][..]),
        (&binary, &["dis", "--raw-id", "--no-header"]),
        (&binary, &["dis", "--style", "pseudo"]),
        (&assembly, &["as"]),
        (&two_modules, &["as", "--module", "1"]),
    ] {
        let path = write_file(directory.path(), "input", content);
        let alias = format!("{}/./input", directory.path().display());
        let (status, _, message) = run_cli(&[command, &[&path, "-o", &alias]].concat(), b"");
        assert!(status == 2 && message.contains("refusing to replace the input"), "{command:?}: {message}");
        assert_eq!(&fs::read(&path).unwrap(), content);
    }
    let path = write_file(directory.path(), "input", &binary);
    assert_eq!(run_cli(&["dis", "--raw-id", &path, "-o", &path], b"").0, 0);
    assert_eq!(spvscope::import::import_modules(&fs::read(&path).unwrap()).unwrap().modules[0].module.bytes(), binary);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn output_is_renamed_over_the_target_of_a_symlink_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let target = write_file(directory.path(), "target", b"previous");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    let (link, open_file) = (directory.path().join("link"), fs::File::open(&target).unwrap());
    symlink(&target, &link).unwrap();
    assert_eq!(run_cli(&["as", &example_path("skinning.vert"), "-o", link.to_str().unwrap()], b"").0, 0);
    assert!(link.is_symlink() && fs::read(&target).unwrap() == bytes(&example("skinning.vert")));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(open_file).unwrap(), "previous");
    assert_eq!(run_cli(&["dis", &target, "-o", "/dev/null"], b"").0, 0);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_previous_output() {
    let directory = tempfile::tempdir().unwrap();
    let output = write_file(directory.path(), "output", b"previous");
    let script = r#"trap "" XFSZ; ulimit -f 1; exec "$0" dis "$1" -o "$2""#;
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_spvscope"), &example_path("lighting.frag"), &output];
    assert_eq!(std::process::Command::new("sh").args(arguments).output().unwrap().status.code(), Some(2));
    assert_eq!((fs::read(&output).unwrap(), fs::read_dir(directory.path()).unwrap().count()), (b"previous".into(), 1));
}
