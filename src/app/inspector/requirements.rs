//! What an instruction requires of its module, and where the specification describes it.

use crate::grammar::{self, Enumerant, ExtendedSet, Opcode, Requirements, tables};
use crate::module::{InstructionIndex, Module, OperandValue};

/// An opcode or enumerant, with its requirements.
#[derive(Debug, PartialEq)]
pub struct RequirementInfo {
    pub name: &'static str,
    pub url: Option<String>,
    /// The required versions and capabilities.
    pub summary: String,
    /// The name and URL of each extension that provides it.
    pub extensions: Vec<(&'static str, String)>,
}

/// Returns an instruction's opcode and any nested one, and then its enumerants that need more than SPIR-V 1.0.
pub fn list_requirements(
    module: &Module,
    instruction_index: InstructionIndex,
) -> (Vec<RequirementInfo>, Vec<RequirementInfo>) {
    let instruction = module.get_instruction(instruction_index);
    let mut opcodes = Vec::from_iter(instruction.opcode.map(|opcode| RequirementInfo::from_opcode(opcode, None)));
    let mut enumerants = Vec::new();
    module.visit_operands(instruction, &mut |operand| match operand.value {
        OperandValue::Extended(set, opcode) => opcodes.push(RequirementInfo::from_opcode(opcode, Some(set))),
        OperandValue::SpecOpcode(opcode) => opcodes.push(RequirementInfo::from_opcode(opcode, None)),
        OperandValue::Enum(kind, word) => {
            let restricted = kind.iter_enumerants(word).filter(|enumerant| {
                enumerant.requirements.min_version != Some(0) || !enumerant.requirements.capabilities.is_empty()
            });
            enumerants.extend(
                restricted.map(|enumerant| {
                    RequirementInfo::from_enumerant(enumerant, std::ptr::eq(kind, &tables::Capability))
                }),
            );
        }
        _ => {}
    });
    enumerants.dedup();
    (opcodes, enumerants)
}

impl RequirementInfo {
    fn from_opcode(opcode: &Opcode, set: Option<&ExtendedSet>) -> Self {
        let origin =
            set.map(|set| set.name.trim_end_matches('.').into()).or_else(|| format_versions(opcode.requirements));
        let clauses = [origin, format_capabilities("capability", " or ", opcode.requirements)];
        Self::new(opcode.name, grammar::get_opcode_url(opcode, set), clauses, opcode.requirements)
    }

    /// The capabilities that the grammar lists on a capability are implied by it, not required.
    fn from_enumerant(enumerant: &Enumerant, is_capability: bool) -> Self {
        let (prefix, separator) = if is_capability { ("implies", " and ") } else { ("capability", " or ") };
        let clauses =
            [format_versions(enumerant.requirements), format_capabilities(prefix, separator, enumerant.requirements)];
        Self::new(enumerant.name, None, clauses, enumerant.requirements)
    }

    fn new(name: &'static str, url: Option<String>, clauses: [Option<String>; 2], requirements: &Requirements) -> Self {
        let extensions =
            requirements.all_extensions().into_iter().map(|name| (name, grammar::get_extension_url(name))).collect();
        Self { name, url, summary: Vec::from_iter(clauses.into_iter().flatten()).join(", "), extensions }
    }
}

fn format_versions(requirements: &Requirements) -> Option<String> {
    let last = requirements.max_version.map_or_default(|minor| format!(" to 1.{minor}"));
    requirements.min_version.map(|minor| format!("SPIR-V 1.{minor}{last}"))
}

fn format_capabilities(prefix: &str, separator: &str, requirements: &Requirements) -> Option<String> {
    (!requirements.capabilities.is_empty()).then(|| format!("{prefix} {}", requirements.capabilities.join(separator)))
}
