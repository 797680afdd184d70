//! Finds instruction boundaries when word counts are corrupt.
//!
//! A word counts as a boundary if a run of well-formed instructions starts there. Operands rarely satisfy
//! this: small numbers have a word count of zero, and strings and floats have no known opcode.

use std::borrow::Cow;

use super::{Id, IndexRange, Instruction, Module, OperandValue, WordIndex};
use crate::diagnostic::DiagnosticKind;
use crate::grammar::Opcode;
use crate::limits;

/// A run of well-formed instructions with this many words is unlikely to occur by chance.
const MIN_RUN_WORD_COUNT: usize = 6;
const MAX_TYPICAL_WORD_COUNT: usize = 256;

/// The words from some byte offset of a file to its end. The offset need not be a multiple of 4.
#[derive(Clone, Copy)]
pub struct WordStream<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl<'a> WordStream<'a> {
    fn from_module(module: &'a Module, word_index: WordIndex) -> Self {
        Self {
            bytes: bytemuck::cast_slice(&module.words[word_index.get()..module.end_word_index().get()]),
            is_big_endian: false,
        }
    }

    pub fn get(self, word_offset: usize) -> Option<u32> {
        let bytes = *self.bytes.get(word_offset * 4..)?.first_chunk()?;
        Some(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    pub fn skip(self, count: usize) -> Self {
        Self { bytes: &self.bytes[count * 4..], ..self }
    }

    fn take(self, count: usize) -> Cow<'a, [u32]> {
        match bytemuck::try_cast_slice(&self.bytes[..count * 4]) {
            Ok(words) if !self.is_big_endian => Cow::Borrowed(words),
            _ => (0..count).filter_map(|word_offset| self.get(word_offset)).collect(),
        }
    }
}

pub struct Recovery {
    /// The header's bound may be corrupt, so an implausible ID must also exceed the module's word count.
    min_implausible_id: Id,
    /// The number of words that may still be read. Without this limit, the search could be quadratic.
    remaining_word_budget: usize,
}

impl Recovery {
    pub fn new(module: &Module) -> Self {
        let word_count = module.words.len();
        let min_implausible_id = Id(module.header().bound.max(word_count as u32).max(1 << 16));
        Self { min_implausible_id, remaining_word_budget: word_count * limits::RECOVERY_READS_PER_WORD + (1 << 20) }
    }

    #[inline]
    pub fn is_id_implausible(&self, id: Id) -> bool {
        id >= self.min_implausible_id
    }

    /// Returns the actual end of the last instruction, if its word count overran into later instructions.
    pub fn find_overrun_end(&mut self, module: &Module) -> Option<WordIndex> {
        let last_index = module
            .end_index()
            .previous()
            .filter(|last_index| module.get_diagnostics_at(Some(*last_index)).is_empty())?;
        let (start_word_index, end_word_index) =
            (module.start_word_indices[last_index], module.start_word_indices[last_index + 1]);
        // A run that ends where the last instruction ends would not explain the malformed words after it.
        let mut inner_word_indices = (start_word_index + 1..end_word_index)
            .iter()
            .filter(|word_index| module.get_declared_end(*word_index) != Some(end_word_index));
        inner_word_indices.find(|&word_index| {
            self.is_run_start(module, WordStream::from_module(module, word_index))
                && self.is_single_instruction(module, start_word_index, word_index)
        })
    }

    /// Returns the end word index of the malformed instruction at `start_word_index`.
    pub fn find_actual_end(&mut self, module: &Module, start_word_index: WordIndex) -> WordIndex {
        let declared = module.get_declared_end(start_word_index);
        self.consume_budget(declared.map_or(0, |end_word_index| end_word_index - start_word_index));
        let declared = declared.filter(|end_word_index| {
            self.remaining_word_budget == 0 || !is_word_count_too_small(module, start_word_index, *end_word_index)
        });
        for word_index in (start_word_index + 1..declared.unwrap_or(module.end_word_index())).iter() {
            if self.is_resume_point(module, start_word_index, declared, word_index) {
                return word_index;
            }
        }
        declared.unwrap_or_else(|| self.find_end_before_padding(module, start_word_index))
    }

    /// Whether the successor of the malformed instruction at `start_word_index` begins at `word_index`.
    fn is_resume_point(
        &mut self,
        module: &Module,
        start_word_index: WordIndex,
        declared_end: Option<WordIndex>,
        word_index: WordIndex,
    ) -> bool {
        // An unknown instruction may well end in an operand that looks like an instruction of one word.
        let is_last_operand =
            declared_end == Some(word_index + 1) && module.get_declared_end(word_index) == declared_end;
        let stream = WordStream::from_module(module, word_index);
        self.measure_instruction(module, stream).is_some()
            && (self.is_single_instruction(module, start_word_index, word_index)
                || !is_last_operand && self.is_run_start(module, stream))
    }

    /// Returns the end of the file's last instruction, which begins at `start_word_index`, excluding zero padding.
    fn find_end_before_padding(&mut self, module: &Module, start_word_index: WordIndex) -> WordIndex {
        let end_word_index = module.end_word_index();
        let zero_count = module.words[start_word_index.get()..end_word_index.get()]
            .iter()
            .rev()
            .take_while(|word| **word == 0)
            .count();
        // The last operand can be a zero itself.
        let mut ends = (end_word_index - zero_count..end_word_index + 1)
            .iter()
            .take(2)
            .filter(|_| zero_count < end_word_index - start_word_index);
        ends.find(|word_index| self.is_single_instruction(module, start_word_index, *word_index))
            .unwrap_or(end_word_index)
    }

    /// Whether `stream` starts with more well-formed instructions than would occur by chance.
    pub fn is_run_start(&mut self, module: &Module, stream: WordStream) -> bool {
        let mut run_length = 0;
        while let Some(word_count) = self.measure_instruction(module, stream.skip(run_length)) {
            run_length += word_count;
            if run_length >= MIN_RUN_WORD_COUNT || stream.get(run_length).is_none_or(|word| word == 0) {
                return true;
            }
        }
        false
    }

    /// The word count of the instruction that starts `stream`, if it is well-formed.
    pub fn measure_instruction(&mut self, module: &Module, stream: WordStream) -> Option<usize> {
        let word_count = (stream.get(0)? >> 16) as usize;
        // Random bytes often have a large word count, and reading each to its end would exhaust the budget.
        let is_followed = || stream.get(word_count).is_none_or(|word| Opcode::from_number(word & 0xFFFF).is_some());
        let fits = (1..=stream.bytes.len() / 4).contains(&word_count);
        (fits
            && (word_count <= MAX_TYPICAL_WORD_COUNT || is_followed())
            && self.is_well_formed(module, stream, word_count))
        .then_some(word_count)
    }

    /// Whether the words `start_word_index..end_word_index` are exactly one instruction, regardless of the declared
    /// word count.
    fn is_single_instruction(
        &mut self,
        module: &Module,
        start_word_index: WordIndex,
        end_word_index: WordIndex,
    ) -> bool {
        self.is_well_formed(
            module,
            WordStream::from_module(module, start_word_index),
            end_word_index - start_word_index,
        )
    }

    fn is_well_formed(&mut self, module: &Module, stream: WordStream, word_count: usize) -> bool {
        let opcode = stream.get(0).and_then(|word| Opcode::from_number(word & 0xFFFF));
        if opcode.is_none() || !self.consume_budget(word_count) {
            return false;
        }
        let candidate = Instruction { index: module.end_index(), words: &stream.take(word_count), opcode };
        let mut has_implausible_id = false;
        let error = module.visit_operands(candidate, &mut |operand| {
            has_implausible_id |=
                matches!(operand.value, OperandValue::Id(id) | OperandValue::Result(id) if self.is_id_implausible(id));
        });
        error.is_none() && !has_implausible_id
    }

    fn consume_budget(&mut self, word_count: usize) -> bool {
        self.remaining_word_budget = self.remaining_word_budget.saturating_sub(word_count);
        self.remaining_word_budget > 0
    }
}

/// Whether the word count looks too small: operands are missing, and no instruction can follow.
fn is_word_count_too_small(module: &Module, start_word_index: WordIndex, end_word_index: WordIndex) -> bool {
    let can_follow = end_word_index == module.end_word_index() || module.get_declared_end(end_word_index).is_some();
    let error = module.visit_operands(module.get_candidate(start_word_index, end_word_index), &mut |_| {});
    !can_follow && matches!(error, Some((DiagnosticKind::MissingOperand(_) | DiagnosticKind::UnterminatedString, _)))
}
