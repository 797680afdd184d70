//! The content of dialogs.

mod copy_field;
mod example_source;
mod go_to;
mod saved_page;
mod share;
mod skipped_lines;

pub use example_source::ExampleSource;
pub use go_to::GoTo;
pub use share::Share;
pub use skipped_lines::render_skipped_lines;
