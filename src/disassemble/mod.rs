//! Disassembly in the style of spirv-dis or of `glslang -H`, as tokens written to a sink.

mod chunks;
mod comments;
mod document;
pub mod glslang;
mod options;
mod partition;
mod printer;
mod raw;
mod sink;
mod terminal;
pub mod words;

pub use chunks::{ChunkWriter, flush_if_full};
pub use document::write;
pub use options::{Options, STANDARD_INDENT};
pub use partition::Partition;
pub use printer::{Margin, Printer};
pub use sink::{Sink, SpanSink, Token};
pub use terminal::{AnsiSink, SanitizingSink, escape_control_characters, is_control};

use crate::analysis::Analysis;

/// Returns the disassembly of the module of `analysis`. Invalid UTF-8 becomes U+FFFD.
pub fn to_string(analysis: &Analysis, options: Options) -> String {
    let mut text = Vec::new();
    let Ok(()) = write::<Vec<u8>, !>(analysis, options, &mut |chunk| {
        text.extend_from_slice(chunk);
        Ok(())
    });
    String::from_utf8_lossy_owned(text)
}
