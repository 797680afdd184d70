//! The rows of the source view: each file's heading, followed by its lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::syntax::highlight_line;
use crate::app::text::{Find, Formatter, Line, LineKind, PinnedTitle, RowIndex, Rows, TextSpan, render_text_line};
use crate::disassemble::{Sink, SpanSink, Token};
use crate::limits;
use crate::module::InstructionIndex;

#[derive(Default, Serialize, Deserialize)]
pub struct SourceRows {
    pub(super) files: Vec<File>,
    pub(super) rows: Vec<SourceRow>,
    /// For each instruction at which the source location changes, its index and the location's row, in order.
    pub(super) location_changes: Vec<(InstructionIndex, Option<RowIndex>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct File {
    pub name: String,
    pub title: String,
    pub text: Rc<str>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SourceRow {
    pub file_index: u32,
    /// As the compiler counted, after any `#line`. `None` for a file's heading.
    pub line_number: Option<u32>,
    /// `None` for a line that instructions refer to but that no text has.
    pub byte_range: Option<Range<usize>>,
    pub starts_in_comment: bool,
    /// The first instruction that comes from the line.
    pub instruction_index: Option<InstructionIndex>,
}

impl SourceRows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn has_locations(&self) -> bool {
        !self.location_changes.is_empty()
    }

    /// Returns the indices of the files that have line numbers but no text.
    pub fn list_files_without_text(&self) -> impl Iterator<Item = u32> {
        let headings = self.rows.iter().filter(|row| row.line_number.is_none());
        headings.map(|row| row.file_index).filter(|file_index| self.files[*file_index as usize].text.is_empty())
    }

    /// Assigns each named text to the file of that name, preferably one without text, or else to any without text.
    pub fn assign_texts(&self, texts: impl IntoIterator<Item = (String, Rc<str>)>) -> BTreeMap<u32, Rc<str>> {
        let mut assigned = BTreeMap::new();
        for (name, text) in texts {
            let has_name =
                |file_index: &u32| self.files[*file_index as usize].name.rsplit(['/', '\\']).next() == Some(&name);
            let candidates =
                Vec::from_iter(self.list_files_without_text().filter(|file_index| !assigned.contains_key(file_index)));
            let named = candidates.iter().copied().chain(0..self.files.len() as u32).find(has_name);
            assigned.extend(named.or(candidates.first().copied()).zip(Some(text)));
        }
        assigned
    }

    fn get_file_title(&self, row_index: RowIndex) -> &str {
        self.rows.get(row_index.get()).map_or("Source", |row| &self.files[row.file_index as usize].title)
    }
}

impl Rows for SourceRows {
    fn row_count(&self) -> usize {
        self.rows.len().max(1)
    }

    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex> {
        self.rows.get(row_index.get())?.instruction_index
    }

    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex> {
        let changes = &self.location_changes;
        changes[..changes.partition_point(|(start, _)| *start <= instruction_index)].last()?.1
    }

    fn print_row(&self, _: Formatter, row_index: RowIndex) -> SpanSink {
        let mut printed = SpanSink::default();
        match self.rows.get(row_index.get()) {
            Some(SourceRow { file_index, byte_range: Some(byte_range), starts_in_comment, .. }) => {
                let line = &self.files[*file_index as usize].text[byte_range.clone()];
                let (visible, overflow) = line.split_at(line.floor_char_boundary(limits::MAX_ROW_BYTES));
                highlight_line(visible, *starts_in_comment, Some(&mut printed));
                printed.push(overflow);
            }
            Some(SourceRow { line_number: Some(_), .. }) => {
                printed.write_token(Token::Comment, |text| text.extend_from_slice(b"(no text)"))
            }
            _ => printed.push(self.get_file_title(row_index)),
        }
        printed
    }

    fn render_line(&self, formatter: Formatter, find: Option<&Find>, row_index: RowIndex) -> Line {
        let number = self.rows.get(row_index.get()).and_then(|row| row.line_number).map(|number| number as usize);
        let kind = if number.is_some() { LineKind::Plain } else { LineKind::Heading };
        Line { kind, number, ..render_text_line(self, formatter, find, row_index) }
    }

    fn get_pinned_title(&self, _: Formatter, top_index: RowIndex) -> Option<PinnedTitle> {
        (top_index > RowIndex::ZERO).then(|| (top_index, vec![TextSpan::plain(self.get_file_title(top_index + 1))]))
    }

    fn has_tints(&self) -> bool {
        true
    }
}
