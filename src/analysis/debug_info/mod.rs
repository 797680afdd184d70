//! Source-level debug information: the source files, and the source line of each instruction.

mod source_files;
mod sources;

pub use source_files::SourceFile;
pub use sources::{DebugLocation, Sources};
