//! The text that may separate two data tokens: whitespace, quotes and concatenation operators.

use super::gutter;

/// The spellings of the HTML line break element.
pub const LINE_BREAK_TAGS: [&str; 3] = ["<br>", "<br/>", "<br />"];

pub fn is_quote(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Returns the length of the whitespace, table border, line continuation or HTML line break that starts `text`.
///
/// The HTML transport decoder also replaces no-break spaces and `<br>`, but it only runs after an import has failed,
/// and it would alter the contents of byte strings.
#[inline]
pub fn measure_blank(text: &[u8]) -> Option<usize> {
    match text {
        [b' ' | b'\t' | b'\r' | b'|', ..] | [b'\\', b'\n', ..] => Some(1),
        // The no-break space, the zero-width space and the box-drawing bar.
        [0xC2, 0xA0, ..] => Some(2),
        [0xE2, 0x80, 0x8B, ..] | [0xE2, 0x94, 0x82, ..] => Some(3),
        [b'<', ..] => {
            LINE_BREAK_TAGS.iter().chain(&["<wbr>"]).find(|tag| text.starts_with(tag.as_bytes())).map(|tag| tag.len())
        }
        _ => None,
    }
}

/// Returns the length of the concatenation operator or string prefix at `offset`, which may separate string literals.
pub fn measure_concatenation(text: &[u8], offset: usize) -> Option<usize> {
    let rest = &text[offset..text.len().min(offset + crate::limits::MAX_GUTTER_BYTES)];
    let measure_prefix = |text: &[u8]| {
        ["b", "br", "c", "r", "u8", "@"].iter().find_map(|prefix| match text.strip_prefix(prefix.as_bytes())? {
            [quote, next, ..] if is_quote(quote) && !b"\n,;)]} ".contains(next) => Some(prefix.len()),
            _ => None,
        })
    };
    let operator_length = rest.iter().take(2).take_while(|byte| b"+.&<~_=".contains(byte)).count();
    if operator_length == 0 {
        return measure_prefix(rest);
    }
    let after = &rest[operator_length..];
    let after = &after[after.iter().take_while(|byte| **byte == b' ').count()..];
    let is_operator = match after.first() {
        Some(b'\n') => gutter::get_line_prefix(text, offset).trim_ascii_end().last().is_some_and(is_quote),
        next => next.is_some_and(is_quote) || measure_prefix(after).is_some(),
    };
    is_operator.then_some(operator_length)
}

/// Returns the length of the whitespace, quote or concatenation operator at `offset`.
#[inline]
pub fn measure_separator(text: &[u8], offset: usize) -> Option<usize> {
    measure_blank(&text[offset..])
        .or(is_quote(&text[offset]).then_some(1))
        .or_else(|| measure_concatenation(text, offset))
}

/// Returns the runs of ASCII letters and digits in `text`.
pub fn split_alphanumeric(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}
