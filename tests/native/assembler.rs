use spvscope::analysis::Analysis;
use spvscope::app::project::{assemble_edited_text, format_editable_text, list_id_assignments};
use spvscope::assemble::{AssembledModule, IdAssignments, InputText, assemble};
use spvscope::disassemble;
use spvscope::module::{InstructionIndex, Module};

use crate::support::*;

fn assemble_text(text: &str) -> AssembledModule {
    assemble(InputText::new(text.as_bytes()), &IdAssignments::new())
}

fn assemble_words(text: &str) -> Vec<u32> {
    let module = assemble_text(text).module;
    assert!(!module.has_syntax_errors(), "{:?}", format_diagnostics(&module));
    module.instructions().flat_map(|instruction| instruction.words.to_vec()).collect()
}

pub fn format_diagnostics(module: &Module) -> Vec<String> {
    module
        .diagnostics()
        .iter()
        .map(|diagnostic| format!("{}: {}", diagnostic.format_location(), diagnostic.message()))
        .collect()
}

/// Returns the last word of a constant, or `None` if `literal` is a syntax error.
fn assemble_constant(type_text: &str, literal: &str) -> Option<u32> {
    let module = assemble_text(&format!("%t = OpType{type_text} %c = OpConstant %t {literal}")).module;
    (!module.has_syntax_errors()).then(|| *module.get_instruction(InstructionIndex::new(1)).words.last().unwrap())
}

#[test]
fn named_ids_take_the_free_numbers_in_order_with_types_before_results() {
    let text = "%b = OpUndef %a ; a comment with %9\n%2 = OpTypeBool\n%a = OpTypeVoid %c = OpLabel";
    assert_eq!(assemble_words(text), words![Undef(1, 3), TypeBool(2), TypeVoid(1), Label(4)]);
}

#[test]
fn literals_have_the_bits_that_spirv_as_gives_them() {
    for (type_text, literal, bits) in [
        ("Int 16 1", "0xffff", Some(u32::MAX)),
        ("Int 16 1", "-0x10", Some(0xFFFF_FFF0)),
        ("Int 16 1", "010", Some(8)),
        ("Int 16 1", "32768", None),
        ("Int 32 0", "-1", None),
        ("Int 64 1", "-9223372036854775808", Some(0x8000_0000)),
        ("Float 32", "0x1.ffffffp0", Some(0x3FFF_FFFF)),
        ("Float 32", "-0x1.8p+128", Some(0xFFC0_0000)),
        ("Float 32", "0x.8p1", Some(0x3F80_0000)),
        ("Float 32", "1e-45", Some(1)),
        ("Float 32", "1e39", None),
        ("Float 32", "inf", None),
        ("Float 64", "0x1p-1042", Some(1)),
        ("Float 16", "0.1", Some(0x2E66)),
        ("Float 16", "65536", None),
        ("Float 16", "0x1p+20", Some(0x7C00)),
        ("Float 16 BFloat16KHR", "3.14159", Some(0x4049)),
        ("Float 8 Float8E4M3EXT", "0.3", Some(0x29)),
        ("Float 8 Float8UnsignedE8M0EXT", "0x1p-127", Some(0)),
        ("Float 8 MXInt8EXT", "0x1p-1", Some(0x20)),
    ] {
        assert_eq!(assemble_constant(type_text, literal), bits, "{literal} as {type_text}");
    }
}

#[test]
fn raw_words_aliases_and_unknown_opcodes_are_parsed() {
    assert_eq!(
        assemble_words("!0x00020011 1 OpCapability !5 OpUnknown(9999, 3) %7 \"a\""),
        [0x2_0011, 1, 0x2_0011, 5, 3 << 16 | 9999, 7, 0x61]
    );
    assert_eq!(assemble_words("%2 = OpVariable !1 7 %3"), words![Variable(1, 2, 7, 3)]);
    assert_eq!(
        assemble_words("OpDecorateStringGOOGLE %1\n  HlslSemanticGOOGLE\n  \"a\\\"\""),
        words![DecorateString(1, 5635, "a\"")]
    );
    assert_eq!(assemble_words("OpStore %1 %2 MakePointerAvailable|Aligned 4 %3"), words![Store(1, 2, 10, 4, 3)]);
}

#[test]
fn every_error_has_a_line_column_and_suggestion() {
    let text = "OpCapability Shadr\n\
                %float = OpTypeFloat 32\n\
                %é = OpUndef %float\n\
                %one = OpConstnt %float 1\n\
                \t%sum = OpFAdd %flaot %one\n\
                %neg = OpFNegate %flaot %sum\n\
                OpStore %sum %neg Volatile|Alinged 4\n\
                opReturn\n\
                OpReturn 5\n\
                OpName %sum \"open";
    let expected = [
        "line 1, column 14: unknown Capability 'Shadr'; did you mean Shader?",
        "line 3, column 1: '%é' is not an ID",
        "line 4, column 8: unknown opcode 'OpConstnt'; did you mean OpConstant?",
        "line 5, column 27: the operand \"Operand 2\" is missing",
        "line 6, column 18: %flaot is never defined; did you mean %float?",
        "line 7, column 28: unknown MemoryAccess 'Alinged'; did you mean Aligned?",
        "line 8, column 1: expected an instruction, but found 'opReturn'; did you mean OpReturn?",
        "line 9, column 10: OpReturn takes no more operands, but '5' follows",
        "line 10, column 13: the string has no closing quote",
    ];
    let module = assemble_text(text).module;
    assert_eq!(format_diagnostics(&module), expected);
    assert!(lines(module)[3].starts_with("%one = OpConstnt %float 1 "));
}

#[test]
fn a_partial_module_round_trips() {
    let text = "%half_way = OpConstant %float 0.5\n%root = OpExtInst %float %glsl Sqrt %half_way\n";
    let AssembledModule { module, names } = assemble_text(text);
    assert!(!module.has_syntax_errors());
    assert_eq!(
        disassemble::to_string(&Analysis::with_names(module, names), disassemble::Options { names: true, ..BARE }),
        text
    );
}

#[test]
fn an_edit_that_changes_nothing_gives_the_same_bytes() {
    let with_carriage_return = with_header(words![String(1, "a\r\nb")]);
    for words in EXAMPLES.map(example).into_iter().chain([with_carriage_return]) {
        let document = load_document(&words);
        let text = format_editable_text(&document, true).unwrap();
        assert!(!text.contains('\r'));
        assert_eq!(assemble_edited_text(&text, &list_id_assignments(&document)).module.to_bytes(), bytes(&words));
    }
    assert_eq!(format_editable_text(&load_document(&with_header(words![Nop()].repeat(100_000))), true), None);
}

#[test]
fn diagnostics_beyond_the_limit_are_counted_once() {
    let count = spvscope::limits::MAX_DIAGNOSTICS + 5;
    let undefined = String::from_iter((1..=count).map(|id| format!("OpBranch %{id}\n")));
    for text in [undefined, "OpBranch\n".repeat(count)] {
        assert_eq!(assemble_text(&text).module.omitted_diagnostic_count(), 5);
    }
}

#[test]
fn errors_on_one_line_have_their_columns() {
    let get_locations = |text| {
        Vec::from_iter(assemble_text(text).module.diagnostics().iter().map(|diagnostic| diagnostic.format_location()))
    };
    assert_eq!(
        get_locations("OpNop\nOpA \"é\" OpB\n OpC"),
        ["line 2, column 1", "line 2, column 9", "line 3, column 2"]
    );
}

#[test]
fn each_unterminated_string_ends_at_its_line() {
    assert_eq!(assemble_text(&"OpNop \\\"\n".repeat(200_000)).module.len(), 200_000);
}
