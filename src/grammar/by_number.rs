//! Looks up core opcodes and generators by number.

use super::{Opcode, tables};

impl Opcode {
    /// Returns the core opcode with `number`.
    #[inline]
    pub fn from_number(number: u32) -> Option<&'static Opcode> {
        tables::CORE.get(usize::from(*CORE_INDICES.get(number as usize)?))
    }

    /// The names of all core opcodes, without `Op`.
    pub fn unprefixed_names() -> impl Iterator<Item = &'static str> {
        tables::CORE.iter().map(Opcode::unprefixed_name)
    }
}

const CORE_OPCODE_BOUND: usize = tables::CORE[tables::CORE.len() - 1].number as usize + 1;

/// The index in `CORE` of each opcode number. Every instruction is looked up several times, so a search is too slow.
static CORE_INDICES: [u16; CORE_OPCODE_BOUND] = {
    let mut indices = [u16::MAX; CORE_OPCODE_BOUND];
    let mut index = 0;
    while index < tables::CORE.len() {
        indices[tables::CORE[index].number as usize] = index as u16;
        index += 1;
    }
    indices
};

/// Returns the vendor and tool registered for `tool`, the high 16 bits of a header's generator word.
pub fn get_generator_name(tool: u32) -> Option<&'static str> {
    tables::GENERATORS.iter().find(|(number, _)| *number == tool).map(|(_, name)| *name)
}
