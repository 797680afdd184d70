//! C++ and Rust raw strings and Python triple-quoted strings, in which tests embed assembly.

use super::context::{ImportContext, ImportResult};
use super::format::InputFormat;
use crate::assemble::InputText;

/// The maximum delimiter length that C++ allows.
const MAX_DELIMITER_LENGTH: usize = 16;

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let (mut content_ranges, mut offset) = (Vec::new(), 0);
    while let Some(distance) = memchr::memchr(b'"', &text.bytes[offset..]) {
        let quote_offset = offset + distance;
        offset = quote_offset + 1;
        let Some((start, closing_delimiter)) = parse_opening_delimiter(text.bytes, quote_offset) else { continue };
        let Some(length) = memchr::memmem::find(&text.bytes[start..], &closing_delimiter) else { break };
        content_ranges.push(start..start + length);
        offset = start + length + closing_delimiter.len();
    }
    context.import_ranges(InputFormat::RawString, text, content_ranges)
}

/// If the quote at `quote_offset` opens a raw string, returns the offset of its content and its closing delimiter.
fn parse_opening_delimiter(text: &[u8], quote_offset: usize) -> Option<(usize, Vec<u8>)> {
    let (before, after) = (&text[..quote_offset], &text[quote_offset + 1..]);
    let hash_count = before.iter().rev().take(MAX_DELIMITER_LENGTH).take_while(|byte| **byte == b'#').count();
    let is_prefix = |length: usize, letter: u8| match before[..before.len() - length] {
        [.., previous, last] => last == letter && !previous.is_ascii_alphanumeric() && previous != b'"',
        _ => false,
    };
    if after.starts_with(b"\"\"") {
        Some((quote_offset + 3, b"\"\"\"".to_vec()))
    } else if hash_count > 0 && is_prefix(hash_count, b'r') {
        Some((quote_offset + 1, [b"\"", &before[quote_offset - hash_count..]].concat()))
    } else if is_prefix(0, b'R') || before == b"R" {
        let length = after
            .iter()
            .take(MAX_DELIMITER_LENGTH + 1)
            .position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')?;
        (after[length] == b'(').then(|| (quote_offset + length + 2, [b")", &after[..length], b"\""].concat()))
    } else {
        None
    }
}
