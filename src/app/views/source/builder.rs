//! Splits source files into rows, and maps source locations to those rows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;

use super::rows::{File, SourceRow, SourceRows};
use super::syntax::highlight_line;
use crate::analysis::{Analysis, DebugLocation, Sources};
use crate::app::text::RowIndex;

struct Builder<'a> {
    sources: &'a Sources,
    /// The indices of the files whose names are unique.
    file_indices: HashMap<&'a str, u32>,
    rows: Vec<SourceRow>,
    row_indices: HashMap<DebugLocation, RowIndex>,
}

/// `supplied_texts` replaces the embedded text of files, by file index.
pub fn build_rows(analysis: &Analysis, supplied_texts: &BTreeMap<u32, Rc<str>>) -> SourceRows {
    let sources = analysis.sources();
    let uniquely_named = (0..).zip(&sources.files).filter(|(_, file)| file.name_count == 1);
    let file_indices = uniquely_named.map(|(file_index, file)| (&*file.name, file_index)).collect();
    let mut builder = Builder { sources, file_indices, rows: Vec::new(), row_indices: HashMap::new() };
    let files = Vec::from_iter((0..).zip(&sources.files).map(|(file_index, file)| {
        let text =
            supplied_texts.get(&file_index).cloned().unwrap_or_else(|| String::from_utf8_lossy(&file.text).into());
        builder.add_file(file_index, &text);
        File { name: file.name.to_string(), title: file.get_title(), text }
    }));
    builder.add_lines_without_text();
    builder.link_instructions(analysis);
    let changes = sources
        .location_changes
        .iter()
        .map(|(start, location)| (*start, location.map(|location| builder.row_indices[&location])));
    SourceRows { files, location_changes: changes.collect(), rows: builder.rows }
}

impl Builder<'_> {
    fn push_row(
        &mut self,
        file_index: u32,
        line_number: Option<u32>,
        byte_range: Option<Range<usize>>,
        starts_in_comment: bool,
    ) {
        self.rows.push(SourceRow { file_index, line_number, byte_range, starts_in_comment, instruction_index: None });
    }

    /// If `#line` gives two rows the same location, the later row has it, because compilers put their preamble first.
    fn add_file(&mut self, file_index: u32, text: &str) {
        if !text.is_empty() {
            self.push_row(file_index, None, None, false);
        }
        let files = &self.sources.files;
        let (mut presumed_file, mut line_number, mut offset, mut is_in_comment) = (Some(file_index), 1_u32, 0, false);
        for terminated_line in text.split_inclusive('\n') {
            let line = terminated_line.trim_end_matches(['\n', '\r']);
            if let Some(file) =
                presumed_file.filter(|other| *other == file_index || files[*other as usize].text.is_empty())
            {
                self.row_indices
                    .insert(DebugLocation { file_index: file, line: line_number }, RowIndex::new(self.rows.len()));
            }
            self.push_row(file_index, Some(line_number), Some(offset..offset + line.len()), is_in_comment);
            (line_number, offset) = (line_number.saturating_add(1), offset + terminated_line.len());
            if let Some((next_number, name)) = parse_line_directive(line).filter(|_| !is_in_comment) {
                let find_file = |name| {
                    if name == files[file_index as usize].name {
                        Some(file_index)
                    } else {
                        self.file_indices.get(name).copied()
                    }
                };
                (line_number, presumed_file) = (next_number, name.map_or(presumed_file, find_file));
            }
            if is_in_comment || line.contains("/*") {
                is_in_comment = highlight_line(line, is_in_comment, None);
            }
        }
    }

    fn add_lines_without_text(&mut self) {
        let locations = self.sources.location_changes.iter().filter_map(|(_, location)| *location);
        for location in BTreeSet::from_iter(locations.filter(|location| !self.row_indices.contains_key(location))) {
            if self.rows.last().is_none_or(|last| last.file_index != location.file_index) {
                self.push_row(location.file_index, None, None, false);
            }
            self.row_indices.insert(location, RowIndex::new(self.rows.len()));
            self.push_row(location.file_index, Some(location.line), None, false);
        }
    }

    /// Prefers a line's instructions in functions to the declarations that a compiler attributes to it.
    fn link_instructions(&mut self, analysis: &Analysis) {
        let module = analysis.module();
        for (start, location) in
            self.sources.location_changes.iter().rev().filter_map(|(start, location)| Some((*start, (*location)?)))
        {
            let row = &mut self.rows[self.row_indices[&location]];
            if row.instruction_index.is_none() || analysis.logical_layout().get_section(start).function_id().is_some() {
                let first = module
                    .iter_range(start..module.end_index().min(start + 4))
                    .find(|instruction| !module.is_debug(*instruction));
                let first_index =
                    first.map(|first| first.index).filter(|index| self.sources.get_location(*index) == Some(location));
                row.instruction_index = first_index.or(row.instruction_index).or(Some(start));
            }
        }
    }
}

/// Returns the number and any file name of a directive such as `#line 12 "common.h"`.
fn parse_line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let arguments = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("line")?;
    Some((arguments.split_whitespace().next()?.parse().ok()?, arguments.split('"').nth(1)))
}
