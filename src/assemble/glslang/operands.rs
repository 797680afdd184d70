//! Parses an instruction's operands in `glslang -H` disassembly.

use rspirv::spirv::{Decoration, Op};

use super::masks::get_hidden_mask_index;
use super::parser::{Parser, get_named_enumeration};
use crate::assemble::suggest::quote_token;
use crate::grammar::{Enumeration, Opcode, OperandSpec, Quantifier, glslang, tables};
use crate::number::parse_unsigned;

impl Parser<'_> {
    /// Parses the operands of `opcode`, and leaves the cursor on the instruction's last line.
    #[inline]
    pub(super) fn parse_operands(&mut self, opcode: &'static Opcode) {
        // The operands whose names have not been read yet.
        let mut specs = opcode.operands;
        let mask_index = get_hidden_mask_index(opcode);
        while !self.builder.has_error {
            let has_names = specs.len() < opcode.operands.len();
            let first_byte = self.cursor.peek_byte();
            if first_byte.is_ascii_digit()
                && let Some(number) = self.cursor.take_number(&self.ambiguous_names)
            {
                self.builder.words.push(number);
                continue;
            }
            match first_byte {
                b'\n'
                    if matches!(opcode.op, Op::Switch | Op::GroupMemberDecorate) && self.enter_continuation_line() => {}
                b'\n' => {
                    if let Some(operand_index) = mask_index {
                        self.restore_mask(opcode, operand_index, has_names);
                    }
                    return;
                }
                b':' | b',' if matches!(opcode.op, Op::Switch | Op::GroupMemberDecorate) => {
                    self.cursor.offset += 1;
                    self.cursor.consume_prefix(b"member");
                }
                b'"' => self.parse_string(opcode),
                b'!' if !specs.iter().any(|spec| get_named_enumeration(spec).is_some()) => self.parse_raw_word(),
                b'E' if self.cursor.rest().starts_with(b"ERROR, ") => return self.parse_operand_count_error(),
                // The mask's operand index is already behind, so no name can follow.
                _ if !has_names
                    && mask_index.is_some_and(|operand_index| self.operand_word_count() > operand_index) =>
                {
                    self.parse_named_operand(&mut &[][..])
                }
                _ => self.parse_named_operand(&mut specs),
            }
        }
    }

    /// Returns the number of words that the current instruction has after its first.
    fn operand_word_count(&self) -> usize {
        self.builder.instruction_word_count() - 1
    }

    /// Advances to the next line if it is a switch case or a group member, which glslang prints on separate lines.
    fn enter_continuation_line(&mut self) -> bool {
        let mut next = self.cursor;
        while next.peek_byte() == b'\n' && next.offset < next.text.len() {
            next.take_line();
        }
        let is_continuation = next.consume_prefix(b"case ") || next.consume_prefix(b"Type ");
        if is_continuation {
            self.cursor = next;
        }
        is_continuation
    }

    /// Parses `!` and a number, which spvscope prints for a value that has no name.
    fn parse_raw_word(&mut self) {
        let (offset, token) = (self.cursor.offset, self.cursor.take_token());
        match parse_unsigned(&token[1..]).and_then(|number| u32::try_from(number).ok()) {
            Some(number) => self.builder.words.push(number),
            None => self.builder.report_error(offset, || format!("{} is not a 32-bit word", quote_token(token))),
        }
    }

    fn parse_named_operand(&mut self, specs: &mut &'static [OperandSpec]) {
        let is_built_in = self.builder.words.last() == Some(&(Decoration::BuiltIn as u32)) && specs.is_empty();
        let next = specs
            .iter()
            .enumerate()
            .find_map(|(operand_index, spec)| Some((operand_index, get_named_enumeration(spec)?)));
        let kind = match next {
            Some((operand_index, kind)) => {
                *specs = &specs[operand_index + usize::from(specs[operand_index].quantifier != Quantifier::Many)..];
                kind
            }
            None if is_built_in => &tables::BuiltIn,
            None => {
                let (offset, token) = (self.cursor.offset, self.cursor.take_token());
                return self
                    .builder
                    .report_error(offset, || format!("expected a number, but found {}", quote_token(token)));
            }
        };
        let Some(mut value) = self.parse_enumerant(kind) else { return };
        // A mask's bits are in ascending order and one space apart. Anything else starts a second mask.
        while kind.is_mask && value != 0 && matches!(self.cursor.rest(), [b' ', b'A'..=b'Z', ..]) {
            let mut next = self.cursor;
            let Some(bit) = glslang::find_enumerant(kind, next.take_token()).filter(|bit| bit.value > value) else {
                break;
            };
            (self.cursor, value) = (next, value | bit.value);
        }
        self.builder.words.push(value);
    }

    fn parse_enumerant(&mut self, kind: &'static Enumeration) -> Option<u32> {
        self.cursor.peek_byte();
        let start = self.cursor.offset;
        let mut name = self.cursor.take_token();
        if matches!(name, b"FP" | b"Linkage") && kind.name == "Decoration" {
            while !name.ends_with(b"Mode")
                && !name.ends_with(b"Attributes")
                && self.cursor.peek_byte().is_ascii_alphabetic()
            {
                self.cursor.take_token();
                name = &self.cursor.text[start..self.cursor.offset];
            }
        }
        let value = glslang::find_enumerant(kind, name).map(|enumerant| enumerant.value);
        let value = value.or((kind.is_mask && name == b"None").then_some(0));
        let value = value.or_else(|| parse_unsigned(name.strip_prefix(b"!")?)?.try_into().ok());
        if value.is_none() {
            let suggestion =
                self.builder.suggest_name(name, "", kind.enumerants.iter().map(|enumerant| enumerant.name));
            self.builder.report_error(start, || match name {
                b"Bad" => format!("glslang did not recognize this {}, so the disassembly omits its value", kind.name),
                [] => format!("the {} is missing", kind.name),
                _ => format!("unknown {} {}{suggestion}", kind.name, quote_token(name)),
            });
        }
        value
    }

    /// Parses the operands of `OpTypeImage`, such as `6(float) 2D depth array sampled format:Unknown`.
    pub(super) fn parse_image_operands(&mut self) {
        self.cursor.peek_byte();
        let sampled_type = self.cursor.take_number(&self.ambiguous_names);
        let Some(dimensions) = self.parse_enumerant(&tables::Dim) else { return };
        let offset = self.cursor.offset;
        let flags =
            [&b"depth "[..], b"array ", b"multi-sampled "].map(|flag| u32::from(self.cursor.consume_prefix(flag)));
        let sampled =
            [&b"runtime "[..], b"sampled ", b"nonsampled "].iter().position(|usage| self.cursor.consume_prefix(usage));
        let (Some(sampled_type), Some(sampled), true) = (sampled_type, sampled, self.cursor.consume_prefix(b"format:"))
        else {
            return self
                .builder
                .report_error(offset, || "expected an image such as 6 2D sampled format:Unknown".into());
        };
        // glslang itself never leaves the depth unknown.
        if flags[0] == 1 && !self.is_from_glslang() {
            self.builder.report_information_loss(
                offset + 1,
                "\"depth\" stands for both 1 (a depth image) and 2 (not known); it is read as 1",
            );
        }
        let format = self.parse_enumerant(&tables::ImageFormat);
        let access =
            (self.cursor.peek_byte() != b'\n').then(|| self.parse_enumerant(&tables::AccessQualifier)).flatten();
        self.builder.words.extend(
            [sampled_type, dimensions].into_iter().chain(flags).chain([sampled as u32]).chain(format).chain(access),
        );
    }

    /// Parses `ERROR, incorrect number of operands consumed.  At 30 instead of 29 instruction start was 22`.
    fn parse_operand_count_error(&mut self) {
        let (offset, mut rest) = (self.cursor.offset, self.cursor);
        let numbers: Vec<_> = rest.take_line().split(|byte| *byte == b' ').filter_map(parse_unsigned).collect();
        match numbers[..] {
            [consumed_end, end, start] if consumed_end >= end && end > start => {
                self.builder.truncate_instruction((end - start) as usize);
            }
            _ => self.builder.report_information_loss(offset, "glslang did not print this instruction's last operands"),
        }
    }
}
