//! Scalar number types, which determine the width and the text form of literals.

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use crate::grammar::tables;
use crate::number::{FloatFormat, NumberKind};

/// An integer or floating-point type. `width` is in bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberType {
    pub width: u32,
    /// `None` if literals of the type have no text form.
    pub kind: Option<NumberKind>,
}

impl NumberType {
    /// `operand_words` includes the result ID.
    pub(super) fn from_declaration(op: Op, operand_words: &[u32]) -> Option<Self> {
        let (width, kind) = match (op, operand_words) {
            (Op::TypeInt, &[_, width, 0]) => (width, Some(NumberKind::Unsigned)),
            (Op::TypeInt, &[_, width, _]) => (width, Some(NumberKind::Signed)),
            (Op::TypeFloat, &[_, width]) => (width, get_ieee_format(width).map(NumberKind::Float)),
            (Op::TypeFloat, &[_, width, encoding]) => (width, get_encoded_kind(encoding)),
            _ => return None,
        };
        (width > 0).then_some(Self { width, kind: kind.filter(|_| width <= 64) })
    }

    /// Whether this is an integer type whose width is not 32.
    pub fn is_non_32_bit_integer(self) -> bool {
        self.width != 32 && matches!(self.kind, Some(NumberKind::Signed | NumberKind::Unsigned))
    }
}

fn get_ieee_format(width: u32) -> Option<FloatFormat> {
    [FloatFormat::SINGLE, FloatFormat::DOUBLE, FloatFormat::HALF].into_iter().find(|format| format.width() == width)
}

fn get_encoded_kind(encoding: u32) -> Option<NumberKind> {
    // Matched by name, because most of these are newer than rspirv's `FPEncoding`.
    Some(NumberKind::Float(match tables::FPEncoding.find(encoding)?.name {
        "BFloat16KHR" => FloatFormat::BFLOAT16,
        "Float8E4M3EXT" => FloatFormat::E4M3,
        "Float8E5M2EXT" => FloatFormat::E5M2,
        "Float6E2M3EXT" => FloatFormat::E2M3,
        "Float6E3M2EXT" => FloatFormat::E3M2,
        "Float4E2M1EXT" => FloatFormat::E2M1,
        "Float8UnsignedE8M0EXT" => FloatFormat::E8M0,
        "MXInt8EXT" => return Some(NumberKind::FixedPoint),
        _ => return None,
    }))
}
