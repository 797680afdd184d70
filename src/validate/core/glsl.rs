//! The GLSL.std.450 instructions.

use rspirv::spirv::GlslStd450Op as Glsl;
use rspirv::spirv::Op;

use super::arithmetic::expect_operands_of_result_type;
use crate::validate::context::{InstructionContext, SAME_AS_RESULT};
use crate::validate::types::{TypeConstraint, TypeKind};
use crate::validate::violation::{RuleResult, or_skip};

/// The word offset of the first operand of the extended instruction.
const FIRST_OPERAND: usize = 5;

pub fn validate_extended_instruction(context: InstructionContext) -> RuleResult {
    use Glsl::*;
    context.expect_defined_by(3, &[Op::ExtInstImport], "an imported instruction set")?;
    or_skip(context.validator.module.get_imported_set(context.get_id(3)?).filter(|set| set.name == "GLSL.std.450"))?;
    let expect_result = |expected| context.expect_type(1, expected);
    let expect_operands = |expected: TypeConstraint| {
        (FIRST_OPERAND..context.word_count())
            .try_for_each(|word_offset| context.expect_type(word_offset, expected).map(drop))
    };
    let expect_conversion = |result_constraint: TypeConstraint, operand_constraint: TypeConstraint| {
        expect_result(result_constraint).and_then(|_| expect_operands(operand_constraint))
    };
    let expect_same_as_result =
        |word_offset, expected| context.expect_type_id(word_offset, expect_result(expected)?.id, SAME_AS_RESULT);
    let (int32, float32s) = (TypeConstraint::INT.with_width(32), TypeConstraint::FLOAT_OR_VECTOR.with_width(32));
    match or_skip(Glsl::from_u32(context.get_word(4)?))? {
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb | FindSMsb | FindUMsb => {
            expect_operands(TypeConstraint::INT_OR_VECTOR.with_shape_of(expect_result(TypeConstraint::INT_OR_VECTOR)?))
        }
        Determinant => expect_operands(TypeConstraint::MATRIX.with_width(expect_result(TypeConstraint::FLOAT)?.width)),
        MatrixInverse => expect_operands_of_result_type(context, TypeConstraint::MATRIX, FIRST_OPERAND),
        Cross => expect_operands_of_result_type(context, TypeConstraint::FLOAT_OR_VECTOR.with_count(3), FIRST_OPERAND),
        Length | Distance => expect_operands(TypeConstraint::FLOAT_OR_VECTOR.with_shape_of(context.expect_type(
            FIRST_OPERAND,
            TypeConstraint::FLOAT_OR_VECTOR.with_width(expect_result(TypeConstraint::FLOAT)?.width),
        )?)),
        Refract => expect_same_as_result(FIRST_OPERAND, TypeConstraint::FLOAT_OR_VECTOR)
            .and(expect_same_as_result(FIRST_OPERAND + 1, TypeConstraint::FLOAT_OR_VECTOR))
            .and_then(|_| context.expect_type(FIRST_OPERAND + 2, TypeConstraint::FLOAT))
            .map(drop),
        Ldexp => context
            .expect_type(
                FIRST_OPERAND + 1,
                TypeConstraint::INT_OR_VECTOR
                    .with_count(expect_same_as_result(FIRST_OPERAND, TypeConstraint::FLOAT_OR_VECTOR)?.count),
            )
            .map(drop),
        Modf | Frexp => expect_same_as_result(FIRST_OPERAND, TypeConstraint::FLOAT_OR_VECTOR)
            .and_then(|_| context.expect_type_kind(FIRST_OPERAND + 1, TypeKind::Pointer))
            .map(drop),
        ModfStruct | FrexpStruct => {
            let first = or_skip(context.get_member_types(context.expect_type_kind(1, TypeKind::Struct)?).first())?;
            context.expect_type_id(FIRST_OPERAND, *first, "the type of the result's first member").map(drop)
        }
        PackSnorm4x8 | PackUnorm4x8 => expect_conversion(int32, float32s.with_count(4)),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => expect_conversion(int32, float32s.with_count(2)),
        PackDouble2x32 => expect_conversion(TypeConstraint::FLOAT.with_width(64), int32.with_count(2)),
        UnpackSnorm4x8 | UnpackUnorm4x8 => expect_conversion(float32s.with_count(4), int32),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => expect_conversion(float32s.with_count(2), int32),
        UnpackDouble2x32 => expect_conversion(int32.with_count(2), TypeConstraint::FLOAT.with_width(64)),
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
            expect_result(TypeConstraint::FLOAT_OR_VECTOR).map(drop)
        }
        IMix => Ok(()),
        _ => expect_operands_of_result_type(context, TypeConstraint::FLOAT_OR_VECTOR, FIRST_OPERAND),
    }
}
