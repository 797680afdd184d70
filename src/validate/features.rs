//! The version, capabilities and extensions that a module declares.

use hashbrown::HashSet;
use rspirv::spirv::Op;

use crate::grammar::{Enumerant, tables};
use crate::module::{Module, decode_string};

pub struct DeclaredFeatures {
    /// The N of SPIR-V 1.N.
    pub minor_version: u8,
    /// The declared capabilities, with their aliases and the capabilities that they imply.
    capabilities: HashSet<&'static str>,
    extensions: HashSet<String>,
}

impl DeclaredFeatures {
    pub fn new(module: &Module) -> Self {
        let (mut worklist, mut extensions) = (Vec::new(), HashSet::new());
        for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
            match (instruction.op(), instruction.operand_words()) {
                (Op::Capability, &[value]) | (Op::ConditionalCapabilityINTEL, &[_, value]) => {
                    worklist.extend(tables::Capability.find(value))
                }
                (Op::Extension, name) | (Op::ConditionalExtensionINTEL, [_, name @ ..]) => {
                    _ = extensions.insert(decode_string(name).into_owned())
                }
                _ => {}
            }
        }
        let mut capabilities = HashSet::new();
        while let Some(Enumerant { name, value, requirements: needs, .. }) = worklist.pop() {
            if capabilities.insert(*name) {
                capabilities.extend(
                    tables::ALIASES
                        .iter()
                        .filter(|(kind, _, alias_value)| *kind == "Capability" && alias_value == value)
                        .map(|(_, alias, _)| *alias),
                );
                worklist.extend(
                    needs.capabilities.iter().filter_map(|implied| tables::Capability.find_by_name(implied.as_bytes())),
                );
            }
        }
        Self { minor_version: (module.header().version >> 8) as u8, capabilities, extensions }
    }

    pub fn has_capability(&self, capability: &str) -> bool {
        self.capabilities.contains(capability)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }
}
