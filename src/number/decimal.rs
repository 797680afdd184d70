//! Formats floats in decimal with a given number of significant digits.

use super::write_formatted;

/// Appends `value` as C's `%.{precision}g` does. `value` must be zero or normal, and `precision` at most 17.
pub fn write_decimal(output: &mut Vec<u8>, value: f64, precision: u32) {
    output.extend(value.is_sign_negative().then_some(b'-'));
    if value == 0.0 {
        return output.push(b'0');
    }
    let (digits, exponent) = compute_scaled_digits(value.abs(), precision)
        .unwrap_or_else(|| compute_formatted_digits(value.abs(), precision));
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).as_bytes();
    let is_scientific = !(-4..precision as i32).contains(&exponent);
    let (integer_part, fraction) = digits.split_at(if is_scientific { 1 } else { (exponent + 1).max(0) as usize });
    output.extend_from_slice(if integer_part.is_empty() { &b"0.000"[..(1 - exponent) as usize] } else { integer_part });
    if let Some(last) = fraction.iter().rposition(|digit| *digit != b'0') {
        output.extend((!integer_part.is_empty()).then_some(b'.'));
        output.extend_from_slice(&fraction[..=last]);
    }
    if is_scientific {
        write_formatted(output, format_args!("e{exponent:+03}"));
    }
}

/// Returns `precision` digits as an integer and the decimal exponent of the first, or `None` if `value` is too far from
/// 1 to scale exactly.
fn compute_scaled_digits(value: f64, precision: u32) -> Option<(u64, i32)> {
    let (mantissa, binary_exponent) =
        (value.to_bits() & ((1 << 52) - 1) | 1 << 52, (value.to_bits() >> 52) as i32 - 1023);
    // The factor is log10(2), so this is the exponent or one less.
    let mut exponent = (binary_exponent * 78_913) >> 18;
    loop {
        // A power of ten is a power of five and a shift.
        let scale = precision as i32 - 1 - exponent;
        let product = u128::from(mantissa) * u128::from(5_u64.checked_pow(scale.try_into().ok()?)?);
        let shift = Some(52 - binary_exponent - scale).filter(|shift| *shift > 0)?;
        // A tie goes to the even digit.
        let digits = ((product + (1 << (shift - 1)) - 1 + (product >> shift & 1)) >> shift) as u64;
        if digits < 10_u64.pow(precision) {
            return Some((digits, exponent));
        }
        exponent += 1;
    }
}

/// Like `compute_scaled_digits`, but accepts any `value` and is several times slower.
fn compute_formatted_digits(value: f64, precision: u32) -> (u64, i32) {
    let scientific = format!("{value:.*e}", precision as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("scientific notation has an exponent");
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0'));
    (digits, exponent.parse().expect("an exponent is an integer"))
}
