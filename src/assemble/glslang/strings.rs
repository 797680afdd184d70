//! Strings in `glslang -H` disassembly. They have no escapes, so their end is inferred from the text that follows.

use rspirv::spirv::Op;

use super::cursor::{Cursor, KnownNames};
use super::parser::{Parser, get_named_enumeration};
use crate::grammar::{Class, Opcode, OperandKind};
use crate::lines::get_first_line;
use crate::module::Id;

/// The maximum length in bytes of a string in one instruction.
const MAX_STRING_LENGTH: usize = 0xFFFF * 4;

impl<'a> Parser<'a> {
    pub(super) fn parse_string(&mut self, opcode: &Opcode) {
        let (offset, rest) = (self.cursor.offset, &self.cursor.rest()[1..]);
        let line = get_first_line(rest);
        let last_quote = memchr::memrchr(b'"', line);
        let length = match opcode.op {
            Op::DecorateString | Op::MemberDecorateString | Op::AsmINTEL => {
                memchr::memmem::find(line, b"\" \"").or(last_quote)
            }
            _ if opcode.operands.last().is_none_or(|last| !matches!(last.kind, OperandKind::Text)) => last_quote,
            Op::Source | Op::SourceContinued | Op::String => self.measure_multiline_string(rest).or(last_quote),
            _ => last_quote
                .filter(|quote| line[quote + 1..].trim_ascii().is_empty())
                .or_else(|| self.measure_multiline_string(rest))
                .or(last_quote),
        };
        let Some(string) = length.map(|length| &rest[..length]) else {
            return self.builder.report_error(offset, || "the string has no closing quote".into());
        };
        self.cursor.offset += string.len() + 2;
        if string.contains(&0) {
            return self.builder.report_error(offset, || "a string cannot contain a NUL byte".into());
        }
        let is_ambiguous =
            || string.iter().any(|byte| matches!(byte, b')' | b'\n')) || string.len() >= crate::limits::MAX_ROW_BYTES;
        if let (Op::Name | Op::ExtInstImport, Some(id)) = (opcode.op, self.builder.words.last())
            && is_ambiguous()
        {
            self.ambiguous_names.insert(Id(*id), string);
        }
        self.builder.push_string(string);
    }

    /// Returns the offset in `text` of the first quote that ends a line and precedes an instruction or the end of the
    /// text.
    fn measure_multiline_string(&mut self, text: &'a [u8]) -> Option<usize> {
        let search_start = self.string_search_end.saturating_sub(self.cursor.offset + 1).min(text.len());
        let end = text.len().min(MAX_STRING_LENGTH).max(search_start);
        let closing_quote =
            memchr::memchr_iter(b'"', &text[search_start..end]).map(|quote| search_start + quote).find(|quote| {
                let mut after = Cursor { text, offset: quote + 1 };
                after.peek_byte() == b'\n' && {
                    let next = after.rest().trim_ascii_start();
                    let is_indented = after.rest()[..after.rest().len() - next.len()].ends_with(&[b' '; 30]);
                    next.is_empty() || can_follow_string(next, is_indented, &self.ambiguous_names)
                }
            });
        if closing_quote.is_none() {
            self.string_search_end = self.cursor.offset + end;
        }
        closing_quote
    }
}

/// Whether `line` is an instruction, as opposed to a line of source code that starts with `Return` or `Line`.
fn can_follow_string(line: &[u8], is_indented: bool, known_names: &impl KnownNames) -> bool {
    let mut cursor = Cursor { text: line, offset: 0 };
    let head = cursor.read_head(known_names);
    let has_named_operands =
        |opcode: &Opcode| opcode.operands.first().is_none_or(|first| get_named_enumeration(first).is_some());
    let is_plausible = is_indented || head.result.is_some() || matches!(cursor.peek_byte(), b'0'..=b'9' | b'"' | b'!');
    head.matches_opcode()
        && (is_plausible
            || head.opcode.is_some_and(|opcode| has_named_operands(opcode) && opcode.class != Class::ControlFlow))
}
