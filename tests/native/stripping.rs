//! Links without debug information.

use proptest::prelude::*;
use proptest::sample::Index;
use spvscope::app::share::{CreatePermalink, PermalinkBuilder};
use spvscope::module::{InstructionIndex, Module};
use spvscope::permalink::{Link, StrippedModule, list_strings};

use crate::cli::run_cli;
use crate::support::*;

/// Returns the remaining strings and instructions.
fn strip_text(text: &str) -> (Vec<String>, Vec<String>) {
    let task = CreatePermalink { state: String::new(), strips_debug: true, is_for_file: false };
    let permalink = TestWorker::default().run_task(&task, &assemble_document(text)).unwrap();
    let link = Link::decode(permalink.encoded.unwrap().as_bytes()).unwrap();
    let module = Module::from_bytes(&link.modules[0].bytes);
    assert_eq!((problems(&module), link.modules[0].names.len()), (vec![], 0));
    (permalink.remaining_strings, lines(module))
}

fn has_secret(bytes: &[u8]) -> bool {
    bytes.windows(4).any(|window| b"secretsecret".windows(4).any(|part| part == window))
}

fn build_module_with_secrets() -> Vec<u8> {
    let source = "secret".repeat(20);
    bytes(&with_header(words![
        Capability(1),
        ExtInstImport(1, "NonSemantic.Shader.DebugInfo.100"),
        MemoryModel(0, 1),
        EntryPoint(5, 6, "main"),
        String(2, "secret"),
        Source(2, 450, 2, source.as_str()),
        Name(6, "secretsecret"),
        MemberName(7, 0, "secret"),
        ModuleProcessed("secret"),
        DecorateString(7, 5635, "secret"),
        TypeVoid(3),
        TypeFunction(4, 3),
        TypeStruct(7),
        ExtInst(3, 5, 1, 35, 2),
        Function(3, 6, 0, 4),
        Label(8),
        Return(),
        FunctionEnd()
    ]))
}

#[test]
fn a_printf_format_remains() {
    let text = r#"%printf = OpExtInstImport "NonSemantic.DebugPrintf"; %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        %file = OpString "secret.glsl"; %format = OpString "%d"; OpSource GLSL 450 %file "secret"; OpName %void "secret"
        %void = OpTypeVoid; %source = OpExtInst %void %debug DebugSource %file; OpLine %file 1 1
        %print = OpExtInst %void %printf DebugPrintf %format"#;
    let (strings, instructions) = strip_text(text);
    assert_eq!(strings, ["test.spvasm", "NonSemantic.DebugPrintf", "%d"]);
    assert_eq!(instructions.len(), 4);
    let stripped = StrippedModule::new(assemble_document(text).module()).unwrap();
    assert_eq!(
        [0, 2, 6, 9].map(|index| stripped.map_instruction_index(InstructionIndex::new(index)).get()),
        [0, 1, 2, 3]
    );
}

#[test]
fn clspv_argument_names_are_removed_and_bindings_remain() {
    let (strings, instructions) = strip_text(
        r#"%1 = OpExtInstImport "NonSemantic.ClspvReflection.5"; %2 = OpString "kernel"; %3 = OpString "secret"
        %4 = OpString "secret_t*"; %5 = OpTypeVoid; %6 = OpTypeInt 32 0; %7 = OpConstant %6 0
        %8 = OpExtInst %5 %1 Kernel %7 %2; %9 = OpExtInst %5 %1 ArgumentInfo %3 %4
        %10 = OpExtInst %5 %1 ArgumentStorageBuffer %8 %7 %7 %7 %9"#,
    );
    assert_eq!(strings, ["test.spvasm", "NonSemantic.ClspvReflection.5", "kernel"]);
    assert_eq!(
        instructions[5..],
        ["%8 = OpExtInst %5 %1 Kernel %7 %2", "%10 = OpExtInst %5 %1 ArgumentStorageBuffer %8 %7 %7 %7"]
    );
}

#[test]
fn hlsl_semantics_and_unknown_non_semantic_sets_are_removed() {
    let (strings, instructions) = strip_text(
        r#"%1 = OpExtInstImport "NonSemantic.Secret"; %2 = OpString "secret"; OpDecorateString %4 UserSemantic "SECRET0"
        OpMemberDecorateString %4 0 UserSemantic "SECRET1"; OpDecorateString %4 UserTypeGOOGLE "secretbuffer"
        OpDecorate %4 Block; OpDecorate %5 RelaxedPrecision; %3 = OpTypeFloat 32; %4 = OpTypeStruct %3
        %5 = OpExtInst %3 %1 7 %2"#,
    );
    assert_eq!(strings, ["test.spvasm"]);
    assert_eq!(instructions, ["OpDecorate %4 Block", "%3 = OpTypeFloat 32", "%4 = OpTypeStruct %3"]);
}

#[test]
fn a_debug_instruction_that_is_truncated_or_has_an_unknown_enumerant_is_removed() {
    let mut input = build_module_with_secrets();
    let language_offset = Module::from_bytes(&input).get_byte_offset(InstructionIndex::new(5)) + 4;
    input[language_offset] = 99;
    for length in (20..=input.len()).step_by(4) {
        assert!(
            !has_secret(&StrippedModule::new(&Module::from_bytes(&input[..length])).unwrap().bytes),
            "{length} bytes"
        );
    }
}

#[test]
fn the_cli_refuses_to_link_text_that_it_cannot_decode() {
    let mut input = build_module_with_secrets();
    let opcode_offset = Module::from_bytes(&input).get_byte_offset(InstructionIndex::new(5));
    input[opcode_offset + 1] = 0x7A;
    let (status, output, message) = run_cli(&["link", "--strip-debug"], &input);
    assert!(status == 2 && output.is_empty() && message.contains("instruction 6 at byte"), "{message}");
    assert_eq!(run_cli(&["link", "--strip-debug"], b"%secret = OpTypeFloat 3z").0, 2);
}

#[test]
fn a_name_in_the_view_becomes_a_number() {
    let (_, url, _) =
        run_cli(&["link", "--strip-debug", "--view", "id=secret"], b"%bool = OpTypeBool\n%secret = OpTypeVoid");
    assert_eq!(Link::decode(url.trim().strip_prefix("#m=").unwrap().as_bytes()).unwrap().view, "id=2");
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn no_corruption_sends_text_that_is_not_listed(
        location: Index,
        removed_count in 0..6usize,
        inserted in prop::collection::vec(prop_oneof![0..64u8, any::<u8>()], 0..6),
    ) {
        let mut input = build_module_with_secrets();
        let start = 4 + location.index(input.len() - 4 - removed_count);
        input.splice(start..start + removed_count, inserted);
        let builder = PermalinkBuilder { documents: &[create_document(Module::from_bytes(&input))], state: Default::default() };
        if let Ok(link) = builder.build_stripped() {
            let is_listed = list_strings(&Module::from_bytes(&link.modules[0].bytes)).into_iter().any(|string| has_secret(string.as_bytes()));
            prop_assert!(is_listed || !has_secret(&link.modules[0].bytes), "{:#?}", lines(Module::from_bytes(&input)));
        }
    }
}
