//! Hex digits with nothing between them but separators: `xxd -p`, `bytes.hex()`, a list of words without `0x`.

use super::byte_search;
use super::digits::{Alphabet, BitBuffer};
use super::format::InputFormat;
use super::scanner::{Syntax, TextClass, Token};
use super::separators::{measure_separator, split_alphanumeric};
use super::signature::has_signature;
use crate::module::{HEADER_WORDS, MAGIC};

pub static ALPHABET: Alphabet = Alphabet::new([b"0123456789abcdef", b"0123456789ABCDEF"]);

#[derive(Clone, Copy, Default)]
pub struct Hex {
    buffer: BitBuffer<4>,
    /// Whether the digits encode 32-bit words instead of bytes.
    has_words: bool,
    /// The number of digits in the first group.
    group_length: Option<usize>,
}

impl Hex {
    /// Decodes up to the first four bytes at `start`.
    fn decode_signature(text: &[u8], start: usize) -> Vec<u8> {
        let (text, mut offset) = (&text[..text.len().min(start + 32)], start);
        let (mut hex, mut bytes) = (Self::default(), Vec::new());
        while offset < text.len() && bytes.len() < 4 {
            offset += match hex.read_token(text, offset, &mut bytes) {
                Token::Data(length) | Token::Irregular(length) | Token::Separator(length) => length,
                _ if text[offset] == b'\n' => 1,
                _ => break,
            };
        }
        bytes
    }
}

impl Syntax for Hex {
    const FORMAT: InputFormat = InputFormat::HexStream;

    fn find_start(text: &[u8], search_start: usize) -> Option<usize> {
        byte_search::find_token(text, search_start, b"015x", Self::is_start)
    }

    #[inline]
    fn is_start(text: &[u8], offset: usize) -> bool {
        let digits = text[offset..].trim_prefix(b"x");
        matches!(digits, [b'0', b'3' | b'7', ..] | [b'1', b'f' | b'F', ..] | [b'5', b'0', ..])
            && !text[..offset].last().is_some_and(u8::is_ascii_alphanumeric)
            && has_signature(&Self::decode_signature(text, offset))
    }

    fn new(text: &[u8], start: usize) -> Self {
        Self { has_words: Self::decode_signature(text, start).starts_with(&MAGIC.to_be_bytes()), ..Self::default() }
    }

    #[inline]
    fn read_token(&mut self, text: &[u8], offset: usize, bytes: &mut Vec<u8>) -> Token {
        let rest = &text[offset..];
        let run = ALPHABET.get_run(rest);
        match rest {
            [b',' | b':' | b'-', ..] => Token::Separator(1),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => Token::Separator(1),
            _ if run.len() <= 1
                && let Some(length) = measure_separator(text, offset) =>
            {
                Token::Separator(length)
            }
            [b'\\' | b'%' | b'&' | b'=', next, ..] if !next.is_ascii_whitespace() => Token::Invalid,
            _ if run.is_empty() => Token::Unrelated,
            // Prose may start with a word such as "a" or "added".
            _ if rest.get(run.len()).is_some_and(u8::is_ascii_alphanumeric) => {
                // An error has a line number only if a header was decoded, which an unbroken stream has in this run.
                if bytes.is_empty() && run.len() >= 8 * HEADER_WORDS {
                    self.buffer.decode_run(&ALPHABET, run, bytes);
                }
                if run[0].is_ascii_digit() || run.len() >= 8 { Token::Invalid } else { Token::Unrelated }
            }
            _ => {
                self.buffer.decode_run(&ALPHABET, run, bytes);
                // A group of another length may be a line number or an offset.
                let is_group =
                    matches!(rest[run.len()..], [b' ' | b'\t', b' ' | b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..]);
                let is_regular = *self.group_length.get_or_insert(run.len()) == run.len() || !is_group;
                if is_regular { Token::Data(run.len()) } else { Token::Irregular(run.len()) }
            }
        }
    }

    fn classify_text(&self, text: &[u8]) -> TextClass {
        let digit_count = text.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
        let other_count = text.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() - digit_count;
        let is_data = match split_alphanumeric(text).count() {
            1 => digit_count >= 6 && digit_count >= 3 * other_count,
            _ => digit_count >= 12 && digit_count >= 7 * other_count,
        };
        if is_data {
            TextClass::Data
        } else if other_count == 0 && digit_count > 0 {
            TextClass::Ambiguous
        } else {
            TextClass::Prose
        }
    }

    fn describe_invalid(&self) -> &'static str {
        "is not hexadecimal"
    }

    fn reverses_words(&self) -> bool {
        self.has_words
    }
}
