//! The result of a go-to query.

use crate::module::{Id, InstructionIndex};

/// A location in a module that a go-to query refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Id(Id),
    Instruction(InstructionIndex),
    /// A byte offset in the file, with the index of the instruction that contains it.
    Byte {
        byte_offset: usize,
        instruction_index: InstructionIndex,
    },
}
