//! Looks up grammar entries by name or alias.

use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};

use super::{Enumerant, Enumeration, ExtendedSet, Opcode, OperandKind, tables};

static OPCODES: LazyLock<HashMap<&[u8], &Opcode>> = LazyLock::new(|| {
    let aliases = iter_aliases("Op").filter_map(|(alias, number)| Some((alias, Opcode::from_number(number)?)));
    let names = tables::CORE.iter().map(|opcode| (opcode.name, opcode)).chain(aliases);
    names.map(|(name, opcode)| (&name.as_bytes()["Op".len()..], opcode)).collect()
});

fn iter_aliases(kind: &str) -> impl Iterator<Item = (&'static str, u32)> {
    tables::ALIASES.iter().filter(move |(alias_kind, ..)| *alias_kind == kind).map(|&(_, alias, value)| (alias, value))
}

impl Opcode {
    /// Returns the core opcode with the name or alias `name`, which excludes the `Op` prefix.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<&'static Opcode> {
        OPCODES.get(name).copied()
    }
}

impl Enumeration {
    /// Returns the enumerant with the name or alias `name`.
    #[inline]
    pub fn find_by_name(&self, name: &[u8]) -> Option<&'static Enumerant> {
        let enumerant = self.enumerants.iter().find(|enumerant| enumerant.name.as_bytes() == name);
        enumerant.or_else(|| self.find(iter_aliases(self.name).find(|(alias, _)| alias.as_bytes() == name)?.1))
    }
}

impl ExtendedSet {
    /// Returns the extended instruction called `name`.
    pub fn find_by_name(&self, name: &[u8]) -> Option<&'static Opcode> {
        self.opcodes.iter().find(|opcode| opcode.name.as_bytes() == name)
    }
}

/// Returns the number registered for the vendor and tool `name`.
pub fn find_generator_id(name: &str) -> Option<u32> {
    tables::GENERATORS.iter().find(|(_, registered_name)| *registered_name == name).map(|(number, _)| *number)
}

/// Returns the grammar's own copy of `name`, which is the name of an operand or of an enumeration.
pub(crate) fn find_static_name(name: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let opcodes = tables::CORE.iter().chain(ExtendedSet::all().iter().flat_map(|set| set.opcodes));
        let mut worklist = Vec::from_iter(opcodes.flat_map(|opcode| opcode.operands));
        let (mut names, mut visited) = (HashSet::new(), HashSet::new());
        while let Some(spec) = worklist.pop() {
            names.insert(spec.name);
            match spec.kind {
                OperandKind::Pair(specs) => worklist.extend(specs),
                OperandKind::Enum(enumeration) if visited.insert(std::ptr::from_ref(enumeration)) => {
                    names.insert(enumeration.name);
                    worklist.extend(enumeration.enumerants.iter().flat_map(|enumerant| enumerant.parameters));
                }
                _ => {}
            }
        }
        names
    });
    NAMES.get(name).copied()
}
