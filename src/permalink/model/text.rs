//! The model of names, source text and other bytes that are not instructions.

use super::hash::hash;
use super::mixer::{Mixer, SymbolKind};

const MATCH_HASH_BITS: u32 = 16;

pub struct TextModel {
    /// Every string so far, each with its terminating zero.
    history: Vec<u8>,
    /// The offset in `history` after the last occurrence of four bytes, indexed by their hash.
    match_offsets: Vec<u32>,
    previous_string: u32,
}

impl TextModel {
    pub fn new() -> Self {
        Self { history: vec![0], match_offsets: vec![0; 1 << MATCH_HASH_BITS], previous_string: 0 }
    }

    /// Codes `text` and a terminating zero. `role` identifies the kind of string. Returns `None` beyond `max_length`.
    pub fn code_string(&mut self, mixer: &mut Mixer, role: u32, text: &[u8], max_length: usize) -> Option<Vec<u8>> {
        let start = self.history.len();
        let (mut recent_bytes, mut string_hash, mut token_hash, mut previous_token_hash) = (0_u64, 0, 0, 0);
        let (mut match_offset, mut match_length) = (0, 0);
        loop {
            let length = self.history.len() - start;
            let source_byte = text.get(length).copied().unwrap_or(0);
            let predicted = if match_offset == 0 { 0 } else { 256 | u32::from(self.history[match_offset]) };
            let low_bytes = recent_bytes as u32;
            let contexts = [
                0,
                role,
                low_bytes & 0xFF,
                low_bytes & 0xFFFF,
                low_bytes & 0xFF_FFFF,
                hash([low_bytes, (recent_bytes >> 32) as u8 as u32]),
                hash([string_hash, role]),
                hash([string_hash, self.previous_string]),
                token_hash,
                hash([token_hash, previous_token_hash]),
            ];
            let byte = (0..8).rev().fold(1, |prefix, bit| {
                // The first context is the bit that the current match predicts, independent of the byte.
                let is_matching = predicted >> (bit + 1) == prefix;
                let match_context = if is_matching { 2 + (predicted >> bit & 1) + 2 * match_length.min(20) } else { 0 };

                let mut contexts = contexts;
                contexts
                    .iter_mut()
                    .for_each(|context| *context = context.wrapping_add(prefix.wrapping_mul(0x3D4D_51CB)));
                contexts[0] = match_context;
                prefix << 1 | u32::from(mixer.code_bit(SymbolKind::Text, &contexts, source_byte >> bit & 1 == 1))
            }) as u8;

            self.history.push(byte);
            if byte == 0 {
                self.previous_string = string_hash;
                return Some(self.history[start..start + length].to_vec());
            } else if length == max_length {
                return None;
            }
            let starts_token =
                !byte.is_ascii_alphabetic() || byte.is_ascii_uppercase() && (low_bytes as u8).is_ascii_lowercase();
            if starts_token && token_hash != 0 {
                (previous_token_hash, token_hash) = (token_hash, 0);
            }
            if byte.is_ascii_alphabetic() {
                token_hash = hash([token_hash, byte.to_ascii_lowercase().into()]);
            }
            (recent_bytes, string_hash) = (recent_bytes << 8 | u64::from(byte), hash([string_hash, byte.into()]));
            let last_offset = &mut self.match_offsets[(hash([recent_bytes as u32]) >> (32 - MATCH_HASH_BITS)) as usize];
            (match_offset, match_length) = if predicted == 256 | u32::from(byte) {
                (match_offset + 1, match_length + 1)
            } else {
                (*last_offset as usize, 0)
            };
            *last_offset = self.history.len() as u32;
        }
    }
}
