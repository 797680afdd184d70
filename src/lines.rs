//! Line utilities for text that is stored as bytes, because a module's strings need not be valid UTF-8.

use std::borrow::Cow;

/// Returns the byte offset and the content of each line of `text`, without its line feed.
pub fn split_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| (start, &text[std::mem::replace(&mut start, end + 1)..end]))
}

/// Returns `text` up to its first line feed.
#[inline]
pub fn get_first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())]
}

pub fn count_line_feeds(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Returns the number of UTF-8 characters in `text`.
pub fn count_columns(text: &[u8]) -> usize {
    text.iter().filter(|byte| **byte & 0xC0 != 0x80).count()
}

/// Removes the byte order mark from `bytes`, and converts UTF-16 to UTF-8. Text without a mark is returned unchanged.
///
/// A general decoding library would add its tables for every other encoding to the WebAssembly binary.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (code_units, is_big_endian) = match bytes {
        [0xFF, 0xFE, code_units @ ..] => (code_units.as_chunks().0, false),
        [0xFE, 0xFF, code_units @ ..] => (code_units.as_chunks().0, true),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => return text.into(),
    };
    let read_code_unit =
        |pair: &[u8; 2]| if is_big_endian { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) };
    let characters = char::decode_utf16(code_units.iter().map(read_code_unit));
    let mut text = String::with_capacity(code_units.len());
    text.extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
    text.into_bytes().into()
}
