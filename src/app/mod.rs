//! The page's state as plain data, which is tested without a browser.
//!
//! A [`workspace::Workspace`] shows [`project::Document`]s in panes. Each pane shows one of the [`views`]. Long work is
//! described by [`tasks::Request`]s, which the page passes to an [`executor::Executor`] in a worker.

pub mod executor;
pub mod format;
pub mod inspector;
pub mod options;
pub mod project;
pub mod selection;
pub mod share;
pub mod table;
pub mod tasks;
pub mod text;
pub mod tree;
pub mod views;
pub mod workspace;
