//! Extracts SPIR-V modules from an input in any supported format. The format is detected from the content, never from
//! a file name.
//!
//! Each format has an importer in its own file. An importer decodes one layer and passes the result back to format
//! detection, so formats can nest.

mod ansi;
mod array;
mod attempt;
mod base64;
mod binary;
mod byte_search;
mod byte_string;
mod context;
mod detect;
mod digits;
mod disassembly;
mod dump;
mod encoding;
mod error;
mod format;
mod gutter;
mod gzip;
mod hex;
mod input;
mod integer;
mod markdown;
mod output;
mod payload;
mod permalink;
mod raw_string;
mod scanner;
mod separators;
mod signature;
mod string_literal;
mod transport;
mod unsupported;
mod zip;

pub use error::{ImportError, UnreadableMember};
pub use format::InputFormat;
pub use input::{InputBuffer, import_modules};
pub use output::{ImportOutput, ImportedModule, SkippedLines};
pub use unsupported::UnsupportedFormat;
