//! Restores the ASCII characters that web pages and word processors replace with typographic ones.

use std::borrow::Cow;

use crate::import::byte_search::replace_all;
use crate::import::transport::decode_entities;
use crate::lines::get_first_line;

const SUBSTITUTIONS: [(&str, &str); 14] = [
    ("\u{a0}", " "),
    ("\u{2002}", " "),
    ("\u{2003}", " "),
    ("\u{2007}", " "),
    ("\u{2009}", " "),
    ("\u{202f}", " "),
    ("\u{200b}", ""),
    ("\u{feff}", ""),
    ("\u{201c}", "\""),
    ("\u{201d}", "\""),
    ("\u{2019}", "'"),
    ("\u{2212}", "-"),
    ("&nbsp;", " "),
    // Markdown escapes underscores.
    ("\\_", "_"),
];

/// Applies each substitution whose character occurs before the first quote of some line. Otherwise the character may be
/// part of a string operand.
pub fn normalize_characters(text: &[u8]) -> Cow<'_, [u8]> {
    let substitutions = SUBSTITUTIONS.iter().filter(|(needle, _)| is_outside_strings(text, needle));
    let has_entities = is_outside_strings(text, "&quot;") || is_outside_strings(text, "&#34;");
    let mut normalized = Cow::from(text);
    for (needle, replacement) in substitutions {
        normalized = replace_all(&normalized, needle.as_bytes(), replacement.as_bytes()).into();
    }
    if has_entities { decode_entities(&normalized).map_or(normalized, Cow::from) } else { normalized }
}

fn is_outside_strings(text: &[u8], needle: &str) -> bool {
    let (finder, mut search_start) = (memchr::memmem::Finder::new(needle), 0);
    while let Some(distance) = finder.find(&text[search_start..]) {
        let offset = search_start + distance;
        if memchr::memrchr2(b'"', b'\n', &text[..offset]).is_none_or(|before| text[before] == b'\n') {
            return true;
        }
        search_start = offset + get_first_line(&text[offset..]).len();
    }
    false
}
