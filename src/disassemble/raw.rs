//! Prints words that could not be decoded, in the syntax that spirv-as reads.

use super::sink::{Sink, Token};
use crate::grammar::Class;
use crate::module::{Instruction, Module};
use crate::number::write_formatted;

pub fn write_raw_word(word: u32, sink: &mut impl Sink) {
    sink.write_token(Token::RawWord, |text| match word {
        ..0x1_0000 => write_formatted(text, format_args!("!{word}")),
        _ => write_formatted(text, format_args!("!{word:#010x}")),
    });
}

/// Writes the words of `instruction`. Zero padding has no text, and a line with a syntax error keeps its source text.
#[cold]
pub fn write_raw_instruction(module: &Module, instruction: Instruction, sink: &mut impl Sink) {
    let words = instruction.words;
    if let Some(line) = module.get_unparsed_line(instruction) {
        sink.write_token(Token::RawWord, |text| text.extend_from_slice(line.as_bytes()));
    } else if instruction.has_correct_word_count() {
        sink.write_token(Token::Opcode(Class::Other), |text| {
            write_formatted(text, format_args!("OpUnknown({}, {})", words[0] & 0xFFFF, words.len()));
        });
        for word in instruction.operand_words() {
            write_formatted(sink.text(), format_args!(" {word}"));
        }
    } else if words.iter().any(|word| *word != 0) {
        for (word_offset, word) in words.iter().enumerate() {
            sink.push(if word_offset == 0 { "" } else { " " });
            write_raw_word(*word, sink);
        }
    }
}
