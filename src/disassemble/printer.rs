//! Prints one instruction as tokens.

use super::glslang::{self, LineWriter};
use super::options::Options;
use super::raw::{write_raw_instruction, write_raw_word};
use super::sink::{Sink, Token};
use crate::analysis::{Analysis, Block, GlslangContext, Names};
use crate::grammar::Enumeration;
use crate::module::{Id, Instruction, InstructionIndex, Module, OperandValue};
use crate::number::write_u32;

/// Prints the instructions and operands of `module`.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub module: &'a Module,
    /// The friendly names, or `None` to print raw IDs.
    pub names: Option<&'a Names>,
    /// If set, instructions and the header are printed in the glslang style, which ignores [`Margin`].
    pub glslang: Option<&'a GlslangContext>,
}

/// The spaces before an opcode.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    /// The column at which the opcode starts, unless the result is too long for that.
    pub indent: usize,
    /// The number of spaces that are added after the result.
    pub nesting: usize,
}

impl Margin {
    /// Returns the nested indentation of the instruction at `instruction_index` in `block`.
    pub fn get_nesting_width(block: &Block, instruction_index: InstructionIndex) -> usize {
        2 * (block.depth + usize::from(instruction_index != block.range.start))
    }
}

impl<'a> Printer<'a> {
    /// Creates a printer for the spirv-dis style with raw IDs.
    pub fn with_raw_ids(module: &'a Module) -> Self {
        Self { module, names: None, glslang: None }
    }

    pub(super) fn from_options(analysis: &'a Analysis, options: Options) -> Self {
        Self {
            module: analysis.module(),
            names: options.names.then(|| analysis.names()),
            glslang: options.glslang.then(|| analysis.glslang_context()),
        }
    }

    /// Writes the header comments.
    pub fn write_header(&self, sink: &mut impl Sink) {
        sink.push(&(self.header_lines().join("\n") + "\n"));
    }

    /// The header comments, without line breaks.
    pub fn header_lines(&self) -> Vec<String> {
        let header = self.module.header();
        if self.glslang.is_some() {
            return glslang::format_header_lines(header);
        }
        vec![
            "; SPIR-V".into(),
            format!("; Version: {}", header.format_version()),
            format!("; Generator: {}; {}", header.generator_name(), header.generator_version()),
            format!("; Bound: {}", header.bound),
            format!("; Schema: {}", header.schema),
        ]
    }

    /// Writes `instruction` without a final line break. Its strings may contain line breaks.
    #[inline]
    pub fn write_instruction(&self, instruction: Instruction, margin: Margin, sink: &mut impl Sink) {
        if let Some(context) = self.glslang {
            return LineWriter::write(self.module, context, instruction, sink);
        }
        let Some(opcode) = instruction.opcode else {
            sink.push_spaces(margin.indent + margin.nesting);
            return self.write_raw_words(instruction, sink);
        };
        match instruction.result_id() {
            Some(id) => {
                sink.begin_word(opcode.result_word_offset.map_or(0, usize::from));
                sink.begin_token(Token::ResultId(id));
                sink.push_spaces(margin.indent.saturating_sub("% = ".len() + self.get_name_length(id)));
                self.write_id(id, sink.text());
                sink.end_token(Token::ResultId(id));
                sink.push(" = ");
            }
            None => sink.push_spaces(margin.indent),
        }
        if margin.nesting > 0 {
            sink.push_spaces(margin.nesting);
        }
        sink.begin_word(0);
        sink.write_token(Token::Opcode(opcode.class), |text| text.extend_from_slice(opcode.name.as_bytes()));
        self.module.walk_operands(
            instruction,
            #[inline(always)]
            |operand| {
                if !matches!(operand.value, OperandValue::Result(_)) {
                    sink.push(" ");
                    sink.begin_word(operand.word_offset);
                    self.write_operand(operand.value, sink);
                }
            },
        );
    }

    /// Writes the operands of `instruction` that start at or after `word_offset`.
    pub fn write_operands_from(&self, instruction: Instruction, word_offset: usize, sink: &mut impl Sink) {
        self.module.walk_operands(instruction, |operand| {
            if operand.word_offset >= word_offset {
                sink.push(if operand.word_offset == word_offset { "" } else { " " });
                self.write_operand(operand.value, sink);
            }
        });
    }

    /// Writes one operand in the spirv-dis style.
    #[inline(always)]
    pub fn write_operand(&self, value: OperandValue, sink: &mut impl Sink) {
        let write_name = |name: &'static str| move |text: &mut Vec<u8>| text.extend_from_slice(name.as_bytes());
        match value {
            OperandValue::Result(id) | OperandValue::Id(id) => sink.write_token(
                Token::Id(id),
                #[inline(always)]
                |text| self.write_id(id, text),
            ),
            OperandValue::Number(number) => sink.write_token(Token::Number, |text| number.write_assembly(text)),
            OperandValue::String(string) => {
                sink.push("\"");
                sink.write_token(Token::StringLiteral, |text| escape_string(string, text));
                sink.push_closing_quote();
            }
            OperandValue::Enum(enumeration, word) => match enumeration.find(word) {
                Some(enumerant) => sink.write_token(Token::Enum, write_name(enumerant.name)),
                None => sink.write_token(Token::Enum, |text| write_mask(enumeration, word, text)),
            },
            OperandValue::Extended(set, opcode) if set.uses_numeric_opcodes() => {
                sink.write_token(Token::InnerOpcode, |text| write_u32(text, opcode.number));
            }
            OperandValue::Extended(_, opcode) => sink.write_token(Token::InnerOpcode, write_name(opcode.name)),
            OperandValue::UnknownExtended(number) => {
                sink.write_token(Token::InnerOpcode, |text| write_u32(text, number))
            }
            OperandValue::SpecOpcode(opcode) => {
                sink.write_token(Token::InnerOpcode, write_name(opcode.unprefixed_name()))
            }
            OperandValue::Raw(word) => write_raw_word(word, sink),
        }
    }

    /// Writes `instruction` as raw words, in the syntax that spirv-as reads.
    pub fn write_raw_words(&self, instruction: Instruction, sink: &mut impl Sink) {
        write_raw_instruction(self.module, instruction, sink);
    }

    /// Appends `%` and the name or number of `id` to `text`.
    #[inline(always)]
    pub fn write_id(&self, id: Id, text: &mut Vec<u8>) {
        text.push(b'%');
        match self.names {
            Some(names) => names.write(id, text),
            None => write_u32(text, id.0),
        }
    }

    #[inline(always)]
    fn get_name_length(&self, id: Id) -> usize {
        self.names.and_then(|names| names.get(id)).map_or_else(|| id.0.ilog10() as usize + 1, <[u8]>::len)
    }
}

fn write_mask(mask: &Enumeration, word: u32, text: &mut Vec<u8>) {
    for (index, part) in mask.iter_enumerants(word).enumerate() {
        text.extend((index > 0).then_some(b'|'));
        text.extend_from_slice(part.name.as_bytes());
    }
}

fn escape_string(string: &[u8], text: &mut Vec<u8>) {
    let mut copied_length = 0;
    for special_offset in memchr::memchr2_iter(b'"', b'\\', string) {
        text.extend_from_slice(&string[copied_length..special_offset]);
        text.push(b'\\');
        copied_length = special_offset;
    }
    text.extend_from_slice(&string[copied_length..]);
}
