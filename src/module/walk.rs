//! The one operand walker. It yields every word after an instruction's first exactly once, in order.

use rspirv::spirv::Op;

use super::{Id, Instruction, Module, NumberType, get_string_bytes};
use crate::diagnostic::DiagnosticKind;
use crate::grammar::{Enumeration, ExtendedSet, Opcode, OperandKind, OperandSpec, Quantifier};
use crate::number::{FloatFormat, Number, NumberKind};

/// One decoded operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub spec: &'static OperandSpec,
    /// The index of the operand's first word within the instruction.
    pub word_offset: usize,
    pub word_count: usize,
    pub value: OperandValue<'a>,
}

/// The value of an [`Operand`].
#[derive(Clone, Copy, Debug)]
pub enum OperandValue<'a> {
    Result(Id),
    Id(Id),
    Number(Number),
    /// The bytes of a string literal, which may be invalid UTF-8.
    String(&'a [u8]),
    /// An enumerant or a mask. The enumeration defines every bit of the word.
    Enum(&'static Enumeration, u32),
    Extended(&'static ExtendedSet, &'static Opcode),
    /// The number of an extended instruction that the grammar does not define.
    UnknownExtended(u32),
    SpecOpcode(&'static Opcode),
    /// A word whose meaning is unknown, or part of a number that has no text form.
    Raw(u32),
}

/// The kind of an error, and the index within the instruction of the word that has it.
type OperandError = (DiagnosticKind, usize);

static RAW_WORD_SPEC: OperandSpec =
    OperandSpec { kind: OperandKind::Integer, quantifier: Quantifier::Many, name: "Word" };

impl Module {
    /// Calls `visit` for each operand of `instruction`. Returns the first error, with its word offset in the
    /// instruction.
    #[inline]
    pub fn walk_operands<'a>(
        &self,
        instruction: Instruction<'a>,
        visit: impl FnMut(Operand<'a>),
    ) -> Option<(DiagnosticKind, usize)> {
        let words = instruction.words;
        let mut walker = Walker { module: self, words, word_offset: 1, first_error: None, visit };
        let fatal_error = match instruction.opcode {
            Some(opcode) => walker.walk_operands(opcode.operands).and_then(|()| walker.expect_end()).err(),
            None => Some((DiagnosticKind::UnknownOpcode(words[0] & 0xFFFF), 0)),
        };
        if fatal_error.is_some() {
            walker.emit_raw(&RAW_WORD_SPEC, words.len() - walker.word_offset);
        }
        walker.first_error.or(fatal_error)
    }

    /// `walk_operands` with dynamic dispatch. Use it outside hot loops: each instance of the walker adds to the code
    /// size.
    #[inline(never)]
    pub fn visit_operands<'a>(
        &self,
        instruction: Instruction<'a>,
        visit: &mut dyn FnMut(Operand<'a>),
    ) -> Option<(DiagnosticKind, usize)> {
        self.walk_operands(instruction, visit)
    }

    /// Collects the operands of `instruction`.
    pub fn collect_operands<'a>(&self, instruction: Instruction<'a>) -> Vec<Operand<'a>> {
        let mut operands = Vec::new();
        self.visit_operands(instruction, &mut |operand| operands.push(operand));
        operands
    }
}

struct Walker<'m, 'a, F> {
    module: &'m Module,
    words: &'a [u32],
    word_offset: usize,
    /// The first recoverable error: one after which the remaining operands could still be decoded.
    first_error: Option<OperandError>,
    visit: F,
}

impl<'a, F: FnMut(Operand<'a>)> Walker<'_, 'a, F> {
    #[inline(always)]
    fn walk_operands(&mut self, specs: &'static [OperandSpec]) -> Result<(), OperandError> {
        for spec in specs {
            if self.word_offset == self.words.len() && spec.quantifier == Quantifier::One {
                return Err((DiagnosticKind::MissingOperand(spec.name), 0));
            }
            while let Some(&word) = self.words.get(self.word_offset) {
                // Nearly all operands are IDs or integers, so only they are handled inline.
                match spec.kind {
                    OperandKind::ResultId if word != 0 => self.emit(spec, 1, OperandValue::Result(Id(word))),
                    OperandKind::ResultType | OperandKind::Id | OperandKind::ScopeId | OperandKind::SemanticsId
                        if word != 0 =>
                    {
                        self.emit(spec, 1, OperandValue::Id(Id(word)));
                    }
                    OperandKind::Integer => self.emit(spec, 1, OperandValue::Number(Number::from_u32(word))),
                    _ => self.walk_uncommon_operand(spec, word)?,
                }
                if spec.quantifier != Quantifier::Many {
                    break;
                }
            }
        }
        Ok(())
    }

    /// `walk_operands`, out of line, for recursion.
    #[inline(never)]
    fn walk_nested_operands(&mut self, specs: &'static [OperandSpec]) -> Result<(), OperandError> {
        self.walk_operands(specs)
    }

    #[inline(never)]
    fn walk_uncommon_operand(&mut self, spec: &'static OperandSpec, word: u32) -> Result<(), OperandError> {
        use OperandKind::*;
        match spec.kind {
            ResultId | ResultType | Id | ScopeId | SemanticsId => self.emit_invalid(spec, DiagnosticKind::ZeroId),
            Integer => self.emit_out_of_line(spec, 1, OperandValue::Number(Number::from_u32(word))),
            Float => self.walk_number(spec, 32, Some(NumberKind::Float(FloatFormat::SINGLE)))?,
            TypedNumber => self.walk_typed_number(
                spec,
                Some(super::Id(self.words[1])),
                (self.words.len() - self.word_offset) as u32 * 32,
            )?,
            CaseNumber => self.walk_typed_number(spec, self.module.get_type_id(super::Id(self.words[1])), 32)?,
            Text => self.walk_string(spec),
            Pair(specs) => self.walk_nested_operands(specs)?,
            Enum(enumeration) => self.walk_enumerant(spec, enumeration, word)?,
            ExtendedOpcode => self.walk_extended_opcode(spec, word)?,
            SpecOpcode => {
                let opcode = Opcode::from_number(word).filter(|opcode| opcode.can_be_spec_operation());
                let opcode = opcode.ok_or((
                    DiagnosticKind::UnknownValue { kind: DiagnosticKind::SPEC_OPERATION, value: word },
                    self.word_offset,
                ))?;
                self.emit_out_of_line(spec, 1, OperandValue::SpecOpcode(opcode));
                self.walk_nested_operands(&opcode.operands[2..])?;
            }
        }
        Ok(())
    }

    fn walk_enumerant(
        &mut self,
        spec: &'static OperandSpec,
        enumeration: &'static Enumeration,
        word: u32,
    ) -> Result<(), OperandError> {
        if let Some(enumerant) = enumeration.find(word) {
            self.emit(spec, 1, OperandValue::Enum(enumeration, word));
            return if enumerant.parameters.is_empty() {
                Ok(())
            } else {
                self.walk_nested_operands(enumerant.parameters)
            };
        }
        if enumeration.is_known(word) {
            self.emit_out_of_line(spec, 1, OperandValue::Enum(enumeration, word));
        } else {
            self.emit_invalid(spec, DiagnosticKind::UnknownValue { kind: enumeration.name, value: word });
        }
        enumeration.iter_enumerants(word).try_for_each(|enumerant| self.walk_nested_operands(enumerant.parameters))
    }

    /// Operands that the set's grammar does not list are decoded as the trailing IDs of `OpExtInst`.
    fn walk_extended_opcode(&mut self, spec: &'static OperandSpec, word: u32) -> Result<(), OperandError> {
        let set_id = Id(self.words[self.word_offset - 1]);
        let set = self.module.get_imported_set(set_id);
        if let Some((set, opcode)) = set.and_then(|set| Some((set, set.find(word)?))) {
            self.emit_out_of_line(spec, 1, OperandValue::Extended(set, opcode));
            self.walk_nested_operands(opcode.operands)?;
            return if set.is_non_semantic { Ok(()) } else { self.expect_end() };
        }
        if set.is_some_and(|set| !set.is_non_semantic) {
            self.emit_invalid(
                spec,
                DiagnosticKind::UnknownValue { kind: DiagnosticKind::EXTENDED_INSTRUCTION, value: word },
            );
            return Ok(());
        }
        if self.module.get_definition(set_id).is_some_and(|definition| definition.op() != Op::ExtInstImport) {
            self.first_error.get_or_insert((DiagnosticKind::NotAnExtendedSet(set_id), self.word_offset - 1));
        }
        self.emit_out_of_line(spec, 1, OperandValue::UnknownExtended(word));
        Ok(())
    }

    fn walk_string(&mut self, spec: &'static OperandSpec) {
        let remaining_words = &self.words[self.word_offset..];
        let text = get_string_bytes(remaining_words);
        if text.len() == remaining_words.len() * 4 {
            self.first_error.get_or_insert((DiagnosticKind::UnterminatedString, self.word_offset));
        }
        self.emit_out_of_line(spec, remaining_words.len().min(text.len() / 4 + 1), OperandValue::String(text));
    }

    fn walk_typed_number(
        &mut self,
        spec: &'static OperandSpec,
        type_id: Option<Id>,
        fallback_width: u32,
    ) -> Result<(), OperandError> {
        if let Some(NumberType { width, kind }) = type_id.and_then(|id| self.module.get_number_type(id)) {
            return self.walk_number(spec, width, kind);
        }
        // An undefined or undecodable type has its own diagnostic, so it is not reported again here.
        if let Some(id) =
            type_id.filter(|id| self.module.get_definition(*id).is_some_and(|definition| definition.opcode.is_some()))
        {
            self.first_error.get_or_insert((DiagnosticKind::NotANumberType(id), self.word_offset));
        }
        self.walk_number(spec, fallback_width, (fallback_width <= 64).then_some(NumberKind::Unsigned))
    }

    fn walk_number(
        &mut self,
        spec: &'static OperandSpec,
        width: u32,
        kind: Option<NumberKind>,
    ) -> Result<(), OperandError> {
        let length = width.div_ceil(32) as usize;
        let words = self.words[self.word_offset..]
            .get(..length)
            .ok_or((DiagnosticKind::MissingOperand(spec.name), self.word_offset))?;
        let (bits, kind) = match (words, kind) {
            (&[word], Some(kind @ NumberKind::Signed)) => (word as i32 as u64, kind),
            (&[word], Some(kind)) => (word.into(), kind),
            (&[low, high], Some(kind)) => (u64::from(high) << 32 | u64::from(low), kind),
            _ => {
                self.emit_raw(spec, length);
                return Ok(());
            }
        };
        self.emit_out_of_line(spec, length, OperandValue::Number(Number { bits, kind }));
        Ok(())
    }

    #[inline(always)]
    fn expect_end(&self) -> Result<(), OperandError> {
        match self.words.len() - self.word_offset {
            0 => Ok(()),
            extra_count => Err((DiagnosticKind::ExtraBytes(extra_count * 4), self.word_offset)),
        }
    }

    fn emit_invalid(&mut self, spec: &'static OperandSpec, kind: DiagnosticKind) {
        self.first_error.get_or_insert((kind, self.word_offset));
        self.emit_raw(spec, 1);
    }

    fn emit_raw(&mut self, spec: &'static OperandSpec, count: usize) {
        for _ in 0..count {
            self.emit_out_of_line(spec, 1, OperandValue::Raw(self.words[self.word_offset]));
        }
    }

    #[inline(always)]
    fn emit(&mut self, spec: &'static OperandSpec, length: usize, value: OperandValue<'a>) {
        (self.visit)(Operand { spec, word_offset: self.word_offset, word_count: length, value });
        self.word_offset += length;
    }

    /// `emit` without another copy of the visitor's code.
    #[inline(never)]
    fn emit_out_of_line(&mut self, spec: &'static OperandSpec, length: usize, value: OperandValue<'a>) {
        self.emit(spec, length, value);
    }
}
