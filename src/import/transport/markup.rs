//! Encodings that add a marker to each line. Each decoder keeps the line count, or returns `None` if it does not apply.

use crate::import::byte_search::contains;
use crate::import::markdown::parse_fence;
use crate::lines::split_lines;

/// Applies `edit` to each line of `text`. Returns `None` if it shortens no line.
fn edit_lines(text: &[u8], mut edit: impl FnMut(&[u8]) -> &[u8]) -> Option<Vec<u8>> {
    let mut edited = Vec::with_capacity(text.len() + 1);
    for (_, line) in split_lines(text) {
        edited.extend_from_slice(edit(line));
        edited.push(b'\n');
    }
    edited.pop();
    (edited.len() < text.len()).then_some(edited)
}

pub fn strip_mail_quotes(text: &[u8]) -> Option<Vec<u8>> {
    fn strip(mut line: &[u8]) -> &[u8] {
        while let [b'>', rest @ ..] = line {
            line = rest.trim_prefix(b" ");
        }
        line
    }
    if contains(text, b"\n>") { edit_lines(text, strip) } else { None }
}

/// Reads the new side of a unified diff.
pub fn extract_new_side(text: &[u8]) -> Option<Vec<u8>> {
    if !contains(text, b"\n+") {
        return None;
    }
    let (mut signed_count, mut unsigned_count) = (0, 0);
    let new_side = edit_lines(text, |line| {
        let (is_signed, content) = match line {
            [] | [b'-', ..] => (true, &line[..0]),
            [b'+' | b' ', content @ ..] => (true, content),
            _ => (false, line),
        };
        *if is_signed { &mut signed_count } else { &mut unsigned_count } += 1;
        content
    });
    // Base64 has a sign at the start of a few lines.
    new_side.filter(|_| signed_count > unsigned_count)
}

/// Removes the backticks around each line, and the fences between the parts of a message that was split.
pub fn strip_code_markers(text: &[u8]) -> Option<Vec<u8>> {
    fn strip(line: &[u8]) -> &[u8] {
        match line.trim_ascii() {
            _ if parse_fence(line).is_some() => &[],
            [b'`', b'`', content @ .., b'`', b'`'] | [b'`', content @ .., b'`'] => content,
            _ => line,
        }
    }
    if contains(text, b"`") { edit_lines(text, strip) } else { None }
}
