//! Searches a pane's text, and moves between the matches.

use std::rc::Rc;

use super::Pane;
use crate::app::text::{Direction, Find, InstructionStyle, Row, RowIndex, RowKind, Search};
use crate::app::views::{ViewCategory, disassembly};
use crate::disassemble::Margin;
use crate::lines::count_line_feeds;
use crate::module::{IndexRange, InstructionIndex};
use crate::search::{Match, Query};

/// Each takes a few milliseconds.
const INSTRUCTIONS_PER_STEP: usize = 16_000;
const ROWS_PER_STEP: usize = 1_300;

impl Pane {
    /// Returns the search for `find`, unless that is complete.
    pub fn create_search(&self) -> Option<Search> {
        let query = self.find.as_ref().filter(|find| !find.is_complete)?.query.clone();
        Some(match self.search_format() {
            Some(_) => Search::new(query, self.document.module().len(), INSTRUCTIONS_PER_STEP),
            None => Search::new(query, self.rows.row_count(), ROWS_PER_STEP),
        })
    }

    /// Returns the matches so far, if they should be reported.
    pub fn run_search_step(&self, search: &mut Search) -> Option<Rc<[Match]>> {
        let (formatter, view, context) = (self.formatter(), self.view(), self.context());
        let style = self.search_format().map(|format| InstructionStyle::new(formatter, format));
        search.run_step(&mut |item_index, text| match style {
            Some(style) if view.is_searchable(context, InstructionIndex::new(item_index)) => {
                let instruction = formatter.module().get_instruction(InstructionIndex::new(item_index));
                style.write_instruction(instruction, Margin::default(), text)
            }
            Some(_) => {}
            None => text.extend(self.rows.print_row(formatter, RowIndex::new(item_index)).text),
        })
    }

    pub(super) fn set_query(&mut self, text: &str) {
        let query = Query::new(text);
        let replaces_tables = query.is_some() && self.view_kind.category == ViewCategory::Tables;
        if replaces_tables {
            self.show_view(&disassembly::VIEW);
        }
        let has_jumped = replaces_tables || self.find.as_ref().is_some_and(|find| find.has_jumped);
        self.find = query.map(|query| Find { has_jumped, ..Find::new(query) });
    }

    /// Moves to the first match from the visible position on, as soon as there is one.
    pub(super) fn set_matches(&mut self, matches: Rc<[Match]>, is_complete: bool) {
        let is_visible =
            |row: &Row| !self.shows_rows() || self.scroll.viewport.get().contains(self.rows.find_nearest_index(*row));
        let origin = self.get_item_index(
            self.cursor.filter(is_visible).unwrap_or_else(|| self.rows.get_row(self.scroll.top_index())),
        );
        let next_index = matches.partition_point(|found| (found.index as usize) < origin);
        let first_index =
            if next_index < matches.len() { Some(next_index) } else { (is_complete && next_index > 0).then_some(0) };
        let Some(find) = &mut self.find else { return };
        (find.matches, find.is_complete) = (matches, is_complete);
        let should_jump = find.should_jump;
        find.should_jump &= !is_complete;
        if should_jump {
            let previous_cursor = self.cursor;
            self.go_to_match(first_index);
            self.find.iter_mut().for_each(|find| find.has_jumped |= self.cursor != previous_cursor);
        }
    }

    /// Steps from the current match if the cursor is still there, and otherwise from the cursor.
    pub(super) fn step_match(&mut self, direction: Direction) {
        let Some(find) = &self.find else { return };
        let current_item = find.current_match().map(|found| found.index as usize);
        let previous_index = match self.cursor.map(|cursor| self.get_item_index(cursor)) {
            Some(cursor_item) if Some(cursor_item) != current_item => {
                let next_index = find.matches.partition_point(|found| (found.index as usize) < cursor_item);
                if direction == Direction::Forward { next_index.checked_sub(1) } else { Some(next_index) }
            }
            _ => find.current_index,
        };
        self.go_to_match(direction.step_index(previous_index, find.matches.len()));
    }

    fn get_item_index(&self, row: Row) -> usize {
        match (self.search_format(), row.kind) {
            (None, _) => self.rows.find_nearest_index(row).get(),
            // A fold or gap of a diff has no instruction, so the next row that has one stands in for it.
            (Some(_), RowKind::Text { row_index, has_instruction: false }) => (row_index..self.rows.end_index())
                .iter()
                .find_map(|index| self.rows.get_instruction_index(index))
                .map_or(0, InstructionIndex::get),
            (Some(_), _) => row.instruction_index.get(),
        }
    }

    fn go_to_match(&mut self, match_index: Option<usize>) {
        let Some((find, match_index)) = self.find.as_mut().zip(match_index) else { return };
        (find.current_index, find.should_jump) = (Some(match_index), false);
        let Match { index, byte_offset } = find.matches[match_index];
        let item_index = index as usize;
        match self.search_format() {
            None => self.jump_to_row(self.rows.get_row(RowIndex::new(item_index))),
            Some(_) if self.view_kind.category == ViewCategory::Graph => {
                self.select_row(Row::first_line(InstructionIndex::new(item_index)), false)
            }
            Some(format) => {
                let (style, instruction) = (
                    InstructionStyle::new(self.formatter(), format),
                    self.document.module().get_instruction(InstructionIndex::new(item_index)),
                );
                let line_index = if style.is_multiline(instruction) {
                    count_line_feeds(&style.print_instruction(instruction).text[..byte_offset as usize])
                } else {
                    0
                };
                self.jump_to_row(Row { instruction_index: instruction.index, kind: RowKind::Line(line_index as u32) });
            }
        }
    }
}
