//! String literals that contain text, as in C, Python and JSON logs. Adjacent or concatenated literals are one string.

use super::byte_search;
use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::separators::measure_concatenation;
use crate::assemble::InputText;
use crate::lines::{count_line_feeds, get_first_line};
use crate::number::parse_digits;

pub enum Escape {
    Byte(u8),
    Character(char),
    LineContinuation,
}

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let (bytes, mut offset, mut content, mut is_found) = (text.bytes, 0, Vec::new(), false);
    while let Some(quote) = find_quote(&bytes[offset..]) {
        content.clear();
        let mut next_start = Some(offset + quote);
        while let Some(start) = next_start {
            offset = bytes.len() - unescape_literal(&bytes[start..], &mut content).len();
            next_start = find_concatenated_literal(bytes, offset, content.ends_with(b"\n"))
                .filter(|_| bytes[offset - 1] != b'\n');
        }
        // A single-line string is more likely a comment about an instruction, or a string operand.
        let has_nested_lines = content.contains(&b'"') && byte_search::contains(&content, b"\\n");
        if !(content.trim_ascii().contains(&b'\n') || has_nested_lines)
            || !context.import_nested(InputFormat::StringLiteral, |context| context.import_bytes(&content))?
        {
            continue;
        }
        is_found = true;
        if bytes[offset - 1] == b'\n' && byte_search::contains(&bytes[offset..], b"\\n") {
            let line = text.first_line + count_line_feeds(&bytes[..offset - 1]);
            let reason = format!("the string is not closed on line {line}, and more escaped lines follow");
            return Err(ImportError::Malformed { format: InputFormat::StringLiteral, reason });
        }
    }
    Ok(is_found)
}

/// Returns the offset of the literal that is concatenated to the one that ends at `start`. `allows_comma` accepts a
/// comma before a literal that is a whole line.
fn find_concatenated_literal(text: &[u8], start: usize, allows_comma: bool) -> Option<usize> {
    let (text, mut offset) = (&text[..text.len().min(start + crate::limits::MAX_ROW_BYTES)], start);
    let mut has_comma = false;
    loop {
        offset += match &text[offset..] {
            [] => return None,
            // After a comma, a literal on the same line is the next key or argument.
            [b'"' | b'\'', ..] => return (!has_comma || is_whole_line(&text[offset..])).then_some(offset),
            [b',', ..] if allows_comma && !std::mem::replace(&mut has_comma, true) => 1,
            [..=b' ' | b'\\' | b'|', ..] => 1,
            rest @ ([b'/', b'/', ..] | [b'#', b' ', ..]) => get_first_line(rest).len(),
            _ => measure_concatenation(text, offset)?,
        };
    }
}

/// Whether the first line of `text` ends with an escaped line feed, a quote and optional punctuation.
fn is_whole_line(text: &[u8]) -> bool {
    let line = get_first_line(text);
    let line = &line[..line.iter().rposition(|byte| !b" ,;)]}".contains(byte)).map_or(0, |index| index + 1)];
    matches!(line, [.., b'\\', b'n', b'"' | b'\'']) && memchr::memmem::find(line, b"\":").is_none()
}

pub fn find_quote(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'"', b'\'', text)
}

/// Appends the content of the string that starts the text, and returns what follows it. A line feed terminates a string.
fn unescape_literal<'a>(text: &'a [u8], content: &mut Vec<u8>) -> &'a [u8] {
    let (quote, mut rest) = (text[0], &text[1..]);
    loop {
        let plain_length = memchr::memchr3(quote, b'\\', b'\n', rest).unwrap_or(rest.len());
        content.extend_from_slice(&rest[..plain_length]);
        let [b'\\', after @ ..] = &rest[plain_length..] else {
            return rest.get(plain_length + 1..).unwrap_or_default();
        };
        rest = &after[append_escape(after, content).unwrap_or(0)..];
    }
}

/// Decodes the escape whose backslash precedes `text`, and returns its length.
pub fn append_escape(text: &[u8], content: &mut Vec<u8>) -> Option<usize> {
    let (escape, length) = parse_escape(text)?;
    match escape {
        Escape::Byte(byte) => content.push(byte),
        Escape::Character(character) => content.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        Escape::LineContinuation => {}
    }
    Some(length)
}

/// Parses the escape in `text`, which follows a backslash. The returned length excludes the backslash.
#[inline]
pub fn parse_escape(text: &[u8]) -> Option<(Escape, usize)> {
    let parse_code = |start: usize, max_length: usize, radix: u32| {
        let digits = text.get(start..)?.iter().take(max_length);
        let end = start + digits.take_while(|digit| char::from(**digit).is_digit(radix)).count();
        Some((parse_digits(&text[start..end], radix)?, end))
    };
    Some(match text.first()? {
        b'x' => parse_code(1, 2, 16).map(|(value, end)| (Escape::Byte(value as u8), end))?,
        b'0'..=b'7' => parse_code(0, 3, 8).map(|(value, end)| (Escape::Byte(value as u8), end))?,
        b'u' => {
            let (code_unit, end) = parse_code(1, 4, 16)?;
            // JSON writes a character above U+FFFF as a surrogate pair.
            let low_surrogate = text[end..].starts_with(b"\\u").then(|| parse_code(end + 2, 4, 16)).flatten();
            let code_units = [code_unit]
                .into_iter()
                .chain(low_surrogate.map(|(low_surrogate, _)| low_surrogate))
                .map(|code_unit| code_unit as u16);
            let character = char::decode_utf16(code_units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            (
                Escape::Character(character),
                low_surrogate.filter(|_| character.len_utf16() == 2).map_or(end, |(_, end)| end),
            )
        }
        b'\n' => (Escape::LineContinuation, 1),
        other => (
            Escape::Byte(b"abtnvfr".iter().position(|letter| letter == other).map_or(*other, |index| index as u8 + 7)),
            1,
        ),
    })
}
