//! The visible rows of a disassembly, run-length encoded. Strings span rows, and folds hide instructions.

use rspirv::spirv::Op;

use super::filter::RowFilter;
use crate::analysis::SectionKind;
use crate::app::text::{Formatter, InstructionStyle, Row, RowIndex, RowKind};
use crate::module::InstructionIndex;

#[derive(Default)]
pub struct RowRuns {
    runs: Vec<Run>,
    row_count: usize,
    /// The instruction that would continue the last run.
    next_instruction_index: Option<InstructionIndex>,
}

/// One row of any kind, followed by the first lines of consecutive instructions.
struct Run {
    start_index: RowIndex,
    first_row: Row,
}

impl RowRuns {
    pub fn new(formatter: Formatter, filter: &RowFilter) -> Self {
        let (style, folds) = (InstructionStyle::new(formatter, filter.format), &*filter.folds);
        let mut runs = Self::default();
        if filter.excerpt.is_none() {
            let line_count = if folds.contains(&Row::HEADER) { 1 } else { style.format_header().len() as u32 };
            (0..line_count).for_each(|line_index| runs.push_row(Row::header_line(line_index)));
        }
        for section in &formatter.analysis().logical_layout().sections {
            let mut heading =
                (section.kind != SectionKind::OutsideFunctions).then(|| Row::heading(section.range.start));
            let mut is_in_folded_block = false;
            // The page is optimized for size, so iterator adapters would not be inlined here.
            for instruction in formatter.module().iter_range(section.range.clone()) {
                if !filter.includes(formatter.document, instruction) {
                    continue;
                }
                if let Some(heading) = heading.take() {
                    runs.push_row(heading);
                    if folds.contains(&heading) {
                        break;
                    }
                }
                let (instruction_index, op) = (instruction.index, instruction.op());
                is_in_folded_block &= !matches!(op, Op::Label | Op::FunctionEnd);
                if is_in_folded_block {
                    continue;
                }
                runs.push_row(Row::first_line(instruction_index));
                let line_count = style.count_lines(instruction);
                if (op == Op::Label || line_count > 1) && folds.contains(&Row::first_line(instruction_index)) {
                    is_in_folded_block = op == Op::Label;
                } else if line_count > 1 {
                    (1..line_count).for_each(|line_index| {
                        runs.push_row(Row { instruction_index, kind: RowKind::Line(line_index) })
                    });
                }
            }
        }
        if runs.row_count == 0 {
            runs.push_row(Row::HEADER);
        }
        runs
    }

    #[inline(always)]
    fn push_row(&mut self, row: Row) {
        if !matches!(row.kind, RowKind::Line(0)) || self.next_instruction_index != Some(row.instruction_index) {
            self.runs.push(Run { start_index: RowIndex::new(self.row_count), first_row: row });
        }
        self.row_count += 1;
        self.next_instruction_index = Some(row.instruction_index + 1);
    }

    /// Never zero.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns the row at `row_index`, or the last row if that is past the end.
    pub fn get_row(&self, row_index: RowIndex) -> Row {
        let row_index = row_index.min(RowIndex::new(self.row_count - 1));
        let run = &self.runs[self.runs.partition_point(|run| run.start_index <= row_index) - 1];
        match row_index - run.start_index {
            0 => run.first_row,
            distance => Row::first_line(run.first_row.instruction_index + distance),
        }
    }

    /// Returns the index of `row` or, if it is hidden, of the last row before it.
    pub fn find_nearest_index(&self, row: Row) -> RowIndex {
        let next_run_index = self.runs.partition_point(|run| run.first_row <= row);
        let Some(run) = self.runs[..next_run_index].last() else { return RowIndex::ZERO };
        let end_index = self.runs.get(next_run_index).map_or(RowIndex::new(self.row_count), |next| next.start_index);
        let distance = (row.instruction_index - run.first_row.instruction_index)
            .saturating_sub(usize::from(row.kind < RowKind::Line(0)));
        (run.start_index + distance).min(end_index - 1)
    }
}
