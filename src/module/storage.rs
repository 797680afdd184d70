//! The [`Module`] type: one word buffer, an instruction index and a definition table.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use super::{Header, Id, IdMap, Instruction, InstructionIndex, NumberType, WordIndex};
use crate::diagnostic::{Diagnostic, DiagnosticKind, Severity};
use crate::grammar::{ExtendedSet, HEADER_WORDS, Opcode};

/// The opcode of the placeholder for a line of text that could not be parsed. The grammar does not define it.
pub const PLACEHOLDER_OPCODE: u32 = 0xFFFF;

/// The assumed definitions of the undefined IDs in partial assembly text, so that its literals decode as written.
#[derive(Debug, Default)]
pub struct Assumptions {
    pub number_types: HashMap<Id, NumberType>,
    pub imports: HashMap<Id, &'static ExtendedSet>,
}

/// A decoded SPIR-V module, which may be malformed. Instruction indices are 0-based; messages number instructions from
/// 1. Deserializing does not decode or verify the words again, so its input must come from serializing a `Module`.
#[derive(Serialize, Deserialize)]
pub struct Module {
    /// The words in native byte order. A truncated header or last word is padded with zeros.
    #[serde(with = "crate::flat")]
    pub(super) words: Vec<u32>,
    /// The number of bytes of `words` that are in use.
    pub(super) byte_length: usize,
    /// Present if bytes were lost or inserted, so that `words` has padding that the file lacks.
    pub(super) alignment: Option<Box<Alignment>>,
    pub(super) is_big_endian: bool,
    /// The index of each instruction's first word, followed by the end of the last instruction.
    #[serde(with = "crate::flat")]
    pub(super) start_word_indices: Vec<WordIndex>,
    /// The sorted indices of the instructions that are ranges of undecoded words.
    #[serde(with = "crate::flat")]
    pub(super) undecoded_indices: Vec<InstructionIndex>,
    /// The instruction number of each ID's first definition, or 0.
    pub(super) definitions: IdMap<u32>,
    pub(super) imports: HashMap<Id, &'static ExtendedSet>,
    pub(super) assumed_number_types: HashMap<Id, NumberType>,
    /// Sorted by instruction index and byte offset.
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) omitted_diagnostic_count: usize,
}

impl Module {
    pub fn header(&self) -> Header {
        Header { version: self.words[1], generator: self.words[2], bound: self.words[3], schema: self.words[4] }
    }

    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.start_word_indices.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The index after the last instruction.
    #[inline]
    pub fn end_index(&self) -> InstructionIndex {
        InstructionIndex::new(self.len())
    }

    /// The indices of all instructions.
    pub fn indices(&self) -> Range<InstructionIndex> {
        InstructionIndex::ZERO..self.end_index()
    }

    /// Returns the instruction at `index`. Panics if `index` is out of bounds.
    #[inline(always)]
    pub fn get_instruction(&self, index: InstructionIndex) -> Instruction<'_> {
        let words = &self.words[self.start_word_indices[index].get()..self.start_word_indices[index + 1].get()];
        let is_undecoded = !self.undecoded_indices.is_empty() && self.undecoded_indices.binary_search(&index).is_ok();
        Instruction { index, words, opcode: if is_undecoded { None } else { Opcode::from_number(words[0] & 0xFFFF) } }
    }

    /// All instructions, in module order.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        self.iter_range(self.indices())
    }

    /// Iterates over the instructions at `indices`.
    pub fn iter_range(&self, indices: Range<InstructionIndex>) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        Instructions { module: self, indices: indices.start.get()..indices.end.get() }
    }

    /// Iterates over the instructions that contain `word`, in any role.
    pub fn find_instructions_containing(&self, word: u32) -> impl Iterator<Item = Instruction<'_>> {
        let (mut index, mut next_search_index) = (InstructionIndex::ZERO, HEADER_WORDS);
        std::iter::from_fn(move || {
            let word_index =
                next_search_index + self.words[next_search_index..].iter().position(|candidate| *candidate == word)?;
            index += self.start_word_indices[index.get() + 1..].iter().position(|end| end.get() > word_index)?;
            next_search_index = self.start_word_indices[index + 1].get();
            Some(self.get_instruction(index))
        })
    }

    /// Whether `id` is the result of an instruction.
    #[inline]
    pub fn is_defined(&self, id: Id) -> bool {
        self.definitions.get(id) != 0
    }

    /// Returns the first instruction whose result is `id`.
    #[inline]
    pub fn get_definition(&self, id: Id) -> Option<Instruction<'_>> {
        InstructionIndex::from_number(self.definitions.get(id) as usize).map(|index| self.get_instruction(index))
    }

    /// Returns the result type of the definition of `id`.
    #[inline]
    pub fn get_type_id(&self, id: Id) -> Option<Id> {
        self.get_definition(id)?.result_type()
    }

    /// Returns the extended instruction set of the `OpExtInstImport` whose result is `id`.
    pub fn get_imported_set(&self, id: Id) -> Option<&'static ExtendedSet> {
        self.imports.get(&id).copied()
    }

    /// The offset in the file of the instruction at `index`, or for `end_index()`, of the end of the last one.
    pub fn get_byte_offset(&self, index: InstructionIndex) -> usize {
        self.to_file_offset(self.start_word_indices[index])
    }

    pub(super) fn to_file_offset(&self, word_index: WordIndex) -> usize {
        self.alignment.as_ref().map_or(word_index.get() * 4, |alignment| alignment.to_file_offset(word_index))
    }

    /// Returns the index of the instruction that contains `byte_offset`.
    pub fn find_instruction_at_offset(&self, byte_offset: usize) -> Option<InstructionIndex> {
        let next_index = self.start_word_indices.partition_point(|start| self.to_file_offset(*start) <= byte_offset);
        InstructionIndex::new(next_index).previous().filter(|_| byte_offset < self.byte_length())
    }

    /// Returns the index of the instruction that contains `word_index`, which must be past the header.
    pub(super) fn find_instruction_at_word(&self, word_index: WordIndex) -> InstructionIndex {
        InstructionIndex::new(self.start_word_indices.partition_point(|start| *start <= word_index) - 1)
    }

    /// The size of the binary in bytes.
    pub fn byte_length(&self) -> usize {
        self.little_endian_bytes().len()
    }

    pub fn is_big_endian(&self) -> bool {
        self.is_big_endian
    }

    /// The bytes that the module was decoded from.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if !self.is_big_endian || self.alignment.is_some() {
            return self.little_endian_bytes().into();
        }
        self.words.iter().flat_map(|word| word.to_be_bytes()).take(self.byte_length).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes().into_owned()
    }

    /// The module as a little-endian binary. A file with misaligned instructions keeps its byte order.
    pub fn little_endian_bytes(&self) -> &[u8] {
        match &self.alignment {
            Some(alignment) => &alignment.file_bytes,
            None => &bytemuck::cast_slice(&self.words)[..self.byte_length],
        }
    }

    /// Replaces the decoder's diagnostics with the assembler's. `diagnostics` must be in module order.
    pub(crate) fn replace_diagnostics(&mut self, diagnostics: Vec<Diagnostic>, omitted_count: usize) {
        (self.diagnostics, self.omitted_diagnostic_count) = (diagnostics, omitted_count);
    }

    /// Whether the module was assembled from text with syntax errors, so that its binary is incomplete.
    pub fn has_syntax_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.kind == DiagnosticKind::SyntaxError)
    }

    /// Returns the line of text for which `instruction` is a placeholder.
    pub fn get_unparsed_line(&self, instruction: Instruction) -> Option<&str> {
        let diagnostics = (instruction.opcode_number() == PLACEHOLDER_OPCODE)
            .then(|| self.get_diagnostics_at(Some(instruction.index)))?;
        Some(&diagnostics.first()?.source_location.as_ref()?.line_text)
    }

    /// Whether the module is malformed: decoding reported at least one error.
    pub fn has_decode_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Whether decoding found that the end of the module is missing.
    pub fn is_truncated(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.kind.is_truncation())
    }

    /// The diagnostics from decoding or assembling, in module order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics, ordered as root causes, errors and warnings.
    pub fn diagnostics_by_severity(&self) -> impl Iterator<Item = &Diagnostic> {
        Diagnostic::order_by_severity(&self.diagnostics)
    }

    /// Returns the diagnostics of the instruction at `index`, or for `None`, of the header and the whole module.
    #[inline]
    pub fn get_diagnostics_at(&self, index: Option<InstructionIndex>) -> &[Diagnostic] {
        Diagnostic::find_at_instruction(&self.diagnostics, index)
    }

    /// The number of diagnostics that were omitted because they exceeded the limit.
    pub fn omitted_diagnostic_count(&self) -> usize {
        self.omitted_diagnostic_count
    }

    /// Returns the integer or floating-point type that `id` declares or is assumed to declare.
    pub fn get_number_type(&self, id: Id) -> Option<NumberType> {
        self.get_definition(id)
            .and_then(Instruction::number_type)
            .or_else(|| self.assumed_number_types.get(&id).copied())
    }

    /// Interprets the words `start..end` as an instruction with the opcode in the first of them.
    #[inline]
    pub(super) fn get_candidate(&self, start: WordIndex, end: WordIndex) -> Instruction<'_> {
        let words = &self.words[start.get()..end.get()];
        Instruction { index: self.end_index(), words, opcode: Opcode::from_number(words[0] & 0xFFFF) }
    }

    /// Returns the end of the instruction at word `start` by its word count, unless that is 0 or out of bounds.
    #[inline]
    pub(super) fn get_declared_end(&self, start: WordIndex) -> Option<WordIndex> {
        let end = start + (self.words[start] >> 16) as usize;
        (start < end && end <= self.end_word_index()).then_some(end)
    }

    /// The index after the last whole word.
    #[inline]
    pub(super) fn end_word_index(&self) -> WordIndex {
        WordIndex::new(self.byte_length / 4)
    }

    #[inline]
    pub(super) fn next_word_index(&self) -> WordIndex {
        self.start_word_indices[self.end_index()]
    }
}

/// Omits the words, of which there may be millions.
impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Module")
            .field("header", &self.header())
            .field("instruction_count", &self.len())
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}

// Defined here because `Module` contains an `IdMap`.
impl<T: Copy + Default> IdMap<T> {
    /// Creates an empty map for the IDs of `module`.
    pub fn new(module: &Module) -> Self {
        Self::with_dense_limit(module.words.len())
    }
}

/// A named iterator, because the size-optimized wasm build does not inline the `next` of a plain `map`.
struct Instructions<'a> {
    module: &'a Module,
    indices: Range<usize>,
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.module.get_instruction(InstructionIndex::new(self.indices.next()?)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for Instructions<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Some(self.module.get_instruction(InstructionIndex::new(self.indices.next_back()?)))
    }
}
