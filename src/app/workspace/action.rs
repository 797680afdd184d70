//! The inputs and outputs of a workspace's update.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{NavigationState, PaneAction, WorkspaceState};
use crate::app::project::{Document, DocumentId};
use crate::app::tasks::{Output, Request, Unavailable};
use crate::reflect::Specialization;

/// A pane's index from the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PaneId(pub usize);

impl PaneId {
    pub const FIRST: Self = Self(0);

    /// Panes are paired from the left, and a pair of different documents is compared.
    pub fn neighbor(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone)]
pub enum WorkspaceAction {
    Pane(PaneId, PaneAction),
    /// The user has scrolled the pane.
    Scroll(PaneId),
    Focus(PaneId),
    /// Adds a pane beside the active one, or closes the one that is there.
    ToggleSplit,
    Close(PaneId),
    SetLinked(bool),
    /// Shows a document in the pane, and compares it with the primary document in the neighboring pane.
    Compare(PaneId, Rc<Document>),
    /// Shows one of the workspace's documents in the pane.
    ShowDocument(PaneId, Rc<Document>),
    /// Swaps the active pane with its neighbor.
    Swap,
    Specialize(Rc<Document>, Specialization),
    /// Supplies the text of source files, by file index.
    AddSourceTexts(Rc<Document>, BTreeMap<u32, Rc<str>>),
    FinishRequest(Request, Result<Output, Unavailable>),
    /// Repeats the requests that were cancelled or that failed.
    Retry,
}

/// What the page must do after an update.
#[derive(Default)]
pub struct Effects {
    /// The position before a jump, for which a history entry is added.
    pub jump_origin: Option<Checkpoint>,
    pub should_focus_view: bool,
    pub should_update_url: bool,
}

/// A workspace's position, in both forms that a history entry holds.
#[derive(Clone)]
pub struct Checkpoint {
    pub target: NavigationTarget,
    pub state: WorkspaceState,
}

/// What Back and Forward restore while the panes exist.
#[derive(Clone, Debug, PartialEq)]
pub struct NavigationTarget {
    pub pane_id: PaneId,
    pub document_id: DocumentId,
    pub state: NavigationState,
}
