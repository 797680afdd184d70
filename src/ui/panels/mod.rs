//! The panels around the panes, which show the active pane's document and selection.

mod diagnostics;
mod inspector;
mod outline;
mod preview;
mod uses;

pub use diagnostics::{DiagnosticsPanel, render_diagnostic, summarize_diagnostics};
pub use inspector::Inspector;
pub use outline::OutlinePanel;
pub use preview::Preview;
