use proptest::prelude::*;
use rspirv::spirv::Op;
use spvscope::analysis::{Analysis, Branch, Dominators, Merge, SectionKind, Type, find_block, find_uses, split_blocks};
use spvscope::limits;
use spvscope::module::{BlockIndex, Id, InstructionIndex};

use crate::support::*;

fn format_access_paths(name: &str) -> Vec<String> {
    let analysis = Analysis::new(decode(&example(name)));
    analysis
        .module()
        .instructions()
        .filter_map(|instruction| Some(analysis.format_access_path(instruction.result_id()?)?.text))
        .collect()
}

#[test]
fn access_chains_are_formatted_as_source_expressions() {
    for (example, path) in [
        ("lighting.frag", "scene.lights[0].colour"),
        ("lighting.frag", "scene.lights[i].position"),
        ("lighting.frag", "albedo.w"),
        ("skinning.vert", "gl_Position"),
        ("mirrors.rgen", "camera.toWorld[3]"),
        ("tree-search.comp", "job.queries.items[mine].answer"),
    ] {
        assert!(
            format_access_paths(example).iter().any(|actual| actual == path),
            "{path} in {:?}",
            format_access_paths(example)
        );
    }
}

#[test]
fn access_paths_in_a_stripped_module_use_member_indices() {
    let analysis = analyze(words![
        TypeInt(1, 32, 0),
        TypeStruct(2, 1, 1),
        TypePointer(3, 2, 2),
        Variable(3, 4, 2),
        Constant(1, 5, 1),
        AccessChain(3, 6, 4, 5),
        PtrAccessChain(3, 7, 4, 5, 5),
        UntypedAccessChainKHR(3, 8, 2, 4, 5),
    ]);
    assert_eq!([6, 7, 8].map(|id| analysis.format_access_path(Id(id)).unwrap().text), ["%4._1", "%4[1]._1", "%4._1"]);
    assert_eq!(analysis.format_access_path(Id(6)).unwrap().id_spans, [(0..2, Id(4))]);
}

#[test]
fn types_are_formatted_with_glsl_names() {
    let analysis = analyze(words![
        TypeFloat(1, 32),
        TypeVector(2, 1, 3),
        TypeMatrix(3, 2, 4),
        TypeInt(4, 16, 0),
        TypeVector(5, 4, 2),
        Constant(4, 6, 2),
        TypeArray(7, 1, 6),
        TypeRuntimeArray(8, 7),
        TypeImage(9, 1, 1, 1, 1, 0, 1, 0),
        TypeSampledImage(10, 9),
        TypePointer(11, 7, 3),
        TypeFunction(12, 1, 11, 4),
        TypeStruct(13),
        TypeRayQueryKHR(14),
    ]);
    let expected = [
        "vec3",
        "mat4x3",
        "u16vec2",
        "float[][2]",
        "texture2DArray",
        "sampler2DArrayShadow",
        "float(mat4x3*, ushort)",
        "struct %13",
        "RayQueryKHR",
    ];
    assert_eq!([2, 3, 5, 8, 9, 10, 12, 13, 14].map(|id| analysis.format_type(Id(id))), expected);
}

#[test]
fn cyclic_and_exponential_definitions_are_truncated() {
    let cyclic = analyze(words![TypePointer(1, 7, 1), TypeRuntimeArray(2, 2), AccessChain(1, 3, 3, 3)]);
    assert!(
        [cyclic.format_type(Id(1)), cyclic.format_type(Id(2)), cyclic.format_access_path(Id(3)).unwrap().text]
            .iter()
            .all(|text| text.contains('…'))
    );
    let doubling = analyze((2..60).flat_map(|id| words![ConstantComposite(100, id, vec![id - 1; 50])]).collect());
    assert!(doubling.format_value(Id(59)).unwrap().text.len() <= limits::MAX_DESCRIPTION_BYTES + '…'.len_utf8());
}

#[test]
fn functions_have_signatures_without_mangling() {
    let analysis = Analysis::new(decode(&example("tonemap.frag")));
    assert_eq!(
        analysis.format_signature(id_named(&analysis, "reinhard")).text,
        "vec3 reinhard(vec3* colour, float* white)"
    );
}

#[test]
fn a_literal_that_equals_an_id_is_not_a_use() {
    let analysis =
        analyze(words![TypeInt(1, 32, 0), Constant(1, 32, 32), IAdd(1, 3, 32, 32), CompositeConstruct(1, 4, 32, 32)]);
    let uses = find_uses(analysis.module(), Id(32))
        .into_iter()
        .map(|id_use| (id_use.instruction_index.get(), *id_use.role.operand_name));
    assert_eq!(Vec::from_iter(uses), [(2, "Operand 1"), (2, "Operand 2"), (3, "Constituents")]);
}

#[test]
fn sections_cover_a_module_that_is_out_of_order() {
    let analysis = analyze(words![
        Capability(1),
        Name(1, "a"),
        TypeVoid(1),
        Decorate(1, 0),
        Function(1, 2, 0, 1),
        Function(1, 3, 0, 1),
        FunctionEnd(),
        NoLine(),
    ]);
    let sections = analysis.logical_layout().sections.iter().map(|section| (section.kind, section.range.clone()));
    use SectionKind::*;
    let expected = [
        (ModeSetting, 0..1),
        (Debug, 1..2),
        (Globals, 2..4),
        (Function(Id(2)), 4..5),
        (Function(Id(3)), 5..7),
        (OutsideFunctions, 7..8),
    ];
    assert_eq!(Vec::from_iter(sections.map(|(kind, range)| (kind, range.start.get()..range.end.get()))), expected);
}

#[test]
fn type_declarations_are_decoded() {
    let analysis = analyze(words![
        TypeInt(1, 16, 1),
        TypeVector(2, 1, 3),
        TypeMatrix(3, 2, 4),
        TypeStruct(4, 1, 3),
        TypeImage(5, 1, 1, 0, 1, 0, 2, 0),
        TypeSampledImage(6, 5),
        TypePipe(7, 1),
        Constant(1, 8, 0),
    ]);
    let module = analysis.module();
    let get_type = |id| Type::from_id(module, Id(id)).unwrap();
    let short = Type::Int { width: 16, is_signed: true };
    assert_eq!(get_type(2), Type::Vector { component_type: Id(1), component_count: 3 });
    assert_eq!([1, 2, 3].map(|id| Type::get_scalar(module, Id(id))), [Some((Id(1), short)); 3]);
    assert_eq!([0, 1, 2].map(|index| get_type(4).get_constituent_type(index)), [Some(Id(1)), Some(Id(3)), None]);
    let image = get_type(6).get_image(module).unwrap();
    assert_eq!(
        (image.sampled_type(), image.is_arrayed(), image.sampled(), image.access_qualifier()),
        (Id(1), true, 2, None)
    );
    assert_eq!(get_type(7), Type::Other { op: Op::TypePipe, operands: &[1] });
    assert_eq!((Type::from_id(module, Id(8)), Type::from_value(module, Id(8))), (None, Some(short)));
}

#[test]
fn a_type_with_the_wrong_operand_count_is_malformed() {
    for (op, words) in [
        (Op::TypeInt, words![TypeInt(1, 32)]),
        (Op::TypeFloat, words![TypeFloat(1)]),
        (Op::TypeVector, words![TypeVector(1, 1, 4, 4)]),
        (Op::TypeMatrix, words![TypeMatrix(1, 1)]),
        (Op::TypeArray, words![TypeArray(1, 1)]),
        (Op::TypeRuntimeArray, words![TypeRuntimeArray(1)]),
        (Op::TypePointer, words![TypePointer(1, 7)]),
        (Op::TypeFunction, words![TypeFunction(1)]),
        (Op::TypeImage, words![TypeImage(1, 1, 1, 0, 0, 0, 1)]),
    ] {
        let analysis = analyze(words);
        let malformed = Type::from_id(analysis.module(), Id(1)).unwrap();
        assert_eq!(malformed, Type::Malformed { op });
        assert_eq!((malformed.element_type(), malformed.get_image(analysis.module())), (None, None));
        assert!(!analysis.format_type(Id(1)).is_empty());
    }
}

#[test]
fn type_queries_terminate_on_cyclic_and_undefined_types() {
    let analysis = analyze(words![
        TypeVector(1, 1, 4),
        TypeMatrix(2, 2, 4),
        TypeSampledImage(3, 3),
        TypeVector(4, 99, 2),
        TypeForwardPointer(5, 5349),
    ]);
    let module = analysis.module();
    assert!([1, 2].into_iter().all(|id| !Type::get_scalar(module, Id(id)).unwrap().1.is_scalar()));
    assert_eq!(Type::from_id(module, Id(3)).unwrap().get_image(module), None);
    assert_eq!(Type::get_scalar(module, Id(4)), None);
    assert_eq!(
        (Type::from_id(module, Id(5)), Type::from_instruction(module.get_instruction(InstructionIndex::new(4)))),
        (None, None)
    );
}

#[test]
fn a_block_finds_its_merge_and_branch_across_debug_instructions() {
    let analysis =
        analyze(words![Label(1), LoopMerge(2, 1, 0), NoLine(), BranchConditional(3, 2, 99), Label(2), Return()]);
    let module = analysis.module();
    let blocks = split_blocks(module, module.indices());
    assert_eq!(blocks[0].get_merge(module), Some(Merge { merge_label: Id(2), continue_label: Some(Id(1)) }));
    assert_eq!(
        blocks[0].get_branch(module),
        Some(Branch::Conditional { condition: Id(3), true_label: Id(2), false_label: Id(99) })
    );
    assert_eq!((blocks[1].merge_index, blocks[1].branch_index), (None, None));
    assert_eq!([2, 99].map(|label| find_block(module, &blocks, Id(label))), [Some(BlockIndex::new(1)), None]);
}

#[test]
fn analysis_and_reflection_can_be_shared_between_threads() {
    fn assert_thread_safe<T: Send + Sync + std::fmt::Debug>() {}
    assert_thread_safe::<Analysis>();
    assert_thread_safe::<spvscope::reflect::Reflection>();
}

/// An iterative algorithm needs one pass over this graph for each block.
#[test]
fn each_block_of_a_large_irreducible_ladder_is_dominated_only_by_the_entry() {
    const LAST_BLOCK: usize = 300_000;
    let dominators = Dominators::new(LAST_BLOCK + 1, |block| match block {
        0 => [1, LAST_BLOCK].into_iter(),
        _ => [LAST_BLOCK.min(block + 1), 1.max(block - 1)].into_iter(),
    });
    assert!((1..=LAST_BLOCK).all(|block| dominators.get_immediate_dominator(block) == Some(0)));
}

proptest! {
    #![proptest_config(seeded(500))]

    /// The graphs are deep enough for path compression.
    #[test]
    fn dominators_solve_the_data_flow_equations(graph in prop::collection::vec(prop::collection::vec(-9..9isize, 1..4), 1..64)) {
        let block_count = graph.len();
        let get_successors = |block: usize| graph[block].iter().map(move |offset| block.saturating_add_signed(*offset) % block_count);
        let mut dominator_masks = vec![u64::MAX; block_count];
        dominator_masks[0] = 1;
        for block in (0..block_count).cycle().take(block_count * block_count) {
            get_successors(block).for_each(|successor| dominator_masks[successor] &= dominator_masks[block] | 1 << successor);
        }
        let dominators = Dominators::new(block_count, get_successors);
        for (block, expected) in dominator_masks.into_iter().enumerate() {
            let actual = (0..block_count).filter(|other| dominators.dominates(*other, block)).map(|other| 1 << other);
            prop_assert_eq!(actual.sum::<u64>(), if expected == u64::MAX { 0 } else { expected });
        }
    }
}

#[test]
fn names_that_are_assigned_in_steps_equal_those_assigned_at_once() {
    let constants = (2..20_000_u32).flat_map(|id| words![Constant(1, id, id % 100)]);
    let words = [words![TypeInt(1, 32, 0)], constants.collect()].concat();
    let (stepped, direct) = (analyze(words.clone()), analyze(words));
    assert_eq!(stepped.list_naming_steps().count(), 3);
    assert_eq!(stepped.list_naming_steps().count(), 0);
    assert_eq!(stepped.names().format_id(Id(19_999)), "%uint_99_198");
    assert!((1..20_000).map(Id).all(|id| stepped.names().get(id) == direct.names().get(id)));
}
