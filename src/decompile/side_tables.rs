//! The results of the decompiler's passes that writing a line needs. They are plain data, and refer to no pass.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::MemberRef;
use crate::module::{Id, InstructionIndex, Module};

/// A property of an instruction or of its result ID.
#[derive(Clone, Copy)]
pub enum Flag {
    /// Its expression is written at its uses, and it has no line of its own.
    Inlined,
    /// A constant that is written as a literal at its uses, and has no declaration.
    InlineConstant,
    /// Its identifier has its ID as a suffix, because its debug name is already in use.
    Renamed,
    /// A GLSL block without an instance name, whose member names are unique in the global scope.
    AnonymousBlock,
    /// It has a decoration other than `RelaxedPrecision`.
    Decorated,
    /// Its precision differs from the one that GLSL infers from its operands.
    PrecisionOverride,
}

/// The assignment of `value` to `phi` on the edge from `predecessor`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PhiCopy {
    pub predecessor: Id,
    pub phi: Id,
    pub value: Id,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SideTables {
    /// By instruction index, a bit for each [`Flag`].
    #[serde(with = "crate::flat")]
    flags: Vec<u8>,
    /// The operands of every `LineKind::ParallelCopy`.
    #[serde(with = "crate::flat")]
    pub parallel_copies: Vec<PhiCopy>,
    /// The identifiers of the struct members whose debug name an earlier member also has.
    pub renamed_members: HashMap<MemberRef, String>,
    /// Whether the addressing model is physical, so that pointers are addresses and not references.
    pub is_physical: bool,
}

impl SideTables {
    pub fn new(module: &Module, is_physical: bool) -> Self {
        Self { flags: vec![0; module.len()], parallel_copies: Vec::new(), renamed_members: HashMap::new(), is_physical }
    }

    pub fn has_flag(&self, instruction_index: InstructionIndex, flag: Flag) -> bool {
        self.flags[instruction_index] & 1 << flag as u8 != 0
    }

    pub fn set_flag(&mut self, instruction_index: InstructionIndex, flag: Flag) {
        self.flags[instruction_index] |= 1 << flag as u8;
    }

    /// Whether `id` is defined and its definition has `flag`.
    pub fn has_id_flag(&self, module: &Module, id: Id, flag: Flag) -> bool {
        module.get_definition(id).is_some_and(|definition| self.has_flag(definition.index, flag))
    }

    /// Sets `flag` on the definition of `id`, if it has one.
    pub fn set_id_flag(&mut self, module: &Module, id: Id, flag: Flag) {
        if let Some(definition) = module.get_definition(id) {
            self.set_flag(definition.index, flag);
        }
    }

    /// Whether the value that `instruction_index` defines needs an `@Attribute` when it is inlined.
    pub fn has_attributes(&self, instruction_index: InstructionIndex) -> bool {
        self.has_flag(instruction_index, Flag::Decorated) || self.has_flag(instruction_index, Flag::PrecisionOverride)
    }
}
