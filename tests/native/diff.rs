//! ID mapping, rows, the overview and the text of a diff.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use spvscope::analysis::Analysis;
use spvscope::diff::{self, ChangeKind, DiffSide, DiffTextOptions, ModuleDiff};
use spvscope::module::{Id, InstructionIndex};

use crate::cli::run_cli;
use crate::support::*;

fn analyze_lines(lines: &[String]) -> Arc<Analysis> {
    let text = lines.join("\n");
    Arc::new(Analysis::new(
        spvscope::assemble::assemble(spvscope::assemble::InputText::new(text.as_bytes()), &Default::default()).module,
    ))
}

/// Returns the diff after a serde round trip, so that every test covers its serialized form.
fn compare_analyses(analyses: [&Arc<Analysis>; 2], with_debug: bool) -> ModuleDiff {
    postcard::from_bytes(&postcard::to_allocvec(&diff::compare(analyses, with_debug)).unwrap()).unwrap()
}

fn compare_lines(old: &[String], new: &[String]) -> ModuleDiff {
    compare_analyses([&analyze_lines(old), &analyze_lines(new)], true)
}

fn disassemble_example(name: &str) -> Vec<String> {
    lines(decode(&example(name)))
}

fn strip_names(lines: &[String]) -> Vec<String> {
    lines.iter().filter(|line| !line.starts_with("OpName") && !line.starts_with("OpMemberName")).cloned().collect()
}

/// Renumbers the IDs in `lines`. `number` receives the count of distinct IDs before each one's first occurrence.
fn renumber_ids(lines: &[String], number: impl Fn(usize) -> usize) -> Vec<String> {
    let mut numbers = HashMap::new();
    let mut word = |word: &str| {
        let next = numbers.len();
        if word.starts_with('%') {
            format!("%{}", numbers.entry(word.to_string()).or_insert(number(next)))
        } else {
            word.into()
        }
    };
    lines.iter().map(|line| Vec::from_iter(line.split_whitespace().map(&mut word)).join(" ")).collect()
}

fn shuffle_ids(lines: &[String]) -> Vec<String> {
    renumber_ids(lines, |number_index| 1 + number_index * 7919 % 100_003)
}

fn format_rows(comparison: &ModuleDiff, analyses: [&Arc<Analysis>; 2], names: bool) -> Vec<String> {
    let mut text = Vec::new();
    let options = DiffTextOptions { use_names: names, show_all_rows: true, use_color: false };
    comparison.write::<Vec<u8>, _>(analyses.map(Arc::as_ref), options, &mut |chunk| text.write_all(chunk)).unwrap();
    String::from_utf8(text).unwrap().lines().filter(|line| !line.starts_with(" ;")).map(String::from).collect()
}

fn get_changed_kinds(comparison: &ModuleDiff) -> Vec<ChangeKind> {
    comparison.rows.iter().map(|row| row.kind()).filter(|kind| *kind != ChangeKind::Unchanged).collect()
}

fn apply_mutation(lines: &mut Vec<String>, (mutation_kind, line_index, other_index, word): (u8, Index, Index, Index)) {
    let (line_index, other_index) = (line_index.index(lines.len()), other_index.index(lines.len()));
    let mut words = Vec::from_iter(lines[line_index].split(' ').map(String::from));
    let ids = Vec::from_iter((1..words.len()).filter(|number_index| words[*number_index].starts_with('%')));
    let has_literal = |line: &String| line.contains("Constant") || line.contains("ExtInst") || line.contains("OpType");
    match mutation_kind {
        _ if has_literal(&lines[line_index]) || has_literal(&lines[other_index]) => {}
        0 => _ = lines.remove(line_index),
        1 if !lines[line_index].starts_with('%') => lines.insert(other_index, lines[line_index].clone()),
        2 => lines.swap(line_index, other_index),
        3 if ids.len() > 1 => {
            words.swap(ids[ids.len() - 1], ids[ids.len() - 2]);
            lines[line_index] = words.join(" ");
        }
        _ if !ids.is_empty() && lines[other_index].starts_with('%') => {
            words[*word.get(&ids)] = lines[other_index].split(' ').next().unwrap().into();
            lines[line_index] = words.join(" ");
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn each_side_equals_its_module_up_to_renumbering(
        sources in [prop::sample::select(&EXAMPLES[..5]), prop::sample::select(&EXAMPLES[..5])],
        (is_same_source, strip, names) in (prop::bool::weighted(0.8), any::<[bool; 2]>(), any::<bool>()),
        mutations in prop::collection::vec((0..5u8, any::<Index>(), any::<Index>(), any::<Index>()), 0..12),
    ) {
        let [old, mut new] = [0, 1].map(|side| {
            let lines = disassemble_example(sources[if is_same_source { 0 } else { side }]);
            if strip[side] { strip_names(&lines) } else { lines }
        });
        mutations.into_iter().for_each(|mutation| apply_mutation(&mut new, mutation));
        let analyses = [&analyze_lines(&old), &analyze_lines(&shuffle_ids(&new))];
        let comparison = compare_analyses(analyses, true);
        prop_assert_eq!(format!("{comparison:?}"), format!("{:?}", diff::compare(analyses, true)));
        let text = format_rows(&comparison, analyses, names);
        let normalize_ids = |lines: &[String]| renumber_ids(lines, |number_index| number_index + 1);
        for (side, marker, module) in [(DiffSide::Old, '-', &old), (DiffSide::New, '+', &new)] {
            let side_lines = Vec::from_iter(text.iter().filter_map(|line| line.strip_prefix([marker, ' '])).map(String::from));
            prop_assert_eq!(normalize_ids(&side_lines), normalize_ids(module));
            let indices = comparison.rows.iter().filter_map(|row| row.get_instruction_index(side));
            prop_assert!(indices.map(InstructionIndex::get).eq(0..module.len()));
        }
        prop_assert_eq!(comparison.hunks.is_empty(), normalize_ids(&old) == normalize_ids(&new));
    }
}

fn replace_first(lines: &[String], from: &str, to: &str) -> Vec<String> {
    let (mut lines, line_index) = (lines.to_vec(), lines.iter().position(|line| line.contains(from)).unwrap());
    lines[line_index] = lines[line_index].replace(from, to);
    lines
}

#[test]
fn swapped_operands_are_one_changed_row_with_both_marked() {
    let old = strip_names(&disassemble_example("lighting.frag"));
    let subtraction = Vec::from_iter(old.iter().find(|line| line.contains("OpFSub")).unwrap().split(' '));
    let [first_value, second_value] = [subtraction[4], subtraction[5]];
    let new = shuffle_ids(&replace_first(
        &old,
        &format!("{first_value} {second_value}"),
        &format!("{second_value} {first_value}"),
    ));
    let analyses = [&analyze_lines(&old), &analyze_lines(&new)];
    let comparison = compare_analyses(analyses, true);
    assert_eq!(get_changed_kinds(&comparison), [ChangeKind::Changed]);
    assert_eq!(
        comparison
            .find_changed_words(analyses.map(|analysis| analysis.module()), comparison.rows[comparison.hunks[0].start]),
        Some([vec![3..4, 4..5], vec![3..4, 4..5]])
    );
}

#[test]
fn edits_next_to_an_insertion_are_one_row_each_without_names() {
    let old = strip_names(&disassemble_example("lighting.frag"));
    let mut new = replace_first(&replace_first(&old, "OpFMul", "OpFDiv"), " 0.100000001", " 0.5");
    new.insert(1, "OpCapability Float64".into());
    assert_eq!(
        get_changed_kinds(&compare_lines(&old, &shuffle_ids(&new))),
        [ChangeKind::Added, ChangeKind::Changed, ChangeKind::Changed]
    );
}

#[test]
fn id_numbers_never_map_different_declarations() {
    for id in 1..300 {
        let new = ["OpCapability Shader".into(), format!("%{id} = OpTypeBool")];
        assert_eq!(
            compare_lines(&["%1 = OpTypeFloat 32".into()], &new).id_mapping.get_mapped_id(DiffSide::Old, Id(1)),
            None,
            "{id}"
        );
    }
}

#[test]
fn unnamed_variables_are_matched_by_set_and_binding() {
    for (first_value, second_value) in
        (0..8).flat_map(|first_value| (0..first_value).map(move |second_value| (first_value, second_value)))
    {
        let build_module = |[first, second]: [u32; 2], extra: &str| {
            let text = format!(
                "{extra}; OpDecorate %1 DescriptorSet {first_value}; OpDecorate %1 Binding {second_value}
                OpDecorate %2 DescriptorSet {second_value}; OpDecorate %2 Binding {first_value}
                %3 = OpTypeSampler; %4 = OpTypePointer UniformConstant %3
                %{first} = OpVariable %4 UniformConstant; %{second} = OpVariable %4 UniformConstant"
            );
            Vec::from_iter(text.split(';').map(String::from))
        };
        let comparison = compare_lines(&build_module([1, 2], ""), &build_module([2, 1], "OpCapability Shader"));
        assert_eq!(
            comparison.id_mapping.get_mapped_id(DiffSide::Old, Id(1)),
            Some(Id(1)),
            "{first_value}, {second_value}"
        );
    }
}

#[test]
fn unparsed_lines_are_compared_as_text() {
    let [one, other] = ["OpWrong 1", "OpWrong 2"].map(|line| ["OpCapability Shader".to_string(), line.into()]);
    assert_eq!(
        (get_changed_kinds(&compare_lines(&one, &other)), get_changed_kinds(&compare_lines(&one, &one))),
        (vec![ChangeKind::Changed], vec![])
    );
}

/// Functions that differ only in their constants, and a first function that calls them in order.
fn generate_similar_functions(numbers: impl Iterator<Item = usize> + Clone, extra: &str) -> Vec<String> {
    let constants: String =
        (0..300).map(|number_index| format!("%c{number_index} = OpConstant %float {number_index};")).collect();
    let calls: String = numbers
        .clone()
        .map(|number_index| format!("%r{number_index} = OpFunctionCall %void %f{number_index};"))
        .collect();
    let build_function = |number_index: usize| {
        let steps: String = (0..6)
            .map(|step_index| {
                format!(
                    "%v{number_index}_{step_index} = OpFAdd %float %c{} %c{step_index};",
                    6 * number_index + step_index
                )
            })
            .collect();
        format!(
            "%f{number_index} = OpFunction %void None %action; %l{number_index} = OpLabel; {extra} {steps} OpReturn; OpFunctionEnd;"
        )
    };
    let main = format!("%main = OpFunction %void None %action; %l = OpLabel; {calls} OpReturn; OpFunctionEnd;");
    let text = format!("{SCALARS}{constants}{main}{}", String::from_iter(numbers.map(build_function)));
    text.split([';', '\n']).map(String::from).collect()
}

#[test]
fn changed_unnamed_functions_are_matched_by_similarity() {
    let comparison =
        compare_lines(&generate_similar_functions(0..50, ""), &generate_similar_functions(1..50, "OpNop;"));
    assert_eq!(comparison.overview.row_counts, [0, 11, 49]);
}

#[test]
fn a_moved_function_is_reported_as_moved() {
    let build_named_module = |order: [usize; 4]| {
        let names = (0..4).map(|number_index| format!("OpName %f{number_index} \"f{number_index}\""));
        Vec::from_iter(names.chain(generate_similar_functions(order.into_iter(), "OpNop;")))
    };
    let old = build_named_module([0, 1, 2, 3]);
    for order in [[1, 2, 3, 0], [3, 0, 1, 2]] {
        let mut new = build_named_module(order);
        let calls = old.iter().enumerate().filter(|(_, line)| line.contains("OpFunctionCall"));
        calls.for_each(|(line_index, line)| new[line_index] = line.clone());
        let analyses = [&analyze_lines(&old), &analyze_lines(&new)];
        let (comparison, modules) = (compare_analyses(analyses, true), analyses.map(|analysis| analysis.module()));
        let details = Vec::from_iter(comparison.overview.changes.iter().map(|change| change.detail.clone()));
        assert_eq!(details, ["only moved"]);
        for (side, row) in DiffSide::ALL.into_iter().flat_map(|side| comparison.rows.iter().map(move |row| (side, row)))
        {
            assert!(
                row.get_instruction_index(side).is_none_or(|instruction_index| comparison.is_moved(
                    modules,
                    side,
                    instruction_index
                )),
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_long_function_of_identical_instructions_is_aligned() {
    let build_function = |count: usize| {
        let body = (0..count).map(|number_index| format!("%v{number_index} = OpLoad %float %x"));
        let preamble =
            ["%float = OpTypeFloat 32", "%x = OpUndef %float", "%f = OpFunction %float None %float", "%l = OpLabel"];
        analyze_lines(&Vec::from_iter(
            preamble.map(String::from).into_iter().chain(body).chain(["OpFunctionEnd".into()]),
        ))
    };
    let comparison = compare_analyses([&build_function(60_000), &build_function(50_000)], true);
    assert_eq!(comparison.overview.row_counts, [0, 10_000, 0]);
}

#[test]
fn the_overview_lists_interface_changes() {
    let old = disassemble_example("lighting.frag");
    let mut new = replace_first(
        &replace_first(&replace_first(&old, "Binding 1", "Binding 5"), "ArrayStride 96", "ArrayStride 112"),
        "OpFMul",
        "OpFDiv",
    );
    new.insert(1, "OpCapability Float64".into());
    let comparison = compare_lines(&old, &shuffle_ids(&new));
    let (overview, cause) = (&comparison.overview, "uses type Light[8 stride 96] → Light[8 stride 112]");
    assert_eq!(
        format_changes(&comparison),
        [
            &format!("Bindings Changed scene: {cause}"),
            "Bindings Changed shadowMaps: set 0, binding 1, COMBINED_IMAGE_SAMPLER × 1, read-only → set 0, binding 5, COMBINED_IMAGE_SAMPLER × 1, read-only",
            "Layouts Changed Scene: member 2 (Light[8 stride 96] lights at 16) → (Light[8 stride 112] lights at 16); 784 bytes → 912 bytes",
            "Capabilities Added Float64: ",
            &format!("Functions Changed main: 121 → 121 instructions; {cause}"),
            &format!("Functions Changed visibility: {cause}"),
        ]
    );
    assert_eq!(
        Vec::from_iter(overview.opcode_counts.iter().map(|(name, _)| &**name)),
        ["OpCapability", "OpFDiv", "OpFMul"]
    );
}

#[test]
fn the_cli_exits_1_only_for_a_difference_and_can_ignore_debug_information() {
    let (path, old) = (example_path("lighting.frag"), disassemble_example("lighting.frag"));
    let run_diff =
        |flags: &[&str], new: &[String]| run_cli(&[&["diff", &path, "-"], flags].concat(), new.join("\n").as_bytes());
    assert_eq!(run_diff(&[], &shuffle_ids(&old)).0, 0);
    assert_eq!(
        (run_diff(&[], &strip_names(&old)).0, run_diff(&["--no-debug"], &shuffle_ids(&strip_names(&old))).0),
        (1, 0)
    );
    let (code, text, _) = run_diff(&[], &shuffle_ids(&replace_first(&old, "OpFMul", "OpFDiv")));
    let changed = Vec::from_iter(text.lines().filter(|line| !line.starts_with(' ')));
    assert_eq!(
        (code, changed),
        (1, vec!["-        %109 = OpFMul %v3float %106 %108", "+        %109 = OpFDiv %v3float %106 %108"])
    );
    assert!(text.lines().count() < 20, "{text}");
}

fn create_shader() -> String {
    format!(
        "OpCapability Shader; OpMemoryModel Logical GLSL450; OpEntryPoint Fragment %main \"main\" %uv
        OpExecutionMode %main OriginUpperLeft; OpName %main \"main\"; OpName %uv \"uv\"; OpName %range \"range\"
        OpName %taps \"taps\"; OpName %Range \"Range\"; OpMemberName %Range 0 \"near\"; OpMemberName %Range 1 \"far\"
        OpName %Local \"Local\"; OpName %tile \"tile\"; OpName %canvas \"canvas\"; OpDecorate %uv Location 0; OpDecorate %uv Flat
        OpDecorate %taps SpecId 3; OpMemberDecorate %Range 0 Offset 0; OpMemberDecorate %Range 1 Offset 4
        OpDecorate %canvas Binding 2; OpDecorate %product NoContraction; {SCALARS}
        %half = OpConstant %float 0.5; %pair = OpConstantComposite %vec2 %half %half; %taps = OpSpecConstant %uint 7
        %Range = OpTypeStruct %float %float; %Local = OpTypeStruct %int %vec3; %array = OpTypeArray %float %taps
        %image = OpTypeImage %float 2D 0 0 0 2 R32f; %to_image = OpTypePointer UniformConstant %image
        %to_uv = OpTypePointer Input %vec2; %to_range = OpTypePointer PushConstant %Range
        %to_tile = OpTypePointer Private %array; %uv = OpVariable %to_uv Input; %range = OpVariable %to_range PushConstant
        %tile = OpVariable %to_tile Private; %canvas = OpVariable %to_image UniformConstant
        %main = OpFunction %void None %action; %entry = OpLabel; %value = OpLoad %vec2 %uv
        %product = OpFMul %vec2 %value %pair; OpReturn; OpFunctionEnd"
    )
}

/// `sources` use `;` between instructions. The IDs of the new one are renumbered.
fn compare_sources(sources: [&str; 2], with_debug: bool) -> ModuleDiff {
    let [old, new] = sources.map(|source| Vec::from_iter(source.split([';', '\n']).map(String::from)));
    compare_analyses([&analyze_lines(&old), &analyze_lines(&shuffle_ids(&new))], with_debug)
}

fn format_changes(comparison: &ModuleDiff) -> Vec<String> {
    let changes = comparison.overview.changes.iter();
    changes
        .map(|change| format!("{:?} {:?} {}: {}", change.category, change.kind, change.name, change.detail))
        .collect()
}

#[test]
fn the_overview_names_each_edit_to_the_interface_or_a_function() {
    let cases: [(&str, &str, &[&str]); 15] = [
        (
            "0 \"near\"; OpMemberName %Range 1 \"far\"",
            "0 \"far\"; OpMemberName %Range 1 \"near\"",
            &["Layouts Changed Range: member 0 (float near at 0) → (float far at 0); \
                member 1 (float far at 4) → (float near at 4)"],
        ),
        ("%int %vec3", "%vec3 %int", &["Structs Changed Local: member 0 (int) → (vec3); member 1 (vec3) → (int)"]),
        ("Location 0", "Location 5", &["StageVariables Changed uv: Location 0 → Location 5"]),
        ("%uv Flat", "%uv Component 2", &["StageVariables Changed uv: removed Flat; added Component 2"]),
        ("0.5", "0.25", &["Functions Changed main: uses constant 0.5 → 0.25"]),
        ("OpDecorate %product NoContraction", "", &["Functions Changed main: decorations differ"]),
        ("OriginUpperLeft", "DepthLess", &["EntryPoints Changed main: removed OriginUpperLeft; added DepthLess"]),
        ("Fragment", "Vertex", &["EntryPoints Changed main: Fragment → Vertex"]),
        ("\"main\" %uv", "\"main\"", &["EntryPoints Changed main: removed interface variable uv"]),
        (
            "%uint 7",
            "%uint 9",
            &["SpecConstants Changed taps: uint 7 → uint 9", "Variables Changed tile: float[7] → float[9]"],
        ),
        ("R32f", "Rgba8", &["Bindings Changed canvas: image2D R32f → image2D Rgba8"]),
        ("OpName %uv \"uv\"", "OpName %uv \"st\"", &["StageVariables Changed uv: name uv → name st"]),
        (
            "Logical GLSL450",
            "Logical Vulkan",
            &[
                "Capabilities Removed memory model Logical GLSL450: ",
                "Capabilities Added memory model Logical Vulkan: ",
            ],
        ),
        ("OpDecorate %uv Location 0; OpDecorate %uv Flat", "OpDecorate %uv Flat; OpDecorate %uv Location 0", &[]),
        (
            "OpDecorate %uv Flat",
            "OpDecorate %group Flat; %group = OpDecorationGroup; OpGroupDecorate %group %uv %tile",
            &["Variables Changed tile: added Flat"],
        ),
    ];
    let old = create_shader();
    for (from, to, expected) in cases {
        let comparison = compare_sources([&old, &old.replace(from, to)], true);
        assert!(!comparison.hunks.is_empty(), "{from}");
        assert_eq!(format_changes(&comparison), expected, "{from}");
    }
}

#[test]
fn ignored_debug_information_is_not_counted() {
    let old = create_shader();
    let new = (old.replace("OpFMul", "OpFDiv").replace("OpName %tile \"tile\";", "").replace("\"far\"", "\"other\""))
        .replace(
            "OpMemoryModel",
            "OpExtension \"SPV_KHR_non_semantic_info\"; %set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; OpMemoryModel",
        )
        .replace("%half =", "%line = OpConstant %uint 41; %source = OpExtInst %void %set DebugSource %file; %half =")
        .replace("OpName %main", "%file = OpString \"a.frag\"; OpName %main")
        .replace("OpReturn", "OpLine %file 1 0; %x = OpExtInst %void %set DebugLine %source %line %line %u0 %u0; OpReturn");
    let comparison = compare_sources([&old, &new], false);
    assert_eq!(comparison.overview.row_counts, [1, 0, 0]);
    assert_eq!(format_changes(&comparison), ["Functions Changed main: 6 → 6 instructions"]);
    assert_eq!(comparison.overview.opcode_counts, [("OpFDiv".into(), [0, 1]), ("OpFMul".into(), [1, 0])]);
}

#[test]
fn a_format_string_is_compared_when_debug_information_is_ignored() {
    let old = format!(
        "%set = OpExtInstImport \"NonSemantic.DebugPrintf\"; %format = OpString \"before\"; OpName %main \"main\"; {SCALARS}
        %main = OpFunction %void None %action; %x = OpExtInst %void %set DebugPrintf %format; OpFunctionEnd"
    );
    assert_eq!(compare_sources([&old, &old], false).overview.row_counts, [0; 3]);
    assert_eq!(
        format_changes(&compare_sources([&old, &old.replace("before", "after")], false)),
        ["Functions Changed main: uses constant \"before\" → \"after\""]
    );
}
