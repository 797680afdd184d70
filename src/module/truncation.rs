//! Recognizes a module that was truncated between two instructions. SPIR-V records no length, so the evidence is an
//! unterminated function, or forward references that are never resolved.

use rspirv::spirv::{Capability, Decoration, Op};

use super::{Id, Instruction, InstructionIndex, Module, WordIndex};
use crate::diagnostic::{DiagnosticKind, TruncationPoint};
use crate::grammar::{Class, HEADER_WORDS};

/// Fewer undefined IDs than this may be stale names and decorations that a tool left behind.
const MIN_UNDEFINED_COUNT: usize = 4;

/// The decoder's state at the end of a module.
pub struct TruncationDetector<'a> {
    pub module: &'a Module,
    pub is_binary: bool,
    /// The index of an `OpFunction` that has no `OpFunctionEnd`.
    pub open_function_index: Option<InstructionIndex>,
    pub last_function: Option<Id>,
    pub max_id: Id,
    /// The word index of each use of an undefined ID, and the number of distinct IDs among them.
    pub undefined_uses: &'a [WordIndex],
    pub undefined_count: usize,
}

impl TruncationDetector<'_> {
    pub fn find_truncation(&self) -> Option<TruncationPoint> {
        let module = self.module;
        // Text without the header that a tool writes is often an excerpt.
        let is_whole_module = (module.end_word_index().get() <= HEADER_WORDS
            || module.get_instruction(InstructionIndex::ZERO).op() == Op::Capability)
            && (self.is_binary || module.header().generator != 0);
        // The missing definitions may be among words that could not be decoded.
        let has_undecoded_words = module.diagnostics().iter().any(|diagnostic| {
            matches!(
                diagnostic.kind,
                DiagnosticKind::Undecodable(_) | DiagnosticKind::Misaligned(_) | DiagnosticKind::UnknownOpcode(_)
            ) && diagnostic.instruction_index > self.open_function_index
        });
        if !is_whole_module || has_undecoded_words || module.end_word_index().get() < HEADER_WORDS {
            return None;
        }
        if self.open_function_index.is_some() {
            return self.last_function.map(TruncationPoint::InsideFunction);
        }
        (self.lacks_definitions() || self.lacks_entry_points())
            .then(|| self.last_function.map_or(TruncationPoint::BeforeFunctions, TruncationPoint::AfterFunction))
    }

    /// Whether the operand at `word_index` may precede its definition, so that truncation explains an undefined ID.
    pub fn is_forward_reference(&self, word_index: WordIndex) -> bool {
        use Op::*;
        let instruction = self.get_containing_instruction(word_index);
        match instruction.op() {
            Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi => {
                self.open_function_index.is_some_and(|function_index| instruction.index > function_index)
            }
            TypeForwardPointer | ExtInstWithForwardRefsKHR | GraphEntryPointARM => true,
            // These may name a forward pointer, which is defined before the first function.
            TypeStruct | TypeArray | TypeRuntimeArray | TypePointer => self.last_function.is_none(),
            _ => {
                matches!(instruction.class(), Class::Mode | Class::Annotation)
                    || self.module.is_debug(instruction)
                    || self.is_function_reference(word_index)
            }
        }
    }

    fn lacks_definitions(&self) -> bool {
        let uses = || self.undefined_uses.iter().copied();
        // A misspelled name in text, or a corrupt operand above the bound, is no evidence.
        let lacks_function = (self.is_binary || self.undefined_count > 1)
            && uses().any(|word_index| {
                self.is_function_reference(word_index) && self.module.words[word_index] < self.module.header().bound
            });
        (lacks_function || self.is_binary && self.undefined_count >= MIN_UNDEFINED_COUNT)
            && uses().all(|word_index| self.is_forward_reference(word_index))
    }

    /// Whether the module ends before its first forward reference, although its bound promises more IDs.
    fn lacks_entry_points(&self) -> bool {
        let instructions = || self.module.instructions().filter(|instruction| instruction.opcode.is_some());
        let is_library = || {
            instructions().any(|instruction| instruction.op() == Op::MemoryModel)
                && instructions().any(|instruction| {
                    instruction.op() == Op::Capability && instruction.operand_words() == [Capability::Linkage as u32]
                })
        };
        instructions().all(|instruction| {
            matches!(instruction.op(), Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel)
        }) && self.module.header().bound > self.max_id.0.saturating_add(1)
            && !is_library()
    }

    fn is_function_reference(&self, word_index: WordIndex) -> bool {
        let instruction = self.get_containing_instruction(word_index);
        match (instruction.op(), word_index - self.module.start_word_indices[instruction.index]) {
            (Op::EntryPoint, 2) | (Op::FunctionCall, 3) => true,
            (Op::Decorate, 1) => instruction.words.get(2) == Some(&(Decoration::LinkageAttributes as u32)),
            _ => false,
        }
    }

    fn get_containing_instruction(&self, word_index: WordIndex) -> Instruction<'_> {
        self.module.get_instruction(self.module.find_instruction_at_word(word_index))
    }
}
