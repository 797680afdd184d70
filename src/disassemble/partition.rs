//! A disassembly in independent parts, which several threads can print.

use super::options::Options;
use super::printer::{Margin, Printer};
use super::sink::Sink;
use crate::analysis::Analysis;
use crate::module::InstructionIndex;

/// The module bytes in one part. Their text is a few times longer, and still fits the CPU cache.
const PART_BYTES: usize = 32 << 10;

/// A module that is divided into parts whose concatenated text is its disassembly.
pub struct Partition<'a> {
    printer: Printer<'a>,
    options: Options,
}

impl<'a> Partition<'a> {
    /// Returns `None` if `options` make a line depend on earlier lines, as aligned comments do.
    pub fn new(analysis: &'a Analysis, options: Options) -> Option<Self> {
        let options = options.normalize();
        let is_plain = !(options.has_comments(analysis) || options.needs_control_flow() || options.unknown_as_words);
        is_plain.then(|| Self { printer: Printer::from_options(analysis, options), options })
    }

    pub fn part_count(&self) -> usize {
        self.printer.module.byte_length().div_ceil(PART_BYTES)
    }

    /// Returns the text of the part at `part_index`.
    pub fn print_part<S: Sink>(&self, part_index: usize) -> Vec<u8> {
        let (module, mut sink) = (self.printer.module, S::default());
        let get_first_index = |part_index| {
            if part_index == 0 {
                InstructionIndex::ZERO
            } else {
                module.find_instruction_at_offset(part_index * PART_BYTES).unwrap_or(module.end_index())
            }
        };
        let margin = Margin { indent: self.options.indent_width(), nesting: 0 };
        sink.text().reserve(3 * PART_BYTES);
        if part_index == 0 && self.options.header {
            self.printer.write_header(&mut sink);
        }
        for instruction in module.iter_range(get_first_index(part_index)..get_first_index(part_index + 1)) {
            self.printer.write_instruction(instruction, margin, &mut sink);
            sink.push("\n");
        }
        std::mem::take(sink.text())
    }
}
