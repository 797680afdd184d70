//! Arithmetic, bits, logic, comparisons, conversions and derivatives.

use rspirv::spirv::Op;

use crate::grammar::FIRST_EXTENSION_VALUE;
use crate::validate::context::{InstructionContext, SAME_AS_RESULT};
use crate::validate::types::{TypeConstraint, TypeInfo, TypeKind};
use crate::validate::violation::{RuleError, RuleResult, require};

const SAME_AS_FIRST_OPERAND: &str = "the type of the first operand";

#[inline]
pub fn validate_arithmetic(context: InstructionContext) -> RuleResult {
    use Op::*;
    let expect_operands = |expected: TypeConstraint| {
        (3..context.word_count()).try_for_each(|word_offset| context.expect_type(word_offset, expected).map(drop))
    };
    let expect_result = |expected| context.expect_type(1, expected);
    match context.op() {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => {
            expect_operands_of_result_type(context, TypeConstraint::FLOAT_OR_VECTOR, 3)
        }
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            expect_operands_of_result_type(context, TypeConstraint::FLOAT_OR_VECTOR, 3)
        }
        QuantizeToF16 => expect_operands_of_result_type(context, TypeConstraint::FLOAT_OR_VECTOR.with_width(32), 3),
        UDiv | UMod => expect_operands_of_result_type(context, TypeConstraint::UINT_OR_VECTOR, 3),
        BitReverse => expect_operands_of_result_type(context, TypeConstraint::INT_OR_VECTOR, 3),
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => {
            expect_operands_of_result_type(context, TypeConstraint::BOOL_OR_VECTOR, 3)
        }
        SNegate | IAdd | ISub | IMul | SDiv | SRem | SMod | Not | BitwiseOr | BitwiseXor | BitwiseAnd => {
            expect_operands(TypeConstraint::INT_OR_VECTOR.with_shape_of(expect_result(TypeConstraint::INT_OR_VECTOR)?))
        }
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => {
            let base = context.expect_type(
                3,
                TypeConstraint::INT_OR_VECTOR.with_shape_of(expect_result(TypeConstraint::INT_OR_VECTOR)?),
            )?;
            context.expect_type(4, TypeConstraint::INT_OR_VECTOR.with_count(base.count)).map(drop)
        }
        BitCount => expect_operands(
            TypeConstraint::INT_OR_VECTOR.with_count(expect_result(TypeConstraint::INT_OR_VECTOR)?.count),
        ),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract => {
            let (result, offset_word_offset) =
                (expect_result(TypeConstraint::INT_OR_VECTOR)?, context.word_count().max(5) - 2);
            (3..offset_word_offset)
                .try_for_each(|word_offset| context.expect_type_id(word_offset, result.id, SAME_AS_RESULT).map(drop))?;
            context
                .expect_type(offset_word_offset, TypeConstraint::INT)
                .and(context.expect_type(offset_word_offset + 1, TypeConstraint::INT))
                .map(drop)
        }
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => {
            let result = context.expect_type_kind(1, TypeKind::Struct)?;
            let members = context.get_member_types(result);
            require!(
                matches!(members, [low, high] if low == high),
                ResultType,
                1,
                "the result type must have two members of one type"
            );
            (3..5).try_for_each(|word_offset| {
                context.expect_type_id(word_offset, members[0], "the result's member type").map(drop)
            })
        }

        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual => {
            let first = context.expect_type(
                3,
                TypeConstraint::INT_OR_VECTOR.with_count(expect_result(TypeConstraint::BOOL_OR_VECTOR)?.count),
            )?;
            context.expect_type(4, TypeConstraint::INT_OR_VECTOR.with_shape_of(first)).map(drop)
        }
        _ if context.instruction.is_in_op_ranges(&[LessOrGreater..=Unordered, FOrdEqual..=FUnordGreaterThanEqual]) => {
            let first = context.expect_type(
                3,
                TypeConstraint::FLOAT_OR_VECTOR.with_count(expect_result(TypeConstraint::BOOL_OR_VECTOR)?.count),
            )?;
            context.expect_type_id(4, first.id, SAME_AS_FIRST_OPERAND).map(drop)
        }
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => expect_operands(
            TypeConstraint::FLOAT_OR_VECTOR.with_count(expect_result(TypeConstraint::BOOL_OR_VECTOR)?.count),
        ),
        Any | All => expect_result(TypeConstraint::BOOL)
            .and_then(|_| expect_operands(TypeConstraint::BOOL_OR_VECTOR.vector_only())),
        Select => validate_select(context),

        ConvertFToU => expect_operands(
            TypeConstraint::FLOAT_OR_VECTOR.with_count(expect_result(TypeConstraint::UINT_OR_VECTOR)?.count),
        ),
        ConvertFToS => expect_operands(
            TypeConstraint::FLOAT_OR_VECTOR.with_count(expect_result(TypeConstraint::INT_OR_VECTOR)?.count),
        ),
        ConvertSToF | ConvertUToF => expect_operands(
            TypeConstraint::INT_OR_VECTOR.with_count(expect_result(TypeConstraint::FLOAT_OR_VECTOR)?.count),
        ),
        UConvert => validate_width_conversion(context, TypeConstraint::UINT_OR_VECTOR, TypeConstraint::INT_OR_VECTOR),
        SConvert => validate_width_conversion(context, TypeConstraint::INT_OR_VECTOR, TypeConstraint::INT_OR_VECTOR),
        FConvert => {
            validate_width_conversion(context, TypeConstraint::FLOAT_OR_VECTOR, TypeConstraint::FLOAT_OR_VECTOR)
        }
        ConvertPtrToU => expect_result(TypeConstraint::UINT_OR_VECTOR)
            .and_then(|_| context.expect_type_kind(3, TypeKind::Pointer))
            .map(drop),
        ConvertUToPtr => {
            context.expect_type_kind(1, TypeKind::Pointer).and_then(|_| expect_operands(TypeConstraint::INT))
        }
        Bitcast => validate_bitcast(context),

        VectorTimesScalar => {
            let result = context.expect_type_id(
                3,
                expect_result(TypeConstraint::FLOAT_OR_VECTOR.vector_only())?.id,
                SAME_AS_RESULT,
            )?;
            context.expect_type_id(4, result.inner_id, "the result's component type").map(drop)
        }
        Dot => {
            let first = context.expect_type(
                3,
                TypeConstraint::FLOAT_OR_VECTOR.vector_only().with_width(expect_result(TypeConstraint::FLOAT)?.width),
            )?;
            context.expect_type_id(4, first.id, SAME_AS_FIRST_OPERAND).map(drop)
        }
        MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => {
            validate_matrix_product(context)
        }

        TraceRayKHR => {
            context.expect_type_kind(1, TypeKind::Opaque)?;
            validate_ray_operands(context, 2..7, 7)?;
            context.expect_defined_by(11, &[Variable, UntypedVariableKHR], "a variable").map(drop)
        }
        RayQueryInitializeKHR => context
            .expect_type_kind(1, TypeKind::Pointer)
            .and(context.expect_type_kind(2, TypeKind::Opaque))
            .and_then(|_| validate_ray_operands(context, 3..5, 5)),
        SetMeshOutputsEXT | EmitMeshTasksEXT => (1..context.word_count().min(4)).try_for_each(|word_offset| {
            context.expect_type(word_offset, TypeConstraint::UINT_OR_VECTOR.with_count(1).with_width(32)).map(drop)
        }),
        Undef => {
            require!(
                context.result_type()?.kind != TypeKind::Void,
                ResultType,
                1,
                "the result type of OpUndef cannot be void"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

#[inline]
pub fn expect_operands_of_result_type(
    context: InstructionContext,
    expected: TypeConstraint,
    first_word_offset: usize,
) -> RuleResult {
    let result = context.expect_type(1, expected)?;
    (first_word_offset..context.word_count())
        .try_for_each(|word_offset| context.expect_type_id(word_offset, result.id, SAME_AS_RESULT).map(drop))
}

/// The operands of the wrapped opcode are shifted by one word, so this only validates that they are values.
pub fn validate_spec_operands(context: InstructionContext) -> RuleResult {
    let has_literals = [Op::VectorShuffle, Op::CompositeExtract, Op::CompositeInsert]
        .map(|op| op as u32)
        .contains(&context.get_word(3)?);
    let end = if has_literals || context.get_word(3)? >= FIRST_EXTENSION_VALUE { 4 } else { context.word_count() };
    (4..end).try_for_each(|word_offset| context.get_value_type(word_offset).map(drop))
}

fn validate_select(context: InstructionContext) -> RuleResult {
    let result = context.result_type()?;
    let is_allowed = match result.kind {
        TypeKind::Unsupported | TypeKind::Image | TypeKind::Sampler | TypeKind::SampledImage | TypeKind::Opaque => {
            return Err(RuleError::Skipped);
        }
        TypeKind::Scalar | TypeKind::Vector | TypeKind::Pointer => true,
        TypeKind::Matrix | TypeKind::Array | TypeKind::Struct => context.validator.features.minor_version >= 4,
        _ => false,
    };
    require!(
        is_allowed,
        ResultType,
        1,
        "{} cannot be selected in this version of SPIR-V",
        context.format_type(result.id)
    );
    let condition = context.expect_type(3, TypeConstraint::BOOL_OR_VECTOR)?;
    if condition.kind == TypeKind::Vector || context.validator.features.minor_version < 4 {
        context.expect_type(
            3,
            TypeConstraint::BOOL_OR_VECTOR.with_count(if result.kind == TypeKind::Vector { result.count } else { 1 }),
        )?;
    }
    (4..6).try_for_each(|word_offset| context.expect_type_id(word_offset, result.id, SAME_AS_RESULT).map(drop))?;
    super::memory::validate_pointer_selection(context, result)
}

fn validate_width_conversion(
    context: InstructionContext,
    result_constraint: TypeConstraint,
    operand_constraint: TypeConstraint,
) -> RuleResult {
    let result = context.expect_type(1, result_constraint)?;
    let value = context.expect_type(3, operand_constraint.with_count(result.count))?;
    if value.width == result.width { context.fail_type(3, value, "a width other than the result's") } else { Ok(()) }
}

fn validate_bitcast(context: InstructionContext) -> RuleResult {
    let (result, value) = (context.result_type()?, context.get_value_type(3)?);
    let get_bit_count = |type_info: TypeInfo| u64::from(type_info.width) * u64::from(type_info.count);
    match (result.kind, value.kind) {
        (TypeKind::Pointer, TypeKind::Pointer) => Ok(()),
        (TypeKind::Pointer, _) => context.expect_type(3, TypeConstraint::INT_OR_VECTOR).map(drop),
        (_, TypeKind::Pointer) => context.expect_type(1, TypeConstraint::INT_OR_VECTOR).map(drop),
        _ if get_bit_count(context.expect_type(1, TypeConstraint::NUMBER_OR_VECTOR)?)
            == get_bit_count(context.expect_type(3, TypeConstraint::NUMBER_OR_VECTOR)?) =>
        {
            Ok(())
        }
        _ => context.fail_type(3, value, &format!("{} bits in total, as the result has", get_bit_count(result))),
    }
}

fn validate_matrix_product(context: InstructionContext) -> RuleResult {
    let result = context.expect_type(
        1,
        if matches!(context.op(), Op::VectorTimesMatrix | Op::MatrixTimesVector) {
            TypeConstraint::FLOAT_OR_VECTOR.vector_only()
        } else {
            TypeConstraint::MATRIX
        },
    )?;
    let (vector, matrix) = (
        TypeConstraint::FLOAT_OR_VECTOR.vector_only().with_width(result.width),
        TypeConstraint::MATRIX.with_width(result.width),
    );
    let expect_matrix = |word_offset, column: TypeInfo, columns| {
        let actual = context.expect_type(word_offset, matrix.with_count(columns))?;
        if actual.inner_id == column.id {
            Ok(actual)
        } else {
            context.fail_type(word_offset, actual, &format!("columns of type {}", context.format_type(column.id)))
        }
    };
    match context.op() {
        Op::MatrixTimesScalar => context
            .expect_type_id(3, result.id, SAME_AS_RESULT)
            .and_then(|_| context.expect_type(4, TypeConstraint::FLOAT.with_width(result.width))),
        Op::VectorTimesMatrix => expect_matrix(4, context.expect_type(3, vector)?, result.count),
        Op::MatrixTimesVector => context.expect_type(4, vector.with_count(expect_matrix(3, result, 0)?.count)),
        Op::OuterProduct => context
            .expect_type_id(3, result.inner_id, "the result's column type")
            .and_then(|_| context.expect_type(4, vector.with_count(result.count))),
        _ => {
            let (left, right) = (
                expect_matrix(3, context.get_type(result.inner_id)?, 0)?,
                context.expect_type(4, matrix.with_count(result.count))?,
            );
            let has_rows = context.get_type(right.inner_id)?.count == left.count;
            if has_rows {
                Ok(right)
            } else {
                context.fail_type(4, right, &format!("{} rows, one for each column on the left", left.count))
            }
        }
    }
    .map(drop)
}

/// Validates the integer operands of a ray, and from `origin_word_offset` on, its origin, t-min, direction and t-max.
fn validate_ray_operands(
    context: InstructionContext,
    integer_word_offsets: std::ops::Range<usize>,
    origin_word_offset: usize,
) -> RuleResult {
    integer_word_offsets
        .into_iter()
        .try_for_each(|word_offset| context.expect_type(word_offset, TypeConstraint::INT.with_width(32)).map(drop))?;
    (origin_word_offset..).zip([3, 1, 3, 1]).try_for_each(|(word_offset, count)| {
        context.expect_type(word_offset, TypeConstraint::FLOAT_OR_VECTOR.with_width(32).with_count(count)).map(drop)
    })
}
