//! Parses an instruction's operands according to the grammar.

use super::assembler::Assembler;
use super::lexer::{Token, unescape_string};
use super::suggest::quote_token;
use super::symbols::Symbol;
use crate::grammar::{Enumeration, ExtendedSet, Opcode, OperandKind, OperandSpec, Quantifier};
use crate::module::NumberType;
use crate::number::{self, FloatFormat, NumberKind};

/// Stops grammar-driven parsing of the current instruction.
struct StopParsing;

const UINT32: NumberType = NumberType { width: 32, kind: Some(NumberKind::Unsigned) };
const FLOAT32: NumberType = NumberType { width: 32, kind: Some(NumberKind::Float(FloatFormat::SINGLE)) };

impl<'a> Assembler<'a> {
    #[inline]
    pub(super) fn parse_operands(&mut self, opcode: &'static Opcode) {
        _ = self.parse_sequence(opcode.operands);
    }

    #[inline(always)]
    fn parse_sequence(&mut self, specs: &'static [OperandSpec]) -> Result<(), StopParsing> {
        for spec in specs {
            if let OperandKind::ResultId = spec.kind {
                self.push_result();
                continue;
            }
            if spec.quantifier == Quantifier::One && !self.lexer.has_operand() {
                return self.report_missing_operand(spec);
            }
            while self.lexer.has_operand() {
                match spec.kind {
                    OperandKind::ResultType | OperandKind::Id if self.lexer.next.text[0] == b'%' => self.parse_id(),
                    _ if spec.quantifier != Quantifier::One && self.is_unrelated_line(spec) => return Err(StopParsing),
                    _ => self.parse_operand(spec)?,
                }
                if spec.quantifier != Quantifier::Many {
                    break;
                }
            }
        }
        Ok(())
    }

    /// A non-inlined `parse_sequence`, for recursion.
    fn parse_nested(&mut self, specs: &'static [OperandSpec]) -> Result<(), StopParsing> {
        self.parse_sequence(specs)
    }

    /// Whether the next token starts a line and cannot be the optional operand `spec`. It is then probably a misspelled
    /// instruction.
    #[inline]
    fn is_unrelated_line(&self, spec: &OperandSpec) -> bool {
        let token = self.lexer.next.text;
        let can_be_operand = || match spec.kind {
            OperandKind::Enum(kind) => token.split(|byte| *byte == b'|').all(|name| kind.find_by_name(name).is_some()),
            _ => !token[0].is_ascii_alphabetic(),
        };
        self.lexer.is_next_at_line_start() && token[0] != b'!' && !can_be_operand()
    }

    fn parse_operand(&mut self, spec: &'static OperandSpec) -> Result<(), StopParsing> {
        use OperandKind::*;
        if self.lexer.next.text[0] == b'!' {
            // As in spirv-as, the first raw word disables the grammar, except for the position of the result ID.
            self.parse_untyped_operand();
            self.push_result();
            self.parse_untyped_operands();
            return Err(StopParsing);
        }
        match spec.kind {
            ResultId | ResultType | Id | ScopeId | SemanticsId => self.parse_id(),
            Integer => self.parse_number(UINT32),
            Float => self.parse_number(FLOAT32),
            TypedNumber => self.parse_typed_number(),
            CaseNumber => match self.first_id.and_then(|selector| self.selector_types.get(&selector)) {
                Some(number_type) => self.parse_number(*number_type),
                None => self.parse_number(infer_type_from_literal(self.lexer.next.text)),
            },
            Text => self.parse_string(),
            Pair(pair_specs) => self.parse_nested(pair_specs)?,
            Enum(kind) => self.parse_enumerant(kind)?,
            ExtendedOpcode => self.parse_extended_opcode()?,
            SpecOpcode => {
                let token = self.lexer.take_token();
                let opcode = Opcode::from_name(token.text).filter(|opcode| opcode.can_be_spec_operation());
                let opcode =
                    opcode.ok_or_else(|| self.report_unknown_name("operation", token, Opcode::unprefixed_names()))?;
                self.builder.words.push(opcode.number);
                self.parse_nested(&opcode.operands[2..])?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push_result(&mut self) {
        let Some(token) = self.pending_result.take() else { return };
        self.result_symbol = self.symbols.intern(token);
        match self.result_symbol {
            Some(symbol) => self.symbols.push(symbol, &mut self.builder.words),
            None => self.builder.report_error(self.builder.instruction_text_offset(), || {
                format!("{} is not an ID", quote_token(token))
            }),
        }
    }

    #[inline(always)]
    fn parse_id(&mut self) {
        let token = self.lexer.take_token();
        self.last_id = self.symbols.intern(token.text);
        match self.last_id {
            Some(symbol) => {
                self.first_id.get_or_insert(symbol);
                self.symbols.push(symbol, &mut self.builder.words);
            }
            None if token.text[0] == b'%' => {
                self.builder.report_error(token.offset, || format!("{} is not an ID", quote_token(token.text)))
            }
            None => self.builder.report_error(token.offset, || {
                format!("expected an ID, which starts with %, but found {}", quote_token(token.text))
            }),
        }
    }

    fn parse_number(&mut self, NumberType { width, kind }: NumberType) {
        let token = self.lexer.take_token();
        let Some(kind) = kind else {
            return self.builder.report_error(token.offset, || {
                "a literal of this type must be written as raw words, each prefixed with !".into()
            });
        };
        match number::parse_literal(token.text, width, kind) {
            Ok(bits) => self
                .builder
                .words
                .extend([bits as u32, (bits >> 32) as u32].into_iter().take(width.div_ceil(32) as usize)),
            Err(error) => self.builder.report_error(token.offset, || format!("{} {error}", quote_token(token.text))),
        }
    }

    fn parse_typed_number(&mut self) {
        let text = self.lexer.next.text;
        match self.first_id.map(|symbol| (symbol, self.number_types.get(&symbol))) {
            Some((_, Some(Some(number_type)))) => self.parse_number(*number_type),
            Some((_, Some(None))) => {
                let offset = self.lexer.take_token().offset;
                self.builder
                    .report_error(offset, || "the constant's type is not an integer or floating-point type".into());
            }
            Some((symbol, None)) => {
                let assumed_type = infer_type_from_name(self.symbols.get_name(symbol))
                    .unwrap_or_else(|| infer_type_from_literal(text));
                self.assumed_types.push((symbol, assumed_type));
                self.parse_number(assumed_type);
            }
            None => self.parse_number(infer_type_from_literal(text)),
        }
    }

    fn parse_string(&mut self) {
        let token = self.lexer.take_token();
        match unescape_string(token.text) {
            Some(content) if !content.contains(&0) => self.builder.push_string(&content),
            Some(_) => self.builder.report_error(token.offset, || "a string cannot contain a NUL byte".into()),
            None if token.text[0] == b'"' => {
                self.builder.report_error(token.offset, || "the string has no closing quote".into())
            }
            None => self.builder.report_error(token.offset, || {
                format!("expected a string in quotes, but found {}", quote_token(token.text))
            }),
        }
    }

    fn parse_enumerant(&mut self, kind: &'static Enumeration) -> Result<(), StopParsing> {
        let token = self.lexer.take_token();
        let (mut value, mut offset) = (0, token.offset);
        for text in token.text.split(|byte| kind.is_mask && *byte == b'|') {
            let names = kind.enumerants.iter().map(|enumerant| enumerant.name);
            value |= kind
                .find_by_name(text)
                .ok_or_else(|| self.report_unknown_name(kind.name, Token { text, offset }, names))?
                .value;
            offset += text.len() + 1;
        }
        self.builder.words.push(value);
        kind.iter_enumerants(value)
            .filter(|enumerant| !enumerant.parameters.is_empty())
            .try_for_each(|enumerant| self.parse_nested(enumerant.parameters))
    }

    fn parse_extended_opcode(&mut self) -> Result<(), StopParsing> {
        let (token, set_id) = (self.lexer.next, self.last_id);
        let set =
            set_id.and_then(|id| self.imports.get(&id).copied().unwrap_or_else(|| self.assume_import(id, token.text)));
        let opcode = set.and_then(|set| set.find_by_name(token.text));
        if opcode.is_none() && token.text[0].is_ascii_digit() {
            self.parse_number(UINT32);
            return Ok(());
        }
        self.lexer.take_token();
        let names = set.into_iter().flat_map(|set| set.opcodes).map(|opcode| opcode.name);
        let opcode = opcode.ok_or_else(|| self.report_unknown_name("extended instruction", token, names))?;
        self.builder.words.push(opcode.number);
        self.parse_nested(opcode.operands)?;
        // Only a non-semantic instruction may have more operands than its grammar lists.
        if set.is_some_and(|set| set.is_non_semantic) { Ok(()) } else { Err(StopParsing) }
    }

    /// Infers the instruction set `id` from the instruction `name`, because a partial module may use a set without
    /// importing it.
    #[cold]
    fn assume_import(&mut self, id: Symbol, name: &[u8]) -> Option<&'static ExtendedSet> {
        // The debug sets share their instruction names, and shaders use the non-semantic one.
        let mut sets = ExtendedSet::all().iter().filter(|set| set.is_non_semantic || !set.is_debug_info());
        let set = sets.find(|set| set.find_by_name(name).is_some())?;
        self.imports.insert(id, Some(set));
        self.assumed_imports.push((id, set));
        Some(set)
    }

    /// Parses an operand whose kind is inferred from its syntax.
    pub(super) fn parse_untyped_operand(&mut self) {
        match self.lexer.next.text {
            [b'%', ..] => self.parse_id(),
            [b'"', ..] => self.parse_string(),
            [b'!', ..] => {
                self.lexer.next.text = &self.lexer.next.text[1..];
                self.lexer.next.offset += 1;
                self.parse_number(UINT32);
            }
            text => self.parse_number(infer_type_from_literal(text)),
        }
    }

    pub(super) fn parse_untyped_operands(&mut self) {
        while self.lexer.has_operand() && !self.builder.has_error {
            self.parse_untyped_operand();
        }
    }

    #[cold]
    fn report_missing_operand(&mut self, spec: &OperandSpec) -> Result<(), StopParsing> {
        if !self.builder.has_error {
            self.builder.report_error(self.lexer.previous_end, || format!("the operand \"{}\" is missing", spec.name));
        }
        Err(StopParsing)
    }

    #[cold]
    fn report_unknown_name(
        &mut self,
        kind: &str,
        token: Token,
        names: impl Iterator<Item = &'static str>,
    ) -> StopParsing {
        let suggestion = self.builder.suggest_name(token.text, "", names);
        self.builder.report_error(token.offset, || format!("unknown {kind} {}{suggestion}", quote_token(token.text)));
        StopParsing
    }
}

fn infer_type_from_literal(literal: &[u8]) -> NumberType {
    let is_hex = literal.contains(&b'x');
    match literal {
        _ if literal.iter().any(|byte| matches!(byte, b'.' | b'p') || !is_hex && *byte == b'e') => FLOAT32,
        [b'-', ..] => NumberType { kind: Some(NumberKind::Signed), ..UINT32 },
        _ => UINT32,
    }
}

/// Returns the type to which spirv-dis gives the friendly name `name`.
fn infer_type_from_name(name: &[u8]) -> Option<NumberType> {
    use NumberKind::*;
    let (width, kind) = match name {
        b"half" => (16, Float(FloatFormat::HALF)),
        b"float" => (32, Float(FloatFormat::SINGLE)),
        b"double" => (64, Float(FloatFormat::DOUBLE)),
        b"char" | b"short" | b"int" => (32, Signed),
        b"long" => (64, Signed),
        b"ulong" => (64, Unsigned),
        _ => return None,
    };
    Some(NumberType { width, kind: Some(kind) })
}
