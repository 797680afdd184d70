//! Lists of words or bytes in hex or decimal: arrays in C, C++ and Rust, JSON, `glslang -x`, `xxd -i`, log lines.

use super::format::InputFormat;
use super::integer::{MAX_INTEGER_LENGTH, parse_integer};
use super::scanner::{Syntax, TextClass, Token};
use super::separators::{measure_separator, split_alphanumeric};
use super::signature::has_signature;
use super::unsupported::is_translator_text;
use super::{byte_search, dump, gutter};
use crate::limits;
use crate::lines::get_first_line;
use crate::module::Module;

/// A signature starts with a number in hex, or with 119734787, 50471687, 3, 7, 31 or 80.
const FIRST_DIGITS: &[u8] = b"013578";

#[derive(Clone, Copy, Default)]
pub struct Array {
    has_byte_items: bool,
    is_hex: bool,
    /// Whether other items precede the signature, as in a container with a header and a trailer.
    is_embedded: bool,
    /// Whether a bracket directly precedes the signature, and no line has ended without closing it.
    has_bracketed_rows: bool,
    /// The text offset after the last item or separator.
    next_offset: usize,
    /// Whether a comma follows the last item.
    has_comma: bool,
    /// Whether a line break follows the last item.
    has_line_break: bool,
    /// Whether a comma separated the last two items on one line, and the last two on different lines.
    comma_style: [Option<bool>; 2],
    /// The item counts of the current line and the one before it.
    row_item_count: usize,
    previous_row_item_count: Option<usize>,
}

impl Array {
    /// Whether the first four items at `start`, decoded as bytes, are a signature.
    fn has_byte_signature(text: &[u8], start: usize) -> bool {
        let (text, mut offset) = (&text[..text.len().min(start + 2 * limits::MAX_GUTTER_BYTES)], start);
        let (mut array, mut bytes) = (Self { has_byte_items: true, ..Self::default() }, Vec::new());
        let mut pattern = None;
        while offset < text.len() && bytes.len() < 4 {
            let rest = &text[offset + 1..];
            offset += match array.read_token(text, offset, &mut bytes) {
                Token::Data(length) | Token::Irregular(length) | Token::Separator(length) => length,
                _ if text[offset] == b'\n' => {
                    let pattern = pattern.get_or_insert_with(|| {
                        gutter::GutterPattern::infer(gutter::get_line_prefix(text, start), rest)
                    });
                    1 + pattern.measure_first_line(rest).unwrap_or(0)
                }
                _ => break,
            };
        }
        has_signature(&bytes)
    }

    #[inline]
    fn read_item(&mut self, rest: &[u8], bytes: &mut Vec<u8>) -> Token {
        let lexeme = get_lexeme(rest);
        let Some(value) = parse_integer(lexeme, if self.has_byte_items { 8 } else { 32 }) else {
            return Token::Invalid;
        };
        let (has_comma, has_line_break) =
            (std::mem::take(&mut self.has_comma), std::mem::take(&mut self.has_line_break));
        // A missing comma or prefix indicates a line wrap inside a number, or a number that belongs to the line's prefix.
        let is_regular = bytes.is_empty()
            || self.comma_style[usize::from(has_line_break)].replace(has_comma).is_none_or(|style| style == has_comma)
                && (has_comma || lexeme == b"0" || has_hex_prefix(lexeme) == self.is_hex);
        if self.has_byte_items {
            bytes.push(value as u8);
        } else {
            bytes.extend(value.to_le_bytes());
        }
        // With plain decimal numbers, only rows of different sizes indicate a line wrap.
        let mut is_row_regular = true;
        if has_line_break {
            let item_count = std::mem::take(&mut self.row_item_count);
            is_row_regular = has_comma
                || self.is_hex
                || self.previous_row_item_count.replace(item_count).is_none_or(|previous| previous == item_count);
        }
        self.row_item_count += 1;
        // Consuming the most common separator with the item halves the token count.
        let separator_length = match rest[lexeme.len()..] {
            [b',', b' ', ..] => 2,
            [b',', ..] => 1,
            _ => 0,
        };
        self.has_comma = separator_length > 0;
        let length = lexeme.len() + separator_length;
        if is_regular && is_row_regular { Token::Data(length) } else { Token::Irregular(length) }
    }

    /// Returns `Invalid` if the comment contains the rest of the array, which indicates lost line breaks.
    fn read_line_comment(&self, text: &[u8]) -> Token {
        let comment = get_first_line(text);
        let is_last = comment.trim_ascii_end().ends_with(b"};") || text[comment.len()..].trim_ascii_start().is_empty();
        let has_items = || self.classify_text(&comment[..comment.len().min(limits::MAX_ROW_BYTES)]) == TextClass::Data;
        if is_last && comment.contains(&b',') && has_items() { Token::Invalid } else { Token::Separator(comment.len()) }
    }

    fn read_punctuation(&self, text: &[u8], offset: usize) -> Token {
        let rest = &text[offset..];
        let lexeme = get_lexeme(rest.trim_prefix(b"("));
        match rest {
            [b'/', b'/', ..] | [b'#', ..] => self.read_line_comment(rest),
            [b'/', b'*', ..] => Token::Separator(memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2)),
            // A cast, such as Java's `(byte) 0x83`.
            [b'(', b'a'..=b'z', ..] if rest.get(lexeme.len() + 1) == Some(&b')') => Token::Separator(lexeme.len() + 2),
            [b'}' | b']' | b')', b'\n', ..] | [b'}' | b']' | b')', b',', b'\n', ..] if self.has_bracketed_rows => {
                Token::Unrelated
            }
            // The boundary between two rows of a nested array.
            [b'}' | b']', b',', b'{' | b'[', ..] => Token::Irregular(3),
            [b'}' | b']', b',', b' ', b'{' | b'[', ..] => Token::Irregular(4),
            [b'}' | b']' | b')' | b';', ..] => Token::Terminator,
            _ if let Some(length) = measure_separator(text, offset) => Token::Separator(length),
            [b'\\' | b'%' | b'&' | b'=', next, ..] if !next.is_ascii_whitespace() => Token::Invalid,
            // A character in the middle of a number.
            [byte, ..] if *byte != b'<' && offset > 0 && text[offset - 1].is_ascii_alphanumeric() => Token::Invalid,
            // An identifier in the position of an item.
            _ if self.has_comma && matches!(rest[lexeme.len()..].trim_ascii_start(), [b',' | b'}' | b']', ..]) => {
                Token::Invalid
            }
            _ => Token::Unrelated,
        }
    }
}

impl Syntax for Array {
    const FORMAT: InputFormat = InputFormat::Array;
    const OVERLAPS_PROSE: bool = false;

    fn find_start(text: &[u8], search_start: usize) -> Option<usize> {
        byte_search::find_token(text, search_start, FIRST_DIGITS, Self::is_start)
    }

    fn is_start(text: &[u8], offset: usize) -> bool {
        if !FIRST_DIGITS.contains(&text[offset])
            || !has_signature_digits(&text[offset..])
            || text[..offset].iter().rfind(|byte| **byte != b'_').is_some_and(u8::is_ascii_alphanumeric)
        {
            return false;
        }
        let has_signature = match parse_integer(get_lexeme(&text[offset..]), 32) {
            Some(0x03 | 0x07 | 0x1F | 0x50) => Self::has_byte_signature(text, offset),
            value => value.is_some_and(|value| Module::has_magic(&value.to_le_bytes())),
        };
        has_signature && !is_translator_text(&text[offset..]) && !dump::is_first_row(text, offset)
    }

    fn new(text: &[u8], start: usize) -> Self {
        let (lexeme, prefix) = (get_lexeme(&text[start..]), gutter::get_line_prefix(text, start));
        let previous_line = gutter::get_line_prefix(text, (start - prefix.len()).saturating_sub(1));
        let previous_code =
            memchr::memmem::find(previous_line, b" //").map_or(previous_line, |end| &previous_line[..end]);
        let is_bracketed = matches!(prefix.trim_ascii_end(), [.., b'{' | b'[' | b'(']);
        Self {
            has_byte_items: parse_integer(lexeme, 8).is_some(),
            is_hex: has_hex_prefix(lexeme),
            is_embedded: !is_bracketed
                && [prefix, previous_code].iter().any(|code| code.trim_ascii_end().ends_with(b",")),
            has_bracketed_rows: is_bracketed,
            next_offset: start,
            ..Self::default()
        }
    }

    #[inline]
    fn read_token(&mut self, text: &[u8], offset: usize, bytes: &mut Vec<u8>) -> Token {
        if offset != self.next_offset {
            self.has_line_break = true;
            self.has_bracketed_rows &= matches!(text.get(self.next_offset), Some(b'}' | b']' | b')'));
        }
        let token = match &text[offset..] {
            [b',', ..] => {
                self.has_comma = true;
                Token::Separator(1)
            }
            [b' ', ..] => Token::Separator(1),
            rest @ ([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => self.read_item(rest, bytes),
            _ => self.read_punctuation(text, offset),
        };
        self.next_offset = match token {
            Token::Data(length) | Token::Irregular(length) | Token::Separator(length) => offset + length,
            _ => offset,
        };
        token
    }

    fn classify_text(&self, text: &[u8]) -> TextClass {
        let is_item =
            |lexeme: &[u8]| lexeme[0].is_ascii_digit() && (!self.is_hex || has_hex_prefix(lexeme) || lexeme == b"0");
        let has_commas = self.comma_style.contains(&Some(true)) || self.has_comma;
        let fields = text.split(|byte| if has_commas { *byte == b',' } else { byte.is_ascii_whitespace() });
        // For each field, the pair is whether it starts with an item and whether it ends with one.
        let mut field_edges = fields.filter_map(|field| {
            let mut lexemes = split_alphanumeric(field);
            let first = lexemes.next()?;
            Some((is_item(first), is_item(lexemes.last().unwrap_or(first))))
        });
        let Some((starts_with_item, mut ends_with_item)) = field_edges.next() else { return TextClass::Prose };
        let has_adjacent_items =
            field_edges.any(|(starts, ends)| std::mem::replace(&mut ends_with_item, ends) && starts);
        let mut lexemes = split_alphanumeric(text);
        let is_single_lexeme = lexemes.next().is_some() && lexemes.next().is_none();
        if has_adjacent_items || is_single_lexeme && starts_with_item && (self.is_hex || text.contains(&b',')) {
            TextClass::Data
        } else if split_alphanumeric(text).all(|lexeme| lexeme[0].is_ascii_digit()) {
            TextClass::Ambiguous
        } else {
            TextClass::Prose
        }
    }

    fn describe_invalid(&self) -> &'static str {
        if self.has_byte_items { "is not a byte" } else { "is not a 32-bit word" }
    }

    fn allows_trailer(&self, rest: &[u8]) -> bool {
        self.is_embedded || matches!(rest, [b'}' | b']', ..])
    }
}

/// Whether the first two significant digits of `text` can be those of a signature. This rejects most cells of a hex
/// dump without parsing them.
fn has_signature_digits(text: &[u8]) -> bool {
    let digits = if has_hex_prefix(text) { &text[2..] } else { text };
    let zero_count = digits.iter().take(MAX_INTEGER_LENGTH).take_while(|byte| matches!(byte, b'0' | b'_')).count();
    match digits[zero_count..] {
        [b'1', b'1' | b'f' | b'F' | b'_', ..] | [b'5' | b'8', b'0' | b'_', ..] => true,
        [b'3' | b'7', next, ..] => next <= b'2' || !next.is_ascii_hexdigit(),
        _ => false,
    }
}

fn has_hex_prefix(lexeme: &[u8]) -> bool {
    matches!(lexeme.trim_prefix(b"-"), [b'0', b'x' | b'X', ..])
}

/// Returns the alphanumeric token at the start of `text`, truncated if it is too long to be an integer.
fn get_lexeme(text: &[u8]) -> &[u8] {
    let sign = usize::from(text.first() == Some(&b'-'));
    let rest = text[sign..].iter().take(MAX_INTEGER_LENGTH + 1);
    &text[..sign + rest.take_while(|byte| byte.is_ascii_alphanumeric() | (**byte == b'_')).count()]
}
