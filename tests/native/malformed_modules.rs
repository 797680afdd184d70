use spvscope::diagnostic::DiagnosticKind;
use spvscope::limits;
use spvscope::module::{Id, InstructionIndex, Module};

use crate::support::*;

/// Its instructions start at words 5, 7, 10, 14, 18 and 22.
fn build_small_module() -> Vec<u32> {
    with_header(words![
        Capability(1),
        TypeFloat(1, 32),
        TypeVector(2, 1, 4),
        TypeStruct(3, 1, 2),
        TypePointer(4, 6, 3),
        Variable(4, 5, 6)
    ])
}

fn decode_with_word(word_index: usize, word: u32) -> Module {
    let mut words = build_small_module();
    words[word_index] = word;
    decode(&words)
}

#[test]
fn the_examples_have_no_diagnostics() {
    for name in EXAMPLES {
        assert_eq!(problems(&decode(&example(name))), []);
    }
}

#[test]
fn a_wrong_word_count_loses_no_instruction_or_definition() {
    for declared in [0, 2, 5, 8, 0xFFFF] {
        let module = decode_with_word(10, declared << 16 | 23);
        assert_eq!(
            problems(&module),
            [(Some(3), 40, DiagnosticKind::WrongWordCount { declared: declared as usize, actual: 4 })]
        );
        assert!(lines(module)[2].starts_with("%2 = OpTypeVector %1 4 "));
    }
}

#[test]
fn an_overrunning_struct_does_not_consume_later_instructions() {
    // Eight words end exactly where another instruction starts.
    for declared in [6, 8, 12] {
        let module = decode_with_word(14, declared << 16 | 30);
        assert_eq!(
            problems(&module),
            [(Some(4), 56, DiagnosticKind::WrongWordCount { declared: declared as usize, actual: 4 })]
        );
        assert_eq!(module.len(), 6);
    }
}

#[test]
fn overrunning_literals_do_not_consume_later_instructions() {
    let mut words =
        with_header(words![TypeFloat(1, 32), CompositeExtract(1, 2, 1, 0), FNegate(1, 3, 2), FNegate(1, 4, 3)]);
    words[8] += 2 << 16;
    assert_eq!(problems(&decode(&words)), [(Some(2), 32, DiagnosticKind::WrongWordCount { declared: 7, actual: 5 })]);
}

#[test]
fn valid_large_literals_remain_operands() {
    let body = words![
        TypeFloat(1, 32),
        CompositeExtract(1, 2, 1, 0x1_0000),
        VectorShuffle(1, 3, 2, 2, u32::MAX, 0),
        FNegate(1, 4, 3)
    ];
    let module = decode(&with_header(body));
    assert_eq!((module.len(), problems(&module)), (4, vec![]));
}

#[test]
fn an_unknown_opcode_still_defines_its_result() {
    let module = decode_with_word(10, 4 << 16 | 0x7ABC);
    assert_eq!(problems(&module), [(Some(3), 40, DiagnosticKind::UnknownOpcode(0x7ABC))]);
    assert_eq!(module.get_definition(Id(2)).unwrap().index, InstructionIndex::new(2));
    assert!(lines(module)[2].starts_with("OpUnknown(31420, 4) 2 1 4 "));
}

#[test]
fn operands_after_an_unknown_enumerant_are_still_read() {
    let module = decode_with_word(20, 999);
    assert_eq!(problems(&module), [(Some(5), 80, DiagnosticKind::UnknownValue { kind: "StorageClass", value: 999 })]);
    assert!(lines(module)[4].starts_with("%4 = OpTypePointer !999 %3 "));
}

#[test]
fn truncation_is_classified_by_its_location() {
    let decode_prefix = |length| problems(&Module::from_bytes(&bytes(&build_small_module())[..length]));
    assert_eq!(decode_prefix(10), [(None, 8, DiagnosticKind::TruncatedHeader(10))]);
    assert_eq!(decode_prefix(48), [(Some(3), 40, DiagnosticKind::TruncatedInstruction { declared: 4, present: 2 })]);
    assert_eq!(decode_prefix(41), [(Some(3), 40, DiagnosticKind::TruncatedWord(1))]);
    let unterminated = decode(&with_header(words![TypeVoid(1), Function(1, 2, 0, 1), Label(3)]));
    assert_eq!(problems(&unterminated), [(Some(2), 28, DiagnosticKind::UnterminatedFunction)]);
}

#[test]
fn padding_and_undecodable_words_are_one_instruction_each() {
    let padded = decode(&[build_small_module(), vec![0; 16]].concat());
    assert_eq!(problems(&padded), [(Some(7), 104, DiagnosticKind::Padding(64))]);
    let mut words = build_small_module();
    words.splice(10..10, [0xDEAD_BEEF, 7, 0x1234_5678]);
    assert_eq!(problems(&decode(&words)), [(Some(3), 40, DiagnosticKind::Undecodable(12))]);
}

#[test]
fn header_and_id_diagnostics_have_their_byte_offset() {
    assert_eq!(problems(&decode_with_word(3, u32::MAX)), [(None, 12, DiagnosticKind::BoundTooLarge(u32::MAX))]);
    assert_eq!(problems(&decode_with_word(3, 5)), [(None, 12, DiagnosticKind::BoundTooSmall { bound: 5, id: Id(5) })]);
    assert_eq!(problems(&decode_with_word(1, 0x0002_0000)), [(None, 4, DiagnosticKind::UnknownVersion(0x0002_0000))]);
    assert_eq!(problems(&decode_with_word(17, 77)), [(Some(4), 68, DiagnosticKind::Undefined(Id(77)))]);
    assert_eq!(problems(&decode_with_word(17, 0)), [(Some(4), 68, DiagnosticKind::ZeroId)]);
    assert_eq!(
        problems(&decode_with_word(24, 1)),
        [(Some(6), 88, DiagnosticKind::Redefined { id: Id(1), first_number: 2 })]
    );
}

#[test]
fn operand_errors_have_specific_kinds() {
    let get_first_kind = |body| decode(&with_header(body)).diagnostics()[0].kind;
    assert_eq!(get_first_kind(words![TypeInt(1, 32)]), DiagnosticKind::MissingOperand("Signedness"));
    assert_eq!(get_first_kind(words![TypeBool(1, 2)]), DiagnosticKind::ExtraBytes(4));
    assert_eq!(get_first_kind(words![Extension(0x6161_6161)]), DiagnosticKind::UnterminatedString);
    assert_eq!(get_first_kind(words![TypeBool(1), Constant(1, 2, 3)]), DiagnosticKind::NotANumberType(Id(1)));
    assert_eq!(get_first_kind(words![ExtInstImport(1, "Other")]), DiagnosticKind::UnknownExtendedSet);
    assert_eq!(get_first_kind(words![TypeBool(1), ExtInst(1, 2, 1, 3)]), DiagnosticKind::NotAnExtendedSet(Id(1)));
    assert_eq!(
        get_first_kind(words![TypeBool(1), SpecConstantOp(1, 2, vec![52; 60_000])]),
        DiagnosticKind::UnknownValue { kind: "operation", value: 52 }
    );
}

#[test]
fn sparse_ids_work_like_any_others() {
    let module = decode(&with_header(words![TypeInt(u32::MAX, 32, 1), Constant(u32::MAX, 0x8000_0000, u32::MAX)]));
    assert_eq!(lines(module)[1], "%2147483648 = OpConstant %4294967295 -1");
}

#[test]
fn diagnostics_over_the_limit_are_counted() {
    let module = decode(&with_header(vec![1 << 16 | 0x7ABC; limits::MAX_DIAGNOSTICS + 5]));
    assert_eq!((module.diagnostics().len(), module.omitted_diagnostic_count()), (limits::MAX_DIAGNOSTICS, 5));
}

#[test]
fn recovery_terminates_on_worst_case_input() {
    // Every word claims to be a struct that is 65,535 words long, and each claim fails only at a distant zero.
    let mut words =
        with_header((1..=1_000_000).map(|word_index| if word_index % 60_000 == 0 { 0 } else { 0xFFFF_001E }).collect());
    words[3] = u32::MAX;
    let module = decode(&words);
    assert_eq!(module.instructions().map(|instruction| instruction.words.len()).sum::<usize>(), 1_000_000);
}
