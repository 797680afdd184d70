//! String literals that contain binary data, as in C, Python, JSON, LLVM IR and the WebAssembly text format.

use super::format::InputFormat;
use super::scanner::{Syntax, TextClass, Token};
use super::separators::{is_quote, measure_blank, measure_concatenation};
use super::signature::{ZIP_SIGNATURE, has_signature};
use super::string_literal::{Escape, find_quote, parse_escape};
use crate::lines::get_first_line;
use crate::number::parse_digits;

#[derive(Clone, Copy, Default)]
pub struct ByteString {
    /// Whether escapes are LLVM's two hex digits, as in `\0B`.
    has_bare_hex_escapes: bool,
    open_quote: Option<u8>,
    /// The text offset after the last token, or `None` after a backslash that continues the line.
    next_offset: Option<usize>,
}

impl ByteString {
    /// Returns the escape dialect in which the literal at `start` begins with a signature.
    fn detect(text: &[u8], start: usize) -> Option<Self> {
        let [b'"' | b'\'', b'\\' | b'P' | 0x03 | 0x07, ..] = text[start..] else { return None };
        let content = &text[start + 1..text.len().min(start + 32)];
        // Octal escapes are written with three digits, or with as few as possible.
        let has_bare_hex_escapes =
            matches!(content.trim_prefix(b"PK"), [b'\\', b'0', b'3' | b'7', ..] | [b'\\', b'1', b'F' | b'f', ..])
                && !content.starts_with(b"\\037");
        let (dialect, mut bytes) = (Self { has_bare_hex_escapes, ..Self::default() }, Vec::new());
        Self { open_quote: Some(text[start]), ..dialect }.read_content(content, &mut bytes);
        has_signature(&bytes).then_some(dialect)
    }

    /// Reads up to the closing quote, the end of the line or an invalid escape. Returns the length of that text.
    fn read_content(&self, text: &[u8], bytes: &mut Vec<u8>) -> usize {
        let mut offset = 0;
        while let Some(&byte) = text.get(offset) {
            let (value, length) = match &text[offset..] {
                _ if byte == b'\n' || Some(byte) == self.open_quote => break,
                [b'\\', rest @ ..] if let Some(escape) = self.parse_byte_escape(rest) => escape,
                [b'\\', ..] => break,
                _ => (byte, 1),
            };
            bytes.push(value);
            offset += length;
        }
        offset
    }

    /// Parses the escape in `text`, which follows a backslash. Returns its value and its length including the
    /// backslash.
    fn parse_byte_escape(&self, text: &[u8]) -> Option<(u8, usize)> {
        if self.has_bare_hex_escapes
            && let Some(value) = text.get(..2).and_then(|digits| parse_digits(digits, 16))
        {
            return Some((value as u8, 3));
        }
        match parse_escape(text)? {
            (Escape::Byte(byte), length) => Some((byte, 1 + length)),
            // JSON has no other way to write a byte.
            (Escape::Character(character), length) => Some((character.try_into().ok()?, 1 + length)),
            (Escape::LineContinuation, _) => None,
        }
    }
}

impl Syntax for ByteString {
    const FORMAT: InputFormat = InputFormat::StringLiteral;

    fn find_start(text: &[u8], mut search_start: usize) -> Option<usize> {
        loop {
            let start = search_start + find_quote(&text[search_start..])?;
            if Self::is_start(text, start) {
                return Some(start);
            }
            search_start = start + 1;
        }
    }

    fn is_start(text: &[u8], offset: usize) -> bool {
        Self::detect(text, offset).is_some()
    }

    fn new(text: &[u8], start: usize) -> Self {
        Self::detect(text, start).unwrap_or_default()
    }

    fn read_token(&mut self, text: &[u8], offset: usize, bytes: &mut Vec<u8>) -> Token {
        let rest = &text[offset..];
        let is_wrapped = self.next_offset.is_some_and(|expected| expected != offset);
        let token = match (self.open_quote, rest) {
            (_, [b'\\', b'\n', ..]) if !self.has_bare_hex_escapes => {
                self.next_offset = None;
                return Token::Separator(1);
            }
            (Some(quote), [byte, ..]) if *byte == quote => {
                self.open_quote = None;
                Token::Separator(1)
            }
            (Some(_), _) => match self.read_content(rest, bytes) {
                0 => Token::Invalid,
                length if is_wrapped => Token::Irregular(length),
                length => Token::Data(length),
            },
            _ if !bytes.is_empty() && Self::is_start(text, offset) && !bytes.starts_with(ZIP_SIGNATURE) => {
                Token::Unrelated
            }
            // A string after a comma is another value, unless it is binary too.
            (None, [b',', after @ ..]) if !after.trim_ascii_start().iter().take(16).any(|byte| *byte == b'\\') => {
                Token::Unrelated
            }
            // The end of an enclosing string.
            (None, [quote, b',' | b'}' | b']' | b'\n', ..])
                if !bytes.is_empty() && text[offset - 1] == *quote && is_quote(quote) =>
            {
                Token::Unrelated
            }
            (None, [quote @ (b'"' | b'\''), ..]) => {
                self.open_quote = Some(*quote);
                Token::Separator(1)
            }
            (None, [b',', ..] | [b'b', b'"' | b'\'', ..]) => Token::Separator(1),
            (None, [b'#', ..] | [b'/', b'/', ..]) => Token::Separator(get_first_line(rest).len()),
            _ => measure_blank(rest)
                .or_else(|| measure_concatenation(text, offset))
                .map_or(Token::Unrelated, Token::Separator),
        };
        if let Token::Data(length) | Token::Irregular(length) | Token::Separator(length) = token {
            self.next_offset = Some(offset + length);
        }
        token
    }

    fn classify_text(&self, text: &[u8]) -> TextClass {
        if text.windows(2).any(|pair| matches!(pair, [b'\\', b'x' | b'u' | b'0'..=b'3'])) {
            TextClass::Data
        } else if self.open_quote.is_some() || text.iter().any(is_quote) {
            TextClass::Ambiguous
        } else {
            TextClass::Prose
        }
    }

    fn describe_invalid(&self) -> &'static str {
        "is not a byte escape or a further string literal"
    }

    fn allows_trailer(&self, rest: &[u8]) -> bool {
        rest.first().copied() == self.open_quote
    }
}
