//! Panes, what links them, and their state in URLs.

mod action;
mod pane;
mod panes;
mod state;
mod url_fragment;

pub use action::{Checkpoint, Effects, NavigationTarget, PaneId, WorkspaceAction};
pub use pane::{Motion, NavigationState, Pane, PaneAction, RenderedRow, ScrollMarks, ScrollRequest, Viewport};
pub use panes::Workspace;
pub use state::{PaneState, WorkspaceState};
pub use url_fragment::{Theme, UrlFragment};
