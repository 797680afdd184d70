//! The role that the model assumes for each word of an instruction. A wrong role only makes the link longer. The table
//! is frozen with the format, so it does not come from the grammar.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandRole {
    Id,
    Literal,
    /// A literal that is coded as the difference from the previous one in its slot, such as a line number.
    Line,
    Text,
}

/// Whether an instruction has a result ID and a result type, and the order in which they are coded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultLayout {
    None,
    Result,
    /// The result type is coded first, since it predicts the operands.
    TypeThenOperands,
    /// The operands are coded first, since they predict the result type.
    OperandsThenType,
}

#[derive(Clone, Copy)]
pub struct OperandLayout {
    pub result_layout: ResultLayout,
    /// The role of each operand. The last role repeats.
    roles: &'static [OperandRole],
}

impl OperandLayout {
    pub fn from_opcode(opcode: u32) -> Self {
        use OperandRole::{Id as I, Line as N, Literal as L, Text as T};
        use ResultLayout::*;
        let (result_layout, roles): (_, &[_]) = match opcode {
            2 | 4 | 10 | 330 => (None, &[T, L]),
            3 => (None, &[L, L, I, T, L]),
            5 => (None, &[I, T, L]),
            6 | 5632 => (None, &[I, L, T, L]),
            5633 => (None, &[I, L, L, T, L]),
            7 | 11 => (Result, &[T, L]),
            8 => (None, &[I, N, L]),
            0 | 14 | 17 | 56 | 317 | 0xFFFF => (None, &[L]),
            15 => (None, &[L, I, T, I]),
            16 | 39 | 71 | 72 | 247 | 256 | 257 => (None, &[I, L]),
            331 | 332 => (None, &[I, L, I]),
            19..=22 | 26 | 34..=38 | 73 | 248 | 4472 | 5341 => (Result, &[L]),
            23..=25 => (Result, &[I, L]),
            27..=30 | 33 | 4456 => (Result, &[I]),
            32 | 4417 => (Result, &[L, I]),
            1 | 41..=43 | 45 | 46 | 48..=50 | 55 => (TypeThenOperands, &[L]),
            44 | 51 | 80 | 245 => (TypeThenOperands, &[I]),
            52 | 54 | 59 => (TypeThenOperands, &[L, I]),
            12 | 4433 => (OperandsThenType, &[I, L, I]),
            61 | 68 | 81 => (OperandsThenType, &[I, L]),
            79 | 82 => (OperandsThenType, &[I, I, L]),
            87 | 88 | 91 | 92 | 95 | 98 | 305 | 306 => (OperandsThenType, &[I, I, L, I]),
            89 | 90 | 93 | 94 | 96 | 97 => (OperandsThenType, &[I, I, I, L, I]),
            264..=271 | 342 | 349..=364 => (OperandsThenType, &[I, L, I]),
            62 | 63 | 246 => (None, &[I, I, L]),
            64 | 99 | 250 => (None, &[I, I, I, L]),
            251 => (None, &[I, I, L, I, L, I, L, I, L, I, L, I, L, I, L, I, L, I, L]),
            74 | 75 | 218..=221 | 224 | 225 | 228 | 249 | 252..=255 => (None, &[I]),
            4416 | 4445 | 4446 | 4448 | 4449 | 4473..=4476 | 5294 | 5295 | 5364 | 5365 | 5380 => (None, &[I]),
            _ => (OperandsThenType, &[I]),
        };
        Self { result_layout, roles }
    }

    /// The number of words before the operands, including the opcode word.
    pub fn fixed_word_count(self) -> usize {
        match self.result_layout {
            ResultLayout::None => 1,
            ResultLayout::Result => 2,
            _ => 3,
        }
    }

    pub fn get_role(self, operand_index: usize) -> OperandRole {
        self.roles[operand_index.min(self.roles.len() - 1)]
    }

    /// Whether `words` has all fixed words, and any string in it is terminated and padded with zeros.
    pub fn matches_words(self, words: &[u32]) -> bool {
        let Some(operands) = words.get(self.fixed_word_count()..) else { return false };
        let text = self
            .roles
            .iter()
            .position(|role| *role == OperandRole::Text)
            .and_then(|operand_index| operands.get(operand_index..));
        text.filter(|text| !text.is_empty()).is_none_or(|text| text.starts_with(&encode_string(&decode_string(text))))
    }
}

pub fn decode_string(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0).collect()
}

pub fn encode_string(text: &[u8]) -> Vec<u32> {
    let padded = [text, &[0; 4]].concat();
    padded.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}
