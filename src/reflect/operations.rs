//! The scalar arithmetic of `OpSpecConstantOp`.

use rspirv::spirv::Op;

use crate::module::NumberType;
use crate::number::{FloatFormat, Number, NumberKind};

/// A scalar value. A Boolean is an unsigned integer of one bit.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// The bits above the type's width are zero.
    pub bits: u64,
    pub number_type: NumberType,
}

pub const BOOLEAN: NumberType = NumberType { width: 1, kind: Some(NumberKind::Unsigned) };

impl Scalar {
    pub fn new(bits: u64, number_type: NumberType) -> Option<Self> {
        number_type.kind.map(|_| Self { bits: bits & u64::MAX >> (64 - number_type.width), number_type })
    }

    pub fn to_signed(self) -> i64 {
        (self.bits << (64 - self.number_type.width)) as i64 >> (64 - self.number_type.width)
    }

    fn to_float(self) -> Option<f64> {
        match self.number_type.kind? {
            NumberKind::Float(format) => Some(format.decode_bits(self.bits)),
            _ => None,
        }
    }

    pub fn format_value(self) -> String {
        match self.number_type.kind {
            _ if self.number_type == BOOLEAN => (self.bits != 0).to_string(),
            Some(NumberKind::Signed) | None => self.to_signed().to_string(),
            Some(kind) => Number { bits: self.bits, kind }.format_shortest(),
        }
    }
}

/// Returns `None` if the specification leaves the result undefined, and for operations on pointers.
pub fn evaluate_scalar(op: Op, operands: &[Scalar], result_type: NumberType) -> Option<Scalar> {
    let bits = match *operands {
        [operand] => evaluate_unary(op, operand, result_type),
        [left, right] => evaluate_binary(op, left, right)
            .or_else(|| encode_float(evaluate_float_binary(op, left.to_float()?, right.to_float()?)?, result_type)),
        _ => None,
    };
    Scalar::new(bits?, result_type)
}

fn evaluate_unary(op: Op, operand: Scalar, result_type: NumberType) -> Option<u64> {
    Some(match op {
        Op::UConvert | Op::Bitcast => operand.bits,
        Op::SConvert => operand.to_signed() as u64,
        Op::SNegate => operand.bits.wrapping_neg(),
        Op::Not | Op::LogicalNot => !operand.bits,
        Op::ConvertFToS => operand.to_float()? as i64 as u64,
        Op::ConvertFToU => operand.to_float()? as u64,
        Op::ConvertSToF => encode_float(operand.to_signed() as f64, result_type)?,
        Op::ConvertUToF => encode_float(operand.bits as f64, result_type)?,
        Op::FConvert => encode_float(operand.to_float()?, result_type)?,
        Op::FNegate => encode_float(-operand.to_float()?, result_type)?,
        _ => return None,
    })
}

fn evaluate_binary(op: Op, left: Scalar, right: Scalar) -> Option<u64> {
    let (x, y, signed_x, signed_y) = (left.bits, right.bits, left.to_signed(), right.to_signed());
    let shift = (y < left.number_type.width.into()).then_some(y);
    Some(match op {
        Op::IAdd => x.wrapping_add(y),
        Op::ISub => x.wrapping_sub(y),
        Op::IMul => x.wrapping_mul(y),
        Op::UDiv => x.checked_div(y)?,
        Op::UMod => x.checked_rem(y)?,
        Op::SDiv => signed_x.checked_div(signed_y)? as u64,
        Op::SRem => signed_x.checked_rem(signed_y)? as u64,
        // The result has the sign of the divisor.
        Op::SMod => match signed_x.checked_rem(signed_y)? {
            remainder if remainder != 0 && (remainder < 0) != (signed_y < 0) => (remainder + signed_y) as u64,
            remainder => remainder as u64,
        },
        Op::ShiftLeftLogical => x << shift?,
        Op::ShiftRightLogical => x >> shift?,
        Op::ShiftRightArithmetic => (signed_x >> shift?) as u64,
        Op::BitwiseOr | Op::LogicalOr => x | y,
        Op::BitwiseAnd | Op::LogicalAnd => x & y,
        Op::BitwiseXor => x ^ y,
        Op::IEqual | Op::LogicalEqual => (x == y).into(),
        Op::INotEqual | Op::LogicalNotEqual => (x != y).into(),
        Op::ULessThan => (x < y).into(),
        Op::ULessThanEqual => (x <= y).into(),
        Op::UGreaterThan => (x > y).into(),
        Op::UGreaterThanEqual => (x >= y).into(),
        Op::SLessThan => (signed_x < signed_y).into(),
        Op::SLessThanEqual => (signed_x <= signed_y).into(),
        Op::SGreaterThan => (signed_x > signed_y).into(),
        Op::SGreaterThanEqual => (signed_x >= signed_y).into(),
        _ => return None,
    })
}

fn evaluate_float_binary(op: Op, x: f64, y: f64) -> Option<f64> {
    Some(match op {
        Op::FAdd => x + y,
        Op::FSub => x - y,
        Op::FMul => x * y,
        Op::FDiv => x / y,
        Op::FRem => x % y,
        Op::FMod => x - y * (x / y).floor(),
        _ => return None,
    })
}

fn encode_float(value: f64, result_type: NumberType) -> Option<u64> {
    match result_type.kind? {
        NumberKind::Float(FloatFormat::SINGLE) => Some((value as f32).to_bits().into()),
        NumberKind::Float(FloatFormat::DOUBLE) => Some(value.to_bits()),
        _ => None,
    }
}
