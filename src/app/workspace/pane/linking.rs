//! How a pane follows another. A pane reads its leader, and changes only itself.

use super::Pane;
use crate::app::text::{Row, RowIndex};
use crate::app::views::ViewCategory;
use crate::module::{Id, InstructionIndex};

impl Pane {
    pub fn has_same_document(&self, other: &Self) -> bool {
        self.document.id == other.document.id
    }

    /// Returns the ID in `target` that corresponds to `id` in this pane.
    pub fn map_id(&self, id: Id, target: &Self) -> Option<Id> {
        if self.has_same_document(target) {
            return Some(id);
        }
        let (result, side) =
            self.diff.as_ref().filter(|(result, side)| result.documents[side.other()].id == target.document.id)?;
        result.diff.id_mapping.get_mapped_id(*side, id)
    }

    /// Returns the instruction in `target` that corresponds to the one at `instruction_index` in this pane.
    pub fn map_instruction(&self, instruction_index: InstructionIndex, target: &Self) -> Option<InstructionIndex> {
        if self.has_same_document(target) {
            return Some(instruction_index);
        }
        let (result, side) =
            self.diff.as_ref().filter(|(result, side)| result.documents[side.other()].id == target.document.id)?;
        result.diff.find_counterpart(result.modules(), *side, instruction_index)
    }

    /// Whether this pane's row at `row_index` and the row of `other` at `other_index` show the same instruction.
    pub fn is_row_related(&self, row_index: RowIndex, other: &Self, other_index: RowIndex) -> bool {
        let map_row = |source: &Self, row_index, target: &Self| {
            target.rows.get_row_index(source.map_instruction(source.rows.get_instruction_index(row_index)?, target)?)
        };
        if self.rows.is_aligned_with(&*other.rows) {
            return row_index == other_index;
        }
        map_row(self, row_index, other) == Some(other_index) || map_row(other, other_index, self) == Some(row_index)
    }

    /// Takes the cursor and the selection of `leader`, and its scroll position if `is_scroll_linked`.
    pub fn follow_pane(&mut self, leader: &Self, is_scroll_linked: bool) {
        self.follow_view(leader);
        if leader.view_kind.category != ViewCategory::Tables {
            let cursor_index = leader.cursor.and_then(Row::instruction);
            self.set_cursor_instruction(cursor_index.and_then(|index| leader.map_instruction(index, self)));
        }
        if leader.view_kind.category == ViewCategory::Graph {
            self.show_cursor();
        }
        match leader.selected_id().and_then(|id| leader.map_id(id, self)) {
            _ if self.has_same_document(leader) => self.selection = leader.selection.clone(),
            Some(id) => self.select_id(id),
            None => self.selection = None,
        }
        self.follow_scroll(leader, is_scroll_linked);
        self.refresh();
    }

    /// Takes any state that this pane's view must share with that of `leader`.
    pub fn follow_view(&mut self, leader: &Self) {
        self.change_view(self.view_kind, |view, _| view.follow_view(leader.view()));
        self.refresh();
    }

    /// Aligned rows scroll together even if `is_scroll_linked` is false.
    pub fn follow_scroll(&mut self, leader: &Self, is_scroll_linked: bool) {
        if [&*self, leader].iter().any(|pane| pane.view_kind.category != ViewCategory::Text) {
            return;
        }
        if self.rows.is_aligned_with(&*leader.rows) {
            (self.cursor, self.anchor) = (leader.cursor_index().map(|row_index| self.rows.get_row(row_index)), None);
            self.scroll.set_top(leader.scroll.top());
        } else if is_scroll_linked {
            let follower = self.clone();
            self.align_scroll(&leader.get_position(), |index| leader.map_instruction(index, &follower));
        }
    }

    /// Highlights the instructions behind the cursor of `neighbor`, if that shows generated text for this document.
    pub fn link_rows(&mut self, neighbor: Option<&Self>) {
        let neighbor = neighbor.filter(|neighbor| {
            neighbor.has_same_document(self) && neighbor.shows_rows() && neighbor.rows.instruction_format().is_none()
        });
        self.linked_rows = neighbor.map(|neighbor| (neighbor.rows.clone(), neighbor.cursor_index()));
    }
}
