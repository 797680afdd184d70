//! Joins lines that were wrapped at a fixed width. Each function returns `None` if it joins none.

use std::ops::RangeInclusive;

use crate::import::disassembly::{has_opcode, is_disassembly_line, would_overflow};

use crate::lines::split_lines;

/// The line widths, in bytes, that are considered. Mail servers wrap at 998.
const WRAP_WIDTHS: RangeInclusive<usize> = 16..=4096;

/// `get_separator` gets each line and the one before it, and returns what replaces the line feed between them.
fn join_lines(text: &[u8], mut get_separator: impl FnMut(&[u8], &[u8]) -> Option<&'static [u8]>) -> Option<Vec<u8>> {
    let (mut joined, mut copied_end, mut previous) = (Vec::new(), 0, &text[..0]);
    for (start, line) in split_lines(text) {
        if let Some(separator) = get_separator(previous, line).filter(|_| !previous.is_empty() && !line.is_empty()) {
            joined.extend_from_slice(&text[copied_end..start - 1]);
            joined.extend_from_slice(separator);
            copied_end = start;
        }
        previous = line;
    }
    if copied_end == 0 {
        return None;
    }
    joined.extend_from_slice(&text[copied_end..]);
    Some(joined)
}

/// Text that is joined to a comment would be lost, but a disassembly's header is a comment.
fn ends_in_comment(line: &[u8]) -> bool {
    let contains = |needle: &str| memchr::memmem::find(line, needle.as_bytes()).is_some();
    (contains("// ") || contains(" ; ") || line.starts_with(b";")) && !contains("Generat")
}

/// Removes line wraps in the middle of a token, as made by `fold` or a terminal.
pub fn join_hard_wraps(text: &[u8]) -> Option<Vec<u8>> {
    let mut line_counts = vec![0isize; WRAP_WIDTHS.end() + 2];
    for (_, line) in split_lines(text) {
        line_counts[line.len().min(WRAP_WIDTHS.end() + 1)] += 1;
    }
    // The best width is the length of many lines, and is exceeded by few.
    let mut longer_count = line_counts[WRAP_WIDTHS.end() + 1];
    let scores = WRAP_WIDTHS.rev().filter(|width| line_counts[*width] > 0).map(|width| {
        longer_count += line_counts[width];
        (3 * line_counts[width] - 2 * longer_count, width)
    });
    let (_, width) = scores.max()?;
    let is_wrap = |previous: &[u8], line: &[u8]| {
        previous.len() == width && !ends_in_comment(previous) && !is_disassembly_line(line)
    };
    join_lines(text, |previous, line| is_wrap(previous, line).then_some(b""))
}

/// Removes line wraps between the operands of a disassembly. The other formats ignore line breaks between tokens.
pub fn join_word_wraps(text: &[u8]) -> Option<Vec<u8>> {
    let mut width = 0;
    for (_, line) in split_lines(text) {
        if line.len() > width && WRAP_WIDTHS.contains(&line.len()) && is_disassembly_line(line) {
            width = line.len();
        }
    }
    let mut is_continuation = false;
    let get_separator = |previous: &[u8], line: &[u8]| {
        is_continuation = would_overflow(previous, line, width)
            && (is_continuation || has_opcode(previous))
            && !ends_in_comment(previous)
            && !is_disassembly_line(line);
        is_continuation.then_some(if previous.ends_with(b" ") { &b""[..] } else { b" " })
    };
    if width == 0 { None } else { join_lines(text, get_separator) }
}
