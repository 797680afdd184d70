//! rspirv's parser is a second decoder: wherever it accepts a module, both must see the same operands.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rspirv::binary::{Assemble, Consumer, ParseAction};
use rspirv::dr;
use spvscope::grammar::{OperandKind, OperandSpec, Quantifier, tables};
use spvscope::module::{Id, OperandValue};

use crate::support::*;

#[derive(Default)]
struct InstructionCollector(Vec<dr::Instruction>);

impl Consumer for InstructionCollector {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        self.0.push(instruction);
        ParseAction::Continue
    }
}

/// Returns whether rspirv accepted the module.
fn compare_with_rspirv(words: &[u32]) -> bool {
    let mut reference = InstructionCollector::default();
    if rspirv::binary::parse_words(words, &mut reference).is_err() {
        return false;
    }
    let module = decode(words);
    assert_eq!(module.len(), reference.0.len());
    for (actual, reference) in module.instructions().zip(&reference.0) {
        assert_eq!(
            (actual.op(), actual.result_id(), actual.result_type()),
            (reference.class.opcode, reference.result_id.map(Id), reference.result_type.map(Id))
        );
        let skipped = usize::from(actual.result_id().is_some()) + usize::from(actual.result_type().is_some());
        let operands = module.collect_operands(actual).into_iter().skip(skipped);
        let actual = operands.map(|operand| {
            (
                matches!(operand.value, OperandValue::Id(_)),
                actual.words[operand.word_offset..][..operand.word_count].to_vec(),
            )
        });
        let expected = reference.operands.iter().map(|operand| (operand.id_ref_any().is_some(), operand.assemble()));
        assert_eq!(Vec::from_iter(actual), Vec::from_iter(expected), "{reference:?}");
    }
    true
}

/// Operands that the grammar allows, with ID 1 an integer type and ID 2 a value of it.
fn generate_operands(specs: &[OperandSpec], choose: &mut impl FnMut(usize) -> usize, words: &mut Vec<u32>) {
    for spec in specs {
        for _ in 0..if spec.quantifier == Quantifier::Many { 2 } else { 1 } {
            match spec.kind {
                OperandKind::ResultType => words.push(1),
                OperandKind::ResultId => words.push(3),
                OperandKind::Text => words.extend("text".words()),
                OperandKind::Pair(pair_specs) => generate_operands(pair_specs, choose, words),
                OperandKind::SpecOpcode => words.extend([128, 2, 2]),
                OperandKind::Enum(kind) => {
                    let enumerant = &kind.enumerants[choose(kind.enumerants.len())];
                    words.push(enumerant.value);
                    generate_operands(enumerant.parameters, choose, words);
                }
                _ => words.push(2),
            }
        }
    }
}

fn build_module_with(opcode: &spvscope::grammar::Opcode, mut choose: impl FnMut(usize) -> usize) -> Vec<u32> {
    let mut operands = Vec::new();
    generate_operands(opcode.operands, &mut choose, &mut operands);
    with_header([words![TypeInt(1, 32, 0), Constant(1, 2, 7)], instruction(opcode.number, &[operands])].concat())
}

#[test]
fn the_examples_agree() {
    assert_eq!(EXAMPLES.map(|name| compare_with_rspirv(&example(name))), [true; 6]);
}

#[test]
fn every_opcode_agrees() {
    // Khronos has corrected these since rspirv's grammar: they have no result.
    let corrected = ["OpReadPipeBlockingALTERA", "OpWritePipeBlockingALTERA", "OpCompositeConstructContinuedINTEL"];
    let comparable = tables::CORE.iter().filter(|opcode| !corrected.contains(&opcode.name));
    let accepted = comparable.filter(|opcode| compare_with_rspirv(&build_module_with(opcode, |_| 0))).count();
    assert!(accepted > 850, "rspirv accepted only {accepted}");
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn enumerants_agree(opcode in select(vec![16u32, 61, 62, 71, 72, 87, 246, 331, 332, 5632]), choices: [Index; 4]) {
        let mut choices = choices.iter().cycle();
        compare_with_rspirv(&build_module_with(spvscope::grammar::Opcode::from_number(opcode).unwrap(), |count| choices.next().unwrap().index(count)));
    }
}
