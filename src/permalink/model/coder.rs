//! A binary range coder, which codes nothing while the model is trained.

use std::borrow::Borrow;
use std::num::NonZeroU16;

use constriction::backends::Cursor;
use constriction::stream::model::{DecoderModel, EncoderModel, EntropyModel};
use constriction::stream::queue::{RangeDecoder, RangeEncoder};
use constriction::stream::{Decode, Encode};

pub enum BitCoder {
    Training,
    Encoding(RangeEncoder<u16, u64>),
    Decoding(RangeDecoder<u16, u64, Cursor<u16, Vec<u16>>>),
}

impl BitCoder {
    pub fn new_encoder() -> Self {
        Self::Encoding(RangeEncoder::new())
    }

    pub fn new_decoder(encoded: &[u8]) -> Self {
        let words = Vec::from_iter(encoded.as_chunks().0.iter().map(|word| u16::from_be_bytes(*word)));
        let Ok(decoder) = RangeDecoder::from_compressed(words);
        Self::Decoding(decoder)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let Self::Encoding(encoder) = self else { return Vec::new() };
        Vec::from(encoder).into_iter().flat_map(u16::to_be_bytes).collect()
    }

    /// Codes `bit`, and returns it or the decoded bit. `probability` is that of a one, out of 65,536.
    #[inline(always)]
    pub fn code_bit(&mut self, bit: bool, probability: u16) -> bool {
        // Most bits are those of the dictionary, and need no function call.
        if matches!(self, Self::Training) { bit } else { self.code_with_range_coder(bit, probability) }
    }

    fn code_with_range_coder(&mut self, bit: bool, probability: u16) -> bool {
        let probability = BitProbability(NonZeroU16::new(probability).unwrap_or(NonZeroU16::MIN));
        match self {
            Self::Training => bit,
            Self::Encoding(encoder) => encoder.encode_symbol(bit, probability).is_ok() && bit,
            // Only invalid data fails, and then any bit is acceptable.
            Self::Decoding(decoder) => decoder.decode_symbol(probability).unwrap_or(false),
        }
    }
}

struct BitProbability(NonZeroU16);

impl BitProbability {
    fn get_interval(&self, bit: bool) -> (u16, NonZeroU16) {
        let zero_probability = NonZeroU16::new(self.0.get().wrapping_neg()).unwrap_or(NonZeroU16::MIN);
        if bit { (0, self.0) } else { (self.0.get(), zero_probability) }
    }
}

impl EntropyModel<16> for BitProbability {
    type Symbol = bool;
    type Probability = u16;
}

impl EncoderModel<16> for BitProbability {
    fn left_cumulative_and_probability(&self, bit: impl Borrow<bool>) -> Option<(u16, NonZeroU16)> {
        Some(self.get_interval(*bit.borrow()))
    }
}

impl DecoderModel<16> for BitProbability {
    fn quantile_function(&self, quantile: u16) -> (bool, u16, NonZeroU16) {
        let bit = quantile < self.0.get();
        let (start, width) = self.get_interval(bit);
        (bit, start, width)
    }
}
