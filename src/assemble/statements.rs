//! Parses assembly statements. It accepts the syntax of spirv-as, and numbers IDs as `--preserve-numeric-ids` does.

use rspirv::spirv::Op;

use super::assembler::Assembler;
use super::explain::Explainer;
use super::header::parse_header;
use super::lexer::Token;
use super::output::AssembledModule;
use super::suggest::quote_token;
use super::symbols::IdAssignments;
use super::text::InputText;
use crate::grammar::{Class, ExtendedSet, Opcode};
use crate::module::{
    Assumptions, Header, Instruction, InstructionIndex, NumberType, PLACEHOLDER_OPCODE, get_string_bytes,
};
use crate::number::parse_unsigned;

/// Assembles `text`, in the syntax of spirv-as. A named ID gets its number from `assignments` if that number is free.
pub fn assemble(text: InputText<'_>, assignments: &IdAssignments) -> AssembledModule {
    let mut assembler = Assembler::new(text);
    while !assembler.lexer.next.text.is_empty() {
        assembler.parse_statement();
    }

    let Assembler { mut builder, symbols, assumed_types, assumed_imports, .. } = assembler;
    let resolved = symbols.resolve(&mut builder.words, assignments);
    let assumptions = Assumptions {
        number_types: assumed_types
            .into_iter()
            .map(|(symbol, assumed_type)| (resolved.get_id(symbol), assumed_type))
            .collect(),
        imports: assumed_imports.into_iter().map(|(symbol, set)| (resolved.get_id(symbol), set)).collect(),
    };
    let header = parse_header(text.bytes);
    let header = Header { bound: header.bound.max(resolved.bound), ..header };
    let mut explainer = Explainer::new(&resolved.names);
    let module = builder.finish(header, assumptions, &mut |kind, text| explainer.explain(kind, text));
    AssembledModule { module, names: resolved.names }
}

impl<'a> Assembler<'a> {
    #[inline]
    fn parse_statement(&mut self) {
        self.builder.begin_instruction(self.lexer.next.offset);
        (self.pending_result, self.result_symbol, self.first_id) = (None, None, None);
        let has_result = self.lexer.next.text[0] == b'%' && !self.lexer.has_operand();
        let first_token = self.lexer.take_token();
        let token = if has_result {
            self.pending_result = Some(first_token.text);
            // The opcode may follow the equals sign without a space.
            if self.lexer.next.text.len() > 1 {
                self.lexer.resume_at(self.lexer.next.offset + 1);
            } else {
                self.lexer.take_token();
            }
            let is_missing =
                self.lexer.next.text.is_empty() || self.lexer.next.text[0] == b'%' && !self.lexer.has_operand();
            if is_missing { Token { text: b"", offset: self.lexer.previous_end } } else { self.lexer.take_token() }
        } else {
            first_token
        };

        let opcode_number = match token.text.strip_prefix(b"Op").and_then(Opcode::from_name) {
            Some(opcode) => {
                self.parse_instruction(opcode, token, first_token);
                opcode.number
            }
            None if token.text == b"OpUnknown" && !has_result => self.parse_unknown_instruction(token),
            None if token.text.starts_with(b"!") && !has_result && self.parse_raw_words(token) => return,
            None => {
                self.report_unknown_opcode(token);
                PLACEHOLDER_OPCODE
            }
        };
        if !self.builder.end_instruction(opcode_number) {
            self.add_placeholder_result(has_result.then_some(first_token.text));
        }
    }

    #[inline]
    fn parse_instruction(&mut self, opcode: &'static Opcode, token: Token, first_token: Token) {
        match (opcode.result_word_offset, self.pending_result) {
            (Some(_), None) => self
                .builder
                .report_error(token.offset, || format!("{0} needs a result, as in %name = {0}", opcode.name)),
            (None, Some(_)) => {
                self.builder.report_error(first_token.offset, || format!("{} has no result", opcode.name))
            }
            _ => {}
        }
        self.parse_operands(opcode);
        if self.builder.has_error {
            return self.lexer.skip_line();
        }
        // A token that starts a line is reported as an invalid instruction, not as an extra operand.
        if self.lexer.has_operand() && !self.lexer.is_next_at_line_start() {
            let extra_token = self.lexer.next;
            self.builder.report_error(extra_token.offset, || {
                format!("{} takes no more operands, but {} follows", opcode.name, quote_token(extra_token.text))
            });
            return self.lexer.skip_line();
        }
        self.record_declaration(opcode);
    }

    /// Records the types and imports that later literals and extended instructions depend on.
    #[inline]
    fn record_declaration(&mut self, opcode: &'static Opcode) {
        let Some(result) = self.result_symbol else { return };
        let words = &self.builder.words[self.builder.instruction_word_index().get()..];
        if opcode.class == Class::Type {
            let number_type = Instruction { index: InstructionIndex::ZERO, words, opcode: Some(opcode) }.number_type();
            self.has_selector_types |= number_type.is_some_and(NumberType::is_non_32_bit_integer);
            self.number_types.insert(result, number_type);
        } else if opcode.op == Op::ExtInstImport {
            self.imports.insert(result, ExtendedSet::from_import_name(get_string_bytes(&words[2..])));
        } else if self.has_selector_types
            && let Some(Some(number_type)) = self.first_id.and_then(|type_id| self.number_types.get(&type_id))
            && number_type.is_non_32_bit_integer()
        {
            self.selector_types.insert(result, *number_type);
        }
    }

    /// Parses `OpUnknown(opcode, word count)` and its operands. Returns the opcode.
    fn parse_unknown_instruction(&mut self, token: Token) -> u32 {
        let mut next_token = || if self.lexer.has_operand() { self.lexer.take_token().text } else { b"" };
        let parse_u16 = |text| parse_unsigned(text).and_then(|number| u16::try_from(number).ok());
        let (b"(", Some(opcode), b",", Some(word_count @ 1..), b")") =
            (next_token(), parse_u16(next_token()), next_token(), parse_u16(next_token()), next_token())
        else {
            self.builder.report_error(token.offset, || "expected OpUnknown(opcode, word count)".into());
            self.lexer.skip_line();
            return PLACEHOLDER_OPCODE;
        };
        let word_count = usize::from(word_count);
        while self.builder.instruction_word_count() < word_count && self.lexer.has_operand() && !self.builder.has_error
        {
            self.parse_untyped_operand();
        }
        let actual_count = self.builder.instruction_word_count();
        if actual_count != word_count && !self.builder.has_error {
            self.builder.report_error(token.offset, || {
                format!("the word count is {word_count}, but the instruction has {actual_count} words")
            });
        }
        opcode.into()
    }

    /// Parses raw words, starting at the token `first_token` with its `!` prefix. Returns whether all are valid.
    fn parse_raw_words(&mut self, first_token: Token) -> bool {
        self.lexer.resume_at(first_token.offset);
        self.builder.words.pop();
        self.parse_untyped_operands();
        if self.builder.has_error {
            self.builder.words.push(0);
        }
        !self.builder.has_error
    }

    #[cold]
    fn report_unknown_opcode(&mut self, token: Token) {
        if !self.builder.has_error {
            let bare_name = token.text.strip_prefix(b"Op").or(token.text.strip_prefix(b"op")).unwrap_or(token.text);
            let suggestion = self.builder.suggest_name(bare_name, "Op", Opcode::unprefixed_names());
            self.builder.report_error(token.offset, || match token.text {
                [] => "an opcode is missing after the equals sign".into(),
                [b'O', b'p', ..] => format!("unknown opcode {}{suggestion}", quote_token(token.text)),
                [b'%', ..] => {
                    format!("expected an instruction, such as {} = Op…", quote_token(token.text).replace('\'', ""))
                }
                _ => format!("expected an instruction, but found {}{suggestion}", quote_token(token.text)),
            });
        }
        // After `%name OpLoad`, the opcode belongs to this line's error.
        if token.text.starts_with(b"%")
            && self.lexer.next.text.starts_with(b"Op")
            && !self.lexer.is_next_at_line_start()
        {
            self.lexer.take_token();
        }
        self.lexer.skip_line();
    }

    /// Gives the placeholder of an invalid instruction its `result`, so that uses of that ID cause no further errors.
    #[cold]
    fn add_placeholder_result(&mut self, result: Option<&'a [u8]>) {
        self.symbols.truncate_references(self.builder.instruction_word_index());
        if let Some(symbol) = result.and_then(|token| self.symbols.intern(token)) {
            self.symbols.push(symbol, &mut self.builder.words);
            self.builder.patch_word_count(PLACEHOLDER_OPCODE);
        }
    }
}
