//! Tokenizes a line of `glslang -H` disassembly: `result(name): type(name) Opcode operands`.

use hashbrown::HashMap;

use crate::grammar::{Opcode, glslang};
use crate::lines::get_first_line;
use crate::module::Id;

/// The debug names seen so far. A name may contain any byte, so its end is only certain if the name is known.
pub trait KnownNames {
    fn get(&self, id: Id) -> Option<&[u8]>;
}

impl KnownNames for () {
    fn get(&self, _: Id) -> Option<&[u8]> {
        None
    }
}

impl KnownNames for HashMap<Id, &[u8]> {
    #[inline]
    fn get(&self, id: Id) -> Option<&[u8]> {
        if self.is_empty() { None } else { HashMap::get(self, &id).copied() }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub offset: usize,
}

/// The part of an instruction before its operands.
pub struct InstructionHead<'a> {
    pub result: Option<Id>,
    pub type_id: Option<Id>,
    pub name: &'a [u8],
    pub name_offset: usize,
    pub opcode: Option<&'static Opcode>,
}

impl InstructionHead<'_> {
    /// Whether the presence of the result and the type matches the opcode's grammar.
    pub fn matches_opcode(&self) -> bool {
        let result_word_offset = u8::from(self.result.is_some()) + u8::from(self.result.and(self.type_id).is_some());
        self.opcode.is_some_and(|opcode| glslang::get_result_word_offset(opcode).unwrap_or(0) == result_word_offset)
            && (self.result.is_some() || self.type_id.is_none())
    }
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// Skips spaces and returns the next byte. The end of the text is returned as a line feed.
    #[inline(always)]
    pub fn peek_byte(&mut self) -> u8 {
        loop {
            match self.text.get(self.offset) {
                Some(b' ') if self.text.get(self.offset + 1) == Some(&b' ') => {
                    self.offset += crate::assemble::lexer::measure_indentation(self.rest()).max(1);
                }
                Some(b' ' | b'\t' | b'\r') => self.offset += 1,
                Some(byte) => return *byte,
                None => return b'\n',
            }
        }
    }

    /// Skips spaces, then consumes `text` if it follows. Returns whether it did.
    pub fn consume_prefix(&mut self, text: &[u8]) -> bool {
        self.peek_byte();
        let is_match = self.rest().starts_with(text);
        self.offset += if is_match { text.len() } else { 0 };
        is_match
    }

    /// Consumes and returns the rest of the line, and skips its line feed.
    pub fn take_line(&mut self) -> &'a [u8] {
        let line = get_first_line(self.rest());
        self.offset = self.text.len().min(self.offset + line.len() + 1);
        line
    }

    #[inline(always)]
    pub fn take_token(&mut self) -> &'a [u8] {
        self.peek_byte();
        let rest = self.rest();
        let token = &rest[..rest.iter().position(|byte| *byte <= b' ').unwrap_or(rest.len())];
        self.offset += token.len();
        token
    }

    /// Consumes a number and any parenthesized name after it. If there is none, returns `None` without advancing.
    #[inline(always)]
    pub fn take_number(&mut self, known_names: &impl KnownNames) -> Option<u32> {
        let rest = self.rest();
        let digit_count = rest.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(rest.len());
        let number = u32::try_from(crate::number::parse_digits(&rest[..digit_count], 10)?).ok()?;
        self.offset += digit_count
            + match &rest[digit_count..] {
                [b'(', after @ ..] => 2 + measure_name(after, known_names.get(Id(number)))?,
                [] | [..=b' ' | b':' | b',', ..] => 0,
                _ => return None,
            };
        Some(number)
    }

    #[inline(always)]
    pub fn read_head(&mut self, known_names: &impl KnownNames) -> InstructionHead<'a> {
        self.peek_byte();
        let mut type_id = self.take_number(known_names).map(Id);
        let result = type_id.take_if(|_| self.rest().starts_with(b":"));
        if result.is_some() {
            self.offset += 1;
            self.peek_byte();
            type_id = self.take_number(known_names).map(Id);
        }
        let name = self.take_token();
        InstructionHead {
            result,
            type_id,
            name,
            name_offset: self.offset - name.len(),
            opcode: glslang::find_opcode(name),
        }
    }
}

/// Returns the length of the name at the start of `text`, which follows an opening parenthesis.
#[inline(always)]
fn measure_name(text: &[u8], known_name: Option<&[u8]>) -> Option<usize> {
    if let Some(name) = known_name.filter(|name| text.starts_with(name) && text.get(name.len()) == Some(&b')')) {
        return Some(name.len());
    }
    // Names such as `shade(vf3;` are unbalanced, so the name ends at the first parenthesis that ends a token.
    let is_token_end = |offset: usize| text.get(offset + 1).is_none_or(|next| matches!(next, 0..=b' ' | b':' | b','));
    let line = text.iter().take(crate::limits::MAX_ROW_BYTES).take_while(|byte| **byte != b'\n');
    line.enumerate().position(|(offset, byte)| *byte == b')' && is_token_end(offset))
}
