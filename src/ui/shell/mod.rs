//! The root component, and everything around the views.

mod chrome;
mod diff_bar;
mod editing;
mod editor;
mod embedding;
mod export;
mod file_input;
mod find_bar;
mod hover_highlight;
mod keyboard;
mod navigator;
mod pane_container;
mod persistence;
mod pointer;
mod recent;
mod render;
mod root;
mod scheduler;
mod session;
mod start_page;
mod top_bar;
mod warm_up;
mod workspace;

pub use root::App;
pub use warm_up::warm_up_page;
