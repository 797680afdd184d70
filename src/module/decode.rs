//! Splits words into instructions. Decoding never fails: each defect becomes a diagnostic, and decoding resumes.

use rspirv::spirv::Op;

use super::alignment::Alignment;
use super::recover::Recovery;
use super::truncation::TruncationDetector;
use super::{
    Assumptions, Id, IdMap, IndexRange, InstructionIndex, MAGIC, Module, OperandValue, WordIndex, get_string_bytes,
};
use crate::diagnostic::{Diagnostic, DiagnosticKind, RelatedLocation, Severity};
use crate::grammar::{Class, ExtendedSet, HEADER_WORDS, Quantifier};
use crate::limits;

/// The specification's universal limit.
const MAX_PORTABLE_BOUND: u32 = 0x3F_FFFF;

pub(super) enum Origin {
    Text(Assumptions),
    /// If there is an `Alignment`, the words are its padded copy of the file.
    Binary(Option<Alignment>),
}

pub(super) fn copy_to_words(bytes: &[u8]) -> Vec<u32> {
    let mut words = vec![0u32; bytes.len().div_ceil(4)];
    bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
    words
}

impl Module {
    /// Whether `bytes` starts with the magic number, in either byte order.
    pub fn has_magic(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
    }

    /// Decodes `words` that were assembled from text.
    pub(crate) fn from_assembled_words(words: Vec<u32>, byte_length: usize, assumptions: Assumptions) -> Module {
        Module::decode_from(words, byte_length, Origin::Text(assumptions))
    }

    /// The bytes of `words` past `byte_length` must be zero.
    pub(super) fn decode_from(mut words: Vec<u32>, byte_length: usize, origin: Origin) -> Module {
        let (is_binary, assumptions, alignment) = match origin {
            Origin::Text(assumptions) => (false, assumptions, None),
            Origin::Binary(alignment) => (true, Assumptions::default(), alignment.map(Box::new)),
        };
        words.resize(byte_length.div_ceil(4).max(HEADER_WORDS), 0);
        let is_big_endian = words[0] == MAGIC.swap_bytes();
        if is_big_endian {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        let mut start_word_indices = Vec::with_capacity(words.len() / 4);
        start_word_indices.push(WordIndex::new(HEADER_WORDS));
        let module = Module {
            definitions: IdMap::with_dense_limit(words.len()),
            words,
            byte_length,
            alignment,
            is_big_endian,
            start_word_indices,
            undecoded_indices: Vec::new(),
            imports: assumptions.imports,
            assumed_number_types: assumptions.number_types,
            diagnostics: Vec::new(),
            omitted_diagnostic_count: 0,
        };
        let recovery = Recovery::new(&module);
        let mut decoder = Decoder {
            module,
            is_binary,
            recovery,
            forward_uses: Vec::new(),
            max_id: Id::NULL,
            open_function_index: None,
            last_function: None,
            reported_counts: [0; 3],
        };
        decoder.decode_module();
        decoder.module
    }
}

struct Decoder {
    module: Module,
    is_binary: bool,
    recovery: Recovery,
    /// The word index of each use of an ID that precedes its definition.
    forward_uses: Vec<WordIndex>,
    max_id: Id,
    /// The index of an `OpFunction` that has not ended yet.
    open_function_index: Option<InstructionIndex>,
    last_function: Option<Id>,
    /// The counts of reported warnings, errors, and errors that a newer grammar might explain.
    reported_counts: [usize; 3],
}

impl Decoder {
    fn decode_module(&mut self) {
        let byte_length = self.module.byte_length;
        let gaps = self.module.alignment.iter().flat_map(|alignment| &alignment.gaps);
        for (words, gap_length) in Vec::from_iter(gaps.map(|gap| (gap.words.clone(), gap.bytes.len()))) {
            // No instruction may extend into the gap.
            self.module.byte_length = words.start.get() * 4;
            self.push_instructions();
            self.push_undecoded(words.end, DiagnosticKind::Misaligned(gap_length));
        }
        self.module.byte_length = byte_length;
        self.push_instructions();
        self.push_truncated_word();
        self.report_unresolved_ids();
        self.report_header();
        self.module.diagnostics.sort_by_key(|diagnostic| (diagnostic.instruction_index, diagnostic.byte_offset));
    }

    fn push_instructions(&mut self) {
        self.push_well_formed_instructions();
        while self.module.next_word_index() < self.module.end_word_index() {
            self.recover_instruction();
            self.push_well_formed_instructions();
        }
    }

    /// Pushes instructions up to the first malformed one. This is the hot loop, so it is kept apart from recovery.
    #[inline(never)]
    fn push_well_formed_instructions(&mut self) {
        while self.module.next_word_index() < self.module.end_word_index() {
            let start_word_index = self.module.next_word_index();
            if !self
                .module
                .get_declared_end(start_word_index)
                .is_some_and(|end_word_index| self.push_if_well_formed(start_word_index, end_word_index))
            {
                return;
            }
        }
    }

    #[inline(always)]
    fn push_if_well_formed(&mut self, start_word_index: WordIndex, end_word_index: WordIndex) -> bool {
        let (error, is_overrun_suspected) = self.record_uses(start_word_index, end_word_index);
        let is_well_formed = error.is_none() && !is_overrun_suspected;
        if is_well_formed {
            self.push_instruction(start_word_index, end_word_index);
        }
        is_well_formed
    }

    fn recover_instruction(&mut self) {
        let end_word_index = match self.recovery.find_overrun_end(&self.module) {
            Some(end_word_index) => {
                self.module.start_word_indices.pop();
                end_word_index
            }
            None => self.recovery.find_actual_end(&self.module, self.module.next_word_index()),
        };
        let start_word_index = self.module.next_word_index();
        self.push_malformed(start_word_index, end_word_index);
    }

    fn push_malformed(&mut self, start_word_index: WordIndex, end_word_index: WordIndex) {
        self.forward_uses.truncate(self.forward_uses.partition_point(|word_index| *word_index < start_word_index));

        let candidate = self.module.get_candidate(start_word_index, end_word_index);
        let (declared, actual) = ((candidate.words[0] >> 16) as usize, end_word_index - start_word_index);
        if candidate.words.iter().all(|word| *word == 0) {
            return self.push_undecoded(end_word_index, DiagnosticKind::Padding(actual * 4));
        }
        let operand_error = self.module.visit_operands(candidate, &mut |_| {});
        let error = match operand_error {
            _ if declared == actual => operand_error,
            None
            | Some((
                DiagnosticKind::MissingOperand(_)
                | DiagnosticKind::UnterminatedString
                | DiagnosticKind::UnknownValue { .. },
                _,
            )) if declared > actual
                && end_word_index == self.module.end_word_index()
                && end_word_index.get() + 1 >= self.module.words.len() =>
            {
                Some((DiagnosticKind::TruncatedInstruction { declared, present: actual }, 0))
            }
            None => Some((DiagnosticKind::WrongWordCount { declared, actual }, 0)),
            Some(_) => return self.push_undecoded(end_word_index, DiagnosticKind::Undecodable(actual * 4)),
        };
        if let Some((kind, word_offset)) = error {
            self.report_diagnostic(Some(self.module.end_index()), start_word_index + word_offset, kind);
        }
        self.record_uses(start_word_index, end_word_index);
        self.push_instruction(start_word_index, end_word_index);
    }

    /// Records the forward uses in the words `start_word_index..end_word_index`. Returns the first operand error, and
    /// whether an operand looks like the start of another instruction.
    #[inline(always)]
    fn record_uses(
        &mut self,
        start_word_index: WordIndex,
        end_word_index: WordIndex,
    ) -> (Option<(DiagnosticKind, usize)>, bool) {
        let Self { module, forward_uses, recovery, .. } = self;
        let mut is_overrun_suspected = false;
        let instruction = module.get_candidate(start_word_index, end_word_index);
        let error = module.walk_operands(
            instruction,
            #[inline(always)]
            |operand| match operand.value {
                OperandValue::Id(id) if !module.is_defined(id) => {
                    forward_uses.push(start_word_index + operand.word_offset);
                    is_overrun_suspected |= recovery.is_id_implausible(id);
                }
                // Indices and components are small. A constant's data may be anything, even a module.
                OperandValue::Number(number)
                    if number.bits >= 2 << 16 && operand.spec.quantifier == Quantifier::Many =>
                {
                    let fits = module
                        .get_declared_end(start_word_index + operand.word_offset)
                        .is_some_and(|inner_end| inner_end <= end_word_index);
                    is_overrun_suspected |= fits && instruction.class() != Class::Constant;
                }
                _ => {}
            },
        );
        (error, is_overrun_suspected)
    }

    #[inline(always)]
    fn push_instruction(&mut self, start_word_index: WordIndex, end_word_index: WordIndex) {
        let instruction = self.module.get_candidate(start_word_index, end_word_index);
        let (instruction_index, result) = (instruction.index, instruction.result_id());
        let op = instruction.op();
        if matches!(op, Op::Function | Op::FunctionEnd) {
            self.open_function_index = (op == Op::Function).then_some(instruction_index);
            self.last_function = result.or(self.last_function);
        }
        self.module.start_word_indices.push(end_word_index);
        let Some(id) = result else { return };
        match self.module.definitions.get(id) as usize {
            0 => self.module.definitions.set(id, instruction_index.number() as u32),
            // An instruction whose word count overran is pushed a second time, at its actual length.
            first_number if first_number == instruction_index.number() => {}
            first_number => {
                return self.report_diagnostic(
                    Some(instruction_index),
                    start_word_index,
                    DiagnosticKind::Redefined { id, first_number },
                );
            }
        }
        self.max_id = self.max_id.max(id);
        if op == Op::ExtInstImport {
            self.record_import(id, instruction_index);
        }
    }

    fn record_import(&mut self, id: Id, instruction_index: InstructionIndex) {
        match ExtendedSet::from_import_name(get_string_bytes(
            &self.module.get_instruction(instruction_index).words[2..],
        )) {
            Some(set) => _ = self.module.imports.insert(id, set),
            None => self.report_diagnostic(
                Some(instruction_index),
                self.module.start_word_indices[instruction_index],
                DiagnosticKind::UnknownExtendedSet,
            ),
        }
    }

    fn push_undecoded(&mut self, end_word_index: WordIndex, kind: DiagnosticKind) {
        self.report_diagnostic(Some(self.module.end_index()), self.module.next_word_index(), kind);
        self.module.undecoded_indices.push(self.module.end_index());
        self.module.start_word_indices.push(end_word_index);
    }

    fn push_truncated_word(&mut self) {
        let end_word_index = WordIndex::new(self.module.words.len());
        if self.module.next_word_index() < end_word_index {
            self.push_undecoded(end_word_index, DiagnosticKind::TruncatedWord(self.module.byte_length % 4));
        }
    }

    /// Reports truncation, and each undefined ID that truncation does not explain at its first use.
    fn report_unresolved_ids(&mut self) {
        let mut uses = self.find_undefined_uses();
        let mut is_pending = IdMap::<bool>::new(&self.module);
        let mut undefined_count = 0;
        for id in uses.iter().map(|word_index| Id(self.module.words[*word_index])) {
            undefined_count += usize::from(!is_pending.get(id));
            is_pending.set(id, true);
        }
        let Self { ref module, is_binary, open_function_index, last_function, max_id, .. } = *self;
        let detector = TruncationDetector {
            module,
            is_binary,
            open_function_index,
            last_function,
            max_id,
            undefined_uses: &uses,
            undefined_count,
        };
        let is_truncated_in_instruction = module.is_truncated();
        let truncation = if is_truncated_in_instruction { None } else { detector.find_truncation() };
        if is_truncated_in_instruction || truncation.is_some() {
            uses = uses.iter().copied().filter(|word_index| !detector.is_forward_reference(*word_index)).collect();
        } else if let Some(instruction_index) = open_function_index {
            self.report_diagnostic(
                Some(instruction_index),
                self.module.start_word_indices[instruction_index],
                DiagnosticKind::UnterminatedFunction,
            );
        }
        if let Some(point) = truncation {
            self.report_diagnostic(
                None,
                self.module.end_word_index(),
                DiagnosticKind::Truncated { point, undefined_count },
            );
        }
        for word_index in uses {
            let id = Id(self.module.words[word_index]);
            if is_pending.get(id) {
                is_pending.set(id, false);
                self.report_diagnostic(
                    Some(self.module.find_instruction_at_word(word_index)),
                    word_index,
                    DiagnosticKind::Undefined(id),
                );
            }
        }
    }

    /// Returns the word index of each use of an ID that is never defined.
    fn find_undefined_uses(&mut self) -> Vec<WordIndex> {
        let (mut uses, mut is_pending) = (Vec::new(), IdMap::new(&self.module));
        for word_index in self.forward_uses.iter().copied() {
            if !self.module.is_defined(Id(self.module.words[word_index])) {
                is_pending.set(Id(self.module.words[word_index]), true);
                uses.push(word_index);
            }
        }
        if uses.is_empty() {
            return uses;
        }

        // Assume that an unknown instruction defines an undefined ID that is in a possible result position.
        for instruction_index in self.module.indices().iter() {
            let unknown_instruction =
                Some(self.module.get_instruction(instruction_index)).filter(|instruction| instruction.opcode.is_none());
            if let Some(&id) = unknown_instruction
                .and_then(|instruction| instruction.operand_ids().iter().take(2).find(|id| is_pending.get(**id)))
            {
                is_pending.set(id, false);
                self.module.definitions.set(id, instruction_index.number() as u32);
            }
        }
        uses.retain(|word_index| is_pending.get(Id(self.module.words[*word_index])));
        uses
    }

    fn report_header(&mut self) {
        let header = self.module.header();
        if self.module.end_word_index().get() < HEADER_WORDS {
            return self.report_diagnostic(
                None,
                self.module.end_word_index(),
                DiagnosticKind::TruncatedHeader(self.module.byte_length),
            );
        }
        if !header.has_known_version() {
            self.report_diagnostic(None, WordIndex::new(1), DiagnosticKind::UnknownVersion(header.version));
        }
        if header.bound > MAX_PORTABLE_BOUND {
            self.report_diagnostic(None, WordIndex::new(3), DiagnosticKind::BoundTooLarge(header.bound));
        } else if self.max_id.0 >= header.bound.max(1) {
            self.report_diagnostic(
                None,
                WordIndex::new(3),
                DiagnosticKind::BoundTooSmall { bound: header.bound, id: self.max_id },
            );
        }
    }

    #[cold]
    fn report_diagnostic(
        &mut self,
        instruction_index: Option<InstructionIndex>,
        word_index: WordIndex,
        kind: DiagnosticKind,
    ) {
        // Each kind has its own limit, so that no kind hides one that affects the exit status.
        let is_error = kind.severity() == Severity::Error;
        let reported_count =
            &mut self.reported_counts[usize::from(is_error) + usize::from(kind.is_unknown_to_grammar())];
        if *reported_count < limits::MAX_DIAGNOSTICS || instruction_index.is_none() || kind.is_root_cause() {
            *reported_count += 1;
            let byte_offset = self.module.to_file_offset(word_index);
            let mut diagnostic = Diagnostic::new(kind, instruction_index, byte_offset);
            if let DiagnosticKind::Redefined { id, first_number } = kind {
                diagnostic.related.push(RelatedLocation {
                    instruction_index: InstructionIndex::new(first_number - 1),
                    message: format!("%{id} is first defined here"),
                });
            }
            self.module.diagnostics.push(diagnostic);
        } else {
            self.module.omitted_diagnostic_count += 1;
        }
    }
}
