//! Visits and hashes the words of an instruction.

use crate::module::{Id, Instruction, Module, OperandValue};

/// A word of an instruction after its first.
#[derive(Clone, Copy)]
pub enum OperandWord {
    Result(Id),
    Id(Id),
    Literal(u32),
}

#[inline]
pub fn visit_words(module: &Module, instruction: Instruction, mut visit: impl FnMut(usize, OperandWord)) {
    module.walk_operands(instruction, |operand| match operand.value {
        OperandValue::Result(id) => visit(operand.word_offset, OperandWord::Result(id)),
        OperandValue::Id(id) => visit(operand.word_offset, OperandWord::Id(id)),
        _ => (operand.word_offset..operand.word_offset + operand.word_count)
            .for_each(|word_offset| visit(word_offset, OperandWord::Literal(instruction.words[word_offset]))),
    });
}

/// Combines `word` into `hash`. Equal hashes only suggest a match: rows are compared word by word.
///
/// Both inputs are often small numbers, and results are summed, so neither step may be close to linear.
#[inline]
pub fn mix_hash(hash: u32, word: u32) -> u32 {
    let product = u64::from(hash.wrapping_mul(0x85EB_CA6B) ^ word ^ 0x243F_6A88).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product >> 32 ^ product) as u32
}

pub fn mix_words(hash: u32, words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(hash, mix_hash)
}
