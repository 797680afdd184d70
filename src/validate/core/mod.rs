//! The universal rules of the core specification, with one file for each category.

mod arithmetic;
mod atomic;
mod composite;
mod declarations;
mod decorations;
mod dominance;
mod entry_points;
mod function;
mod glsl;
mod ids;
mod image;
mod interface;
mod memory;
mod requirements;
mod sections;
mod structured;

use rspirv::spirv::Op;

use self::dominance::FunctionBody;
use crate::analysis::Section;
use crate::diagnostic::DiagnosticKind;
use crate::grammar::Class;
use crate::limits;
use crate::module::Module;
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, Violation};

/// Whether `module` has no mode-setting instruction, as with a disassembly excerpt in a bug report.
pub fn is_partial_module(module: &Module) -> bool {
    !module.instructions().take(limits::MAX_DIAGNOSTICS).any(|instruction| instruction.class() == Class::Mode)
}

pub(super) fn validate_module(validator: &mut Validator) {
    let module = validator.module;
    // Every rule would give false positives on a re-encoded module.
    if module.get_diagnostics_at(None).iter().any(|diagnostic| diagnostic.kind == DiagnosticKind::Utf8Reencoded) {
        return;
    }
    if is_partial_module(module) {
        if !module.is_truncated() {
            let message = "the module has no capabilities, memory model or entry points, so validation is skipped";
            validator.report_violation(None, Violation::new(Rule::MemoryModel, 0, message.into()));
        }
        return;
    }
    sections::validate_section_order(validator);
    let mut unique_types = declarations::UniqueTypes::default();
    for section in &validator.analysis.logical_layout().sections {
        let has_valid_blocks = section.function_id().is_some() && function::validate_block_layout(validator, section);
        let body = if has_valid_blocks { FunctionBody::new(module, section) } else { None };
        validate_section(validator, section, body.as_ref(), &mut unique_types);
        if let Some(body) = body {
            structured::validate_control_flow(validator, &body);
        }
    }
    // These instructions have forward references, to types and functions that have now been validated.
    decorations::validate_decorations(validator);
    entry_points::validate_entry_points(validator);
}

fn validate_section<'a>(
    validator: &mut Validator<'a>,
    section: &Section,
    body: Option<&FunctionBody>,
    unique_types: &mut declarations::UniqueTypes<'a>,
) {
    for instruction in validator.module.iter_range(section.range.clone()) {
        run_rule(validator, instruction, |context| {
            ids::validate_operands(context, section, body)?;
            if instruction.class() == Class::Type {
                return declarations::validate_type(context, unique_types);
            }
            validate_operation(context, section, body)
        });
        if instruction.class() == Class::Type {
            validator.record_type(instruction);
        }
    }
}

#[inline]
fn validate_operation(context: InstructionContext, section: &Section, body: Option<&FunctionBody>) -> RuleResult {
    use Op::*;
    let is_in_ranges = |ranges: &[_]| context.instruction.is_in_op_ranges(ranges);
    match context.op() {
        _ if context.instruction.class() == Class::Constant => declarations::validate_constant(context),
        Variable | Load | Store | CopyMemory | ArrayLength => memory::validate_memory_instruction(context, section),
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
            memory::validate_access_chain(context)
        }
        Function | FunctionCall | Return | ReturnValue | Branch | BranchConditional | Switch => {
            function::validate_function_instruction(context, section)
        }
        Phi => dominance::validate_phi(context, body),
        ExtInst => glsl::validate_extended_instruction(context),
        CopyLogical => composite::validate_composite(context),
        ImageTexelPointer | ImageSparseRead => image::validate_image_instruction(context),
        AtomicFMinEXT | AtomicFMaxEXT | AtomicFAddEXT => atomic::validate_atomic(context),
        _ if is_in_ranges(&[VectorExtractDynamic..=Transpose]) => composite::validate_composite(context),
        _ if is_in_ranges(&[
            SampledImage..=ImageQuerySamples,
            ImageSparseSampleImplicitLod..=ImageSparseTexelsResident,
        ]) =>
        {
            image::validate_image_instruction(context)
        }
        _ if is_in_ranges(&[ControlBarrier..=AtomicXor]) => atomic::validate_atomic(context),
        _ => arithmetic::validate_arithmetic(context),
    }
}
