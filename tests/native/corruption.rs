//! Binaries that were truncated, handled as text, or lost or gained bytes.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rspirv::spirv::Op;
use spvscope::diagnostic::{DiagnosticKind, TruncationPoint};
use spvscope::import;
use spvscope::module::{Id, IndexRange, InstructionIndex, Module};

use crate::cli::run_cli;
use crate::support::*;

fn get_diagnostic_kinds(module: &Module) -> Vec<DiagnosticKind> {
    module.diagnostics_by_severity().map(|diagnostic| diagnostic.kind).collect()
}

fn write_in_text_mode(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|byte| if *byte == b'\n' { vec![b'\r', b'\n'] } else { vec![*byte] }).collect()
}

#[test]
fn crlf_is_restored_to_lf_with_a_warning() {
    for name in EXAMPLES {
        let original = bytes(&example(name));
        let line_feed_count = original.iter().filter(|byte| **byte == b'\n').count();
        let module = Module::from_bytes(&write_in_text_mode(&original));
        assert_eq!(get_diagnostic_kinds(&module), [DiagnosticKind::RestoredLineFeeds(line_feed_count)], "{name}");
        assert!(module.bytes() == original && !module.has_decode_errors(), "{name}");
    }
}

#[test]
fn crlf_in_source_text_is_not_text_mode() {
    let source = "void main()\r\n{\r\n}\r\n";
    let original = bytes(&with_header(words![Capability(31_000), String(1, source), TypeVoid(2), TypeBool(3)]));
    assert_eq!(Module::from_bytes(&original).bytes(), original);
    let restored = Module::from_bytes(&write_in_text_mode(&original));
    assert_eq!(
        (get_diagnostic_kinds(&restored)[0], restored.to_bytes()),
        (DiagnosticKind::RestoredLineFeeds(3), original)
    );
}

#[test]
fn utf8_reencoding_is_the_first_diagnostic() {
    for name in EXAMPLES {
        let original = bytes(&example(name));
        let from_latin_1 = String::from_iter(original.iter().map(|byte| char::from(*byte)));
        for text in [String::from_utf8_lossy(&original).into_owned(), from_latin_1] {
            let (status, output, _) = run_cli(&["check"], text.as_bytes());
            assert_eq!(status, 1);
            assert!(output.lines().next().unwrap().contains("re-encoded as UTF-8"), "{name}: {output}");
            assert!(output.contains("must be rebuilt") && !output.contains("never defined"), "{name}: {output}");
        }
    }
}

#[test]
fn non_ascii_names_in_a_truncated_module_are_not_reencoding() {
    let original = bytes(&with_header(words![Capability(1), Name(1, "größe"), Name(2, "länge")]));
    let kinds = get_diagnostic_kinds(&Module::from_bytes(&original[..original.len() - 4]));
    assert_eq!(kinds, [DiagnosticKind::TruncatedInstruction { declared: 4, present: 3 }]);
}

#[test]
fn truncation_between_any_two_instructions_is_the_only_diagnostic() {
    for name in EXAMPLES {
        let original = decode(&example(name));
        for index in original.indices().iter() {
            let module = Module::from_bytes(&original.bytes()[..original.get_byte_offset(index)]);
            let report = spvscope::validate::validate(&spvscope::analysis::Analysis::new(module));
            let kinds =
                Vec::from_iter(report.diagnostics.iter().map(|diagnostic| (diagnostic.kind, diagnostic.message())));
            assert!(
                matches!(kinds[..], [(DiagnosticKind::Truncated { .. }, _)]),
                "{name}, truncated at {index:?}: {kinds:?}"
            );
        }
    }
}

#[test]
fn truncation_at_any_byte_is_the_first_diagnostic() {
    let original = bytes(&example("histogram.comp"));
    for length in 4..original.len() {
        let kinds = get_diagnostic_kinds(&Module::from_bytes(&original[..length]));
        assert!(kinds[0].is_truncation(), "{length} bytes: {kinds:?}");
    }
}

#[test]
fn truncation_names_where_the_module_ends() {
    let declarations =
        words![Capability(1), MemoryModel(0, 1), EntryPoint(5, 3, "main"), TypeVoid(1), TypeFunction(2, 1)];
    let main = words![Function(1, 3, 0, 2), Label(4), FunctionCall(1, 5, 6), Return()];
    let get_truncation = |parts: &[&[u32]]| get_diagnostic_kinds(&decode(&with_header(parts.concat())));
    let truncated = |point| [DiagnosticKind::Truncated { point, undefined_count: 1 }];
    assert_eq!(get_truncation(&[&declarations]), truncated(TruncationPoint::BeforeFunctions));
    assert_eq!(get_truncation(&[&declarations, &main]), truncated(TruncationPoint::InsideFunction(Id(3))));
    assert_eq!(
        get_truncation(&[&declarations, &main, &words![FunctionEnd()]]),
        truncated(TruncationPoint::AfterFunction(Id(3)))
    );
}

#[test]
fn an_undefined_id_in_a_complete_module_is_not_truncation() {
    let mut stale_name = example("skinning.vert");
    stale_name.extend(words![Name(1000, "removed")]);
    assert_eq!(get_diagnostic_kinds(&decode(&stale_name)), [DiagnosticKind::Undefined(Id(1000))]);

    let (_, disassembly, _) = run_cli(&["dis", &example_path("lighting.frag")], b"");
    let call = disassembly.lines().find(|line| line.contains("OpFunctionCall")).unwrap();
    let callee = call.split_whitespace().nth(4).unwrap();
    let (_, _, messages) =
        run_cli(&["dis"], disassembly.replacen(call, &call.replace(callee, "%misspelled"), 1).as_bytes());
    assert!(messages.contains("%misspelled is never defined") && !messages.contains("truncated"), "{messages}");
}

#[test]
fn commands_report_a_truncated_module_and_exit_1() {
    let original = decode(&example("lighting.frag"));
    let offset = original.get_byte_offset(InstructionIndex::new(original.len() / 2));
    let (_, disassembly, _) = run_cli(&["dis"], &original.bytes()[..offset]);
    for input in [&original.bytes()[..offset], &original.bytes()[..offset + 5], disassembly.as_bytes()] {
        for arguments in [&["as", "-o", "-"][..], &["link"], &["dis"], &["reflect"], &["graph"]] {
            let (status, output, messages) = run_cli(arguments, input);
            assert_eq!((status, output.is_empty()), (1, false), "{arguments:?}");
            assert!(messages.lines().next().unwrap().contains("truncated"), "{arguments:?}: {messages}");
        }
        assert!(run_cli(&["check"], input).1.lines().next().unwrap().contains("truncated"));
    }
}

#[test]
fn modules_are_split_at_any_byte_offset() {
    let [first, second] = ["skinning.vert", "histogram.comp"].map(|name| bytes(&example(name)));
    for head in [&first[..first.len() - 1], &first[..1001], &[&first[..], b"\n"].concat()] {
        let modules = import::import_modules(&[head, &second].concat()).unwrap().modules;
        assert_eq!(Vec::from_iter(modules.iter().map(|found| found.module.to_bytes())), [head, &second]);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn instructions_resume_after_lost_or_inserted_bytes(
        name in select(&EXAMPLES[..]),
        location: Index,
        removed_count in 0..12usize,
        inserted in prop::collection::vec(any::<u8>(), 0..12),
        is_big_endian: bool,
    ) {
        prop_assume!(removed_count % 4 != inserted.len() % 4);
        let words = example(name);
        let original = decode(&words);
        let mut input = Vec::from_iter(words.iter().flat_map(|word| if is_big_endian { word.to_be_bytes() } else { word.to_le_bytes() }));
        let start = 20 + location.index(input.len() - 20 - removed_count);
        input.splice(start..start + removed_count, inserted.iter().copied());

        let module = Module::from_bytes(&input);
        prop_assert!(module.has_decode_errors());
        prop_assert_eq!(module.to_bytes(), input);
        // The width of a constant depends on its type, which may be the corrupt instruction.
        for instruction in original.instructions().filter(|instruction| instruction.op() != Op::Constant) {
            let offset = original.get_byte_offset(instruction.index);
            let expected_offset = match offset {
                _ if offset + 4 * instruction.words.len() + 4 <= start => offset,
                _ if offset > start + removed_count => offset + inserted.len() - removed_count,
                _ => continue,
            };
            let index = module.find_instruction_at_offset(expected_offset).unwrap();
            prop_assert_eq!((module.get_byte_offset(index), module.get_instruction(index).words), (expected_offset, instruction.words));
        }
    }
}

#[test]
fn each_lost_byte_corrupts_only_one_instruction() {
    let original = decode(&with_header(
        [words![TypeFloat(1, 32)], (2..900).flat_map(|id| words![FNegate(1, id, 1)]).collect()].concat(),
    ));
    let mut input = original.to_bytes();
    for index in (10..890).step_by(10).rev() {
        input.remove(original.get_byte_offset(InstructionIndex::new(index)) + 5);
    }
    let module = Module::from_bytes(&input);
    assert_eq!(
        (module.len(), get_diagnostic_kinds(&module)),
        (original.len(), vec![DiagnosticKind::Misaligned(15); 88])
    );
}
