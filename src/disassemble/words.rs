//! Prints an instruction as its opcode name and its words in hex.

use super::sink::{Sink, Token};
use crate::module::{Instruction, Module, OperandValue};
use crate::number::write_hex_word;

/// The number of words after which a line wraps.
pub const WORDS_PER_LINE: usize = 6;
/// The width of the opcode column, which fits most names.
pub const NAME_WIDTH: usize = 21;

/// Writes `instruction`. Each word is a token of its operand's class.
pub fn write(module: &Module, instruction: Instruction, sink: &mut impl Sink) {
    let (name, opcode) = (instruction.opcode.map_or("?", |opcode| opcode.name), Token::Opcode(instruction.class()));
    sink.begin_word(0);
    sink.write_token(opcode, |text| text.extend_from_slice(name.as_bytes()));
    sink.push_spaces(NAME_WIDTH.saturating_sub(name.len()).max(1));
    sink.write_token(opcode, |text| write_hex_word(text, instruction.words[0]));
    module.visit_operands(instruction, &mut |operand| {
        let token = match operand.value {
            OperandValue::Result(id) | OperandValue::Id(id) => Token::Id(id),
            OperandValue::Number(_) => Token::Number,
            OperandValue::String(_) => Token::StringLiteral,
            OperandValue::Enum(..) => Token::Enum,
            OperandValue::Extended(..) | OperandValue::UnknownExtended(_) | OperandValue::SpecOpcode(_) => {
                Token::InnerOpcode
            }
            OperandValue::Raw(_) => Token::RawWord,
        };
        sink.begin_word(operand.word_offset);
        for (word_offset, word) in
            instruction.words.iter().enumerate().skip(operand.word_offset).take(operand.word_count)
        {
            sink.push(if word_offset % WORDS_PER_LINE == 0 { "\n" } else { " " });
            sink.write_token(token, |text| write_hex_word(text, *word));
        }
    });
}
