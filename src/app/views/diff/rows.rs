//! Renders and copies one side of a diff.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use super::folds::{FoldedDiff, VisibleRow};
use crate::app::format::format_count;
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::text::{
    Find, Formatter, Highlight, InstructionFormat, InstructionStyle, Line, LineKind, Row, RowIndex, RowKind, Rows,
    TextSpan, render_instruction,
};
use crate::diff::{self, DiffSide};
use crate::disassemble::{Margin, STANDARD_INDENT, SpanSink};
use crate::module::{IndexRange, InstructionIndex};

const FORMAT: InstructionFormat = InstructionFormat::SingleLine;

pub struct DiffRows {
    pub folded: Rc<FoldedDiff>,
    pub side: DiffSide,
}

impl DiffRows {
    fn render_fold(&self, formatter: Formatter, hidden: Range<usize>) -> Line {
        let last_index = self.folded.result.diff.rows[hidden.end - 1].get_instruction_index(self.side);
        let section_name = last_index
            .map(|index| formatter.format_section_name(formatter.analysis().logical_layout().get_section(index)));
        let spans = [TextSpan::plain(format_count(hidden.len(), "unchanged instruction"))]
            .into_iter()
            .chain(section_name.map(TextSpan::note));
        Line { kind: LineKind::Folded, is_folded: Some(true), spans: spans.collect(), ..Line::default() }
    }

    fn render_pair(
        &self,
        formatter: Formatter,
        find: Option<&Find>,
        pair: diff::DiffRow,
        instruction_index: InstructionIndex,
    ) -> Line {
        let (diff, modules) = (&self.folded.result.diff, self.folded.result.modules());
        let mut spans =
            render_instruction(formatter, InstructionStyle::new(formatter, FORMAT), find, instruction_index, 0);
        let changed_words = diff.find_changed_words(modules, pair).map_or_default(|sides| sides[self.side].clone());
        for span in spans.iter_mut().filter(|span| span.highlight == Highlight::None) {
            if changed_words.iter().any(|words| Some(words.start) == span.word_offset) {
                span.highlight = Highlight::Changed;
            }
        }
        if matches!(pair.kind(), diff::ChangeKind::Added | diff::ChangeKind::Removed)
            && diff.is_moved(modules, self.side, instruction_index)
        {
            spans.push(TextSpan::note("moved"));
        }
        Line {
            kind: LineKind::Diff(pair.kind()),
            number: Some(instruction_index.number()),
            byte_offset: Some(formatter.module().get_byte_offset(instruction_index)),
            spans,
            is_folded: None,
            severity: formatter.document.get_severity_at(instruction_index),
        }
    }
}

impl Rows for DiffRows {
    fn row_count(&self) -> usize {
        self.folded.row_count().max(1)
    }

    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex> {
        match self.folded.get_row(row_index)? {
            VisibleRow::Pair(pair) => pair.get_instruction_index(self.side),
            VisibleRow::Fold(_) => None,
        }
    }

    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex> {
        Some(self.folded.get_row_index(self.folded.result.diff.get_row_index(self.side, instruction_index)))
    }

    fn print_row(&self, formatter: Formatter, row_index: RowIndex) -> SpanSink {
        let instruction = self.get_instruction_index(row_index).map(|index| formatter.module().get_instruction(index));
        instruction
            .map_or_default(|instruction| InstructionStyle::new(formatter, FORMAT).print_instruction(instruction))
    }

    fn render_line(&self, formatter: Formatter, find: Option<&Find>, row_index: RowIndex) -> Line {
        match (self.folded.get_row(row_index), self.get_instruction_index(row_index)) {
            (Some(VisibleRow::Fold(hidden)), _) => self.render_fold(formatter, hidden),
            (Some(VisibleRow::Pair(pair)), Some(instruction_index)) => {
                self.render_pair(formatter, find, pair, instruction_index)
            }
            _ => Line { kind: LineKind::Gap, ..Line::default() },
        }
    }

    fn write_rows(&self, formatter: Formatter, first: Row, last: Row, write_text: &mut dyn FnMut(&[u8])) {
        let (style, mut text) = (InstructionStyle::new(formatter, FORMAT), Vec::new());
        let row_indices = (self.find_nearest_index(first)..self.find_nearest_index(last) + 1).iter();
        for instruction_index in row_indices.filter_map(|row_index| self.get_instruction_index(row_index)) {
            text.clear();
            style.write_instruction(
                formatter.module().get_instruction(instruction_index),
                Margin { indent: STANDARD_INDENT, nesting: 0 },
                &mut text,
            );
            text.push(b'\n');
            write_text(&text);
        }
    }

    fn instruction_format(&self) -> Option<InstructionFormat> {
        Some(FORMAT)
    }

    fn has_byte_offsets(&self, options: DisplayOptions) -> bool {
        options.has(DisplayOption::ByteOffsets)
    }

    fn is_aligned_with(&self, other: &dyn Rows) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| Rc::ptr_eq(&self.folded, &other.folded))
    }

    fn list_changes(&self) -> &[Range<RowIndex>] {
        &self.folded.changes
    }

    fn contains(&self, row: Row) -> bool {
        match row.kind {
            RowKind::Text { .. } => true,
            RowKind::Header(_) => false,
            _ => self.get_instruction_index(self.find_nearest_index(row)) == Some(row.instruction_index),
        }
    }
}
