//! Tokens, and the sinks that printers write them to.

use std::ops::Range;

use crate::analysis::MemberRef;
use crate::grammar::Class;
use crate::module::Id;

/// The syntactic class of a span of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A result ID, including the spaces that align it.
    ResultId(Id),
    Id(Id),
    Opcode(Class),
    /// The opcode inside `OpExtInst` or `OpSpecConstantOp`.
    InnerOpcode,
    Number,
    /// The content of a string literal, without its quotes.
    StringLiteral,
    Enum,
    /// A word that could not be decoded.
    RawWord,
    ByteOffset,
    Member(MemberRef),
    Comment,
    /// A type name in source text.
    TypeName,
}

/// A text buffer that is notified of token boundaries. `Vec<u8>` ignores them at no cost.
pub trait Sink: Default {
    /// The text that is written so far.
    fn text(&mut self) -> &mut Vec<u8>;

    fn begin_token(&mut self, _token: Token) {}

    fn end_token(&mut self, _token: Token) {}

    /// Declares that the next tokens come from the instruction's word at `word_offset`.
    fn begin_word(&mut self, _word_offset: usize) {}

    fn push_closing_quote(&mut self) {
        self.push("\"");
    }

    #[inline(always)]
    fn push(&mut self, text: &str) {
        self.text().extend_from_slice(text.as_bytes());
    }

    /// Writes one `token`, whose text `write` appends.
    #[inline(always)]
    fn write_token(&mut self, token: Token, write: impl FnOnce(&mut Vec<u8>)) {
        self.begin_token(token);
        write(self.text());
        self.end_token(token);
    }

    #[inline(always)]
    fn push_spaces(&mut self, count: usize) {
        let text = self.text();
        text.resize(text.len() + count, b' ');
    }
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn text(&mut self) -> &mut Vec<u8> {
        self
    }
}

/// A sink that records the byte range of each token in `text`.
#[derive(Debug, Default)]
pub struct SpanSink {
    pub text: Vec<u8>,
    pub tokens: Vec<(Token, Range<usize>)>,
    /// For each operand, its byte offset in `text` and the offset of its first word in the instruction.
    pub operand_starts: Vec<(usize, usize)>,
}

impl Sink for SpanSink {
    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    fn begin_token(&mut self, token: Token) {
        self.tokens.push((token, self.text.len()..self.text.len()));
    }

    fn begin_word(&mut self, word_offset: usize) {
        self.operand_starts.push((self.text.len(), word_offset));
    }

    fn end_token(&mut self, _token: Token) {
        if let Some((_, range)) = self.tokens.last_mut() {
            range.end = self.text.len();
        }
    }
}
