//! Normalizes the character encoding and line endings of a text file.

use std::borrow::Cow;

use super::byte_search::replace_all;
use crate::lines::decode_text;

/// Converts `bytes` to UTF-8 with LF line endings. Returns `None` for binary data.
pub fn normalize_text(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    let text = decode_text(bytes);
    // A single NUL byte may be the terminator of a C string.
    if memchr::memchr_iter(0, &text[..text.len().min(1024)]).count() > 1 {
        return None;
    }
    // The first line determines the line ending. If it is LF, any CR is part of a string operand.
    let line_ending: &[u8] = match memchr::memchr2(b'\r', b'\n', &text).map(|offset| &text[offset..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', rest @ ..]) if memchr::memchr(b'\n', rest).is_none() => b"\r",
        _ => return Some(text),
    };
    Some(replace_all(&text, line_ending, b"\n").into())
}
