//! The text of pseudo-code, the order of its side effects, and its mapping to instructions.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use rspirv::spirv::Op;
use spvscope::analysis::Analysis;
use spvscope::app::text::RowIndex;
use spvscope::decompile::PseudoCode;
use spvscope::module::{Id, IndexRange, Instruction, Module};

use crate::cli::run_cli;
use crate::support::*;

/// The pseudo-code lines of a function with the body `text`, which can use the floats `a`, `b` and `x`, the array
/// `pseudo_code`, the vector `v`, the integer `i` and the function `f`.
fn decompile_body(text: &str) -> Vec<String> {
    let names = ["a", "b", "x", "all", "f", "v", "i"].map(|name| format!("OpName %{name} \"{name}\";")).concat();
    let document = assemble_document(&format!(
        "{names} {SCALARS} %to_float = OpTypePointer Private %float; %floats = OpTypeArray %float %u3
        %to_all = OpTypePointer Private %floats; %to_vec4 = OpTypePointer Private %vec4; %to_int = OpTypePointer Private %int
        %one = OpConstant %float 1; %a = OpVariable %to_float Private; %b = OpVariable %to_float Private
        %x = OpVariable %to_float Private; %all = OpVariable %to_all Private; %v = OpVariable %to_vec4 Private
        %i = OpVariable %to_int Private; %f = OpFunction %float None %action; OpFunctionEnd
        %main = OpFunction %void None %action; %start = OpLabel; {text}; OpReturn; OpFunctionEnd"
    ));
    let pseudo_code = pseudo_text(&document.analysis);
    let last_function = pseudo_code.rsplit("() {\n").next().unwrap();
    last_function.lines().filter_map(|line| line.strip_prefix("    ")).map(String::from).collect()
}

#[test]
fn single_use_values_are_inlined_with_minimal_parentheses() {
    let loads = "%1 = OpLoad %float %a; %2 = OpLoad %float %b";
    assert_eq!(
        decompile_body(&format!("{loads}; %3 = OpFSub %float %2 %one; %4 = OpFSub %float %1 %3; OpStore %x %4")),
        ["x = a - (b - 1.0);"]
    );
    assert_eq!(
        decompile_body(&format!("{loads}; %3 = OpFMul %float %1 %1; %4 = OpFAdd %float %3 %2; OpStore %x %4")),
        ["float _1 = a;", "x = _1 * _1 + b;"]
    );
}

#[test]
fn a_load_never_moves_past_a_store_call_or_barrier() {
    for (effect, line) in [
        ("OpStore %a %one", "a = 1.0;"),
        ("%9 = OpFunctionCall %float %f", "float _9 = f();"),
        ("OpControlBarrier %u2 %u2 %u0", "ControlBarrier(Workgroup, Workgroup, Relaxed);"),
        ("%9 = OpAtomicIIncrement %int %i %u1 %u0", "int _9 = AtomicIIncrement(i, Device, Relaxed);"),
    ] {
        let text = format!("%1 = OpLoad %float %a; %2 = OpFNegate %float %1; {effect}; OpStore %x %2");
        assert_eq!(decompile_body(&text), ["float _1 = a;", line, "x = -_1;"]);
    }
    let call_between =
        "%1 = OpLoad %int %i; %2 = OpAccessChain %to_float %all %1; %3 = OpFunctionCall %float %f; OpStore %2 %3";
    assert_eq!(decompile_body(call_between), ["int _1 = i;", "all[_1] = f();"]);
}

#[test]
fn an_access_chain_is_written_at_each_use() {
    let chain = "%1 = OpLoad %int %i; %2 = OpAccessChain %to_float %all %1; %3 = OpLoad %float %2; OpStore %2 %3";
    assert_eq!(decompile_body(chain), ["all[i] = all[i];"]);
    assert_eq!(
        decompile_body(&format!("{chain}; OpStore %2 %one")),
        ["int _1 = i;", "all[_1] = all[_1];", "all[_1] = 1.0;"]
    );
}

#[test]
fn vector_components_are_swizzles() {
    let store = |text: &str| decompile_body(&format!("%1 = OpLoad %vec4 %v; {text}; OpStore %v %9"));
    assert_eq!(store("%9 = OpVectorShuffle %vec4 %1 %1 3 2 1 0"), ["v = v.wzyx;"]);
    let components = "%2 = OpCompositeExtract %float %1 2; %3 = OpCompositeExtract %float %1 0";
    assert_eq!(
        store(&format!("{components}; %9 = OpCompositeConstruct %vec4 %2 %3 %one %one")),
        ["v = vec4(v.zx, 1.0, 1.0);"]
    );
    assert_eq!(
        store("%2 = OpCompositeExtract %float %1 3; %9 = OpCompositeConstruct %vec4 %2 %2 %2 %2"),
        ["v = vec4(v.w);"]
    );
    assert_eq!(store("%9 = OpCompositeInsert %vec4 %one %1 1"), ["v = with(v, .y = 1.0);"]);
}

#[test]
fn an_operator_is_used_only_if_it_has_the_semantics_of_the_opcode() {
    let divide = |op| decompile_body(&format!("%1 = OpLoad %int %i; %2 = {op} %int %1 %u2; OpStore %i %2"));
    assert_eq!([divide("OpSDiv"), divide("OpUDiv")], [["i = i / 2;"], ["i = UDiv(i, 2);"]]);
}

#[test]
fn no_two_variables_in_a_function_have_one_name() {
    let local = |id, name: &str| format!("OpName %{id} \"{name}\"; %{id} = OpVariable %to_float Function;");
    let text = [
        local(1, "t"),
        local(2, "t"),
        local(3, "a"),
        local(4, "t_2"),
        local(5, ""),
        local(6, "var_5"),
        local(7, "in.var.UV"),
    ]
    .concat();
    let names = ["t", "t_2", "a_3", "t_2_4", "var_5", "var_5_6", "in_var_UV"];
    assert_eq!(decompile_body(&text), names.map(|name| format!("float {name};")));
}

#[test]
fn cases_are_as_wide_as_their_selector() {
    let text =
        "%long = OpTypeInt 64 1; %1 = OpUndef %long; OpSelectionMerge %end None; OpSwitch %1 %end -5000000000 %2 7 %2
        %2 = OpLabel; OpStore %x %one; OpBranch %end; %end = OpLabel";
    assert_eq!(
        decompile_body(text)[1..5],
        ["switch (undef<long>) {", "    case -5000000000:", "    case 7:", "        x = 1.0;"]
    );
}

#[test]
fn the_cli_prints_loops_branches_and_pointers() {
    let (status, text, _) = run_cli(&["dis", "--style", "pseudo", &example_path("tree-search.comp")], b"");
    let expected = "    Node* node = job.root;  // AliasedPointer
    while (any(notEqual(Bitcast<uvec2>(node), uvec2(0)))) {
        if (node->key == key) {
            job.queries->items[mine].answer = node->value;
            return;
        }
        node = node->children[key > node->key ? 1 : 0];
    }
}
";
    assert!(status == 0 && text.ends_with(expected), "{text}");
}

#[test]
fn very_deep_expressions_and_constructs_need_no_deep_stack() {
    let chain: String =
        (1..50_000).map(|value_index| format!("%v{value_index} = OpFNegate %float %v{};", value_index - 1)).collect();
    let lines = decompile_body(&format!("%v0 = OpLoad %float %a; {chain} OpStore %x %v49999"));
    assert_eq!(lines.concat().matches('-').count(), 49_999);
    let open = (0..20_000).map(|depth| {
        format!("OpSelectionMerge %m{depth} None; OpBranchConditional %one %t{depth} %m{depth}; %t{depth} = OpLabel;")
    });
    let close = (0..20_000).rev().map(|depth| format!("OpBranch %m{depth}; %m{depth} = OpLabel;"));
    assert_eq!(decompile_body(&String::from_iter(open.chain(close))).len(), 40_000);
}

#[test]
fn values_that_use_each_other_across_functions_keep_their_names() {
    let function = |own_id, other_id| {
        format!(
            "%f{own_id} = OpFunction %float None %action; %l{own_id} = OpLabel; %{own_id} = OpFNegate %float %{other_id}; OpReturnValue %{own_id}; OpFunctionEnd;"
        )
    };
    let text = pseudo_text(&assemble_document(&[SCALARS, &function(1, 2), &function(2, 1)].concat()).analysis);
    assert!(text.contains("float _1 = -_2;") && text.contains("float _2 = -_1;"), "{text}");
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_malformed_module_has_pseudo_code_source_and_a_diff(
        name in prop::sample::select(&EXAMPLES[..]),
        mutations in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![4 => 0..200u32, 1 => any::<u32>()], any::<bool>()), 1..40),
    ) {
        let mut words = example(name);
        for (location, word, keeps_word_count) in mutations {
            let word_index = 5 + location.index(words.len() - 5);
            words[word_index] = if keeps_word_count { words[word_index] & !0xFFFF | word } else { word };
        }
        let [valid, malformed] = [example(name), words].map(|words| load_document(&words));
        prop_assert!(!pseudo_text(&malformed.analysis).contains(|character: char| character.is_control() && character != '\n'));
        let pane = TestPage::from_keys(vec![malformed.clone()], "view=source").pane().clone();
        prop_assert!(pane.shows_rows());
        (0..pane.rows.row_count()).for_each(|row_index| _ = pane.rows.print_row(pane.formatter(), RowIndex::new(row_index)));
        let analyses = [&valid.analysis, &malformed.analysis];
        let comparison = spvscope::diff::compare(analyses, true);
        let modules = analyses.map(|analysis| analysis.module());
        comparison.rows.iter().for_each(|row| _ = comparison.find_changed_words(modules, *row));
        prop_assert_eq!(comparison.overview.row_counts == [0; 3], comparison.hunks.is_empty());
    }
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

/// The name prefixes of the opcodes without side effects, from the SPIR-V specification's instruction classes.
const PURE_OPCODE_PREFIXES: &str = "Nop Undef Line NoLine Label Phi Variable UntypedVariable Load \
    AccessChain InBounds PtrAccessChain UntypedAccessChain UntypedInBounds UntypedPtrAccessChain ArrayLength \
    UntypedArrayLength PtrEqual PtrNotEqual PtrDiff Vector Composite CopyObject CopyLogical Transpose SampledImage \
    Image Convert UConvert SConvert FConvert QuantizeToF16 SatConvert PtrCastToGeneric GenericCastToPtr Bitcast \
    SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod FRem FMod Matrix OuterProduct Dot \
    SDot UDot SUDot UMulExtended SMulExtended Any All IsNan IsInf IsFinite IsNormal SignBitSet LessOrGreater Ordered \
    Unordered Logical Select IEqual INotEqual UGreater SGreater ULess SLess FOrd FUnord Shift Bitwise Not BitField \
    BitReverse BitCount DPd Fwidth";

/// The oracle for side effects, which shares no code with the decompiler.
fn has_side_effect(module: &Module, instruction: Instruction, name: &str) -> bool {
    const VOLATILE_BIT: u32 = 1;
    match (instruction.op(), instruction.words) {
        (Op::Load, &[_, _, _, _, memory_access, ..]) => memory_access & VOLATILE_BIT != 0,
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, _, _, set_id, _, ref operands @ ..]) => {
            let set_name = module.get_imported_set(Id(set_id)).map_or("", |set| set.name);
            let is_pointer = |id: &u32| {
                module.get_type_id(Id(*id)).and_then(|type_id| module.get_defining_op(type_id)) == Some(Op::TypePointer)
            };
            match set_name {
                "GLSL.std.450" | "OpenCL.std" => operands.iter().any(is_pointer),
                _ => !set_name.contains("DebugInfo"),
            }
        }
        _ => !PURE_OPCODE_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix)),
    }
}

/// The text that the line of `instruction` must contain. `None` if it is control flow or has no side effect.
fn get_expected_effect_text(analysis: &Analysis, instruction: Instruction) -> Option<String> {
    let name = instruction.opcode?.unprefixed_name();
    Some(match instruction.op() {
        Op::Store => " = ".into(),
        Op::FunctionCall => "(".into(),
        Op::Kill => "discard".into(),
        Op::ReturnValue => "return ".into(),
        Op::ImageWrite => "imageStore(".into(),
        _ if ["Atomic", "Barrier", "Emit", "Trace", "CopyMemory", "Store", "Group"]
            .iter()
            .any(|substring| name.contains(substring)) =>
        {
            name.into()
        }
        Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge | Op::Return => {
            return None;
        }
        _ => return has_side_effect(analysis.module(), instruction, name).then(String::new),
    })
}

/// The examples, and every module under the directory that `SPVSCOPE_MODULES` names.
fn load_modules() -> impl Iterator<Item = (PathBuf, Analysis)> {
    let extra_paths = std::env::var_os("SPVSCOPE_MODULES").map_or_default(|directory| list_files(directory.as_ref()));
    EXAMPLES.map(|name| PathBuf::from(example_path(name))).into_iter().chain(extra_paths).flat_map(|path| {
        let modules =
            spvscope::import::import_modules(&std::fs::read(&path).unwrap()).map_or_default(|output| output.modules);
        modules.into_iter().map(move |imported| (path.clone(), Analysis::new(imported.module)))
    })
}

#[test]
fn each_side_effect_is_written_once_and_in_order() {
    let (mut module_count, mut effect_count) = (0, 0);
    for (path, analysis) in load_modules() {
        effect_count += assert_effect_order(&analysis, &path);
        module_count += 1;
    }
    println!("{effect_count} side effects in {module_count} modules");
    assert!(effect_count > 50);
}

fn assert_effect_order(analysis: &Analysis, path: &Path) -> usize {
    let (module, pseudo, text) = (analysis.module(), PseudoCode::new(analysis), pseudo_text(analysis));
    let (lines, mut line_counts) = (Vec::from_iter(text.lines()), vec![0; module.len()]);
    (0..lines.len())
        .filter_map(|line_index| pseudo.get_instruction_index(line_index))
        .for_each(|instruction_index| line_counts[instruction_index] += 1);
    let mut effect_count = 0;
    for block in analysis.functions().flat_map(|(_, section)| &section.get_control_flow(module).blocks) {
        let (mut previous_effect, mut load_lines) = (None, Vec::new());
        for instruction in module.iter_range(block.range.clone()) {
            let (line_index, location) =
                (pseudo.get_line_index(instruction.index).unwrap(), (path, instruction.index + 1));
            if instruction.op() == Op::Load {
                load_lines.push(line_index);
            }
            let Some(expected_text) = get_expected_effect_text(analysis, instruction) else { continue };
            // A side effect without its own line is inlined into the next one, as in `x = f()`.
            let is_inlined = line_counts[instruction.index] == 0 && instruction.result_id().is_some();
            assert!(
                (line_counts[instruction.index] == 1 || is_inlined) && lines[line_index].contains(&expected_text),
                "{location:?}"
            );
            assert!(
                previous_effect.is_none_or(|(previous_line_index, was_inlined)| previous_line_index < line_index
                    || was_inlined && previous_line_index == line_index),
                "{location:?}"
            );
            assert!(load_lines.drain(..).all(|load_line| load_line <= line_index), "{location:?}");
            (previous_effect, effect_count) = (Some((line_index, is_inlined)), effect_count + 1);
        }
    }
    effect_count
}

/// Asserts that each instruction that a line is generated from, and each jump, maps to a line that shows it.
pub fn assert_line_mapping(analysis: &Analysis) {
    let (module, code, text) = (analysis.module(), PseudoCode::new(analysis), pseudo_text(analysis));
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let is_jump = |line: &str| ["break;", "continue;"].contains(&line) || line.starts_with("goto ");
    for (line_index, line) in lines.iter().enumerate() {
        let Some(instruction) =
            code.get_instruction_index(line_index).map(|instruction_index| module.get_instruction(instruction_index))
        else {
            continue;
        };
        let mapped_index = code.get_line_index(instruction.index).unwrap();
        let (mapped_line, is_own_line) =
            (lines[mapped_index], code.get_instruction_index(mapped_index) == Some(instruction.index));
        let is_expected = match instruction.op() {
            Op::LoopMerge if *line == "}" => mapped_line.starts_with("while ("),
            // A branch that has several jumps may have one of them merged into a guard.
            Op::Branch if is_jump(line) => is_own_line && is_jump(mapped_line) || is_guard(mapped_line),
            _ => is_own_line || is_guard(mapped_line),
        };
        assert!(is_expected, "line {line_index} maps back to line {mapped_index} in\n{text}");
    }
    // A guard such as `if (c) break;` shows the `OpBranch` of an otherwise empty arm.
    for (_, section) in analysis.functions() {
        let blocks = &section.get_control_flow(module).blocks;
        let branches = Vec::from_iter(blocks.iter().map(|block| module.get_instruction(block.range.end - 1)));
        let count_references =
            |label: u32| branches.iter().flat_map(|branch| &branch.words[1..]).filter(|word| **word == label).count();
        for header in branches.iter().filter(|branch| branch.op() == Op::BranchConditional) {
            let guard_index = code.get_line_index(header.index).unwrap();
            let is_selection = module.get_instruction(header.index - 1).op() == Op::SelectionMerge;
            let Some((_, condition)) =
                lines[guard_index].split_once('(').filter(|_| is_selection && is_guard(lines[guard_index]))
            else {
                continue;
            };
            // The arms are at words 2 and 3, and the guarded one is the one that is not the merge block.
            let merge_label = module.get_instruction(header.index - 1).words[1];
            let arm_label = match header.words[2..4] {
                [arm_label, label] | [label, arm_label] if label == merge_label && arm_label != label => arm_label,
                _ => continue,
            };
            let Some(arm) = blocks.iter().find(|block| block.label == Id(arm_label) && block.range.length() == 2)
            else {
                continue;
            };
            let jump = module.get_instruction(arm.range.end - 1);
            let is_merge_target = module.iter_range(section.range.clone()).any(|merge| {
                matches!(merge.op(), Op::LoopMerge | Op::SelectionMerge) && merge.words[1..].contains(&arm_label)
            });
            let has_own_line =
                (0..lines.len()).any(|line_index| code.get_instruction_index(line_index) == Some(jump.index));
            let is_entry_block = arm.range.start == blocks[0].range.start;
            if jump.op() == Op::Branch
                && count_references(arm_label) == 1
                && !is_merge_target
                && !has_own_line
                && !is_entry_block
                && !condition.contains("goto")
            {
                let jump_line = lines[code.get_line_index(jump.index).unwrap()];
                let target_line = code.get_line_index(module.get_definition(Id(jump.words[1])).unwrap().index);
                // If the target is inlined in the arm, the guard shows the target's branch instead.
                assert!(
                    code.get_line_index(jump.index) == Some(guard_index) || target_line == Some(guard_index),
                    "{jump_line} in\n{text}"
                );
            }
        }
    }
}

fn is_guard(line: &str) -> bool {
    line.starts_with("if (") && line.ends_with(';') || line.starts_with("while (") && line != "while (true) {"
}

#[test]
fn instructions_map_back_to_their_lines() {
    load_modules().for_each(|(_, analysis)| assert_line_mapping(&analysis));
}

#[test]
fn merged_and_omitted_instructions_map_to_the_lines_that_show_them() {
    let document = assemble_document(&format!(
        "OpName %c \"c\"; OpName %p \"p\"; OpName %t \"t\"; OpName %main \"main\"; {SCALARS} %to_uint = OpTypePointer Function %uint
        %main = OpFunction %void None %action; %c = OpFunctionParameter %bool
        %entry = OpLabel; %t = OpVariable %to_uint Function; OpStore %t %u0; OpBranch %header
        %header = OpLabel; OpLoopMerge %exit %latch None; OpBranchConditional %c %first %exit
        %first = OpLabel; OpSelectionMerge %second None; OpBranchConditional %c %continue %second
        %continue = OpLabel; OpBranch %latch
        %second = OpLabel; OpSelectionMerge %third None; OpBranchConditional %c %break %third
        %break = OpLabel; OpBranch %exit
        %third = OpLabel; OpStore %t %u1; OpBranch %latch
        %latch = OpLabel; OpBranch %header
        %exit = OpLabel; OpBranch %header2
        %header2 = OpLabel; OpLoopMerge %end %header2 None; OpBranch %copy
        %copy = OpLabel; OpBranch %end
        %end = OpLabel; %p = OpPhi %uint %u2 %copy; OpReturn; OpFunctionEnd"
    ));
    let text = pseudo_text(&document.analysis);
    let (code, lines) = (PseudoCode::new(&document.analysis), Vec::from_iter(text.lines().map(str::trim)));
    for (name, offset, expected) in [
        ("c", 0, "void main(bool c) {"),
        ("t", 0, "uint t = 0;"),
        ("header", 1, "while (c) {"),
        ("continue", 1, "if (c) continue;"),
        ("break", 1, "if (c) break;"),
        ("header2", 1, "while (true) {"),
        ("copy", 1, "break;"),
    ] {
        let instruction_index = get_index(&document, name) + offset;
        assert_eq!(lines[code.get_line_index(instruction_index).unwrap()], expected, "%{name} in\n{text}");
    }
}

/// Asserts that the pseudo-code of `analysis` has the same text and mapping after serialization.
pub fn assert_serde_round_trip(analysis: &Analysis) {
    let original = PseudoCode::new(analysis);
    let restored: PseudoCode = postcard::from_bytes(&postcard::to_allocvec(&original).unwrap()).unwrap();
    let mut text = Vec::new();
    restored.write::<Vec<u8>, _>(analysis, &mut |chunk| std::io::Write::write_all(&mut text, chunk)).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), pseudo_text(analysis));
    for line_index in 0..original.line_count() {
        assert_eq!(restored.get_instruction_index(line_index), original.get_instruction_index(line_index));
    }
    for instruction_index in analysis.module().indices().iter() {
        assert_eq!(restored.get_line_index(instruction_index), original.get_line_index(instruction_index));
    }
}

#[test]
fn pseudo_code_survives_a_serde_round_trip() {
    load_modules().for_each(|(_, analysis)| assert_serde_round_trip(&analysis));
}
