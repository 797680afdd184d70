//! Masks with bits that glslang has no name for. glslang omits such a bit, but prints its parameters.

use rspirv::spirv::Op;

use super::parser::{Parser, get_named_enumeration};
use crate::grammar::{Opcode, Quantifier, glslang};

/// Returns the index of the operand of `opcode` that may have unnamed bits.
#[inline]
pub fn get_hidden_mask_index(opcode: &Opcode) -> Option<usize> {
    match opcode.op {
        // The function type follows the mask.
        Op::Function => Some(opcode.operands.len() - 2),
        _ => glslang::may_omit_mask_bits(opcode).then(|| opcode.operands.len() - 1),
    }
}

impl Parser<'_> {
    /// Inserts the mask at `operand_index` unless `is_named`, and removes parameters that belong to no bit. It is
    /// called at the end of the line.
    pub(super) fn restore_mask(&mut self, opcode: &Opcode, operand_index: usize, is_named: bool) {
        let (spec, mask_word_offset) = (&opcode.operands[operand_index], 1 + operand_index);
        let mask_word_index = self.builder.instruction_word_index() + mask_word_offset;
        let is_present = self.builder.instruction_word_count()
            + usize::from(!is_named && spec.quantifier == Quantifier::One)
            > mask_word_offset;
        let Some(kind) = get_named_enumeration(spec).filter(|_| is_present) else { return };
        if !is_named {
            self.builder.words.insert(mask_word_index.get(), 0);
        }
        let parameter_count: usize =
            kind.iter_enumerants(self.builder.words[mask_word_index]).map(|enumerant| enumerant.parameters.len()).sum();
        let expected_word_count = 1 + opcode.operands.len() + parameter_count;
        let extra_count = self.builder.instruction_word_count().saturating_sub(expected_word_count);

        if opcode.op == Op::LoopMerge && extra_count > 0 {
            match kind.find_by_name(b"MultipleWaitQueuesQCOM") {
                // This is the only unnamed bit that glslang itself sets.
                Some(enumerant) if extra_count == 1 && self.is_from_glslang() => {
                    self.builder.words[mask_word_index] |= enumerant.value
                }
                _ => {
                    self.builder.truncate_instruction(expected_word_count);
                    let message =
                        "glslang has no name for some bits of this mask, so they and their parameters are omitted";
                    self.builder.report_information_loss(self.builder.instruction_text_offset(), message);
                }
            }
        } else if !is_named {
            // No bit of a function's mask has parameters, so more operands are an error.
            if opcode.op != Op::Function {
                self.builder.truncate_instruction(expected_word_count);
            }
            self.builder.report_information_loss(
                self.cursor.offset,
                "glslang has no name for the bits of this mask, so it is read as None",
            );
        }
    }
}
