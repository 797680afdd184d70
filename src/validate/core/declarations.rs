//! Types and constants.

use hashbrown::HashMap;
use rspirv::spirv::{Op, StorageClass};

use super::requirements::validate_capabilities;
use super::{arithmetic, composite};
use crate::analysis::Type;
use crate::grammar::Class;
use crate::module::Id;
use crate::number::NumberKind;
use crate::validate::context::InstructionContext;
use crate::validate::types::{TypeConstraint, TypeInfo, TypeKind};
use crate::validate::violation::{RuleError, RuleResult, or_skip, require};

/// The ID of each type that must be unique, keyed by its opcode and operand words.
pub type UniqueTypes<'a> = HashMap<(u32, &'a [u32]), Id>;

pub fn validate_type<'a>(context: InstructionContext<'_, 'a>, unique_types: &mut UniqueTypes<'a>) -> RuleResult {
    use Op::*;
    match context.op() {
        TypeInt => validate_integer(context)?,
        TypeFloat if context.word_count() == 3 => validate_float(context)?,
        TypeVector => validate_vector(context)?,
        TypeMatrix => {
            expect_element_type(context, 2, TypeConstraint::FLOAT_OR_VECTOR.vector_only())?;
            require!(
                (2..=4).contains(&context.get_word(3)?),
                Type,
                3,
                "the column count is {}, but must be 2, 3 or 4",
                context.get_word(3)?
            );
        }
        TypeImage => validate_image(context)?,
        TypeSampledImage => {
            context.expect_defined_by(2, &[TypeImage], "an image type")?;
            require!(
                context.get_image_type(context.get_id(2)?)?.sampled() != 2,
                Type,
                2,
                "%{} is a storage image, which cannot be sampled",
                context.get_word(2)?
            );
        }
        TypeArray => return validate_member(context, 2).and_then(|()| validate_array_length(context)),
        TypeRuntimeArray => return validate_member(context, 2),
        TypeStruct => {
            return (2..context.word_count())
                .try_for_each(|word_offset| ignore_skipped(validate_member(context, word_offset)));
        }
        TypePointer => return context.get_type_operand(3).map(drop),
        TypeForwardPointer => return validate_forward_pointer(context),
        TypeFunction => {
            ignore_skipped(context.get_type_operand(2).map(drop))?;
            (3..context.word_count())
                .try_for_each(|word_offset| ignore_skipped(validate_not_void(context, word_offset)))?;
        }
        TypeVoid | TypeBool | TypeFloat | TypeSampler | TypeAccelerationStructureKHR | TypeRayQueryKHR | TypeEvent => {}
        _ => return Ok(()),
    }
    let (id, key) = (context.get_id(1)?, (context.instruction.opcode_number(), &context.instruction.words[2..]));
    let first = *unique_types.entry(key).or_insert(id);
    let may_repeat = || context.validator.features.has_extension("SPV_VALIDATOR_ignore_type_decl_unique");
    require!(
        first == id || may_repeat(),
        UniqueType,
        1,
        "%{id} is the same type as %{first}, and only aggregates and pointers may be declared twice"
    );
    Ok(())
}

/// Converts a skipped result to success, so that the remaining operands are still validated.
fn ignore_skipped(rule_result: RuleResult) -> RuleResult {
    rule_result.or_else(|error| if let RuleError::Skipped = error { Ok(()) } else { Err(error) })
}

fn validate_integer(context: InstructionContext) -> RuleResult {
    const INT8_CAPABILITIES: [&str; 4] =
        ["Int8", "StorageBuffer8BitAccess", "StoragePushConstant8", "WorkgroupMemoryExplicitLayout8BitAccessKHR"];
    require!(context.get_word(3)? <= 1, Type, 3, "the signedness is {}, but must be 0 or 1", context.get_word(3)?);
    require!(
        context.get_word(3)? == 0 || !context.has_capability("Kernel"),
        Type,
        3,
        "the signedness is 1, but must be 0 in a kernel"
    );
    match context.get_word(2)? {
        32 => Ok(()),
        64 => validate_capabilities(context, 2, "a 64-bit integer", &["Int64"]),
        16 if has_16_bit_storage(context) || context.validator.features.has_extension("SPV_AMD_gpu_shader_int16") => {
            Ok(())
        }
        16 => validate_capabilities(context, 2, "a 16-bit integer", &["Int16"]),
        8 if INT8_CAPABILITIES.iter().any(|capability| context.has_capability(capability)) => Ok(()),
        8 => validate_capabilities(context, 2, "an 8-bit integer", &["Int8"]),
        _ => validate_capabilities(
            context,
            2,
            "an integer of this width",
            &["ArbitraryPrecisionIntegersALTERA", "ArbitraryPrecisionIntegersINTEL", "Int4TypeINTEL"],
        ),
    }
}

fn validate_float(context: InstructionContext) -> RuleResult {
    let has_extension = |name| context.validator.features.has_extension(name);
    require!(
        matches!(context.get_word(2)?, 16 | 32 | 64),
        Type,
        2,
        "the width is {}, but must be 16, 32 or 64 for a float without an encoding",
        context.get_word(2)?
    );
    match context.get_word(2)? {
        64 => validate_capabilities(context, 2, "a 64-bit float", &["Float64"]),
        16 if has_extension("SPV_AMD_gpu_shader_half_float")
            || has_extension("SPV_AMD_gpu_shader_half_float_fetch") =>
        {
            Ok(())
        }
        16 if !has_16_bit_storage(context) => {
            validate_capabilities(context, 2, "a 16-bit float", &["Float16", "Float16Buffer"])
        }
        _ => Ok(()),
    }
}

fn has_16_bit_storage(context: InstructionContext) -> bool {
    [
        "StorageBuffer16BitAccess",
        "StoragePushConstant16",
        "StorageInputOutput16",
        "WorkgroupMemoryExplicitLayout16BitAccessKHR",
    ]
    .iter()
    .any(|capability| context.has_capability(capability))
}

fn validate_vector(context: InstructionContext) -> RuleResult {
    if context.get_type_operand(2)?.kind != TypeKind::Pointer || !context.has_capability("MaskedGatherScatterINTEL") {
        expect_element_type(context, 2, TypeConstraint::SCALAR_OR_VECTOR.with_count(1))?;
    }
    match context.get_word(3)? {
        2..=4 => Ok(()),
        8 | 16 => {
            validate_capabilities(context, 3, "a vector of this size", &["Vector16", "LongVectorEXT", "VectorAnyINTEL"])
        }
        _ => validate_capabilities(context, 3, "a vector of this size", &["LongVectorEXT", "VectorAnyINTEL"]),
    }
}

fn validate_image(context: InstructionContext) -> RuleResult {
    if context.get_type_operand(2)?.kind != TypeKind::Void {
        expect_element_type(context, 2, TypeConstraint::NUMBER_OR_VECTOR.with_count(1))?;
    }
    for (word_offset, max_value) in [(4, 2), (5, 1), (6, 1), (7, 2)] {
        require!(
            context.get_word(word_offset)? <= max_value,
            Type,
            word_offset,
            "{} is {}, which exceeds the limit of {max_value}",
            context.format_operand(word_offset),
            context.get_word(word_offset)?
        );
    }
    Ok(())
}

fn expect_element_type(context: InstructionContext, word_offset: usize, expected: TypeConstraint) -> RuleResult {
    let actual = context.get_type_operand(word_offset)?;
    require!(
        expected.matches(actual) || actual.kind == TypeKind::Unsupported,
        Type,
        word_offset,
        "{} is {}, but must be {expected}",
        context.format_operand(word_offset),
        context.format_type(actual.id)
    );
    Ok(())
}

fn validate_not_void(context: InstructionContext, word_offset: usize) -> RuleResult {
    require!(
        context.get_type_operand(word_offset)?.kind != TypeKind::Void,
        Type,
        word_offset,
        "{} cannot be void",
        context.format_operand(word_offset)
    );
    Ok(())
}

fn validate_member(context: InstructionContext, word_offset: usize) -> RuleResult {
    require!(context.get_word(word_offset)? != context.get_word(1)?, Type, word_offset, "a type cannot contain itself");
    validate_not_void(context, word_offset)
}

fn validate_array_length(context: InstructionContext) -> RuleResult {
    context.expect_constant(3)?;
    context.expect_type(3, TypeConstraint::INT)?;
    let is_positive = match context.get_operand_definition(3)?.op() {
        Op::Constant => {
            context.validator.analysis.get_constant_number(context.get_id(3)?).is_none_or(|number| match number.kind {
                NumberKind::Signed => number.bits as i64 > 0,
                _ => number.bits > 0,
            })
        }
        op => op != Op::ConstantNull,
    };
    require!(is_positive, Type, 3, "an array's length must be at least 1");
    Ok(())
}

fn validate_forward_pointer(context: InstructionContext) -> RuleResult {
    let pointer = context.expect_defined_by(1, &[Op::TypePointer, Op::TypeUntypedPointerKHR], "a pointer type")?;
    require!(
        Type::from_instruction(pointer).and_then(Type::storage_class) == Some(context.get_word(2)?),
        Type,
        2,
        "%{} has a different storage class",
        context.get_word(1)?
    );
    Ok(())
}

pub fn validate_constant(context: InstructionContext) -> RuleResult {
    use Op::*;
    match context.op() {
        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
            context.expect_type(1, TypeConstraint::BOOL).map(drop)
        }
        ConstantComposite | SpecConstantComposite if !context.validator.is_continued(context.instruction) => {
            for word_offset in 3..context.word_count() {
                let constituent = context.get_operand_definition(word_offset)?;
                let is_constant = constituent.class() == Class::Constant
                    || constituent.op() == Undef
                    || constituent.is_from_extension();
                require!(
                    is_constant || context.has_capability("Kernel") && constituent.op() == Variable,
                    Constant,
                    word_offset,
                    "%{} is not a constant",
                    context.get_word(word_offset)?
                );
            }
            composite::validate_constituents(context)
        }
        ConstantNull => {
            let result = context.result_type()?;
            require!(
                has_null_value(context, result, 0)?,
                Constant,
                1,
                "{} has no null value",
                context.format_type(result.id)
            );
            Ok(())
        }
        SpecConstantOp => arithmetic::validate_spec_operands(context),
        _ => Ok(()),
    }
}

fn has_null_value(context: InstructionContext, type_info: TypeInfo, depth: usize) -> RuleResult<bool> {
    or_skip((depth < 4).then_some(()))?;
    Ok(match type_info.kind {
        TypeKind::Void
        | TypeKind::Function
        | TypeKind::Image
        | TypeKind::Sampler
        | TypeKind::SampledImage
        | TypeKind::RuntimeArray => false,
        TypeKind::Pointer => type_info.storage_class() != StorageClass::PhysicalStorageBuffer as u32,
        TypeKind::Array => has_null_value(context, context.get_type(type_info.inner_id)?, depth + 1)?,
        _ => true,
    })
}
