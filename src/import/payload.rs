//! The bytes that a text format encodes, and the rule that decides where they end.
//!
//! An importer continues past any text that is not its data. The result is accepted if nothing interrupted the data, or
//! if it is an intact module. Otherwise the error names the line of the interruption, so that a module is only ever
//! reported as malformed when the text around it is not.

use std::ops::Range;

use rspirv::spirv::Op;

use super::attempt::{Attempt, Quality};
use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::separators::split_alphanumeric;
use super::signature::has_signature;
use crate::assemble::{InputText, quote_token};
use crate::limits;
use crate::lines::count_line_feeds;
use crate::module::{HEADER_WORDS, MAGIC, Module};

const HEADER_BYTES: usize = HEADER_WORDS * 4;
/// The keywords with which users, logcat and syslog mark omitted lines.
const ELISION_KEYWORDS: [&str; 7] = ["elided", "identical", "omitted", "removed", "repeated", "snip", "truncated"];
/// Predicates of error messages, whose subject is a token and its line.
pub const CORRUPT_LINE: &str = "starts a line of corrupt data";
pub const ELISION: &str = "stands for omitted data";
const INTERRUPTION: &str = "interrupts the data, and the result is malformed";

#[derive(Default)]
pub struct Payload {
    pub bytes: Vec<u8>,
    /// The length of `bytes` that is known to be data. The remainder may be prose in the same alphabet.
    pub confirmed_length: usize,
    /// The length of `bytes` to use if no module ends earlier. At least `confirmed_length`.
    pub probable_length: usize,
    /// The last length of `bytes` at which both a function and a part of the text ended.
    pub module_length: Option<usize>,
    pub framing: InstructionFraming,
    /// The text offset of the first interruption since the last confirmed data.
    pub pending_interruption: Option<usize>,
    /// The text offset of the first interruption that has data on both sides.
    interruption: Option<usize>,
    /// The length of `bytes` at the end of the first line that was interrupted.
    uninterrupted_length: Option<usize>,
    /// The text offset of what resembles data but cannot be read, and the predicate of the error message.
    rejection: Option<(usize, &'static str)>,
    /// The text offset of the first skipped line that reports omitted lines, and the length of `bytes` there.
    elision: Option<(usize, usize)>,
    /// The skipped lines, each range with the length of `bytes` at its start.
    skipped_lines: Vec<(Range<usize>, usize)>,
}

/// Tracks instruction boundaries while a module's bytes are decoded.
#[derive(Clone, Copy, Default)]
pub struct InstructionFraming {
    next_offset: usize,
    is_after_function: bool,
}

/// Converts ascending text offsets to line numbers in linear time.
pub struct LineCounter<'a> {
    text: InputText<'a>,
    offset: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: InputText<'a>) -> Self {
        Self { text, offset: 0 }
    }

    fn get_text(&mut self, range: Range<usize>) -> InputText<'a> {
        self.text.first_line += count_line_feeds(&self.text.bytes[self.offset..range.start]);
        self.offset = range.start;
        InputText { bytes: &self.text.bytes[range], ..self.text }
    }
}

impl Payload {
    /// Records that the text allows the data to end here. Returns whether a module does.
    #[inline]
    pub fn mark_boundary(&mut self) -> bool {
        while let Some(word) = self.get_word(self.framing.next_offset) {
            let size = match word {
                MAGIC => HEADER_BYTES,
                ..=0xFFFF => return false,
                _ => 4 * (word >> 16) as usize,
            };
            let is_after_function = [Op::FunctionEnd, Op::GraphEndARM].iter().any(|op| word == 1 << 16 | *op as u32);
            self.framing = InstructionFraming { next_offset: self.framing.next_offset + size, is_after_function };
        }
        let is_complete = self.framing.is_after_function && self.framing.next_offset == self.bytes.len();
        if is_complete {
            self.module_length = Some(self.bytes.len());
        }
        is_complete
    }

    /// Returns the word at byte `offset`, or `None` if it is out of range or `bytes` is not a binary module.
    #[inline]
    fn get_word(&self, offset: usize) -> Option<u32> {
        let word = *self.bytes.get(offset..)?.first_chunk()?;
        let is_big_endian = self.bytes[0] == MAGIC.to_be_bytes()[0];
        Module::has_magic(&self.bytes)
            .then(|| if is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
    }

    /// Records that all of `bytes` is data.
    pub fn confirm(&mut self) {
        self.interruption = self.interruption.or(self.pending_interruption.take());
        (self.confirmed_length, self.probable_length) = (self.bytes.len(), self.bytes.len());
    }

    pub fn interrupt(&mut self, offset: usize) {
        self.pending_interruption.get_or_insert(offset);
        self.uninterrupted_length.get_or_insert(self.bytes.len());
    }

    pub fn reject(&mut self, offset: usize, predicate: &'static str) {
        self.rejection = Some((offset, predicate));
    }

    pub fn skip_line(&mut self, text: &[u8], line: Range<usize>) {
        let mut words = split_alphanumeric(&text[line.start..line.end.min(line.start + limits::MAX_GUTTER_BYTES)]);
        if words.any(|word| ELISION_KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()))) {
            self.elision.get_or_insert((line.start, self.bytes.len()));
        }
        match self.skipped_lines.last_mut() {
            Some((previous, length)) if *length == self.bytes.len() => previous.end = line.end,
            _ => self.skipped_lines.push((line, self.bytes.len())),
        }
    }

    /// Whether what follows the function that ends at `offset` is more of the module, or another module.
    fn continues_at(&self, offset: usize) -> bool {
        use Op::*;
        let successors = [Function, Line, NoLine, ExtInst, ExtInstWithForwardRefsKHR, GraphARM, GraphEntryPointARM];
        match self.get_word(offset) {
            Some(word) => word == MAGIC || word >> 16 != 0 && successors.iter().any(|op| word & 0xFFFF == *op as u32),
            None => self.bytes.get(offset) == Some(&(Function as u8)),
        }
    }

    /// Imports the payload as the content of `format`. `convert` is applied to the bytes first.
    pub fn import_modules(
        mut self,
        context: &mut ImportContext,
        format: InputFormat,
        line_counter: &mut LineCounter<'_>,
        convert_bytes: impl FnOnce(&mut [u8]),
    ) -> ImportResult {
        // A magic number without a full header is probably a constant in source code.
        if self.bytes.len() < HEADER_BYTES {
            return Ok(false);
        }
        // The remaining data may join into an intact module by chance.
        if let Some((offset, length)) = self.elision.filter(|(_, length)| *length < self.confirmed_length) {
            self.reject(offset, ELISION);
            self.module_length.take_if(|end| *end > length);
        }
        let module_length = self.module_length.filter(|length| !self.continues_at(*length));
        let error = self.rejection.or(self.interruption.map(|offset| (offset, INTERRUPTION)));
        let is_module = Module::has_magic(&self.bytes);
        let mut candidate_lengths = Vec::from_iter(module_length);
        // Only the end of a function shows that a module does not need the rejected text.
        if !is_module || self.rejection.is_none() {
            candidate_lengths.extend([self.probable_length, self.confirmed_length]);
        }
        candidate_lengths.dedup();

        // A signature by itself may be a constant, and a data URL may contain any media type.
        let mut is_recognized = has_signature(&self.bytes) && self.uninterrupted_length.is_none_or(|length| length > 4);
        convert_bytes(&mut self.bytes);
        let mut selected = None;
        for length in candidate_lengths {
            let import = |context: &mut ImportContext| context.require_module(&self.bytes[..length]);
            let attempt = Attempt::run(context, |context| context.import_nested(format, import));
            is_recognized |= !is_module && attempt.result.is_ok();
            if attempt.quality == Quality::Intact || attempt.result.as_ref().is_err_and(ImportError::is_fatal) {
                selected = Some((attempt, length));
                break;
            }
            if error.is_none() && length >= self.confirmed_length.max(HEADER_BYTES) {
                selected.get_or_insert((attempt, length));
            }
        }
        let Some((attempt, length)) = selected else {
            let Some((offset, predicate)) = error.filter(|_| is_recognized) else { return Ok(false) };
            let InputText { bytes, first_line } = line_counter.get_text(offset..line_counter.text.bytes.len());
            let token = bytes.trim_ascii_start().split(|byte| byte.is_ascii_whitespace() || *byte == b',').next();
            let reason = format!("{} on line {first_line} {predicate}", quote_token(token.unwrap_or_default()));
            return Err(ImportError::Malformed { format, reason });
        };
        for (range, _) in self.skipped_lines.into_iter().take_while(|(_, start)| *start < length) {
            context.skip_text(line_counter.get_text(range));
        }
        attempt.commit(context)
    }
}
