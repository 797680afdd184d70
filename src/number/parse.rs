//! Parses literal numbers to the same bits as spirv-as.

use super::float::get_low_mask;
use super::{FloatFormat, NumberKind};

/// Why a literal could not be parsed. The message is a predicate, to follow the literal's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("is not an integer")]
    NotAnInteger,
    #[error("is not a floating-point number")]
    NotAFloat,
    #[error("is out of range for its type")]
    OutOfRange,
}

use NumberError::*;

/// Parses `text` as a number of `kind` with `width` bits. A signed integer is sign-extended to 64 bits.
pub fn parse_literal(text: &[u8], width: u32, kind: NumberKind) -> Result<u64, NumberError> {
    let (is_negative, digits) = match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    };
    let max_value = u64::MAX >> (64 - width);
    match kind {
        NumberKind::Unsigned => {
            let value = parse_unsigned(digits).ok_or(NotAnInteger)?;
            (value <= max_value && (!is_negative || value == 0)).then_some(value).ok_or(OutOfRange)
        }
        NumberKind::Signed => match parse_unsigned(digits).ok_or(NotAnInteger)? {
            value if is_negative => (value <= max_value / 2 + 1).then_some(value.wrapping_neg()).ok_or(OutOfRange),
            // A hex literal is a bit pattern, so it may set the sign bit.
            value if matches!(digits, [b'0', b'x' | b'X', ..]) && value <= max_value => {
                Ok(((value << (64 - width)) as i64 >> (64 - width)) as u64)
            }
            value => (value <= max_value / 2).then_some(value).ok_or(OutOfRange),
        },
        NumberKind::Float(format) => {
            Ok(u64::from(is_negative) << (format.width() - 1) | parse_magnitude(digits, format)?)
        }
        NumberKind::FixedPoint => {
            let scaled_value = (f64::from_bits(parse_magnitude(digits, FloatFormat::DOUBLE)?) * 64.0) as i64;
            i8::try_from(if is_negative { -scaled_value } else { scaled_value })
                .map(|byte| u64::from(byte as u8))
                .map_err(|_| OutOfRange)
        }
    }
}

/// Parses `text` as a decimal, hex or octal integer in C syntax.
#[inline]
pub fn parse_unsigned(text: &[u8]) -> Option<u64> {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => parse_digits(digits, 16),
        [b'0', _, ..] => parse_digits(text, 8),
        _ => parse_digits(text, 10),
    }
}

/// Like `u64::from_str_radix`, for bytes.
#[inline(always)]
pub fn parse_digits(digits: &[u8], radix: u32) -> Option<u64> {
    let append_digit = |value: u64, digit: &u8| {
        value.checked_mul(radix.into())?.checked_add(char::from(*digit).to_digit(radix)?.into())
    };
    digits.iter().try_fold(0, append_digit).filter(|_| !digits.is_empty())
}

fn parse_magnitude(text: &[u8], format: FloatFormat) -> Result<u64, NumberError> {
    if let [b'0', b'x' | b'X', hex @ ..] = text {
        let infinity = get_low_mask(format.exponent_bits()) << format.fraction_bits();
        return Ok(pack_magnitude(parse_hex(hex).ok_or(NotAFloat)?, format).unwrap_or(infinity));
    }
    let decimal = str::from_utf8(text).ok().filter(|_| matches!(text, [b'0'..=b'9' | b'.', ..])).ok_or(NotAFloat)?;
    if format == FloatFormat::DOUBLE {
        let value: f64 = decimal.parse().map_err(|_| NotAFloat)?;
        return value.is_finite().then_some(value.to_bits()).ok_or(OutOfRange);
    }
    // Narrower formats round to the nearest single and then truncate.
    let single: f32 = decimal.parse().map_err(|_| NotAFloat)?;
    let bits = pack_magnitude(FloatFormat::SINGLE.unpack(single.to_bits().into()).magnitude, format);
    bits.filter(|bits| format.decode_bits(*bits).is_finite()).ok_or(OutOfRange)
}

/// Returns the exponent and the bits after the leading 1, `Some(None)` for zero, or `None` for invalid `text`.
fn parse_hex(text: &[u8]) -> Option<Option<(i32, u64)>> {
    let (digits, exponent) = str::from_utf8(text).ok()?.split_once(['p', 'P'])?;
    let (integer_part, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = exponent.parse::<i64>().ok()?.clamp(-1 << 20, 1 << 20);
    let digits = [integer_part, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let significant = digits.trim_start_matches('0');
    let leading_digits = &significant[..significant.len().min(16)];
    Some(u64::from_str_radix(leading_digits, 16).ok().map(|bits| {
        let scale = 4 * (significant.len() as i64 - leading_digits.len() as i64 - fraction.len() as i64);
        (
            (exponent + scale + i64::from(bits.ilog2())).clamp(-1 << 20, 1 << 20) as i32,
            bits << bits.leading_zeros() << 1,
        )
    }))
}

/// Encodes `magnitude` in `format`, rounding toward zero. Returns `None` if the exponent overflows.
fn pack_magnitude(magnitude: Option<(i32, u64)>, format: FloatFormat) -> Option<u64> {
    let Some((exponent, fraction)) = magnitude else { return Some(0) };
    let (biased_exponent, fraction) = (exponent + format.bias(), fraction.unbounded_shr(64 - format.fraction_bits()));
    match u64::try_from(biased_exponent) {
        Ok(0) | Err(_) => Some((1 << format.fraction_bits() | fraction).unbounded_shr((1 - biased_exponent) as u32)),
        Ok(biased_exponent) => (biased_exponent <= get_low_mask(format.exponent_bits()))
            .then_some(biased_exponent << format.fraction_bits() | fraction),
    }
}
