//! Converts a pane to and from a [`PaneState`].

use std::ops::Range;

use super::Pane;
use crate::app::text::Row;
use crate::app::views::ViewCategory;
use crate::app::workspace::state::{PaneState, parse_rows};
use crate::module::{IndexRange, InstructionIndex};
use crate::search::resolve_id;

impl Pane {
    /// The workspace fills in the keys that depend on other panes.
    pub fn to_state(&self) -> PaneState {
        let navigation = self.get_navigation_state();
        let has_target = navigation.selected_id.is_some() || navigation.cursor.is_some();
        PaneState {
            view: Some(self.view_kind),
            options: Some(self.options),
            id: navigation.selected_id.map(|id| id.to_string()),
            rows: navigation.cursor.map(|cursor| (self.anchor.and_then(Row::to_stable_row).unwrap_or(cursor), cursor)),
            // Without `top`, the pane would scroll to its selection.
            top: Some(navigation.top).filter(|top| *top != Row::HEADER || has_target),
            excerpt: self.excerpt.as_ref().map(|excerpt| format!("{}-{}", excerpt.start.number(), excerpt.end.get())),
            view_keys: navigation.view_keys,
            entry_point_index: Some(self.entry_point_index).filter(|index| *index > 0),
            ..PaneState::default()
        }
    }

    /// Moves to the position in `state`, which may belong to another module. What this one lacks is ignored.
    pub fn restore_state(&mut self, state: &PaneState) {
        self.read_view_keys(&state.view_keys);
        let is_entry_point = |index: &usize| *index < self.document.reflection().entry_points().len();
        self.entry_point_index = state.entry_point_index.filter(is_entry_point).unwrap_or(self.entry_point_index);
        let id = state.id.as_ref().and_then(|name| resolve_id(&self.document.analysis, name));
        let end_index = self.document.module().end_index();
        let exists = |row: &Row| row.instruction_index < end_index;

        if let Some(excerpt) = state.excerpt.as_ref().and_then(|text| self.parse_excerpt(text)) {
            self.restore_excerpt(excerpt);
        }
        if let Some((anchor, cursor)) = state.rows.filter(|(anchor, cursor)| exists(anchor) && exists(cursor)) {
            self.restore_rows(anchor, cursor);
        } else if let Some(id) = id.filter(|_| state.top.is_none() && self.view_kind.category != ViewCategory::Tables) {
            // A view that the URL names is not replaced by the disassembly.
            let definition = self.document.module().get_definition(id);
            if state.view.is_none()
                || definition.map_or(self.shows_rows(), |definition| self.can_show(definition.index))
            {
                self.select_id(id);
                self.go_to_definition();
            }
        }
        id.into_iter().for_each(|id| self.select_id(id));
        if let Some(top) = state.top.filter(exists) {
            self.scroll.set_top(self.rows.find_nearest_index(top).get() as f64);
        }
        self.refresh();
    }

    /// The disassembly hides the other instructions. Any other view moves to the excerpt.
    fn restore_excerpt(&mut self, excerpt: Range<InstructionIndex>) {
        self.excerpt = Some(excerpt.clone());
        self.refresh();
        if self.view_kind.category == ViewCategory::Graph {
            self.set_cursor_instruction(excerpt.iter().find(|index| self.can_show(*index)).or(Some(excerpt.start)));
        }
        let first_row =
            excerpt.iter().filter(|_| !self.rows.has_stable_rows()).find_map(|index| self.rows.get_row_index(index));
        self.scroll.set_top(first_row.map_or(0.0, |row_index| row_index.get().saturating_sub(1) as f64));
    }

    fn restore_rows(&mut self, mut anchor: Row, mut cursor: Row) {
        if self.shows_rows() && self.rows.instruction_format().is_none() {
            // Generated text has no row for some instructions, so the range shrinks to those that have one.
            let (start, end) = (anchor.min(cursor).instruction_index, anchor.max(cursor).instruction_index);
            let mut shown = (start..end + 1).iter().filter(|index| self.can_show(*index)).map(Row::first_line);
            let Some(first) = shown.next() else { return };
            let last = shown.next_back().unwrap_or(first);
            (anchor, cursor) = if anchor <= cursor { (first, last) } else { (last, first) };
        }
        if self.shows_rows() {
            self.reveal_row(cursor);
            self.jump_to_row(anchor);
        }
        self.select_row(anchor, false);
        self.set_cursor(cursor, anchor != cursor);
        if self.rows.has_stable_rows() {
            self.snap_cursor_to_rows();
        }
    }

    /// `text` is a range of instruction numbers, or a function's ID or name.
    fn parse_excerpt(&self, text: &str) -> Option<Range<InstructionIndex>> {
        let analysis = &self.document.analysis;
        if let Some((first, last)) = parse_rows(text).filter(|_| text.contains('-')) {
            let end = analysis.module().end_index().min(last.instruction_index + 1);
            return Some(first.instruction_index..end).filter(|range| !range.is_empty());
        }
        let id = resolve_id(analysis, text)?;
        analysis.functions().find(|(function, _)| *function == id).map(|(_, section)| section.range.clone())
    }
}
