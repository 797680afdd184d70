//! A literal number and its text forms.

use serde::{Deserialize, Serialize};

use super::{FloatFormat, write_integer, write_u32};

/// A literal number of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    pub bits: u64,
    pub kind: NumberKind,
}

/// The interpretation of a number's bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NumberKind {
    Unsigned,
    /// The bits are sign-extended to 64.
    Signed,
    Float(FloatFormat),
    /// MXINT8: a signed byte in units of 1/64.
    FixedPoint,
}

impl Number {
    pub fn from_u32(word: u32) -> Self {
        Self { bits: word.into(), kind: NumberKind::Unsigned }
    }

    /// Appends the number as SPIR-V assembly writes it, which preserves every bit.
    #[inline]
    pub fn write_assembly(self, output: &mut Vec<u8>) {
        match self.kind {
            NumberKind::Unsigned | NumberKind::Signed if let Ok(word) = self.bits.try_into() => write_u32(output, word),
            NumberKind::Unsigned => write_integer(output, self.bits),
            NumberKind::Signed => write_integer(output, self.bits as i64),
            NumberKind::FixedPoint => FloatFormat::DOUBLE.write_hex(output, self.fixed_point_value().to_bits()),
            NumberKind::Float(format) => format.write(output, self.bits),
        }
    }

    /// Formats the shortest text that identifies the value: `0.1`, where assembly has `0.100000001`.
    pub fn format_shortest(self) -> String {
        match self.kind {
            NumberKind::Unsigned => self.bits.to_string(),
            NumberKind::Signed => (self.bits as i64).to_string(),
            NumberKind::FixedPoint => format!("{:?}", self.fixed_point_value()),
            NumberKind::Float(FloatFormat::DOUBLE) => format!("{:?}", f64::from_bits(self.bits)),
            NumberKind::Float(format) => format!("{:?}", format.decode_bits(self.bits) as f32),
        }
    }

    /// Formats the bits in hex. A float is padded with zeros to its width.
    pub fn format_hex(self) -> String {
        match self.kind {
            NumberKind::Float(format) => format!("0x{:01$x}", self.bits, format.width().div_ceil(4) as usize),
            NumberKind::Signed if i32::try_from(self.bits as i64).is_ok() => format!("0x{:x}", self.bits as u32),
            _ => format!("0x{:x}", self.bits),
        }
    }

    fn fixed_point_value(self) -> f64 {
        f64::from(self.bits as i8) / 64.0
    }
}
