use proptest::prelude::*;
use proptest::sample::{Index, select};
use spvscope::analysis::Analysis;
use spvscope::app::inspector::{Outline, list_id_properties, list_operand_properties, list_requirements};
use spvscope::app::options::{DisplayOption, DisplayOptions};
use spvscope::app::text::RowIndex;
use spvscope::app::views::disassembly::VIEW;
use spvscope::app::workspace::{Pane, PaneAction};
use spvscope::assemble::{InputText, assemble};
use spvscope::diagnostic::{Diagnostic, DiagnosticKind};
use spvscope::disassemble::{self, Options};
use spvscope::grammar::tables;
use spvscope::module::{HEADER_WORDS, IndexRange, InstructionIndex, Module};

use crate::support::*;

/// Generates mostly plausible operands and first words, because uniform noise is rejected at once.
fn any_word() -> impl Strategy<Value = u32> {
    let first_word = (0..12u32, select(tables::CORE.iter().map(|opcode| opcode.number).collect::<Vec<_>>()));
    prop_oneof![0..40u32, 0..200u32, first_word.prop_map(|(count, opcode)| count << 16 | opcode), any::<u32>()]
}

fn mutated_example() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, prop::collection::vec(any_word(), 0..4)), 0..12);
    (select(&EXAMPLES[..]), edits, prop::option::weighted(0.2, any::<Index>())).prop_map(|(name, edits, truncation)| {
        let mut words = example(name);
        for (word_index, removed, added) in edits {
            let word_index = 1 + word_index.index(words.len() - 1);
            words.splice(word_index..words.len().min(word_index + removed), added);
        }
        let bytes = bytes(&words);
        bytes[..truncation.map_or(bytes.len(), |truncation| 4 + truncation.index(bytes.len() - 4))].to_vec()
    })
}

/// Generates correct word counts with so few IDs that types are cyclic and operands have wrong kinds.
fn ill_typed_module() -> impl Strategy<Value = Vec<u8>> {
    let common = tables::CORE.iter().map(|opcode| opcode.number).filter(|number| matches!(number, 3..=83 | 245..=255));
    let any_instruction = (select(common.collect::<Vec<_>>()), prop::collection::vec(0..14u32, 0..7));
    let any_instructions =
        prop::collection::vec(any_instruction.prop_map(|(opcode, arguments)| instruction(opcode, &[arguments])), 0..60);
    any_instructions.prop_map(|instructions| bytes(&with_header(instructions.concat())))
}

fn any_input() -> impl Strategy<Value = Vec<u8>> {
    let noise = prop::collection::vec(any_word(), 0..300).prop_map(|body| bytes(&with_header(body)));
    prop_oneof![mutated_example(), ill_typed_module(), noise]
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_word_belongs_to_one_instruction_and_one_operand(input in any_input()) {
        let module = Module::from_bytes(&input);
        let mut next_offset = HEADER_WORDS * 4;
        for instruction in module.instructions() {
            prop_assert_eq!(module.get_byte_offset(instruction.index), next_offset);
            next_offset += match module.get_diagnostics_at(Some(instruction.index)) {
                [Diagnostic { kind: DiagnosticKind::Misaligned(length), .. }, ..] => *length,
                _ => instruction.words.len() * 4,
            };
            let mut next_operand = 1;
            for operand in module.collect_operands(instruction) {
                prop_assert_eq!(operand.word_offset, next_operand);
                next_operand += operand.word_count;
            }
            prop_assert_eq!(next_operand, instruction.words.len());
            let is_well_formed = instruction.opcode.is_some() && instruction.has_correct_word_count();
            prop_assert!(is_well_formed || !module.get_diagnostics_at(Some(instruction.index)).is_empty());
        }
        prop_assert!((next_offset.saturating_sub(3)..=next_offset).contains(&input.len().max(HEADER_WORDS * 4)));
        prop_assert_eq!(module.to_bytes(), input);
    }

    #[test]
    fn any_module_survives_serialization(input in any_input()) {
        assert_serialization_round_trip(Module::from_bytes(&input));
    }

    #[test]
    fn one_corrupt_first_word_loses_no_other_instruction(name in select(&EXAMPLES[..]), corrupt_index: Index, count in prop_oneof![0..40u32, 0..0x1_0000u32], is_unknown: bool) {
        let mut words = example(name);
        let original = decode(&words);
        let corrupt_index = InstructionIndex::new(corrupt_index.index(original.len()));
        let word_index = original.get_byte_offset(corrupt_index) / 4;
        words[word_index] = count << 16 | if is_unknown { 0x7ABC } else { words[word_index] & 0xFFFF };
        let malformed = decode(&words);
        // Any word may be a switch case or an unknown instruction's last operand, so these cases are ambiguous.
        prop_assume!(!is_unknown || count as usize != original.get_instruction(corrupt_index).words.len() + 1);
        prop_assume!(original.get_instruction(corrupt_index).op() != rspirv::spirv::Op::Switch);
        for index in original.indices().iter().filter(|index| *index != corrupt_index) {
            let found = malformed.get_instruction(malformed.find_instruction_at_offset(original.get_byte_offset(index)).unwrap());
            prop_assert_eq!(found.words, original.get_instruction(index).words, "{:?} after corrupting {:?}", index, corrupt_index);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_module_can_be_disassembled_and_explored(input in any_input(), glslang: bool) {
        let options = Options { comments: true, nested_indent: true, reorder_blocks: true, offsets: true, ..Options::default() };
        let analysis = Analysis::new(Module::from_bytes(&input));
        let disassembly = disassemble::to_string(&analysis, options);
        for index in analysis.module().indices().iter() {
            let offset = format!("; {:#010x}", analysis.module().get_byte_offset(index));
            prop_assert!(disassembly.contains(&offset));
        }

        let options = DisplayOptions::default()
            .with(DisplayOption::Hints, true)
            .with(DisplayOption::NestedIndent, true)
            .with(DisplayOption::GlslangStyle, glslang);
        let mut pane = Pane::new(create_document(Module::from_bytes(&input)), options, &VIEW);
        for row_index in (0..pane.rows.row_count()).map(RowIndex::new) {
            let (row, formatter) = (pane.rows.get_row(row_index), pane.formatter());
            prop_assert_eq!(pane.rows.find_nearest_index(row), row_index);
            for id in pane.render_row(row_index).line.spans.iter().filter_map(|span| span.id) {
                list_id_properties(formatter, id);
            }
            if let Some(instruction_index) = row.instruction() {
                list_operand_properties(formatter, instruction_index, 0..10);
                formatter.format_brief_instruction(instruction_index, pane.selected_id());
                list_requirements(formatter.module(), instruction_index);
            }
            pane.apply_action(PaneAction::SelectRow { row_index, extends_range: false });
        }
        let outline = Outline::get_cached(&pane.document);
        (0..outline.count_rows(&[])).for_each(|row_index| _ = outline.get_row(pane.formatter(), &[], row_index));
    }
}

fn assert_serialization_round_trip(original: Module) {
    let copy: Module = postcard::from_bytes(&postcard::to_allocvec(&original).unwrap()).unwrap();
    assert_eq!((copy.bytes(), copy.is_big_endian()), (original.bytes(), original.is_big_endian()));
    assert_eq!(
        (copy.diagnostics(), copy.omitted_diagnostic_count()),
        (original.diagnostics(), original.omitted_diagnostic_count())
    );
    for id in original.instructions().filter_map(|instruction| instruction.result_id()) {
        let get_definition_index = |module: &Module| module.get_definition(id).map(|definition| definition.index);
        assert_eq!(get_definition_index(&copy), get_definition_index(&original));
    }
    let options = Options { offsets: true, ..Options::default() };
    let [actual, expected] = [copy, original].map(|module| disassemble::to_string(&Analysis::new(module), options));
    assert_eq!(actual, expected);
}

#[test]
fn modules_of_every_origin_survive_serialization() {
    let words = example("lighting.frag");
    let valid = bytes(&words);
    let big_endian = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let misaligned = [&valid[..1001], &valid[1002..]].concat();
    let sparse_ids = bytes(&with_header(words![TypeInt(u32::MAX, 32, 1), Constant(u32::MAX, 0x8000_0000, 7)]));
    let unknown_names = bytes(&with_header(words![Capability(31_000), TypeInt(1, 32), SpecConstantOp(1, 2, 52)]));
    for input in [&valid[..], &valid[..1002], &big_endian, &misaligned, &sparse_ids, &unknown_names] {
        assert_serialization_round_trip(Module::from_bytes(input));
    }
    // The undefined type and instruction set of the excerpt are assumed, and its last line is a syntax error.
    let excerpt = "%1 = OpConstant %float 1.5\n%2 = OpExtInst %float %glsl Sqrt %1\n%3 = OpFAdd %float oops";
    for text in [crate::validation::VALID_MODULE, excerpt] {
        assert_serialization_round_trip(assemble(InputText::new(text.as_bytes()), &Default::default()).module);
    }
}
