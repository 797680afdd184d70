//! Moves a pane's cursor and selection, and switches its view.

use std::rc::Rc;

use super::Pane;
use crate::analysis::MemberRef;
use crate::app::selection::Selection;
use crate::app::text::{Direction, InstructionStyle, Row, RowIndex};
use crate::app::views::{FoldAction, VIEWS, ViewCategory, ViewKeys, ViewKind, diff, disassembly};
use crate::disassemble::Token;
use crate::module::{Id, IndexRange, InstructionIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Row(Direction),
    Page(Direction),
    End(Direction),
}

/// What Back and Forward restore in a pane.
#[derive(Clone, Debug, PartialEq)]
pub struct NavigationState {
    pub top: Row,
    pub cursor: Option<Row>,
    pub selected_id: Option<Id>,
    pub view_kind: &'static ViewKind,
    pub view_keys: ViewKeys,
}

impl Pane {
    pub fn get_navigation_state(&self) -> NavigationState {
        const MAX_SEARCHED_ROWS: usize = 100;
        let top_index = self.scroll.top_index().min(self.rows.end_index() - 1);
        let mut top_rows =
            (top_index..self.rows.end_index()).iter().take(MAX_SEARCHED_ROWS).map(|index| self.rows.get_row(index));
        NavigationState {
            top: top_rows.find_map(Row::to_stable_row).filter(|_| top_index > RowIndex::ZERO).unwrap_or(Row::HEADER),
            cursor: self.cursor.and_then(Row::to_stable_row),
            selected_id: self.selected_id(),
            view_kind: self.view_kind,
            view_keys: self.view().write_url_keys(),
        }
    }

    pub(super) fn restore_navigation_state(&mut self, state: NavigationState) {
        // The pane's document may have been replaced since `state` was recorded.
        let instruction_count = self.document.module().len().max(1);
        if [state.top].into_iter().chain(state.cursor).any(|row| row.instruction_index.get() >= instruction_count) {
            return;
        }
        self.show_view(state.view_kind);
        self.read_view_keys(&state.view_keys);
        if let Some(cursor) = state.cursor.filter(|_| self.shows_rows()) {
            self.reveal_row(cursor);
        }
        (self.selection, self.cursor, self.anchor) = (None, state.cursor, None);
        match (state.selected_id, state.cursor) {
            (Some(id), _) => self.select_id(id),
            (None, Some(cursor)) => self.select_row(cursor, false),
            (None, None) => {}
        }
        self.scroll.set_top(self.rows.find_nearest_index(state.top).get() as f64);
    }

    pub(super) fn show_view(&mut self, kind: &'static ViewKind) {
        let previous_kind = std::mem::replace(&mut self.view_kind, kind);
        if kind != previous_kind {
            self.change_view(kind, |view, context| view.activate(context));
            self.refresh();
            if previous_kind.category == ViewCategory::Graph {
                self.show_cursor();
            }
        }
    }

    pub(super) fn read_view_keys(&mut self, view_keys: &ViewKeys) {
        for (key, value) in view_keys {
            for kind in VIEWS.iter().filter(|kind| kind.url_keys.contains(key)) {
                self.change_view(kind, |view, context| view.read_url_key(context, key, value));
            }
        }
    }

    /// Whether the view can go to an instruction without being replaced by the disassembly.
    pub fn can_show(&self, instruction_index: InstructionIndex) -> bool {
        if self.shows_rows() {
            return self.rows.get_row_index(instruction_index).is_some();
        }
        self.is_loading_rows() || self.view().can_show(self.context(), instruction_index)
    }

    pub(super) fn select_id(&mut self, id: Id) {
        if !self.selection.as_ref().is_some_and(|selection| selection.id == Some(id) && selection.member.is_none()) {
            self.selection = Some(Rc::new(Selection::from_id(&self.document.analysis, id)));
        }
    }

    pub(super) fn select_member(&mut self, member: MemberRef, keeps_id: bool) {
        if !keeps_id || self.selected_id().is_none() {
            self.select_id(member.0);
        }
        self.selection =
            self.selection.as_ref().map(|selection| Rc::new(selection.with_member(&self.document.analysis, member)));
    }

    pub(super) fn set_cursor(&mut self, row: Row, extends_range: bool) {
        self.anchor = self.anchor.or(self.cursor).filter(|_| extends_range);
        self.cursor = Some(row);
    }

    /// Moves the cursor to `row` without scrolling, and selects its instruction.
    pub(super) fn select_row(&mut self, row: Row, extends_range: bool) {
        self.set_cursor(row, extends_range);
        if let Some(instruction_index) = row.instruction().filter(|_| !extends_range) {
            self.selection = Some(Rc::new(Selection::from_instruction(&self.document.analysis, instruction_index)));
        }
    }

    pub(super) fn move_cursor(&mut self, motion: Motion, extends_range: bool) {
        let (direction, distance) = match motion {
            Motion::Row(direction) => (direction, 1),
            Motion::Page(direction) => (direction, self.scroll.page_rows()),
            Motion::End(direction) => (direction, usize::MAX),
        };
        let top = self.scroll.top();
        let start = self.cursor_index().map_or(top as usize, RowIndex::get);
        let target = match direction {
            Direction::Backward => start.saturating_sub(distance),
            Direction::Forward => start.saturating_add(distance).min(self.rows.row_count() - 1),
        };
        self.select_row(self.rows.get_row(RowIndex::new(target)), extends_range);
        let page_offset = if let Motion::Page(_) = motion { target as f64 - start as f64 } else { 0.0 };
        self.scroll.set_top_near(top + page_offset, RowIndex::new(target));
    }

    /// Selects the next ID in the cursor's row, and scrolls to that row.
    pub(super) fn step_id(&mut self, direction: Direction) {
        let Some((cursor, row_index)) = self.cursor.zip(self.cursor_index()) else { return };
        let printed = match (self.search_format(), cursor.instruction()) {
            (Some(format), Some(index)) => InstructionStyle::new(self.formatter(), format)
                .print_instruction(self.document.module().get_instruction(index)),
            _ => self.rows.print_row(self.formatter(), row_index),
        };
        let mut seen = hashbrown::HashSet::new();
        let ids = Vec::from_iter(printed.tokens.into_iter().filter_map(|(token, _)| match token {
            Token::ResultId(id) | Token::Id(id) => seen.insert(id).then_some(id),
            _ => None,
        }));
        if let Some(index) = direction.step_index(ids.iter().position(|id| Some(*id) == self.selected_id()), ids.len())
        {
            self.select_id(ids[index]);
            self.scroll.set_top_near(self.scroll.top(), row_index);
        }
    }

    pub(super) fn step_use(&mut self, direction: Direction) {
        let Some(selection) = &self.selection else { return };
        let origin = self.cursor.unwrap_or_else(|| self.rows.get_row(self.scroll.top_index()));
        let origin = if direction == Direction::Backward { Row::first_line(origin.instruction_index) } else { origin };
        let users =
            Vec::from_iter(selection.user_indices.iter().filter(|index| !self.shows_rows() || self.can_show(**index)));
        if let Some(index) = direction.find_next(&users, origin, |index| Row::first_line(**index)) {
            self.jump_to_row(Row::first_line(*users[index]));
        }
    }

    pub(super) fn step_change(&mut self, direction: Direction) {
        if self.diff.is_none() {
            return;
        }
        self.show_view(&diff::VIEW);
        let changes = self.rows.list_changes();
        let index = match self.cursor_index() {
            Some(cursor_index) => direction.find_next(changes, cursor_index, |change| change.start),
            None => direction.step_index(None, changes.len()),
        };
        if let Some(row) = index.map(|index| self.rows.get_row(changes[index].start)) {
            self.jump_to_row(row);
            self.select_row(row, false);
        }
    }

    /// An undefined ID leads to its first use, which has the diagnostic.
    pub(super) fn go_to_definition(&mut self) {
        let selection = self.selection.as_deref();
        if let Some(index) =
            selection.and_then(|selection| selection.instruction_index.or(selection.user_indices.first().copied()))
        {
            self.jump_to_row(Row::first_line(index));
        }
    }

    /// Makes any row visible, and moves the cursor to it.
    pub(super) fn jump_to_row(&mut self, row: Row) {
        self.reveal_row(row);
        self.set_cursor(row, false);
        self.scroll.show_row(self.rows.find_nearest_index(row));
    }

    pub(super) fn show_cursor(&mut self) {
        if let Some(cursor) = self.cursor.filter(|_| self.view_kind.category == ViewCategory::Text) {
            self.jump_to_row(cursor);
        }
    }

    /// Unfolds whatever hides `row`, and switches to the disassembly if the view cannot show it.
    pub(super) fn reveal_row(&mut self, row: Row) {
        if !self.shows_rows() && self.can_show(row.instruction_index) {
            return;
        }
        if !self.shows_rows() || !self.unfold_row(row) && !self.rows.has_stable_rows() {
            self.show_view(&disassembly::VIEW);
            self.unfold_row(row);
        }
    }

    /// Returns whether `row` is visible afterwards.
    fn unfold_row(&mut self, row: Row) -> bool {
        if !self.rows.contains(row) {
            self.change_view(self.view_kind, |view, context| view.reveal_row(context, row));
            self.refresh();
        }
        self.rows.contains(row)
    }

    pub(super) fn apply_fold(&mut self, action: FoldAction) {
        let top = self.scroll.top();
        let target = self.change_view(self.view_kind, |view, context| view.apply_fold(context, action));
        self.refresh();
        match (target, action) {
            (Some(row), _) => self.jump_to_row(row),
            // The rows above a toggled row keep their indices.
            (None, FoldAction::Toggle(_) | FoldAction::ToggleEnclosing(_)) if !self.rows.has_stable_rows() => {
                self.scroll.set_top(top)
            }
            _ => {}
        }
    }
}
