//! The state of the side panels, the dialog, the notice and the focus.

use spvscope::app::workspace::{PaneAction, Workspace};

use crate::message::{DialogKind, Notice, Panel};
use crate::platform::{dom, host};

/// The width in pixels that two panes and both panels need.
const MIN_WIDTH_FOR_ALL: f64 = 1900.0;

#[derive(Default)]
pub struct Chrome {
    pub panels: Panels,
    pub dialog: Option<DialogKind>,
    pub notice: Option<Notice>,
    /// Keys the notice's element, so that a repeated notice appears again.
    pub notice_count: u32,
    /// Set until the active view has rendered and taken the focus.
    pub should_focus_view: bool,
    /// Whether `should_focus_view` has outlasted a render, because the view was loading.
    pub has_deferred_focus: bool,
}

impl Chrome {
    pub fn set_notice(&mut self, notice: Option<Notice>) {
        (self.notice, self.notice_count) = (notice, self.notice_count + 1);
    }

    pub fn show_error(&mut self, title: String, detail: String) {
        self.set_notice(Some(Notice::Error { title, detail }));
    }
}

/// Whether each [`Panel`] is open.
#[derive(Clone, Copy)]
pub struct Panels([bool; 2]);

impl Default for Panels {
    fn default() -> Self {
        Self([!dom::is_narrow_window() && !host::is_embedded(); 2])
    }
}

impl Panels {
    pub fn is_open(self, panel: Panel) -> bool {
        self.0[panel as usize]
    }

    pub fn toggle(&mut self, panel: Panel) {
        self.0[panel as usize].toggle();
    }

    /// Closes the panels when a split needs their width, and restores the default when the split ends.
    pub fn fit_split(&mut self, was_split: bool, is_split: bool) {
        match (was_split, is_split) {
            (false, true) if dom::get_window_size().0 < MIN_WIDTH_FOR_ALL => self.0 = [false; 2],
            (true, false) => *self = Self::default(),
            _ => {}
        }
    }

    /// Opens the inspector for an ID that a URL has selected.
    pub fn show_restored_selection(&mut self, workspace: &Workspace) {
        self.0[Panel::Inspector as usize] |=
            workspace.panes.len() == 1 && workspace.active_pane().selected_id().is_some() && !host::is_embedded();
    }

    /// A click on an ID opens the inspector, and a jump closes the outline if that covers the view.
    pub fn react_to_action(&mut self, action: &PaneAction) {
        match action {
            PaneAction::SelectId { .. }
            | PaneAction::SelectMember { .. }
            | PaneAction::SelectInstruction { id: Some(_), .. } => self.0[Panel::Inspector as usize] = true,
            _ if action.is_jump() && dom::is_narrow_window() => self.0[Panel::Outline as usize] = false,
            _ => {}
        }
    }
}
