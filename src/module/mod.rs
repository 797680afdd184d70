//! A SPIR-V module's words, split into instructions, with the diagnostics from decoding them.
//!
//! Invariants:
//! - The instructions cover every word after the header, in order, with no gap. A range of words that cannot be
//!   decoded counts as one instruction, with no opcode.
//! - Nothing is sized by the header's bound. IDs may be sparse, redefined or undefined.

mod alignment;
mod decode;
mod header;
mod id_map;
mod instruction;
mod number_type;
mod queries;
mod realign;
mod recover;
mod repair;
mod storage;
mod truncation;
mod walk;

pub use header::{Header, MAGIC};
pub use id_map::IdMap;
pub use instruction::{Instruction, decode_string, get_string_bytes};
pub use number_type::NumberType;
pub use storage::{Assumptions, Module, PLACEHOLDER_OPCODE};
pub use walk::{Operand, OperandValue};

pub use crate::grammar::HEADER_WORDS;
pub use crate::index::{BlockIndex, Id, IndexRange, InstructionIndex, WordIndex};

const _: () = assert!(cfg!(target_endian = "little"), "strings are read from words in place");
