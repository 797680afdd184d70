//! Base64 in either alphabet: alone, wrapped into lines, in string literals or in a data URL.

use super::byte_search;
use super::digits::{Alphabet, BitBuffer};
use super::format::InputFormat;
use super::scanner::{Syntax, TextClass, Token};
use super::separators::{is_quote, measure_concatenation, measure_separator};
use super::signature::ZIP_SIGNATURE;

static ALPHABET: Alphabet = Alphabet::new([
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
]);
/// The encoded prefixes of a module in either byte order, a gzip file, a zip archive and disassembly.
const SIGNATURES: [&[u8]; 5] = [b"AwIjB", b"ByMCA", b"H4sI", b"UEsDB", b"OyBTUElSLV"];
const DATA_URL_MARKER: &[u8] = b"base64,";
/// A run of fewer digits may be an English word.
const MIN_RUN_LENGTH: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Base64 {
    buffer: BitBuffer<6>,
    is_padded: bool,
    /// The text offset after the last run of digits, and the length of that run.
    previous_run: (usize, usize),
}

impl Syntax for Base64 {
    const FORMAT: InputFormat = InputFormat::Base64;

    fn find_start(text: &[u8], search_start: usize) -> Option<usize> {
        // A substring search quickly rejects typical text, which has no base64.
        let has_marker = search_start > 0
            || SIGNATURES.into_iter().chain([DATA_URL_MARKER]).any(|marker| byte_search::contains(text, marker));
        if has_marker { byte_search::find_token(text, search_start, b"ABHOUb", Self::is_start) } else { None }
    }

    #[inline]
    fn is_start(text: &[u8], offset: usize) -> bool {
        let (before, rest) = text.split_at(offset);
        let has_signature = match rest {
            // The reserved flags of gzip are zero.
            [b'H', _, _, _, flags, ..] if !matches!(flags, b'A'..=b'H') => false,
            [b'A' | b'B' | b'H' | b'O' | b'U', ..] => SIGNATURES.iter().any(|signature| rest.starts_with(signature)),
            [b'b', ..] => rest.starts_with(DATA_URL_MARKER) && before.ends_with(b";"),
            _ => false,
        };
        has_signature && !before.last().is_some_and(u8::is_ascii_alphanumeric)
    }

    fn new(_: &[u8], _: usize) -> Self {
        Self::default()
    }

    #[inline]
    fn read_token(&mut self, text: &[u8], offset: usize, bytes: &mut Vec<u8>) -> Token {
        let rest = &text[offset..];
        let (is_adjacent, previous_length) = (self.previous_run.0 == offset, self.previous_run.1);
        if rest[0] == b'=' && (self.buffer.bit_count > 0 || self.is_padded) {
            let length = rest.iter().take(2).take_while(|byte| **byte == b'=').count();
            // If a digit follows, the equals sign is an escape or an assignment.
            if !rest.get(length).is_some_and(u8::is_ascii_alphanumeric) || Self::is_start(text, offset + length) {
                (self.buffer, self.is_padded) = (BitBuffer::default(), true);
                return Token::Data(length);
            }
        }
        if bytes.is_empty() && rest.starts_with(DATA_URL_MARKER) {
            return Token::Separator(DATA_URL_MARKER.len());
        }
        let run = ALPHABET.get_run(rest);
        if run.is_empty() {
            return match rest {
                [b',', ..] => Token::Separator(1),
                _ if let Some(length) = measure_separator(text, offset) => Token::Separator(length),
                [b'<' | b'.' | b';' | b')' | b']' | b'}' | b'>', ..] => Token::Unrelated,
                [_, next, ..] if is_adjacent && !next.is_ascii_whitespace() => Token::Invalid,
                _ => Token::Unrelated,
            };
        }
        let is_after_space = !bytes.is_empty() && self.previous_run.0 + 1 == offset && text[offset - 1] == b' ';
        if !is_adjacent && !bytes.is_empty() {
            if let Some(length) = measure_concatenation(text, offset).filter(|_| run.len() <= 2) {
                return Token::Separator(length);
            }
            let is_key = matches!(&rest[run.len()..], [quote, b':', ..] if is_quote(quote));
            let is_prose = is_after_space
                && previous_length >= MIN_RUN_LENGTH
                && (2..MIN_RUN_LENGTH).contains(&run.len())
                && run[1..].iter().all(u8::is_ascii_lowercase)
                && rest.get(run.len()) != Some(&b'=');
            // Each member of a zip file starts with the signature.
            let is_next_payload = Self::is_start(text, offset) && !bytes.starts_with(ZIP_SIGNATURE);
            if is_key || is_prose || is_next_payload {
                return Token::Unrelated;
            }
        }
        // Collapsed line breaks are evenly spaced, unlike plus signs that URL decoding has turned into spaces.
        let is_uneven = is_after_space && (self.buffer.bit_count > 0 || run.len() > previous_length);
        self.buffer.decode_run(&ALPHABET, run, bytes);
        self.previous_run = (offset + run.len(), run.len());
        let is_line_number = matches!(rest.get(run.len()), Some(b' ' | b'\t')) && run.iter().all(u8::is_ascii_digit);
        if std::mem::take(&mut self.is_padded) || is_line_number || is_uneven {
            Token::Irregular(run.len())
        } else {
            Token::Data(run.len())
        }
    }

    fn classify_text(&self, text: &[u8]) -> TextClass {
        let mut runs =
            text.split(|byte| !ALPHABET.contains(*byte)).filter(|run| run.iter().any(u8::is_ascii_alphanumeric));
        // Zero words, encoded as `AAA`, are frequent in a module. Any other data has a mix of both letter cases.
        let is_data = |run: &[u8]| {
            let is_case_frequent =
                |is_case: fn(&u8) -> bool| 5 * run.iter().filter(|byte| is_case(byte)).count() >= run.len();
            run.len() >= 4 && memchr::memmem::find(run, b"AAA").is_some()
                || run.len() >= 2 * MIN_RUN_LENGTH
                    && is_case_frequent(u8::is_ascii_uppercase)
                    && is_case_frequent(u8::is_ascii_lowercase)
        };
        if runs.clone().any(is_data) {
            TextClass::Data
        } else if self.is_padded || runs.next().is_none() || runs.next().is_some() {
            TextClass::Prose
        } else if text.trim_ascii_end().ends_with(b"=") {
            TextClass::Data
        } else {
            TextClass::Ambiguous
        }
    }

    fn describe_invalid(&self) -> &'static str {
        "is not base64"
    }

    fn allows_trailer(&self, rest: &[u8]) -> bool {
        rest.first().is_some_and(|byte| *byte != b'\n' && !ALPHABET.contains(*byte))
    }
}
