//! Reads a sequence of data tokens across lines, for arrays, hex, base64 and byte strings.
//!
//! A [`Syntax`] only recognizes tokens. Line prefixes, blank lines and unrelated text are handled here, and
//! [`Payload`] decides what the result is.

use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::gutter::{self, GutterPattern};
use super::payload::{CORRUPT_LINE, ELISION, LineCounter, Payload};
use super::separators::is_quote;
use crate::assemble::InputText;

/// No encoder wraps its output into lines of more bytes than this.
const MAX_ROW_BYTES: usize = 256;

/// The result of reading one token. Each payload is the token's length in the text, in bytes.
pub enum Token {
    Data(usize),
    /// Data that deviates from the style of the data before it.
    Irregular(usize),
    Separator(usize),
    /// The closing delimiter.
    Terminator,
    /// Text that resembles data but cannot be parsed.
    Invalid,
    /// Text that is not part of this syntax.
    Unrelated,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextClass {
    Prose,
    /// Either a short line of data or an English word.
    Ambiguous,
    Data,
}

pub trait Syntax: Copy {
    const FORMAT: InputFormat;
    /// Whether a line of prose may consist of valid tokens.
    const OVERLAPS_PROSE: bool = true;

    /// Returns the first offset at or after `search_start` that satisfies [`Syntax::is_start`].
    fn find_start(text: &[u8], search_start: usize) -> Option<usize>;

    /// Whether the data at `offset` starts with a signature.
    fn is_start(text: &[u8], offset: usize) -> bool;

    fn new(text: &[u8], start: usize) -> Self;

    /// Appends the value of the token at `offset` to `bytes`. A line feed is never at `offset`.
    fn read_token(&mut self, text: &[u8], offset: usize, bytes: &mut Vec<u8>) -> Token;

    /// Classifies `text`, which is a line or part of one.
    fn classify_text(&self, text: &[u8]) -> TextClass;

    /// Completes the error message for an invalid token.
    fn describe_invalid(&self) -> &'static str;

    /// Whether data that is not part of the module may follow the last token. `rest` is the text after that token.
    fn allows_trailer(&self, _rest: &[u8]) -> bool {
        false
    }

    /// Whether the payload is written as 32-bit numbers whose bytes must be reversed.
    fn reverses_words(&self) -> bool {
        false
    }
}

pub fn import_modules<S: Syntax>(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let mut line_counter = LineCounter::new(text);
    let (mut search_start, mut is_found) = (0, false);
    while let Some(start) = S::find_start(text.bytes, search_start) {
        let mut scanner = Scanner::<S>::new(text.bytes, start);
        scanner.read_lines();
        search_start = scanner.offset.max(start + 1);
        let convert_bytes = |bytes: &mut [u8]| {
            if scanner.syntax.reverses_words() {
                bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|word| word.reverse());
            }
        };
        match scanner.payload.import_modules(context, S::FORMAT, &mut line_counter, convert_bytes) {
            // A data URL may contain any media type.
            Err(ImportError::Unsupported(_)) if S::FORMAT == InputFormat::Base64 => {}
            result => is_found |= result?,
        }
    }
    Ok(is_found)
}

struct Scanner<'a, S> {
    text: &'a [u8],
    start: usize,
    offset: usize,
    syntax: S,
    payload: Payload,
    /// The size of the last line of confirmed data.
    previous_row: RowSize,
    /// Whether the last non-blank line was data, and no shorter than the line before it.
    is_after_full_row: bool,
    /// The last module length that [`Syntax::allows_trailer`] confirmed.
    length_before_trailer: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct RowSize {
    text_length: usize,
    byte_count: usize,
}

impl<'a, S: Syntax> Scanner<'a, S> {
    fn new(text: &'a [u8], start: usize) -> Self {
        Self {
            text,
            start,
            offset: start,
            syntax: S::new(text, start),
            payload: Payload::default(),
            previous_row: RowSize::default(),
            is_after_full_row: false,
            length_before_trailer: None,
        }
    }

    fn read_lines(&mut self) {
        let prefix = gutter::get_line_prefix(self.text, self.start);
        let mut gutter = None;
        let mut has_gutter = true;
        while self.read_line(has_gutter) && self.offset < self.text.len() {
            self.offset += 1;
            let rest = &self.text[self.offset..];
            let length = gutter.get_or_insert_with(|| GutterPattern::infer(prefix, rest)).measure_first_line(rest);
            self.offset += length.unwrap_or(0);
            has_gutter = length.is_some();
        }
    }

    /// Returns whether the data may continue. If so, `offset` is at the end of the line.
    fn read_line(&mut self, has_gutter: bool) -> bool {
        let (line_start, syntax, framing) = (self.offset, self.syntax, self.payload.framing);
        let (length, module_length) = (self.payload.bytes.len(), self.payload.module_length);
        let (stop_token, irregular_offset) = self.read_tokens();
        let row = RowSize { text_length: self.offset - line_start, byte_count: self.payload.bytes.len() - length };
        let content = &self.text[line_start..self.offset];
        if stop_token.is_none() && row.byte_count == 0 {
            return true;
        }
        self.payload.mark_boundary();

        let is_terminated = matches!(stop_token, Some(Token::Terminator));
        let is_data = line_start == self.start
            || is_terminated
            || self.payload.module_length != module_length
            || stop_token.is_none() && !S::OVERLAPS_PROSE
            || row.byte_count > 0 && row == self.previous_row;
        let is_same_width = stop_token.is_none() && row.byte_count.abs_diff(self.previous_row.byte_count) <= 1;
        let class = match if is_data { TextClass::Data } else { syntax.classify_text(content) } {
            TextClass::Ambiguous if is_same_width => TextClass::Data,
            // A word at the start of a sentence, as opposed to the end of a quoted string.
            TextClass::Ambiguous if stop_token.is_some() && !content.iter().any(is_quote) => TextClass::Prose,
            class => class,
        };
        let is_contiguous = std::mem::take(&mut self.is_after_full_row) && self.payload.pending_interruption.is_none();
        match class {
            TextClass::Data => {
                let irregular_offset = irregular_offset.or((!has_gutter && row.byte_count > 0).then_some(line_start));
                if let Some(offset) = irregular_offset {
                    self.payload.interrupt(offset);
                }
                // Without a delimiter in the text, further bytes are part of the module's file.
                if is_contiguous && row.byte_count > 0 && irregular_offset.is_none() {
                    let is_undelimited = |end: &mut usize| *end == length && self.length_before_trailer != Some(length);
                    self.payload.module_length.take_if(is_undelimited);
                }
                self.payload.confirm();
                self.is_after_full_row = row.byte_count + 1 >= self.previous_row.byte_count;
                self.previous_row = row;
            }
            TextClass::Ambiguous => {
                if is_contiguous && self.previous_row.byte_count <= MAX_ROW_BYTES {
                    self.payload.probable_length = self.payload.bytes.len();
                }
                self.payload.interrupt(line_start);
            }
            TextClass::Prose => {
                self.payload.bytes.truncate(length);
                (self.offset, self.syntax, self.payload.framing) = (line_start, syntax, framing);
                return self.skip_unrelated_text(true);
            }
        }
        match stop_token {
            None => true,
            Some(Token::Terminator) => false,
            Some(Token::Invalid) => {
                self.payload.reject(self.offset, self.syntax.describe_invalid());
                false
            }
            _ => self.skip_unrelated_text(false),
        }
    }

    /// Reads to the end of the line. Returns the token that stopped it earlier, if any, and the offset of the first
    /// irregular token.
    fn read_tokens(&mut self) -> (Option<Token>, Option<usize>) {
        let (mut irregular_offset, mut is_resuming) = (None, self.payload.pending_interruption.is_some());
        while self.text.get(self.offset).is_some_and(|byte| *byte != b'\n') {
            if is_resuming && S::is_start(self.text, self.offset) {
                return (Some(Token::Unrelated), irregular_offset);
            }
            let length = match self.syntax.read_token(self.text, self.offset, &mut self.payload.bytes) {
                Token::Separator(length) => length,
                token @ (Token::Data(length) | Token::Irregular(length)) => {
                    irregular_offset = irregular_offset.or(matches!(token, Token::Irregular(_)).then_some(self.offset));
                    is_resuming = false;
                    if self.syntax.allows_trailer(&self.text[self.offset + length..]) && self.payload.mark_boundary() {
                        self.length_before_trailer = self.payload.module_length;
                    }
                    length
                }
                stop_token => return (Some(stop_token), irregular_offset),
            };
            self.offset += length;
        }
        (None, irregular_offset)
    }

    /// Skips the rest of the line. Returns false if it resembles data, or if another payload starts in it.
    fn skip_unrelated_text(&mut self, is_whole_line: bool) -> bool {
        let (text, search_start) = (self.text, self.offset);
        let is_end = |offset: usize| text[offset] == b'\n' || offset > self.start && S::is_start(text, offset);
        let end = (search_start..text.len()).find(|offset| is_end(*offset)).unwrap_or(text.len());

        self.offset = end;
        if is_elision(&text[search_start..end]) {
            self.payload.reject(search_start, ELISION);
            return false;
        }
        if search_start < end && self.syntax.classify_text(&text[search_start..end]) == TextClass::Data {
            self.payload
                .reject(search_start, if is_whole_line { CORRUPT_LINE } else { self.syntax.describe_invalid() });
            return false;
        }
        self.payload.interrupt(search_start);
        if is_whole_line {
            self.payload.skip_line(text, search_start..end);
        }
        text.get(end) == Some(&b'\n')
    }
}

/// Whether `text` is an ellipsis, or the asterisk that od prints for repeated lines.
fn is_elision(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text == b"*" || ["...", "…", "[...", "[…", "<...", "(..."].iter().any(|mark| text.starts_with(mark.as_bytes()))
}
