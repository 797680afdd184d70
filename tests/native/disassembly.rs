//! The fixtures are what spirv-dis 2026.4 prints for the examples.

use spvscope::analysis::Analysis;
use spvscope::disassemble::{self, Options};
use spvscope::module::{Id, Module};

use crate::support::*;

fn disassemble_example(name: &str, options: Options) -> String {
    disassemble::to_string(&Analysis::new(decode(&example(name))), options)
}

fn get_friendly_names(body: Vec<u32>, ids: impl IntoIterator<Item = u32>) -> Vec<String> {
    let analysis = analyze(body);
    ids.into_iter().map(|id| analysis.names().format_id(Id(id))).collect()
}

#[test]
fn disassembly_matches_spirv_dis() {
    assert_eq!(
        disassemble_example("tree-search.comp", Options::default()),
        include_str!("../fixtures/tree-search.spvasm")
    );
    assert_eq!(disassemble_example("tonemap.frag", BARE), include_str!("../fixtures/tonemap.raw.spvasm"));
    let all_options =
        Options { comments: true, nested_indent: true, reorder_blocks: true, offsets: true, ..Options::default() };
    assert_eq!(
        disassemble_example("lighting.frag", all_options),
        include_str!("../fixtures/lighting.commented.spvasm")
    );
}

#[test]
fn both_byte_orders_give_the_same_disassembly_and_round_trip() {
    let words = example("tonemap.frag");
    let big_endian: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(Module::from_bytes(&big_endian).to_bytes(), big_endian);
    assert_eq!(lines(Module::from_bytes(&big_endian)), lines(decode(&words)));
}

#[test]
fn operands_follow_types_masks_and_inner_opcodes() {
    let body = words![
        TypeInt(1, 64, 1),
        Constant(1, 2, 0xFFFF_FFFE, 0xFFFF_FFFF),
        Switch(2, 2, 0, 1, 2),
        SpecConstantOp(1, 3, 81, 2, 7),
        Load(1, 4, 2, 0b1_0010, 16, 2),
        String(5, "a\"b\\"),
        TypeInt(6, 128, 0),
        Constant(6, 7, 1, 2, 3, 4),
    ];
    let expected = [
        "%1 = OpTypeInt 64 1",
        "%2 = OpConstant %1 -2",
        "OpSwitch %2 %2 4294967296 %2",
        "%3 = OpSpecConstantOp %1 CompositeExtract %2 7",
        "%4 = OpLoad %1 %2 Aligned|MakePointerVisible 16 %2",
        r#"%5 = OpString "a\"b\\""#,
        "%6 = OpTypeInt 128 0",
        "%7 = OpConstant %6 !1 !2 !3 !4",
    ];
    assert_eq!(lines(decode(&with_header(body))), expected);
}

#[test]
fn extended_instructions_are_printed_by_name_where_spirv_dis_does() {
    let body = words![
        ExtInstImport(1, "NonSemantic.DebugPrintf"),
        ExtInstImport(2, "NonSemantic.DebugBreak"),
        ExtInstImport(3, "NonSemantic.Mine"),
        ExtInst(1, 4, 1, 1, 1, 2),
        ExtInst(1, 5, 2, 1),
        ExtInst(1, 6, 3, 9, 1),
    ];
    let module = decode(&with_header(body));
    assert_eq!(problems(&module), []);
    assert_eq!(
        lines(module)[3..],
        ["%4 = OpExtInst %1 %1 DebugPrintf %1 %2", "%5 = OpExtInst %1 %2 1", "%6 = OpExtInst %1 %3 9 %1"]
    );
}

#[test]
fn reordering_loses_nothing_outside_a_function() {
    let analysis = analyze(words![FunctionEnd(), Label(1), FunctionEnd(), Label(2)]);
    assert_eq!(
        disassemble::to_string(&analysis, Options { reorder_blocks: true, ..BARE }),
        disassemble::to_string(&analysis, BARE)
    );
}

#[test]
fn names_are_unique_and_sanitized() {
    let body =
        words![Name(1, "a"), Name(2, "a"), Name(3, "a_1"), Name(4, "a"), Name(5, ""), Name(6, "é<"), Name(1, "late")];
    assert_eq!(get_friendly_names(body, 1..=6), ["%a", "%a_0", "%a_1", "%a_2", "%_", "%___"]);
    assert_eq!(get_friendly_names(words![Name(1, "x".repeat(257).as_str())], [1]), ["%1"]);
}

#[test]
fn a_numeric_name_does_not_collide_with_that_id() {
    assert_eq!(get_friendly_names(words![Name(1, "2"), Label(1), Label(2)], [1, 2]), ["%2", "%2_0"]);
    assert_eq!(get_friendly_names(words![Label(2), Name(1, "2"), Name(2, "late")], [1, 2]), ["%2_0", "%2"]);
}

#[test]
fn types_constants_and_built_ins_have_names() {
    let body = words![
        Decorate(5, 11, 26),
        Decorate(6, 11, 4416),
        TypeFloat(1, 32),
        TypeVector(2, 1, 3),
        TypePointer(3, 1, 2),
        Constant(1, 4, (-0.5f32).to_bits()),
    ];
    let expected =
        ["%float", "%v3float", "%_ptr_Input_v3float", "%float_n0_5", "%gl_WorkGroupID", "%SubgroupEqMaskKHR"];
    assert_eq!(get_friendly_names(body, 1..=6), expected);
}

#[test]
fn a_name_shared_by_many_ids_gets_consecutive_suffixes() {
    let body = (1..=200_000).flat_map(|id| words![Name(id, "param")]).collect();
    assert_eq!(get_friendly_names(body, [200_000]), ["%param_199998"]);
}

#[test]
fn control_characters_in_strings_are_escaped_for_a_terminal() {
    let analysis = analyze(words![String(1, "a\x1b[2J\u{9b}b\r\nc\rd")]);
    let mut text = Vec::new();
    disassemble::write::<disassemble::SanitizingSink<Vec<u8>>, _>(&analysis, BARE, &mut |chunk| {
        std::io::Write::write_all(&mut text, chunk)
    })
    .unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "%1 = OpString \"a␛[2J\u{fffd}b\nc␍d\"\n");
}
