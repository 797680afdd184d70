//! One view of one document, with a cursor, a selection and a scroll position. Nothing here knows a view's own state.

mod action;
mod find;
mod linking;
mod navigation;
mod render;
mod scroll;
mod state;
mod url;

pub use action::PaneAction;
pub use navigation::{Motion, NavigationState};
pub use render::{RenderedRow, ScrollMarks};
pub use scroll::{ScrollRequest, Viewport};
pub use state::Pane;
