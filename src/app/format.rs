//! Formats numbers and markup for the user.

use crate::disassemble::escape_control_characters;

/// Formats `number` with thousands separators, such as "1,024".
pub fn format_integer(number: impl itoa::Integer) -> String {
    let mut text = itoa::Buffer::new().format(number).to_string();
    (1..text.len()).rev().skip(2).step_by(3).for_each(|offset| text.insert(offset, ','));
    text
}

/// Formats `count` with the singular or plural of `noun`, such as "1 use" or "1,024 uses".
pub fn format_count(count: impl itoa::Integer, noun: &str) -> String {
    let count = format_integer(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Escapes `text` for an element or a quoted attribute of HTML or SVG.
pub fn escape_markup(text: &str) -> String {
    let text = escape_control_characters(text.as_bytes(), &[]).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}
