//! A borrowed view of one instruction, and string literals.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use rspirv::spirv::{AddressingModel, Op};

use super::{Id, InstructionIndex, NumberType};
use crate::grammar::{Class, FIRST_EXTENSION_VALUE, Opcode};

/// A view of one instruction's words. In a malformed module there may be fewer or more than the opcode takes.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// The instruction's index in its module.
    pub index: InstructionIndex,
    /// Never empty: the first word holds the word count and the opcode.
    pub words: &'a [u32],
    /// `None` for an unknown opcode, and for a range of undecoded words.
    pub opcode: Option<&'static Opcode>,
}

impl<'a> Instruction<'a> {
    /// The opcode, for matching. An opcode that rspirv does not define is `Nop`, which analyses skip.
    #[inline]
    pub fn op(&self) -> Op {
        self.opcode.map_or(Op::Nop, |opcode| opcode.op)
    }

    #[inline]
    pub fn class(&self) -> Class {
        self.opcode.map_or(Class::Other, |opcode| opcode.class)
    }

    /// The words after the first.
    #[inline]
    pub fn operand_words(&self) -> &'a [u32] {
        &self.words[1..]
    }

    /// The words after the first as IDs, for slice patterns. The caller must know which operands are IDs.
    #[inline]
    pub fn operand_ids(&self) -> &'a [Id] {
        self.get_ids_from(1)
    }

    /// Returns the word at `word_offset` as an ID, or `None` if the instruction is too short.
    #[inline]
    pub fn get_id(&self, word_offset: usize) -> Option<Id> {
        self.words.get(word_offset).copied().map(Id)
    }

    /// Returns the words from `word_offset` on as IDs. The slice is empty if the instruction is too short.
    #[inline]
    pub fn get_ids_from(&self, word_offset: usize) -> &'a [Id] {
        Id::from_words(self.words.get(word_offset..).unwrap_or_default())
    }

    /// The result ID, unless it is absent or 0.
    #[inline]
    pub fn result_id(&self) -> Option<Id> {
        self.get_id(usize::from(self.opcode?.result_word_offset?)).filter(|id| *id != Id::NULL)
    }

    /// The ID of the result type, if the opcode has one.
    pub fn result_type(&self) -> Option<Id> {
        self.get_id(1).filter(|_| self.opcode.is_some_and(|opcode| opcode.result_word_offset == Some(2)))
    }

    /// The opcode in the first word, whether or not the grammar defines it.
    #[inline]
    pub fn opcode_number(&self) -> u32 {
        self.words[0] & 0xFFFF
    }

    /// Whether this is a block termination instruction.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self.op(),
            Branch
                | BranchConditional
                | Switch
                | Return
                | ReturnValue
                | Kill
                | Unreachable
                | TerminateInvocation
                | IgnoreIntersectionKHR
                | TerminateRayKHR
                | EmitMeshTasksEXT
        ) || self.is_from_extension() && self.opcode.is_some_and(|opcode| opcode.name == "OpAbortKHR")
    }

    /// Whether this is a scalar specialization constant, which may have a `SpecId`.
    pub fn is_scalar_spec_constant(&self) -> bool {
        matches!(self.op(), Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
    }

    /// The size of a pointer in bytes, if this is an `OpMemoryModel` with physical addressing.
    pub fn pointer_size(&self) -> Option<u32> {
        match (self.op(), AddressingModel::from_u32(*self.words.get(1)?)?) {
            (Op::MemoryModel, AddressingModel::Physical32) => Some(4),
            (Op::MemoryModel, AddressingModel::Physical64) => Some(8),
            _ => None,
        }
    }

    /// The constituents of a composite constant. A replicated composite has only one.
    pub fn constituents(&self) -> Option<&'a [Id]> {
        use Op::*;
        let is_composite = matches!(
            self.op(),
            ConstantComposite
                | SpecConstantComposite
                | ConstantCompositeReplicateEXT
                | SpecConstantCompositeReplicateEXT
        );
        self.words.get(3..).filter(|_| is_composite).map(Id::from_words)
    }

    /// The type that this instruction declares, if it is an integer or floating-point type.
    pub fn number_type(self) -> Option<NumberType> {
        NumberType::from_declaration(self.op(), self.operand_words())
    }

    /// Whether the opcode is in the range that is allocated to extensions.
    #[inline]
    pub(crate) fn is_from_extension(self) -> bool {
        self.opcode_number() >= FIRST_EXTENSION_VALUE
    }

    /// Whether the opcode is in one of `ranges`.
    #[inline]
    pub(crate) fn is_in_op_ranges(self, ranges: &[RangeInclusive<Op>]) -> bool {
        ranges.iter().any(|range| range.contains(&self.op()))
    }

    /// Whether the word count in the first word equals the actual number of words.
    pub fn has_correct_word_count(&self) -> bool {
        (self.words[0] >> 16) as usize == self.words.len()
    }
}

/// Decodes the string literal at the start of `words`, replacing invalid UTF-8 with U+FFFD.
pub fn decode_string(words: &[u32]) -> Cow<'_, str> {
    String::from_utf8_lossy(get_string_bytes(words))
}

/// Returns the bytes of the string literal at the start of `words`, up to its terminator or the end of `words`.
pub fn get_string_bytes(words: &[u32]) -> &[u8] {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
