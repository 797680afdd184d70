//! The context model of link format 1. **Nothing that it predicts may ever change**, or old links would not open.
//!
//! All data is coded as a sequence of bits. The same code trains on the dictionary, encodes and decodes: each `code_*`
//! function takes the value to encode, which is ignored when decoding, and returns the actual value.

mod coder;
mod hash;
mod ids;
mod instructions;
mod mixer;
mod roles;
mod text;

use self::coder::BitCoder;
use self::instructions::InstructionModel;
use self::mixer::{Mixer, SymbolKind};
use self::text::TextModel;

/// The maximum total size of a link's parts. An empty part counts as one byte.
pub const MAX_DECODED_BYTES: usize = 256 << 10;

const MAGIC_BYTES: [u8; 4] = [0x03, 0x02, 0x23, 0x07];

/// Encodes `parts` with a model that is trained on `dictionary`.
pub fn encode(dictionary: &[Vec<u8>], parts: &[Vec<u8>]) -> Vec<u8> {
    let mut model = Model::from_dictionary(dictionary, BitCoder::new_encoder());
    for part in parts {
        model.code_has_part(true);
        model.code_part(part, usize::MAX);
    }
    model.code_has_part(false);
    model.mixer.coder.into_bytes()
}

/// Returns the parts in `encoded`, or `None` if their total size exceeds [`MAX_DECODED_BYTES`].
pub fn decode(dictionary: &[Vec<u8>], encoded: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut model = Model::from_dictionary(dictionary, BitCoder::new_decoder(encoded));
    let (mut parts, mut max_length) = (Vec::new(), MAX_DECODED_BYTES);
    while model.code_has_part(false) {
        let part = model.code_part(&[], max_length)?;
        max_length = max_length.checked_sub(part.len().max(1))?;
        parts.push(part);
    }
    Some(parts)
}

struct Model {
    mixer: Mixer,
    text: TextModel,
}

impl Model {
    fn from_dictionary(dictionary: &[Vec<u8>], coder: BitCoder) -> Self {
        let mut model = Self { mixer: Mixer::new(), text: TextModel::new() };
        for part in dictionary {
            model.code_part(part, usize::MAX);
        }
        model.mixer.coder = coder;
        model
    }

    fn code_has_part(&mut self, has_part: bool) -> bool {
        self.mixer.coder.code_bit(has_part, 1 << 15)
    }

    /// Codes `part` as instructions up to its last whole word if it has a module header, and the remainder as text.
    fn code_part(&mut self, part: &[u8], max_length: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.mixer.code_bit(SymbolKind::Header, &[0], part.starts_with(&MAGIC_BYTES) && part.len() >= 20) {
            let words = Vec::from_iter(part.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
            let words = InstructionModel::new(&mut self.mixer, &mut self.text, max_length / 4).code_module(&words)?;
            bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
        }
        let (mut remaining_bytes, is_tail) =
            (part.get(bytes.len()..).unwrap_or_default(), u32::from(!bytes.is_empty()));
        // A string ends with a zero byte, so a bit after each string tells whether that zero belongs to the part.
        loop {
            let run = remaining_bytes.split(|byte| *byte == 0).next().unwrap_or_default();
            let max_length = max_length.checked_sub(bytes.len())?;
            bytes.extend(self.text.code_string(&mut self.mixer, is_tail, run, max_length)?);
            if !self.mixer.code_bit(SymbolKind::Header, &[1], run.len() < remaining_bytes.len()) {
                return Some(bytes);
            }
            bytes.push(0);
            remaining_bytes = remaining_bytes.get(run.len() + 1..).unwrap_or_default();
        }
    }
}
