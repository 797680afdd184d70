//! Prints an instruction as the text of one or more rows.

use rspirv::spirv::Op;

use super::Formatter;
use crate::app::options::DisplayOption;
use crate::disassemble::{Margin, Printer, Sink, SpanSink, words};
use crate::lines::count_line_feeds;
use crate::module::{Instruction, MAGIC};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionFormat {
    Disassembly,
    /// Disassembly with one row for each instruction.
    SingleLine,
    /// The instruction's words in hexadecimal.
    Binary,
}

#[derive(Clone, Copy)]
pub struct InstructionStyle<'a> {
    pub printer: Printer<'a>,
    pub format: InstructionFormat,
}

impl<'a> InstructionStyle<'a> {
    pub fn new(formatter: Formatter<'a>, format: InstructionFormat) -> Self {
        let is_glslang = formatter.options.has(DisplayOption::GlslangStyle) && format != InstructionFormat::Binary;
        let glslang = is_glslang.then(|| formatter.analysis().glslang_context());
        Self { printer: Printer { glslang, ..formatter.printer() }, format }
    }

    pub fn is_glslang(self) -> bool {
        self.printer.glslang.is_some()
    }

    #[inline]
    pub fn write_instruction(self, instruction: Instruction, margin: Margin, sink: &mut impl Sink) {
        if self.format == InstructionFormat::Binary {
            words::write(self.printer.module, instruction, sink);
        } else {
            self.printer.write_instruction(instruction, margin, sink);
        }
    }

    /// Prints `instruction` without a margin.
    pub fn print_instruction(self, instruction: Instruction) -> SpanSink {
        let mut printed = SpanSink::default();
        self.write_instruction(instruction, Margin::default(), &mut printed);
        printed
    }

    pub fn format_header(self) -> Vec<String> {
        let (header, lines) = (self.printer.module.header(), self.printer.header_lines());
        if self.format != InstructionFormat::Binary {
            return lines;
        }
        let words = [MAGIC, header.version, header.generator, header.bound, header.schema];
        lines
            .into_iter()
            .zip(words)
            .map(|(line, word)| format!("{:1$}{word:08x} {line}", "", words::NAME_WIDTH))
            .collect()
    }

    /// Source text and glslang's switch cases take several rows. In any other string, a line break is a symbol.
    #[inline(always)]
    pub fn is_multiline(self, instruction: Instruction) -> bool {
        match (self.format, instruction.op()) {
            (InstructionFormat::Binary, _) => instruction.words.len() > words::WORDS_PER_LINE,
            (InstructionFormat::SingleLine, _) => false,
            (_, Op::Source | Op::SourceContinued | Op::String | Op::ModuleProcessed) => true,
            (_, Op::Switch | Op::GroupMemberDecorate) => self.is_glslang(),
            _ => false,
        }
    }

    #[inline(always)]
    pub fn count_lines(self, instruction: Instruction) -> u32 {
        if self.is_multiline(instruction) { self.count_multiple_lines(instruction) } else { 1 }
    }

    fn count_multiple_lines(self, instruction: Instruction) -> u32 {
        match self.format {
            InstructionFormat::Binary => instruction.words.len().div_ceil(words::WORDS_PER_LINE) as u32,
            _ => 1 + count_line_feeds(&self.print_instruction(instruction).text) as u32,
        }
    }
}
