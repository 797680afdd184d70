//! The rules for every operand: definition order, the kind of an ID, and the requirements of enumerants.

use rspirv::spirv::Op;

use super::dominance::{self, FunctionBody};
use super::requirements;
use crate::analysis::Section;
use crate::grammar::{Class, OperandKind};
use crate::module::{Id, Instruction, Operand, OperandValue};
use crate::validate::Rule;
use crate::validate::context::InstructionContext;
use crate::validate::violation::{RuleError, RuleResult, ViolationDetails, fail_rule};

#[inline]
pub fn validate_operands(context: InstructionContext, section: &Section, body: Option<&FunctionBody>) -> RuleResult {
    let mut rule_result = requirements::validate_opcode(context);
    context.validator.module.walk_operands(context.instruction, |operand| {
        if !matches!(rule_result, Err(RuleError::Violated(_))) {
            let operand_result = match operand.value {
                OperandValue::Id(id) => validate_use(context, section, body, &operand, id),
                OperandValue::Enum(kind, word) => {
                    requirements::validate_enumerants(context, operand.word_offset, kind, word)
                }
                _ => Ok(()),
            };
            // A skipped operand does not stop the validation of the others.
            if let Err(RuleError::Violated(_)) = operand_result {
                rule_result = operand_result;
            }
        }
    });
    rule_result
}

#[inline]
fn validate_use(
    context: InstructionContext,
    section: &Section,
    body: Option<&FunctionBody>,
    operand: &Operand,
    id: Id,
) -> RuleResult {
    let (definition, word_offset) = (context.get_valid_definition(id)?, operand.word_offset);
    if definition.index >= context.instruction.index {
        if !allows_forward_reference(context, definition, operand) {
            let message =
                format_args!("%{id} is used before its definition, which is instruction {}", definition.index.number());
            return fail_rule(Rule::IdOrder, word_offset, message)
                .with_root_cause(id)
                .with_definition(id, definition.index);
        }
    } else if matches!(operand.spec.kind, OperandKind::ResultType) {
        return context.get_type_operand(word_offset).map(drop);
    }
    match context.instruction.class() {
        Class::Debug => validate_debug_operand(context, word_offset),
        Class::Annotation | Class::Mode => Ok(()),
        _ if definition.op() == Op::Function && section.function_id().is_none() => Ok(()),
        _ => {
            dominance::validate_use(context, section, body, definition, word_offset)?;
            if takes_only_values(context) && !matches!(operand.spec.kind, OperandKind::ResultType) {
                context.get_value_type(word_offset)?;
            }
            Ok(())
        }
    }
}

fn allows_forward_reference(context: InstructionContext, definition: Instruction, operand: &Operand) -> bool {
    let is_result_type = matches!(operand.spec.kind, OperandKind::ResultType);
    match (context.instruction.class(), context.op()) {
        _ if is_result_type => false,
        (Class::Debug, op) => matches!(op, Op::Name | Op::MemberName),
        (Class::Annotation | Class::Mode, _) | (_, Op::Phi | Op::TypeForwardPointer) => true,
        (Class::Type, _) => {
            definition.result_id().is_some_and(|id| context.validator.analysis.annotations().is_forward_declared(id))
        }
        (_, Op::ExtInst)
            if context
                .validator
                .module
                .get_imported_set(Id(context.instruction.words[3]))
                .is_some_and(|set| set.is_debug_info() && !set.is_non_semantic) =>
        {
            true
        }
        _ => {
            matches!(definition.op(), Op::Label | Op::Function)
                || context.instruction.is_from_extension() && is_declarative(context)
        }
    }
}

/// Whether the instruction is a declaration from an extension, which may have forward references.
fn is_declarative(context: InstructionContext) -> bool {
    context.op() == Op::ExtInstWithForwardRefsKHR
        || context.opcode_name().contains("Graph")
        || context.opcode_name().ends_with("INTEL")
}

fn validate_debug_operand(context: InstructionContext, word_offset: usize) -> RuleResult {
    match context.op() {
        Op::Line | Op::Source => context.expect_defined_by(word_offset, &[Op::String], "an OpString").map(drop),
        Op::MemberName => super::decorations::validate_member_index(context, 1),
        _ => Ok(()),
    }
}

/// Whether every ID operand must be a value. This covers opcodes that have no specific type rule.
#[inline]
fn takes_only_values(context: InstructionContext) -> bool {
    use Op::*;
    context.instruction.is_in_op_ranges(&[
        EmitStreamVertex..=EndStreamPrimitive,
        GroupAsyncCopy..=GroupSMax,
        GroupNonUniformElect..=GroupNonUniformQuadSwap,
        SubgroupBallotKHR..=SubgroupFirstInvocationKHR,
        UntypedPrefetchKHR..=SubgroupReadInvocationKHR,
        TraceRayKHR..=ConvertUToAccelerationStructureKHR,
        RayQueryInitializeKHR..=RayQueryGetIntersectionTypeKHR,
        EmitMeshTasksEXT..=SetMeshOutputsEXT,
        ReportIntersectionKHR..=ReportIntersectionKHR,
        RayQueryGetRayTMinKHR..=RayQueryGetIntersectionWorldToObjectKHR,
    ])
}
