//! The disassembly of a whole module: the header, then the instructions in the selected order.

use std::ops::Range;

use rspirv::spirv::Op;

use super::chunks::{ChunkWriter, flush_if_full};
use super::comments::Comments;
use super::options::Options;
use super::printer::{Margin, Printer};
use super::sink::Sink;
use crate::analysis::{Analysis, ControlFlow};
use crate::module::{BlockIndex, Instruction, InstructionIndex};

/// Disassembles the module of `analysis` through a sink of type `S`, and passes the text to `output` in chunks.
pub fn write<S: Sink, E>(analysis: &Analysis, options: Options, output: ChunkWriter<'_, E>) -> Result<(), E> {
    let (module, options) = (analysis.module(), options.normalize());
    let mut writer = Writer {
        printer: Printer::from_options(analysis, options),
        options,
        has_comments: options.has_comments(analysis),
        comments: Comments::default(),
        sink: S::default(),
        output,
    };
    if options.header {
        writer.printer.write_header(&mut writer.sink);
    }
    let mut next_index = InstructionIndex::ZERO;
    if options.needs_control_flow() {
        for section in &analysis.logical_layout().sections {
            let flow = ControlFlow::new(module, section.range.clone());
            if let (Some(first), Some(last)) = (flow.blocks.first(), flow.blocks.last()) {
                writer.write_range(next_index..first.range.start)?;
                writer.write_blocks(&flow)?;
                next_index = last.range.end;
            }
        }
    }
    writer.write_range(next_index..module.end_index())?;
    (writer.output)(writer.sink.text())
}

struct Writer<'a, S, E> {
    printer: Printer<'a>,
    options: Options,
    has_comments: bool,
    comments: Comments<S>,
    sink: S,
    output: ChunkWriter<'a, E>,
}

impl<S: Sink, E> Writer<'_, S, E> {
    fn write_range(&mut self, indices: Range<InstructionIndex>) -> Result<(), E> {
        for instruction in self.printer.module.iter_range(indices) {
            self.write_title(instruction);
            self.write_line(instruction, 0)?;
        }
        Ok(())
    }

    fn write_blocks(&mut self, flow: &ControlFlow) -> Result<(), E> {
        let module = self.printer.module;
        // spirv-dis writes a title when it reads the instruction, and buffers the blocks of a function until its end.
        if self.options.comments {
            flow.blocks
                .iter()
                .flat_map(|block| module.iter_range(block.range.clone()))
                .for_each(|instruction| self.write_title(instruction));
        }
        for (module_order_index, structured_order_index) in flow.structured_order.iter().enumerate() {
            let block_index =
                if self.options.reorder_blocks { *structured_order_index } else { BlockIndex::new(module_order_index) };
            let block = &flow.blocks[block_index];
            for instruction in module.iter_range(block.range.clone()) {
                let is_nested = self.options.nested_indent;
                if is_nested && instruction.op() == Op::Label {
                    self.sink.push("\n");
                }
                let nesting = if is_nested { Margin::get_nesting_width(block, instruction.index) } else { 0 };
                self.write_line(instruction, nesting)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn write_title(&mut self, instruction: Instruction) {
        if self.options.comments {
            self.comments.write_title(self.printer, instruction, self.options, &mut self.sink);
        }
    }

    #[inline(always)]
    fn write_line(&mut self, instruction: Instruction, nesting: usize) -> Result<(), E> {
        let Self { printer, options, sink, .. } = self;
        let (indent, line_start) = (options.indent_width(), sink.text().len());
        let is_unknown = || {
            printer
                .module
                .visit_operands(instruction, &mut |_| {})
                .is_some_and(|(kind, _)| kind.is_unknown_to_grammar())
        };
        if options.unknown_as_words && instruction.has_correct_word_count() && is_unknown() {
            sink.push_spaces(indent);
            printer.write_raw_words(instruction, sink);
            sink.push("  ; note: ID bound may be incorrect after reassembly");
            self.comments.reset_column();
        } else {
            printer.write_instruction(instruction, Margin { indent, nesting }, sink);
            if self.has_comments {
                self.comments.write_trailing_comment(*printer, instruction, *options, line_start, sink);
            }
        }
        sink.push("\n");
        flush_if_full(sink.text(), self.output)
    }
}
