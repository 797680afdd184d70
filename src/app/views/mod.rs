//! The views that a pane can show. Each has a directory that defines a `VIEW`, and a line in the list below.

pub mod binary;
pub mod diff;
pub mod disassembly;
pub mod graph;
pub mod interface;
pub mod layouts;
pub mod pseudocode;
pub mod source;
pub mod summary;
mod view;

pub use view::{Export, FoldAction, View, ViewCategory, ViewContext, ViewKeys, ViewKind};

use super::tasks::TaskRunner;

/// Views and tasks go in separate lists, so that the page links no task and the worker links no view.
macro_rules! register_views {
    ($($view:ident $([$($task:ident),*])?,)*) => {
        /// In the order of a pane's tabs.
        pub static VIEWS: &[&ViewKind] = &[$(&$view::VIEW),*];
        pub(super) static VIEW_TASKS: &[TaskRunner] = &[$($($(TaskRunner::new::<$view::$task>(),)*)?)*];
    };
}

register_views! {
    diff,
    disassembly,
    pseudocode [Decompile, ExportPseudocode],
    source [ListSourceRows],
    binary,
    graph [LayOutGraph, ExportSvg],
    interface,
    layouts,
    summary,
}
