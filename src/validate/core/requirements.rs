//! The capabilities, extensions and versions that instructions and operands require.

use rspirv::spirv::Op;

use crate::grammar::{Enumerant, Enumeration, Requirements};
use crate::validate::Rule;
use crate::validate::context::InstructionContext;
use crate::validate::violation::{RuleResult, ViolationDetails, fail_rule};

#[inline]
pub fn validate_opcode(context: InstructionContext) -> RuleResult {
    let Some(opcode) = context.instruction.opcode.filter(|opcode| !opcode.requirements.is_unconditional()) else {
        return Ok(());
    };
    // This extension enables the group instructions without their capability.
    if opcode.requirements.capabilities == ["Groups"]
        && context.validator.features.has_extension("SPV_AMD_shader_ballot")
    {
        return Ok(());
    }
    validate_capabilities(context, 0, opcode.name, opcode.requirements.capabilities)?;
    // If the instruction requires a capability, the version is validated on that capability.
    if opcode.requirements.capabilities.is_empty() || context.op() == Op::TerminateInvocation {
        validate_version(context, 0, opcode.name, opcode.requirements)?;
    }
    Ok(())
}

#[inline]
pub fn validate_enumerants(
    context: InstructionContext,
    word_offset: usize,
    enumeration: &'static Enumeration,
    word: u32,
) -> RuleResult {
    for Enumerant { name, requirements, .. } in
        enumeration.iter_enumerants(word).filter(|enumerant| !enumerant.requirements.is_unconditional())
    {
        let is_exempt = match enumeration.name {
            // A capability implies its own capabilities, and these built-ins require theirs only when they are used.
            "Capability" | "FPRoundingMode" | "GroupOperation" => true,
            "BuiltIn" => matches!(*name, "PointSize" | "ClipDistance" | "CullDistance"),
            _ => *name == "FPRoundingMode",
        };
        if !is_exempt {
            validate_capabilities(context, word_offset, name, requirements.capabilities)?;
        }
        validate_version(context, word_offset, name, requirements)?;
    }
    Ok(())
}

pub fn validate_capabilities(
    context: InstructionContext,
    word_offset: usize,
    subject: &str,
    capabilities: &[&str],
) -> RuleResult {
    // `Shader` implies `Matrix`, so a missing `Shader` is the root cause of both violations.
    if capabilities.is_empty()
        || context.validator.has_undecoded_words
        || capabilities.iter().any(|capability| context.has_capability(capability))
    {
        return Ok(());
    }
    let root_cause = if capabilities[0] == "Matrix" { "Shader" } else { capabilities[0] };
    let message = format_args!(
        "{subject} requires the capability {}, which the module does not declare",
        capabilities.join(" or ")
    );
    fail_rule(Rule::Capability, word_offset, message).with_root_cause(root_cause)
}

fn validate_version(
    context: InstructionContext,
    word_offset: usize,
    subject: &'static str,
    requirements: &Requirements,
) -> RuleResult {
    let features = &context.validator.features;
    let has_extension = requirements.extensions.iter().any(|extension| features.has_extension(extension));
    let expected = match (requirements.min_version, requirements.max_version) {
        (_, Some(last)) if features.minor_version > last => format!("was removed after SPIR-V 1.{last}"),
        _ if has_extension || context.validator.has_undecoded_words => return Ok(()),
        (Some(first), _) if features.minor_version >= first => return Ok(()),
        (None, _) if requirements.extensions.is_empty() => return Ok(()),
        (first, _) => {
            let alternatives = first.map(|first| format!("SPIR-V 1.{first}")).into_iter();
            let alternatives = alternatives
                .chain(requirements.extensions.iter().map(|extension| format!("the extension {extension}")));
            format!("requires {}", Vec::from_iter(alternatives).join(" or "))
        }
    };
    let root_cause = requirements.extensions.first().unwrap_or(&subject);
    let message = format_args!("{subject} {expected}, and the module is SPIR-V 1.{}", features.minor_version);
    fail_rule(Rule::Version, word_offset, message).with_root_cause(root_cause)
}
