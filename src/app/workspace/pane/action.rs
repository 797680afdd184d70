//! Everything that the user can do in one pane.

use std::any::Any;
use std::rc::Rc;

use super::{Motion, NavigationState, Pane};
use crate::analysis::MemberRef;
use crate::app::options::DisplayOptions;
use crate::app::text::{Direction, Row, RowIndex};
use crate::app::views::{FoldAction, ViewCategory, ViewKeys, ViewKind};
use crate::module::{Id, InstructionIndex};
use crate::search::Match;

#[derive(Clone)]
pub enum PaneAction {
    /// A click on an ID. `row_index` is set if the ID is in one of the pane's rows.
    SelectId {
        id: Id,
        row_index: Option<RowIndex>,
    },
    /// Lists the uses of a member. A click in the inspector keeps the selected ID, and so its tree.
    SelectMember {
        member: MemberRef,
        keeps_id: bool,
    },
    /// A click on an instruction of a graph, or on `id` in it.
    SelectInstruction {
        instruction_index: InstructionIndex,
        id: Option<Id>,
    },
    SelectRow {
        row_index: RowIndex,
        extends_range: bool,
    },
    /// A drag between two rows, of which `cursor_index` may be off screen.
    SelectRows {
        anchor_index: RowIndex,
        cursor_index: RowIndex,
    },
    SelectAll,
    SelectEntryPoint(usize),
    ClearSelection,
    MoveCursor {
        motion: Motion,
        extends_range: bool,
    },
    /// Selects the next ID in the cursor's row.
    StepId(Direction),
    StepUse(Direction),
    StepMatch(Direction),
    StepChange(Direction),
    /// Goes to the definition of the selected ID.
    GoToDefinition,
    GoToId(Id),
    /// Goes to a row and selects its instruction.
    GoToRow(Row),
    /// Goes to an instruction and keeps the selection.
    GoToUse(InstructionIndex),
    Restore(NavigationState),
    ShowView(&'static ViewKind),
    /// Shows a view in the state that the URL keys describe.
    ShowViewWith(&'static ViewKind, ViewKeys),
    /// An action of the current view's own type.
    View(Rc<dyn Any>),
    ToggleFold(RowIndex),
    ToggleFoldAtCursor,
    FoldAll,
    UnfoldAll,
    ClearExcerpt,
    SetOptions(DisplayOptions),
    SetQuery(String),
    SetMatches {
        matches: Rc<[Match]>,
        is_complete: bool,
    },
}

impl PaneAction {
    /// Whether the action navigates, so that Back undoes it and the view gets the focus.
    pub fn is_jump(&self) -> bool {
        use PaneAction::*;
        matches!(
            self,
            StepUse(_) | GoToDefinition | GoToId(_) | GoToRow(_) | GoToUse(_) | ShowView(_) | ShowViewWith(..)
        )
    }
}

impl Pane {
    pub fn apply_action(&mut self, action: PaneAction) {
        match action {
            PaneAction::SelectId { id, row_index } => {
                if let Some(row_index) = row_index {
                    self.set_cursor(self.rows.get_row(row_index), false);
                }
                self.select_id(id);
            }
            PaneAction::SelectMember { member, keeps_id } => self.select_member(member, keeps_id),
            PaneAction::SelectInstruction { instruction_index, id } => {
                self.select_row(Row::first_line(instruction_index), false);
                id.into_iter().for_each(|id| self.select_id(id));
            }
            PaneAction::SelectRow { row_index, extends_range } => {
                self.select_row(self.rows.get_row(row_index), extends_range)
            }
            PaneAction::SelectRows { anchor_index, cursor_index } => {
                let cursor = self.rows.get_row(cursor_index);
                (self.anchor, self.cursor) = (Some(self.rows.get_row(anchor_index)), Some(cursor));
                self.scroll.set_top_near(self.scroll.top(), self.rows.find_nearest_index(cursor));
            }
            PaneAction::SelectAll => {
                (self.anchor, self.cursor) =
                    (Some(self.rows.get_row(RowIndex::ZERO)), Some(self.rows.get_row(RowIndex::MAX)))
            }
            PaneAction::SelectEntryPoint(index) => self.entry_point_index = index,
            PaneAction::ClearSelection => (self.selection, self.anchor) = (None, None),
            PaneAction::MoveCursor { motion, extends_range } => self.move_cursor(motion, extends_range),
            PaneAction::StepId(direction) => self.step_id(direction),
            PaneAction::StepUse(direction) => self.step_use(direction),
            PaneAction::StepMatch(direction) => self.step_match(direction),
            PaneAction::StepChange(direction) => self.step_change(direction),
            PaneAction::GoToDefinition => self.go_to_definition(),
            PaneAction::GoToId(id) => {
                self.select_id(id);
                self.go_to_definition();
            }
            PaneAction::GoToRow(row) => {
                self.jump_to_row(row);
                self.select_row(row, false);
            }
            PaneAction::GoToUse(instruction_index) => self.jump_to_row(Row::first_line(instruction_index)),
            PaneAction::Restore(state) => self.restore_navigation_state(state),
            PaneAction::ShowView(kind) => self.show_view(kind),
            PaneAction::ShowViewWith(kind, view_keys) => {
                self.show_view(kind);
                self.read_view_keys(&view_keys);
            }
            PaneAction::View(action) => self.change_view(self.view_kind, |view, _| view.apply_action(&*action)),
            PaneAction::ToggleFold(row_index) => self.apply_fold(FoldAction::Toggle(self.rows.get_row(row_index))),
            PaneAction::ToggleFoldAtCursor => {
                self.cursor.into_iter().for_each(|row| self.apply_fold(FoldAction::ToggleEnclosing(row)))
            }
            PaneAction::FoldAll => self.apply_fold(FoldAction::FoldAll),
            PaneAction::UnfoldAll => self.apply_fold(FoldAction::UnfoldAll),
            PaneAction::ClearExcerpt => self.excerpt = None,
            PaneAction::SetOptions(options) => self.options = options,
            PaneAction::SetQuery(text) => self.set_query(&text),
            PaneAction::SetMatches { matches, is_complete } => self.set_matches(matches, is_complete),
        }
        self.refresh();
    }

    /// Whether `action` can be applied without replacing the view with the disassembly.
    pub fn can_apply_in_view(&self, action: &PaneAction) -> bool {
        let target_index = match *action {
            PaneAction::GoToId(id) => self.document.module().get_definition(id).map(|definition| definition.index),
            PaneAction::GoToDefinition => self.selection.as_ref().and_then(|selection| selection.instruction_index),
            PaneAction::GoToRow(row) => row.instruction(),
            PaneAction::GoToUse(instruction_index) => Some(instruction_index),
            PaneAction::StepUse(_) => None,
            _ => return true,
        };
        target_index.map_or(self.view_kind.category == ViewCategory::Text, |index| self.can_show(index))
    }
}
