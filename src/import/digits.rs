//! Converts runs of base64 or hex digits to bytes. A run may end in the middle of a byte, because lines wrap anywhere.

const NOT_A_DIGIT: u8 = 0xFF;

pub struct Alphabet {
    values: [u8; 256],
}

impl Alphabet {
    /// Each of `variants` lists the digits in the order of their values.
    pub const fn new(variants: [&[u8]; 2]) -> Self {
        let (mut values, mut index) = ([NOT_A_DIGIT; 256], 0);
        while index < variants[0].len() {
            values[variants[0][index] as usize] = index as u8;
            values[variants[1][index] as usize] = index as u8;
            index += 1;
        }
        Self { values }
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.get_value(byte).is_some()
    }

    #[inline]
    pub fn get_value(&self, digit: u8) -> Option<u8> {
        Some(self.values[usize::from(digit)]).filter(|value| *value != NOT_A_DIGIT)
    }

    /// Returns the run of digits at the start of `text`.
    #[inline]
    pub fn get_run<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[..text.iter().position(|byte| !self.contains(*byte)).unwrap_or(text.len())]
    }
}

/// Buffers the decoded bits that do not fill a byte yet. Each digit encodes `DIGIT_BITS` bits.
#[derive(Clone, Copy, Default)]
pub struct BitBuffer<const DIGIT_BITS: u32> {
    bits: u64,
    pub bit_count: u32,
}

impl<const DIGIT_BITS: u32> BitBuffer<DIGIT_BITS> {
    #[inline]
    pub fn decode_run(&mut self, alphabet: &Alphabet, run: &[u8], bytes: &mut Vec<u8>) {
        let shift_in = |bits: u64, digit: &u8| bits << DIGIT_BITS | u64::from(alphabet.values[usize::from(*digit)]);
        // Eight digits are a whole number of bytes, so they leave `bit_count` unchanged.
        let (groups, remainder) = run.as_chunks::<8>();
        for group in groups {
            self.bits = group.iter().fold(self.bits, shift_in);
            bytes.extend_from_slice(&(self.bits >> self.bit_count).to_be_bytes()[8 - DIGIT_BITS as usize..]);
        }
        for digit in remainder {
            (self.bits, self.bit_count) = (shift_in(self.bits, digit), self.bit_count + DIGIT_BITS);
            if self.bit_count >= 8 {
                self.bit_count -= 8;
                bytes.push((self.bits >> self.bit_count) as u8);
            }
        }
    }
}
