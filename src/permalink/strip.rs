//! Removes debug information from a module, and lists the strings that remain.

use hashbrown::HashSet;
use rspirv::spirv::{Decoration, Op};

use crate::grammar::Class;
use crate::module::{HEADER_WORDS, Id, IdMap, Instruction, InstructionIndex, Module, Operand, OperandValue};

/// The non-semantic sets that a driver or a runtime reads. Any other may hold names or source text.
const RUNTIME_SETS: [&str; 3] = ["NonSemantic.DebugPrintf", "NonSemantic.DebugBreak", CLSPV_SET];
const CLSPV_SET: &str = "NonSemantic.ClspvReflection.";

/// The binary of a module without its debug information.
#[derive(Debug)]
pub struct StrippedModule {
    pub bytes: Vec<u8>,
    /// The indices of the removed instructions, in ascending order.
    removed_indices: Vec<InstructionIndex>,
}

/// The reason why debug information cannot be removed reliably.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StripError {
    #[error("the text has syntax errors, so its debug information cannot be identified")]
    SyntaxErrors,
    #[error("instruction {} at byte {byte_offset:#x} is malformed and may contain names or source text", instruction_index.number())]
    UndecodedText { instruction_index: InstructionIndex, byte_offset: usize },
}

impl StrippedModule {
    /// Removes debug instructions even if they are malformed. Fails if text may remain in words that were not decoded.
    pub fn new(module: &Module) -> Result<Self, StripError> {
        if module.has_syntax_errors() {
            return Err(StripError::SyntaxErrors);
        }
        let removed_ids = find_removed_ids(module);
        let file_bytes = module.bytes();
        let get_bytes = |start: usize, end: usize| &file_bytes[start.min(file_bytes.len())..end.min(file_bytes.len())];
        let (mut bytes, mut removed_indices) = (Vec::with_capacity(file_bytes.len()), Vec::new());
        bytes.extend_from_slice(get_bytes(0, 4 * HEADER_WORDS));
        let id_bound = module.header().bound.min(module.byte_length() as u32);
        for instruction in module.instructions() {
            let (instruction_index, byte_offset) = (instruction.index, module.get_byte_offset(instruction.index));
            if is_debug_information(module, instruction, &removed_ids) {
                removed_indices.push(instruction_index);
            } else if may_hide_text(module, instruction, id_bound) {
                return Err(StripError::UndecodedText { instruction_index, byte_offset });
            } else if let Some(word_count) = find_argument_info_operand(module, instruction) {
                let words =
                    [&[(word_count as u32) << 16 | instruction.opcode_number()], &instruction.words[1..word_count]];
                let to_bytes = if module.is_big_endian() { u32::to_be_bytes } else { u32::to_le_bytes };
                bytes.extend(words.concat().into_iter().flat_map(to_bytes));
            } else {
                bytes.extend_from_slice(get_bytes(byte_offset, module.get_byte_offset(instruction_index + 1)));
            }
        }
        Ok(Self { bytes, removed_indices })
    }

    /// Returns the new index of the instruction at `instruction_index`, or of the next one that was not removed.
    pub fn map_instruction_index(&self, instruction_index: InstructionIndex) -> InstructionIndex {
        instruction_index - self.removed_indices.partition_point(|removed_index| *removed_index < instruction_index)
    }
}

/// Returns each distinct string operand of `module`, in the order of the file.
pub fn list_strings(module: &Module) -> Vec<String> {
    let (mut strings, mut seen) = (Vec::new(), HashSet::new());
    for instruction in module.instructions() {
        module.visit_operands(instruction, &mut |operand| match operand.value {
            OperandValue::String(text) if !text.is_empty() && seen.insert(text) => {
                strings.push(String::from_utf8_lossy(text).into())
            }
            _ => {}
        });
    }
    strings
}

/// Marks the results of debug instructions, except the strings that a runtime needs, such as a `printf` format.
fn find_removed_ids(module: &Module) -> IdMap<bool> {
    let (mut removed_ids, mut runtime_operands) = (IdMap::new(module), Vec::<Id>::new());
    for instruction in module.instructions() {
        let set = module.get_extended_set(instruction);
        let is_removed = instruction.op() == Op::String
            || set.is_some_and(|set| set.is_debug_info() || set.is_non_semantic && !RUNTIME_SETS.contains(&set.name))
            || get_clspv_name(module, instruction) == Some("ArgumentInfo");
        if is_removed {
            removed_ids.set(instruction.result_id().unwrap_or(Id::NULL), true);
        } else if instruction.op() == Op::ExtInst && set.is_some_and(|set| set.is_non_semantic) {
            runtime_operands.extend(instruction.get_ids_from(5));
        }
    }
    for id in runtime_operands.into_iter().filter(|id| module.get_defining_op(*id) == Some(Op::String)) {
        removed_ids.set(id, false);
    }
    removed_ids
}

fn is_debug_information(module: &Module, instruction: Instruction, removed_ids: &IdMap<bool>) -> bool {
    let is_hlsl_annotation = |word_offset: usize| {
        let decoration = instruction.words.get(word_offset).and_then(|word| Decoration::from_u32(*word));
        matches!(decoration, Some(Decoration::UserSemantic | Decoration::UserTypeGOOGLE))
    };
    let has_removed_target = || instruction.get_id(1).is_some_and(|target| removed_ids.get(target));
    match instruction.op() {
        Op::Decorate | Op::DecorateString => is_hlsl_annotation(2) || has_removed_target(),
        Op::MemberDecorate | Op::MemberDecorateString => is_hlsl_annotation(3),
        Op::String => removed_ids.get(instruction.result_id().unwrap_or(Id::NULL)),
        _ if instruction.class() == Class::Debug => true,
        _ => {
            module.get_extended_set(instruction).is_some()
                && removed_ids.get(instruction.result_id().unwrap_or(Id::NULL))
        }
    }
}

/// Whether `instruction` has words that the grammar does not explain, and that read as characters. A word below
/// `id_bound` is a plausible ID, and does not count.
fn may_hide_text(module: &Module, instruction: Instruction, id_bound: u32) -> bool {
    let is_text = |word: u32| word >= id_bound && word.to_le_bytes().iter().filter(|byte| **byte >= b' ').count() >= 2;
    // Most instructions have no such word, and decoding their operands would dominate the running time.
    if !instruction.words.iter().any(|word| is_text(*word)) {
        return false;
    }
    let (mut has_text_literal, mut has_text_id) = (false, false);
    let decode_error =
        module.visit_operands(instruction, &mut |Operand { value, word_offset, word_count, .. }| match value {
            OperandValue::Raw(_) | OperandValue::Number(_) => {
                has_text_literal |= instruction.words[word_offset..][..word_count].iter().any(|word| is_text(*word));
            }
            OperandValue::Id(id) => has_text_id |= !module.is_defined(id) && is_text(id.0),
            _ => {}
        });
    // A literal is explained only by a well-formed instruction of a known type.
    let is_explained = decode_error.is_none() && instruction.result_type().is_none_or(|id| module.is_defined(id));
    let is_undecoded = instruction.opcode.is_none() && !instruction.has_correct_word_count();
    has_text_literal && !is_explained || has_text_id || is_undecoded && is_text(instruction.words[0])
}

/// Returns the word offset of the optional last operand by which a clspv argument refers to its names.
fn find_argument_info_operand(module: &Module, instruction: Instruction) -> Option<usize> {
    get_clspv_name(module, instruction)?;
    let operand = module.collect_operands(instruction).into_iter().find(|operand| operand.spec.name == "ArgInfo")?;
    Some(operand.word_offset)
}

fn get_clspv_name(module: &Module, instruction: Instruction) -> Option<&'static str> {
    let set =
        module.get_extended_set(instruction).filter(|set| set.name == CLSPV_SET && instruction.op() == Op::ExtInst)?;
    Some(set.find(*instruction.words.get(4)?)?.name)
}
