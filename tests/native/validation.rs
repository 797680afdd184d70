//! Validation rules.

use proptest::prelude::*;
use spvscope::analysis::Analysis;
use spvscope::app::text::{Highlight, Row};
use spvscope::assemble::{InputText, assemble};
use spvscope::diagnostic::Diagnostic;
use spvscope::module::{Id, InstructionIndex, Module};
use spvscope::search::{Destination, find_destinations};
use spvscope::validate::{Rule, validate};

use crate::cli::run_cli;
use crate::support::*;

pub const VALID_MODULE: &str = include_str!("../fixtures/valid.spvasm");

/// Assembles `text` and decodes the binary, so that no diagnostic depends on the text.
fn assemble_binary(text: &str) -> Module {
    Module::from_bytes(&assemble(InputText::new(text.as_bytes()), &Default::default()).module.to_bytes())
}

fn get_diagnostics(module: Module) -> Vec<Diagnostic> {
    validate(&Analysis::new(module)).diagnostics
}

fn apply_mutation(old: &str, new: &str) -> String {
    assert!(VALID_MODULE.contains(&old.replace(';', "\n")), "{old}");
    VALID_MODULE.replacen(&old.replace(';', "\n"), &new.replace(';', "\n"), 1)
}

#[test]
fn valid_modules_have_no_diagnostics() {
    assert_eq!(get_diagnostics(assemble_binary(VALID_MODULE)), []);
    EXAMPLES.into_iter().for_each(|name| assert_eq!(get_diagnostics(decode(&example(name))), [], "{name}"));
}

#[test]
fn untyped_pointers_take_a_type_among_their_operands() {
    let text = "OpCapability Shader; OpCapability Linkage; OpCapability Addresses; OpCapability UntypedPointersKHR
        OpExtension \"SPV_KHR_untyped_pointers\"; OpMemoryModel Logical GLSL450
        %uint = OpTypeInt 32 0; %zero = OpConstant %uint 0; %array = OpTypeRuntimeArray %uint; %S = OpTypeStruct %array
        %pointer = OpTypeUntypedPointerKHR StorageBuffer; %buffer = OpUntypedVariableKHR %pointer StorageBuffer %S
        %gives = OpTypeFunction %uint; %count = OpFunction %uint None %gives; %entry = OpLabel
        %first = OpUntypedPtrAccessChainKHR %pointer %S %buffer %zero
        %same = OpUntypedInBoundsPtrAccessChainKHR %pointer %S %buffer %zero
        %length = OpUntypedArrayLengthKHR %uint %S %buffer 0; OpReturnValue %length; OpFunctionEnd";
    let diagnostics = get_diagnostics(assemble_binary(&text.replace(';', "\n")));
    assert_eq!(Vec::from_iter(diagnostics.iter().map(Diagnostic::message)), [""; 0]);
}

/// Each line of the fixture has a rule name, text to find in the valid module, its replacement, and part of the
/// expected message.
#[test]
fn each_rule_has_a_mutation_that_violates_only_it() {
    let mutations = Vec::from_iter(
        include_str!("../fixtures/invalid_mutations.txt")
            .lines()
            .map(|line| Vec::from_iter(line.split('|').map(str::trim))),
    );
    let failures = mutations.iter().filter_map(|mutation| {
        let diagnostics = get_diagnostics(assemble_binary(&apply_mutation(mutation[1], mutation[2])));
        let is_expected = matches!(&diagnostics[..], [diagnostic] if diagnostic.violation.as_ref().is_some_and(|rule| rule.name == mutation[0] && rule.message.contains(mutation[3])));
        (!is_expected).then(|| format!("{mutation:?}: {:?}\n", Vec::from_iter(diagnostics.iter().map(Diagnostic::message))))
    });
    let failures = String::from_iter(failures);
    assert!(failures.is_empty(), "{failures}");
    Rule::ALL.iter().for_each(|rule| {
        assert!(mutations.iter().any(|mutation| mutation[0] == rule.name()), "{rule:?} has no mutation")
    });
}

#[test]
fn independent_errors_are_all_reported_with_their_operands_highlighted() {
    let text = apply_mutation("%uv 0", "%uv 2").replace("OpFAdd %float %x %x", "OpFAdd %float %x %one");
    let mut page = TestPage::new(create_document(assemble_binary(&text)));
    page.validate_documents();
    let marked = page.pane().document.diagnostics().iter().map(|diagnostic| {
        let spans = render_line(page.pane(), Row::first_line(diagnostic.instruction_index.unwrap())).spans;
        String::from_iter(spans.into_iter().filter(|span| span.highlight == Highlight::Invalid).map(|span| span.text))
    });
    assert_eq!(Vec::from_iter(marked), ["2", "%int_1"]);
}

#[test]
fn an_invalid_block_or_function_is_reported_with_an_unrelated_error() {
    let get_rule_names = |text: String| {
        Vec::from_iter(
            get_diagnostics(assemble_binary(&text)).into_iter().map(|diagnostic| diagnostic.violation.unwrap().name),
        )
    };
    assert_eq!(get_rule_names(apply_mutation("%local %new;OpBranch %joined", "%local %lost")), ["id-defined", "block"]);
    let wrong_return = apply_mutation("OpReturn;", "OpReturnValue %one;");
    let parameter = "%x = OpFunctionParameter %float";
    let both = wrong_return.replace(parameter, &format!("{parameter}\n%y = OpFunctionParameter %float"));
    assert_eq!(get_rule_names(both), ["operand-type", "function"]);
}

#[test]
fn truncation_causes_no_rule_violations() {
    let words = example("lighting.frag");
    for length in (40..words.len()).step_by(37) {
        let diagnostics = get_diagnostics(Module::from_bytes(&bytes(&words)[..4 * length + 2]));
        assert!(
            !diagnostics.is_empty() && diagnostics.iter().all(|diagnostic| diagnostic.violation.is_none()),
            "{length}: {diagnostics:?}"
        );
    }
}

#[test]
fn the_cli_lists_diagnostics_and_fails_only_on_errors() {
    let (status, output, error) = run_cli(&["check"], VALID_MODULE.as_bytes());
    assert_eq!((status, output.as_str(), error.contains("no problems found in IDs")), (0, "", true));
    let invalid_text = apply_mutation("%uv 0", "%uv 2");
    let (status, output, _) = run_cli(&["check"], invalid_text.as_bytes());
    assert_eq!(
        (status, output.lines().count(), output.starts_with("error: instruction 42: index 2 is out of bounds")),
        (1, 1, true),
        "{output}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&run_cli(&["check", "--json"], invalid_text.as_bytes()).1).unwrap();
    assert_eq!((&json["problems"][0]["rule"], &json["problems"][0]["instruction"]), (&"index".into(), &42.into()));
    assert!(json["problems"][0]["url"].as_str().unwrap().ends_with("#OpCompositeExtract"));
    let (status, output, _) = run_cli(&["check"], apply_mutation("OpMemberDecorate %Block 1 Offset 16", "").as_bytes());
    assert_eq!((status, output.starts_with("warning")), (0, true));
}

#[test]
fn an_external_validator_message_resolves_to_its_instruction() {
    let analysis = Analysis::new(decode(&example("lighting.frag")));
    let disassembly =
        spvscope::disassemble::to_string(&analysis, spvscope::disassemble::Options { names: true, ..BARE });
    let lines = Vec::from_iter(disassembly.lines());
    let find_line = |text: &str| lines.iter().position(|line| line.contains(text)).unwrap();
    let (store, chain, scene) =
        (find_line("OpStore %albedo"), find_line("%29 = OpAccessChain"), find_line("%scene = OpVariable"));
    for (message, expected_index) in [
        (
            format!(
                "error: line {}: OpStore Pointer <id> '74[%albedo]'s type does not match. {}",
                store + 1,
                lines[store]
            ),
            store,
        ),
        (format!("error: line {}: Something is wrong", chain + 1), chain),
        (
            format!(
                "[ VUID-VkShaderModuleCreateInfo-pCode-08737 ] (spirv-val produced an error): OpAccessChain is wrong.  {}The Vulkan spec states: If",
                lines[chain]
            ),
            chain,
        ),
        (format!("pCode is not valid SPIR-V: bad   {} . The Vulkan spec states", lines[store]), store),
        (
            "SPIR-V (VK_SHADER_STAGE_FRAGMENT_BIT) uses descriptor [Set 0, Binding 0, variable \"scene\"] but".into(),
            scene,
        ),
    ] {
        assert_eq!(
            find_destinations(&analysis, &message, 5).first(),
            Some(&Destination::Instruction(InstructionIndex::new(expected_index))),
            "{message}"
        );
    }
    assert_eq!(find_destinations(&analysis, "ID '24[%scene]' has not been defined", 5), [Destination::Id(Id(24))]);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn each_instruction_has_at_most_one_violation(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..70u32), 1..6)) {
        let mut words = bytemuck::cast_slice::<_, u32>(assemble_binary(VALID_MODULE).little_endian_bytes()).to_vec();
        for (word_index, value) in changes {
            let word = word_index.get_mut(&mut words[5..]);
            *word = if *word >> 16 == 0 { value } else { *word & !0xFFFF | (value * 5) };
        }
        let violations = get_diagnostics(decode(&words)).into_iter().filter(|diagnostic| diagnostic.violation.as_ref().is_some_and(|rule| rule.name != "id-defined"));
        let indices = Vec::from_iter(violations.filter_map(|diagnostic| diagnostic.instruction_index));
        prop_assert!(indices.is_sorted_by(|left, right| left < right), "{indices:?}");
    }
}

#[test]
fn diagnostics_have_the_definition_as_a_related_location() {
    for (old, new) in [
        ("%sum = OpFAdd", "%old = OpFAdd"),
        ("OpFAdd %float %x %x", "OpFAdd %float %x %late;%late = OpFNegate %float %x"),
        ("OpFAdd %float %x %x", "OpFAdd %float %x %u"),
    ] {
        let analysis = Analysis::new(assemble_binary(&apply_mutation(old, new)));
        let report = validate(&analysis);
        let [diagnostic] = &report.diagnostics[..] else { panic!("{new}: {report:?}") };
        let [related] = &diagnostic.related[..] else { panic!("{new}: {diagnostic:?}") };
        let id = analysis.module().get_instruction(related.instruction_index).result_id().unwrap();
        assert_ne!(Some(related.instruction_index), diagnostic.instruction_index);
        assert!(diagnostic.message().starts_with(&format!("%{id} ")), "{new}: {diagnostic:?}");
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&report).unwrap()), Ok(report));
    }
}

#[test]
fn mutually_exclusive_decorations_are_reported_once_in_either_order() {
    for (target, pair) in
        [("OpDecorate %S", ["Block", "BufferBlock"]), ("OpMemberDecorate %S 0", ["RowMajor", "ColMajor"])]
    {
        for [first, second] in [pair, [pair[1], pair[0]]] {
            let text = format!(
                "OpCapability Shader; OpCapability Linkage; OpMemoryModel Logical GLSL450; {target} {first}; {target} {second}
                %float = OpTypeFloat 32; %S = OpTypeStruct %float"
            );
            // SPIR-V 1.4 removed `BufferBlock`.
            let text = format!("; SPIR-V\n; Version: 1.3\n{}", text.replace(';', "\n"));
            let diagnostics = get_diagnostics(assemble_binary(&text));
            assert!(
                matches!(&diagnostics[..], [only] if only.message().contains("cannot have both")),
                "{diagnostics:?}"
            );
        }
    }
}
