//! Appends text to a byte buffer. Integers avoid the cost of `fmt`.

use std::io::Write;

/// Appends `value` in decimal.
#[inline]
pub fn write_integer(output: &mut Vec<u8>, value: impl itoa::Integer) {
    // For so few bytes, a byte-by-byte copy is faster than a call to `memcpy`.
    output.extend(itoa::Buffer::new().format(value).bytes());
}

/// Appends `word` in decimal without branching on its length, which is unpredictable in a disassembly.
#[inline]
pub fn write_u32(output: &mut Vec<u8>, word: u32) {
    if word >= 100_000_000 {
        return write_integer(output, word);
    }
    // Each step divides all the packed fields at once by a reciprocal, and puts each remainder after its quotient.
    let digit_quads = u64::from(word / 10_000) | u64::from(word % 10_000) << 32;
    let hundreds = (digit_quads * 10_486) >> 20 & 0x007F_0000_007F;
    let digit_pairs = hundreds | (digit_quads - 100 * hundreds) << 16;
    let tens = (digit_pairs * 103) >> 10 & 0x000F_000F_000F_000F;
    let digits = tens | (digit_pairs - 10 * tens) << 8;

    let leading_zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let end = output.len() + 8 - leading_zeros;
    output.extend_from_slice(&(digits >> (8 * leading_zeros) | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
    output.truncate(end);
}

/// Appends `word` as eight hex digits, without `0x`.
pub fn write_hex_word(output: &mut Vec<u8>, word: u32) {
    output.extend((0..8).rev().map(|digit| b"0123456789abcdef"[(word >> (4 * digit)) as usize & 15]));
}

/// Appends `arguments`, like `write!` but infallible.
pub fn write_formatted(output: &mut Vec<u8>, arguments: std::fmt::Arguments) {
    output.write_fmt(arguments).expect("writing to a Vec cannot fail");
}
