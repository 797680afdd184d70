//! Encodings that replace characters with escape sequences. Each decoder returns `None` if it does not apply.

use crate::assemble::glslang::VERSION_PREFIX;
use crate::import::byte_search::{contains, replace_all};
use crate::import::gutter;
use crate::import::separators::LINE_BREAK_TAGS;
use crate::import::string_literal::append_escape;
use crate::number::parse_digits;

const NAMED_ENTITIES: [(&str, char); 11] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("plus", '+'),
    ("sol", '/'),
    ("equals", '='),
    ("comma", ','),
    ("percnt", '%'),
];
const MAX_ENTITY_LENGTH: usize = 10;
const MIN_SOFT_BREAK_COLUMN: usize = 68;

/// The decoded text, and how many markers did and did not start an escape.
struct Decoded {
    text: Vec<u8>,
    escape_count: usize,
    literal_count: usize,
}

/// `decode` gets the text after each `marker`, and returns the length of the escape that it has appended.
fn replace_escapes(text: &[u8], marker: u8, decode: fn(&[u8], &mut Vec<u8>) -> Option<usize>) -> Option<Decoded> {
    let (mut decoded, mut copied_end) = (Decoded { text: Vec::new(), escape_count: 0, literal_count: 0 }, 0);
    let mut replacement = Vec::new();
    for start in memchr::memchr_iter(marker, text) {
        // This marker is part of the previous escape.
        if start < copied_end {
            continue;
        }
        let Some(length) = decode(&text[start + 1..], &mut replacement) else {
            decoded.literal_count += 1;
            continue;
        };
        decoded.text.extend_from_slice(&text[copied_end..start]);
        decoded.text.append(&mut replacement);
        decoded.escape_count += 1;
        copied_end = start + 1 + length;
    }
    if decoded.escape_count == 0 {
        return None;
    }
    decoded.text.extend_from_slice(&text[copied_end..]);
    Some(decoded)
}

fn append_hex_pair(text: &[u8], output: &mut Vec<u8>) -> Option<usize> {
    output.push(parse_digits(text.get(..2)?, 16)? as u8);
    Some(2)
}

pub fn decode_quoted_printable(text: &[u8]) -> Option<Vec<u8>> {
    let decode = |text: &[u8], output: &mut Vec<u8>| match text {
        [b'\n', ..] => Some(1),
        _ => append_hex_pair(text, output),
    };
    // The padding of base64 also ends a line with an equals sign, but rarely a full one.
    let has_soft_break = memchr::memmem::find_iter(text, b"=\n")
        .any(|offset| gutter::get_line_prefix(text, offset).len() >= MIN_SOFT_BREAK_COLUMN);
    if !has_soft_break && !contains(text, b"=3D") {
        return None;
    }
    // Only mail headers have literal equals signs.
    let decoded = replace_escapes(text, b'=', decode)?;
    (decoded.escape_count > decoded.literal_count).then_some(decoded.text)
}

pub fn decode_entities(text: &[u8]) -> Option<Vec<u8>> {
    let decode = |text: &[u8], output: &mut Vec<u8>| {
        let name = &text[..text.iter().take(MAX_ENTITY_LENGTH).position(|byte| *byte == b';')?];
        let character = match name {
            [b'#', b'x' | b'X', digits @ ..] => char::from_u32(parse_digits(digits, 16)? as u32)?,
            [b'#', digits @ ..] => char::from_u32(parse_digits(digits, 10)? as u32)?,
            _ => NAMED_ENTITIES.iter().find(|(entity_name, _)| entity_name.as_bytes() == name)?.1,
        };
        output.extend(character.encode_utf8(&mut [0; 4]).bytes());
        Some(name.len() + 1)
    };
    Some(replace_escapes(text, b'&', decode)?.text)
}

/// Replaces no-break spaces and `<br>` tags, which a web page uses to keep the layout of a text.
pub fn decode_html_whitespace(text: &[u8]) -> Option<Vec<u8>> {
    let mut decoded = None::<Vec<u8>>;
    let [tag, alternative_tags @ ..] = LINE_BREAK_TAGS;
    let replacements = alternative_tags.map(|alternative| (alternative, tag)).into_iter();
    for (needle, replacement) in replacements.chain([("\u{a0}", " "), ("<br>\n", "\n"), (tag, "\n")]) {
        let current = decoded.as_deref().unwrap_or(text);
        if contains(current, needle.as_bytes()) {
            decoded = Some(replace_all(current, needle.as_bytes(), replacement.as_bytes()));
        }
    }
    decoded
}

/// In a disassembly, `%20` is an ID and a backslash belongs to a string operand.
fn has_plain_disassembly(text: &[u8]) -> bool {
    contains(text, b"= Op") || contains(text, VERSION_PREFIX.as_bytes())
}

pub fn decode_percent(text: &[u8]) -> Option<Vec<u8>> {
    if has_plain_disassembly(text) || contains(text, b" %") && contains(text, b"Op") && !contains(text, b"%0A") {
        return None;
    }
    Some(replace_escapes(text, b'%', append_hex_pair)?.text)
}

pub fn decode_backslashes(text: &[u8]) -> Option<Vec<u8>> {
    if has_plain_disassembly(text) {
        return None;
    }
    let decoded = replace_escapes(text, b'\\', append_escape)?.text;
    // Escaped zero bytes belong to a byte string, which has its own importer.
    (!contains(&decoded, b"\0")).then_some(decoded)
}
