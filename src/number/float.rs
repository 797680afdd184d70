//! The bit layouts of the floating-point formats.

use serde::{Deserialize, Serialize};

use super::decimal::write_decimal;
use super::write_formatted;

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FloatFormat {
    // The fields are bytes, so that a `NumberType` fits in a register.
    exponent_bits: u8,
    fraction_bits: u8,
}

impl FloatFormat {
    pub const HALF: Self = Self::new(5, 10);
    pub const SINGLE: Self = Self::new(8, 23);
    pub const DOUBLE: Self = Self::new(11, 52);
    pub const BFLOAT16: Self = Self::new(8, 7);
    pub const E4M3: Self = Self::new(4, 3);
    pub const E5M2: Self = Self::new(5, 2);
    pub const E2M3: Self = Self::new(2, 3);
    pub const E3M2: Self = Self::new(3, 2);
    pub const E2M1: Self = Self::new(2, 1);
    /// A bare exponent, with no sign and no zero.
    pub const E8M0: Self = Self::new(8, 0);

    const fn new(exponent_bits: u8, fraction_bits: u8) -> Self {
        Self { exponent_bits, fraction_bits }
    }

    pub(super) fn exponent_bits(self) -> u32 {
        self.exponent_bits.into()
    }

    pub(super) fn fraction_bits(self) -> u32 {
        self.fraction_bits.into()
    }

    /// The size in bits.
    pub fn width(self) -> u32 {
        u32::from(self != Self::E8M0) + self.exponent_bits() + self.fraction_bits()
    }

    pub(super) fn bias(self) -> i32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// Infinities and NaNs unpack as large finite numbers, which is how SPIR-V assembly writes them.
    pub(super) fn unpack(self, bits: u64) -> UnpackedFloat {
        let is_negative = self != Self::E8M0 && bits >> (self.width() - 1) & 1 == 1;
        let biased_exponent = (bits >> self.fraction_bits() & get_low_mask(self.exponent_bits())) as i32;
        let fraction = (bits & get_low_mask(self.fraction_bits())).unbounded_shl(64 - self.fraction_bits());
        let magnitude = if biased_exponent != 0 || self == Self::E8M0 {
            Some((biased_exponent - self.bias(), fraction))
        } else {
            let leading_zeros = fraction.leading_zeros();
            (fraction != 0).then(|| (-self.bias() - leading_zeros as i32, fraction << leading_zeros << 1))
        };
        UnpackedFloat { is_negative, magnitude }
    }

    /// Returns the value that `bits` encodes in this format.
    pub fn decode_bits(self, bits: u64) -> f64 {
        if self == Self::DOUBLE {
            return f64::from_bits(bits);
        }
        let UnpackedFloat { is_negative, magnitude } = self.unpack(bits);
        let absolute_value = magnitude.map_or(0.0, |(exponent, fraction)| match self {
            _ if exponent <= self.bias() => compose_f64(exponent, fraction),
            Self::E2M1 | Self::E2M3 | Self::E3M2 => compose_f64(exponent, fraction),
            Self::E4M3 if fraction.leading_ones() < 3 => compose_f64(exponent, fraction),
            _ if fraction == 0 && self != Self::E8M0 => f64::INFINITY,
            _ => f64::NAN,
        });
        if is_negative { -absolute_value } else { absolute_value }
    }

    /// Appends `bits` in decimal if it is a zero or normal single or double, and otherwise in hex.
    pub(super) fn write(self, output: &mut Vec<u8>, bits: u64) {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::SINGLE if single == 0.0 || single.is_normal() => write_decimal(output, single.into(), 9),
            Self::DOUBLE if double == 0.0 || double.is_normal() => write_decimal(output, double, 17),
            _ => self.write_hex(output, bits),
        }
    }

    pub(super) fn write_hex(self, output: &mut Vec<u8>, bits: u64) {
        let UnpackedFloat { is_negative, magnitude } = self.unpack(bits);
        let sign = if is_negative { "-" } else { "" };
        match magnitude {
            None => write_formatted(output, format_args!("{sign}0x0p+0")),
            Some((exponent, 0)) => write_formatted(output, format_args!("{sign}0x1p{exponent:+}")),
            Some((exponent, fraction)) => {
                let digit_count = 16 - fraction.trailing_zeros() as usize / 4;
                let fraction = fraction >> (64 - 4 * digit_count);
                write_formatted(output, format_args!("{sign}0x1.{fraction:0digit_count$x}p{exponent:+}"));
            }
        }
    }
}

pub(super) struct UnpackedFloat {
    is_negative: bool,
    /// The exponent and the left-aligned bits after the leading 1, or `None` for zero.
    pub magnitude: Option<(i32, u64)>,
}

fn compose_f64(exponent: i32, fraction: u64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52 | fraction >> 12)
}

pub(super) fn get_low_mask(count: u32) -> u64 {
    (1 << count) - 1
}
