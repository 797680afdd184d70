//! Renders and copies the rows of a disassembly.

use std::ops::Range;
use std::rc::Rc;

use rspirv::spirv::Op;

use super::filter::RowFilter;
use super::runs::RowRuns;
use crate::analysis::SectionKind;
use crate::app::format::format_count;
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::app::text::{
    Find, Formatter, Highlight, InstructionFormat, InstructionStyle, Line, LineKind, PinnedTitle, Row, RowIndex,
    RowKind, Rows, SpanStyle, TextSpan, get_diagnostic_row, get_line_range, get_nesting, render_instruction,
};
use crate::diagnostic::Diagnostic;
use crate::disassemble::{Margin, STANDARD_INDENT, SpanSink, Token, words};
use crate::module::{IndexRange, InstructionIndex};

const MAX_DIAGNOSTICS_IN_ROW: usize = 3;

pub struct DisassemblyRows {
    pub filter: RowFilter,
    runs: RowRuns,
}

impl DisassemblyRows {
    pub fn new(formatter: Formatter, filter: RowFilter) -> Self {
        Self { runs: RowRuns::new(formatter, &filter), filter }
    }

    pub fn get_default(document: &Document) -> Rc<Self> {
        let formatter = Formatter { document, options: DisplayOptions::default() };
        document.get_or_compute(|| Self::new(formatter, RowFilter::new(InstructionFormat::Disassembly)))
    }

    fn get_style<'a>(&self, formatter: Formatter<'a>) -> InstructionStyle<'a> {
        // The default rows stand in for a view that is loading, whatever the pane's options are.
        let options = formatter.options.with(DisplayOption::GlslangStyle, self.filter.is_glslang);
        InstructionStyle::new(Formatter { options, ..formatter }, self.filter.format)
    }

    pub fn can_fold(&self, formatter: Formatter, row: Row) -> bool {
        match row.kind {
            RowKind::Header(0) | RowKind::Heading => true,
            RowKind::Line(0) => {
                let instruction = formatter.module().get_instruction(row.instruction_index);
                instruction.op() == Op::Label || self.get_style(formatter).count_lines(instruction) > 1
            }
            _ => false,
        }
    }

    /// Returns the instructions that `row` represents: if it is folded, those of its section, function or block.
    fn get_instruction_range(&self, formatter: Formatter, row: Row) -> Range<InstructionIndex> {
        let (index, is_folded) = (row.instruction_index, self.filter.folds.contains(&row));
        let get_section = || formatter.analysis().logical_layout().get_section(index);
        match row.kind {
            RowKind::Header(_) => Range::default(),
            RowKind::Heading if is_folded => get_section().range.clone(),
            RowKind::Heading => index..index,
            _ if is_folded && formatter.module().get_instruction(index).op() == Op::Label => {
                let block = get_section().get_control_flow(formatter.module()).find_containing_block(index);
                block.map_or(index.to_range(), |block| block.range.clone())
            }
            _ => index.to_range(),
        }
    }

    fn describe_folded_content(&self, formatter: Formatter, row: Row) -> String {
        let (style, instruction) =
            (self.get_style(formatter), row.instruction().map(|index| formatter.module().get_instruction(index)));
        match instruction.filter(|instruction| style.is_multiline(*instruction)) {
            Some(instruction) => format_count(style.count_lines(instruction), "line"),
            None if row == Row::HEADER => "header".into(),
            None => format_count(self.get_instruction_range(formatter, row).length(), "instruction"),
        }
    }

    fn list_diagnostics<'a>(&self, formatter: Formatter<'a>, row: Row) -> Vec<&'a Diagnostic> {
        match row.kind {
            RowKind::Header(_) => {
                let get_line = |diagnostic| match get_diagnostic_row(self.get_style(formatter), diagnostic) {
                    row @ Row { kind: RowKind::Header(_), .. } if !self.filter.folds.contains(&Row::HEADER) => row,
                    // The first line also shows the diagnostics of the whole module.
                    _ => Row::HEADER,
                };
                formatter
                    .document
                    .get_diagnostics_at(None)
                    .iter()
                    .filter(|diagnostic| get_line(diagnostic) == row)
                    .collect()
            }
            RowKind::Line(0) => formatter.document.get_diagnostics_at(Some(row.instruction_index)).iter().collect(),
            _ => Vec::new(),
        }
    }

    fn get_byte_offset(&self, formatter: Formatter, row: Row) -> Option<usize> {
        match row.kind {
            RowKind::Header(line_index) => Some(line_index as usize * 4),
            RowKind::Line(line_index) if line_index == 0 || self.filter.format == InstructionFormat::Binary => Some(
                formatter.module().get_byte_offset(row.instruction_index)
                    + line_index as usize * words::WORDS_PER_LINE * 4,
            ),
            _ => None,
        }
    }
}

impl Rows for DisassemblyRows {
    fn row_count(&self) -> usize {
        self.runs.row_count()
    }

    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex> {
        self.get_row(row_index).instruction()
    }

    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex> {
        Some(self.find_nearest_index(Row::first_line(instruction_index)))
    }

    fn print_row(&self, formatter: Formatter, row_index: RowIndex) -> SpanSink {
        let instruction = self.get_instruction_index(row_index).map(|index| formatter.module().get_instruction(index));
        instruction.map_or_default(|instruction| self.get_style(formatter).print_instruction(instruction))
    }

    fn render_line(&self, formatter: Formatter, find: Option<&Find>, row_index: RowIndex) -> Line {
        let (row, style) = (self.get_row(row_index), self.get_style(formatter));
        let mut spans = match row.kind {
            RowKind::Header(line_index) => {
                vec![TextSpan::new(SpanStyle::Comment, &style.format_header()[line_index as usize])]
            }
            RowKind::Line(line_index) => render_instruction(formatter, style, find, row.instruction_index, line_index),
            _ => formatter.format_heading(formatter.analysis().logical_layout().get_section(row.instruction_index)),
        };
        let diagnostics = self.list_diagnostics(formatter, row);
        for diagnostic in
            diagnostics.iter().filter(|diagnostic| diagnostic.violation.is_some() && row.kind == RowKind::Line(0))
        {
            let word_offset =
                diagnostic.byte_offset.saturating_sub(formatter.module().get_byte_offset(row.instruction_index)) / 4;
            let is_invalid = |span: &&mut TextSpan| match word_offset {
                _ if span.highlight != Highlight::None => false,
                0 => matches!(span.style, SpanStyle::Token(Token::Opcode(_))),
                _ => span.word_offset == Some(word_offset),
            };
            spans.iter_mut().filter(is_invalid).for_each(|span| span.highlight = Highlight::Invalid);
        }
        let is_folded = self.can_fold(formatter, row).then(|| self.filter.folds.contains(&row));
        if is_folded == Some(true) {
            spans.push(TextSpan::note(format!("… {}", self.describe_folded_content(formatter, row))));
        }
        for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTICS_IN_ROW) {
            let style = SpanStyle::Diagnostic(diagnostic.severity());
            spans.push(TextSpan::new(style, " ◂ "));
            spans.extend(formatter.format_message(&diagnostic.message(), style));
        }
        Line {
            kind: if row.kind == RowKind::Heading { LineKind::Heading } else { LineKind::Plain },
            number: (row.kind == RowKind::Line(0)).then_some(row.instruction_index.number()),
            byte_offset: self.get_byte_offset(formatter, row),
            severity: diagnostics.iter().map(|diagnostic| diagnostic.severity()).max(),
            spans,
            is_folded,
        }
    }

    fn get_pinned_title(&self, formatter: Formatter, top_index: RowIndex) -> Option<PinnedTitle> {
        let section = formatter.analysis().logical_layout().get_section(self.get_instruction_index(top_index + 1)?);
        (section.kind != SectionKind::OutsideFunctions)
            .then(|| (self.find_nearest_index(Row::heading(section.range.start)), formatter.format_heading(section)))
    }

    /// Writes what the CLI would print: folded rows include their content, and headings and notes are omitted.
    fn write_rows(&self, formatter: Formatter, first: Row, last: Row, write_text: &mut dyn FnMut(&[u8])) {
        let (style, is_last_folded) = (self.get_style(formatter), self.filter.folds.contains(&last));
        if let RowKind::Header(start) = first.kind {
            let lines = style.format_header();
            let end = match last.kind {
                RowKind::Header(line_index) if !is_last_folded => line_index as usize + 1,
                _ => lines.len(),
            };
            write_text((lines[start as usize..end].join("\n") + "\n").as_bytes());
        }
        let instructions =
            formatter.module().iter_range(first.instruction_index..self.get_instruction_range(formatter, last).end);
        let mut text = Vec::new();
        for instruction in instructions.filter(|instruction| self.filter.includes(formatter.document, *instruction)) {
            text.clear();
            let margin = Margin { indent: STANDARD_INDENT, nesting: get_nesting(formatter, instruction.index) };
            style.write_instruction(instruction, margin, &mut text);
            let get_own_line = |row: Row| match row.kind {
                RowKind::Line(line_index)
                    if row.instruction_index == instruction.index && style.is_multiline(instruction) =>
                {
                    Some(get_line_range(&text, line_index))
                }
                _ => None,
            };
            let end = get_own_line(last).filter(|_| !is_last_folded).map_or(text.len(), |line| line.end);
            write_text(&text[get_own_line(first).map_or(0, |line| line.start)..end]);
            write_text(b"\n");
        }
    }

    fn instruction_format(&self) -> Option<InstructionFormat> {
        Some(self.filter.format)
    }

    fn has_stable_rows(&self) -> bool {
        true
    }

    fn has_byte_offsets(&self, options: DisplayOptions) -> bool {
        self.filter.format == InstructionFormat::Binary || options.has(DisplayOption::ByteOffsets)
    }

    fn get_row(&self, row_index: RowIndex) -> Row {
        self.runs.get_row(row_index)
    }

    fn find_nearest_index(&self, row: Row) -> RowIndex {
        self.runs.find_nearest_index(row)
    }

    fn contains(&self, row: Row) -> bool {
        self.get_row(self.find_nearest_index(row)) == row
    }
}
