//! Splits assembly into tokens, with one token of lookahead. Line breaks are plain whitespace, as in spirv-as.

use crate::lines::get_first_line;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The token's text, which is empty at the end of the input. A string includes its quotes and escapes.
    pub text: &'a [u8],
    pub offset: usize,
}

pub struct Lexer<'a> {
    text: &'a [u8],
    pub next: Token<'a>,
    /// The end offset of the last consumed token.
    pub previous_end: usize,
    /// The offset of the token after `next`.
    lookahead_offset: usize,
    /// The offset of the first unterminated string. All later strings are unterminated too, and searching for their
    /// ends would take quadratic time.
    unterminated_offset: usize,
}

#[inline(always)]
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// Whether each byte ends a token. It is a table because nearly every input byte is tested.
static IS_DELIMITER: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, 0..=b' ' | b';' | b',' | b'(' | b')' | b'"');
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut lexer = Self {
            text,
            next: Token { text: b"", offset: 0 },
            previous_end: 0,
            lookahead_offset: 0,
            unterminated_offset: usize::MAX,
        };
        lexer.resume_at(0);
        lexer
    }

    pub fn resume_at(&mut self, offset: usize) {
        self.lookahead_offset = self.skip_trivia(offset);
        self.take_token();
    }

    #[inline(always)]
    pub fn take_token(&mut self) -> Token<'a> {
        let (token, start) = (self.next, self.lookahead_offset);
        let rest = &self.text[start..];
        let length = match rest.iter().position(|byte| IS_DELIMITER[usize::from(*byte)]) {
            Some(0) if rest[0] == b'"' => self.measure_string_token(start),
            Some(length) => length.max(1),
            None => rest.len(),
        };
        self.next = Token { text: &rest[..length], offset: start };
        self.previous_end = token.offset + token.text.len();
        self.lookahead_offset = self.skip_trivia(start + length);
        token
    }

    /// Returns the length of the string token at `start`. An unterminated string extends to the end of its line.
    fn measure_string_token(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        (start < self.unterminated_offset).then(|| measure_string(rest)).flatten().unwrap_or_else(|| {
            self.unterminated_offset = self.unterminated_offset.min(start);
            get_first_line(rest).len()
        })
    }

    /// Whether the next token is an operand, as opposed to the start of an instruction or the end of the text.
    #[inline(always)]
    pub fn has_operand(&self) -> bool {
        match self.next.text {
            [b'%', ..] => self.text.get(self.lookahead_offset) != Some(&b'='),
            [b'O', b'p', b'A'..=b'Z', ..] | [] => false,
            _ => true,
        }
    }

    pub fn is_next_at_line_start(&self) -> bool {
        self.text[self.previous_end..self.next.offset].contains(&b'\n')
    }

    /// Skips the rest of the line, up to any instruction that starts on it.
    pub fn skip_line(&mut self) {
        while self.has_operand() && !self.is_next_at_line_start() {
            self.take_token();
        }
    }

    #[inline(always)]
    fn skip_trivia(&self, mut offset: usize) -> usize {
        while let Some(&byte) = self.text.get(offset) {
            match byte {
                b'\n' => offset += 1 + measure_indentation(&self.text[offset + 1..]),
                b';' => offset += get_first_line(&self.text[offset..]).len(),
                _ if is_space(byte) => offset += 1,
                _ => break,
            }
        }
        offset
    }
}

/// Counts up to 16 leading spaces of `text` in one comparison. Indentation is a quarter of the bytes of disassembly.
#[inline(always)]
pub fn measure_indentation(text: &[u8]) -> usize {
    let spaces = u128::from_le_bytes([b' '; 16]);
    text.first_chunk().map_or(0, |chunk| (u128::from_le_bytes(*chunk) ^ spaces).trailing_zeros() as usize / 8)
}

/// Returns the length of the string at the start of `text`, including its quotes, or `None` if it is unterminated.
fn measure_string(text: &[u8]) -> Option<usize> {
    let mut offset = 1;
    loop {
        offset += memchr::memchr2(b'"', b'\\', text.get(offset..)?)?;
        if text[offset] == b'"' {
            return Some(offset + 1);
        }
        offset += 2;
    }
}

/// Returns the content of the token `string`. A backslash escapes any following byte.
pub fn unescape_string(string: &[u8]) -> Option<Vec<u8>> {
    let mut rest = string.get(1..measure_string(string)? - 1).filter(|_| string[0] == b'"')?;
    let mut content = Vec::with_capacity(rest.len());
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        content.extend_from_slice(&rest[..backslash]);
        content.push(rest[backslash + 1]);
        rest = &rest[backslash + 2..];
    }
    content.extend_from_slice(rest);
    Some(content)
}
