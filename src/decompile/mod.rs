//! Decompiles a module to C-like pseudo-code.
//!
//! The result stores only a description of each line. The text of a line is written on demand.
//!
//! Invariants:
//! - Each instruction that has a side effect is written once, and in order within its block.
//! - A memory read is inlined into a later line only if no side effect lies between the two.
//! - An instruction that has no C or GLSL syntax is written as a call to its opcode's name.
//! - An expression's text determines its type, unless its context does; see `Precedence::Typed`.
//! - An operator is used only where C and GLSL give it the opcode's meaning for the operands' types.
//! - An instruction that a line is generated from maps back to a line that is generated from it or shows it.

mod attributes;
mod calls;
mod declarations;
mod expression;
mod inlining;
mod line;
mod literals;
mod lvalues;
mod names;
mod operands;
mod operations;
mod operators;
mod phis;
mod side_effects;
mod side_tables;
mod simplify;
mod source_map;
mod statement;
mod structurize;
mod type_class;
mod types;
mod variables;
mod writer;

use std::ops::Range;

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, split_blocks};
use crate::disassemble::{ChunkWriter, Sink, flush_if_full};
use crate::module::{IndexRange, InstructionIndex};
use inlining::Inlining;
use line::{Line, LineKind, PackedLine};
use phis::BlockPhis;
use side_tables::{Flag, SideTables};
use source_map::NO_LINE;
use writer::Writer;

/// A decompiled module, as plain data. The methods that take an `analysis` need one of the same module.
#[derive(Debug, Serialize, Deserialize)]
pub struct PseudoCode {
    #[serde(with = "crate::flat")]
    lines: Vec<PackedLine>,
    /// By instruction index, the index of the line that shows the instruction, or `NO_LINE`.
    #[serde(with = "crate::flat")]
    line_indices: Vec<u32>,
    tables: SideTables,
}

impl PseudoCode {
    /// Decompiles the module of `analysis`, which may be malformed. No other method runs a pass.
    pub fn new(analysis: &Analysis) -> Self {
        let module = analysis.module();
        let memory_model = analysis.global_instructions().find(|instruction| instruction.op() == Op::MemoryModel);
        let mut tables = SideTables::new(module, memory_model.and_then(|model| model.pointer_size()).is_some());
        names::assign_identifiers(analysis, &mut tables);
        attributes::mark_attributes(analysis, &mut tables);
        declarations::mark_inline_constants(analysis, &mut tables);
        let global_lines = declarations::build_global_lines(analysis, &tables);
        let mut line_indices = vec![NO_LINE; module.len()];
        for (line_index, line) in global_lines.iter().enumerate().rev() {
            line_indices[line.instruction_index] = line_index as u32;
        }
        let mut code = Self { lines: global_lines.into_iter().map(Line::to_packed).collect(), line_indices, tables };
        for (_, section) in analysis.functions() {
            code.add_function(analysis, section.range.clone());
        }
        code
    }

    fn add_function(&mut self, analysis: &Analysis, range: Range<InstructionIndex>) {
        let module = analysis.module();
        let blocks = split_blocks(module, range.clone());
        let phis = Vec::from_iter(blocks.iter().map(|block| BlockPhis::new(module, block)));
        let mut parallel_copies = std::mem::take(&mut self.tables.parallel_copies);
        let inlining = Inlining::new(analysis, range.clone(), &blocks, &phis, &self.tables);
        let lines = structurize::build_lines(module, range.clone(), &blocks, &phis, &inlining, &mut parallel_copies);
        let (mut lines, merged_instructions) = simplify::simplify_statements(module, lines);
        let mut line_indices = source_map::map_instructions(range.clone(), &lines, &merged_instructions, &inlining);
        variables::declare_at_first_stores(module, range.clone(), &mut lines, &mut line_indices);
        // The signature, which is the first line, shows the parameters.
        for parameter in module.iter_range(range.clone()).take_while(|instruction| instruction.op() != Op::Label) {
            if parameter.op() == Op::FunctionParameter {
                line_indices[parameter.index - range.start] = 0;
            }
        }
        for instruction_index in inlining.into_inlined_indices() {
            self.tables.set_flag(instruction_index, Flag::Inlined);
        }
        self.tables.parallel_copies = parallel_copies;

        if let Some(last_index) =
            self.lines.len().checked_sub(1).and_then(|line_index| self.get_instruction_index(line_index))
        {
            self.lines.push(Line::new(LineKind::Blank, last_index).to_packed());
        }
        // A blank line is a deleted one, whose instructions map to the next line.
        let final_indices = Vec::from_iter(lines.into_iter().map(|line| {
            let final_index = self.lines.len() as u32;
            self.lines.extend((line.kind != LineKind::Blank).then(|| line.to_packed()));
            final_index
        }));
        for (instruction_index, line_index) in range.iter().zip(line_indices) {
            self.line_indices[instruction_index] = final_indices[line_index as usize];
        }
    }

    /// The number of lines, including blank ones.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    fn get_line(&self, line_index: usize) -> Option<Line> {
        self.lines.get(line_index).copied().map(Line::from_packed)
    }

    /// The index of the instruction that the line at `line_index` is generated from. `None` for a blank line.
    pub fn get_instruction_index(&self, line_index: usize) -> Option<InstructionIndex> {
        self.get_line(line_index).filter(|line| line.kind != LineKind::Blank).map(|line| line.instruction_index)
    }

    /// The index of the line that shows the instruction at `instruction_index`, or of a nearby line for an instruction
    /// in a function that has no text. `None` for a global without a line, such as a decoration and most types.
    pub fn get_line_index(&self, instruction_index: InstructionIndex) -> Option<usize> {
        let line_index = *self.line_indices.get(instruction_index.get())?;
        (line_index != NO_LINE).then_some(line_index as usize)
    }

    /// Writes the line at `line_index` to `sink`, without a line terminator or any other control character.
    pub fn write_line(&self, analysis: &Analysis, line_index: usize, sink: &mut impl Sink) {
        if let Some(line) = self.get_line(line_index) {
            Writer { analysis, module: analysis.module(), tables: &self.tables, sink }.write_line(line);
        }
    }

    /// Writes all lines to `output` in chunks, through a sink of type `S`.
    pub fn write<S: Sink, E>(&self, analysis: &Analysis, output: ChunkWriter<'_, E>) -> Result<(), E> {
        let mut sink = S::default();
        for line_index in 0..self.lines.len() {
            self.write_line(analysis, line_index, &mut sink);
            sink.push("\n");
            flush_if_full(sink.text(), output)?;
        }
        output(sink.text())
    }
}
