//! Integer literals in the syntax of C, Java and Rust.

use crate::number::parse_digits;

/// The maximum length of a literal, including its prefix, suffix and underscores.
pub const MAX_INTEGER_LENGTH: usize = 64;

/// Parses `literal` as an integer of `bit_width` bits, with any C or Rust suffix. A negative value is returned in two's
/// complement.
pub fn parse_integer(literal: &[u8], bit_width: u32) -> Option<u32> {
    if literal.len() > MAX_INTEGER_LENGTH {
        return None;
    }
    let (is_negative, literal) = literal.strip_prefix(b"-").map_or((false, literal), |rest| (true, rest));
    let (radix, literal) = match literal {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        _ => (10, literal),
    };
    let (digits, suffix) = literal.split_at(
        literal.iter().position(|byte| matches!(byte, b'u' | b'U' | b'l' | b'L' | b'i')).unwrap_or(literal.len()),
    );
    let is_valid_suffix = suffix.iter().all(|byte| b"uUlLi238".contains(byte));
    let remove_underscores = || Vec::from_iter(digits.iter().copied().filter(|digit| *digit != b'_'));
    let value = parse_digits(digits, radix)
        .or_else(|| digits.contains(&b'_').then(|| parse_digits(&remove_underscores(), radix))?);
    let value = value.filter(|value| is_valid_suffix && *value < 1 << bit_width)? as u32;
    Some(if is_negative { value.wrapping_neg() } else { value })
}
