//! Composite construction, extraction and insertion.

use rspirv::spirv::Op;

use crate::module::Id;
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, SAME_AS_RESULT};
use crate::validate::types::{TypeConstraint, TypeInfo, TypeKind};
use crate::validate::violation::{RuleError, RuleResult, fail_rule, require};

const SAME_AS_COMPONENT: &str = "the vector's component type";

pub fn validate_composite(context: InstructionContext) -> RuleResult {
    let result = context.result_type()?;
    match context.op() {
        Op::VectorExtractDynamic => {
            context.expect_type_id(1, context.expect_type_kind(3, TypeKind::Vector)?.inner_id, SAME_AS_COMPONENT)?;
            context.expect_type(4, TypeConstraint::INT).map(drop)
        }
        Op::VectorInsertDynamic => {
            context.expect_type_id(3, context.expect_type_kind(1, TypeKind::Vector)?.id, SAME_AS_RESULT)?;
            context
                .expect_type_id(4, result.inner_id, SAME_AS_COMPONENT)
                .and_then(|_| context.expect_type(5, TypeConstraint::INT))
                .map(drop)
        }
        Op::VectorShuffle => validate_shuffle(context),
        Op::CompositeConstruct if context.validator.is_continued(context.instruction) => Ok(()),
        Op::CompositeConstruct if result.kind == TypeKind::Vector => validate_vector_constituents(context, result),
        Op::CompositeConstruct => validate_constituents(context),
        Op::CompositeExtract => {
            context.expect_type_id(1, get_indexed_type(context, 3)?, "the type at those indexes").map(drop)
        }
        Op::CompositeInsert => {
            context.expect_type_id(4, result.id, SAME_AS_RESULT)?;
            context.expect_type_id(3, get_indexed_type(context, 4)?, "the type at those indexes").map(drop)
        }
        Op::CopyObject => context.expect_type_id(3, result.id, SAME_AS_RESULT).map(drop),
        Op::Transpose => {
            let rows = context.get_type(context.expect_type(1, TypeConstraint::MATRIX)?.inner_id)?.count;
            let matrix = context.expect_type(3, TypeConstraint::MATRIX.with_width(result.width).with_count(rows))?;
            let has_rows = context.get_type(matrix.inner_id)?.count == result.count;
            if has_rows { Ok(()) } else { context.fail_type(3, matrix, &format!("{} rows", result.count)) }
        }
        _ => match context.get_value_type(3)? {
            value if value.id == result.id => context.fail_type(3, value, "a type other than the result type"),
            value if (value.kind, value.count) != (result.kind, result.count) => {
                context.fail_type(3, value, "the same shape as the result")
            }
            _ => Ok(()),
        },
    }
}

/// Returns the type of the constituent of `composite_type` at `index`, which is `None` if it is not a constant.
#[inline]
pub fn get_constituent_type(
    context: InstructionContext,
    composite_type: TypeInfo,
    word_offset: usize,
    index: Option<u32>,
) -> RuleResult<Id> {
    let count = match composite_type.kind {
        TypeKind::Unsupported => return Err(RuleError::Skipped),
        TypeKind::Vector | TypeKind::Matrix | TypeKind::Struct => Some(composite_type.count),
        TypeKind::Array | TypeKind::RuntimeArray => Some(composite_type.count).filter(|count| *count > 0),
        _ => {
            return fail_rule(
                Rule::Index,
                word_offset,
                format_args!("cannot index into {}, which is not a composite", context.format_type(composite_type.id)),
            );
        }
    };
    if let Some((index, count)) = index.zip(count) {
        require!(
            index < count,
            Index,
            word_offset,
            "index {index} is out of bounds for {}, which has {count} constituents",
            context.format_type(composite_type.id)
        );
    }
    Ok(index
        .and_then(|index| context.get_member_types(composite_type).get(index as usize).copied())
        .unwrap_or(composite_type.inner_id))
}

/// Returns the type that the literal indices after `composite_word_offset` select.
fn get_indexed_type(context: InstructionContext, composite_word_offset: usize) -> RuleResult<Id> {
    require!(context.word_count() > composite_word_offset + 1, OperandCount, 0, "there must be at least one index");
    let apply_index = |composite_type, word_offset| {
        get_constituent_type(
            context,
            context.get_type(composite_type)?,
            word_offset,
            Some(context.get_word(word_offset)?),
        )
    };
    (composite_word_offset + 1..context.word_count())
        .try_fold(context.get_value_type(composite_word_offset)?.id, apply_index)
}

fn validate_shuffle(context: InstructionContext) -> RuleResult {
    let (result, mut input_component_count) = (context.expect_type_kind(1, TypeKind::Vector)?, 0_u32);
    require!(
        context.word_count() == 5 + result.count as usize,
        OperandCount,
        1,
        "there are {} components, but the result has {}",
        context.word_count().saturating_sub(5),
        result.count
    );
    for word_offset in 3..5 {
        match context.expect_type_kind(word_offset, TypeKind::Vector)? {
            vector if vector.inner_id == result.inner_id => {
                input_component_count = input_component_count.saturating_add(vector.count)
            }
            vector => {
                return context.fail_type(
                    word_offset,
                    vector,
                    &format!("components of type {}", context.format_type(result.inner_id)),
                );
            }
        }
    }
    for (word_offset, &component) in context.instruction.words.iter().enumerate().skip(5) {
        require!(
            component < input_component_count || component == u32::MAX,
            Index,
            word_offset,
            "component {component} is out of bounds: the vectors have {input_component_count} components"
        );
    }
    Ok(())
}

fn validate_vector_constituents(context: InstructionContext, result: TypeInfo) -> RuleResult {
    let mut operand_count = 0_u64;
    for word_offset in 3..context.word_count() {
        match context.get_value_type(word_offset)? {
            TypeInfo { kind: TypeKind::Unsupported, .. } => return Err(RuleError::Skipped),
            constituent
                if matches!(constituent.kind, TypeKind::Scalar | TypeKind::Vector)
                    && constituent.component_id() == result.inner_id =>
            {
                operand_count += u64::from(constituent.count)
            }
            constituent => {
                return context.fail_type(
                    word_offset,
                    constituent,
                    &format!("{}, or a vector of that", context.format_type(result.inner_id)),
                );
            }
        }
    }
    require!(
        operand_count == u64::from(result.count),
        OperandCount,
        1,
        "the operands have {operand_count} components, but {} has {}",
        context.format_type(result.id),
        result.count
    );
    Ok(())
}

/// Requires one operand of the matching type for each constituent of the result.
pub fn validate_constituents(context: InstructionContext) -> RuleResult {
    let (result, operand_count) = (context.result_type()?, context.word_count().saturating_sub(3));
    match result.kind {
        TypeKind::Unsupported => return Err(RuleError::Skipped),
        TypeKind::Array if result.count == 0 => {}
        TypeKind::Vector | TypeKind::Matrix | TypeKind::Array | TypeKind::Struct => {
            require!(
                operand_count == result.count as usize,
                OperandCount,
                1,
                "there are {operand_count} constituents, but {} has {}",
                context.format_type(result.id),
                result.count
            );
        }
        _ => return context.fail_type(1, result, "a composite type of fixed size"),
    }
    let members = context.get_member_types(result);
    (3..context.word_count()).try_for_each(|word_offset| {
        context
            .expect_type_id(
                word_offset,
                *members.get(word_offset - 3).unwrap_or(&result.inner_id),
                "the type of this constituent of the result",
            )
            .map(drop)
    })
}
