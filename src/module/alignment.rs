//! The mapping between a file with misaligned instructions and its word-aligned copy.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::WordIndex;

/// Maps a padded copy of a file to the file.
#[derive(Serialize, Deserialize)]
pub struct Alignment {
    #[serde(with = "crate::flat")]
    pub file_bytes: Vec<u8>,
    /// Sorted by byte offset.
    pub gaps: Vec<Gap>,
}

/// The bytes between two runs of instructions whose alignments differ.
#[derive(Serialize, Deserialize)]
pub struct Gap {
    /// The range in the file. Its length is not a multiple of 4.
    pub bytes: Range<usize>,
    /// The range in the padded copy.
    pub words: Range<WordIndex>,
}

impl Alignment {
    /// Returns the file's bytes with zeros after each gap, up to the next word boundary.
    pub fn to_padded_bytes(&self) -> Vec<u8> {
        let (mut padded, mut offset) = (Vec::with_capacity(self.file_bytes.len() + 3 * self.gaps.len()), 0);
        for gap in &self.gaps {
            padded.extend_from_slice(&self.file_bytes[offset..gap.bytes.end]);
            padded.resize(gap.words.end.get() * 4, 0);
            offset = gap.bytes.end;
        }
        padded.extend_from_slice(&self.file_bytes[offset..]);
        padded
    }

    /// Converts `word_index`, an index into the padded copy, to a byte offset in the file.
    pub fn to_file_offset(&self, word_index: WordIndex) -> usize {
        let earlier_gaps = &self.gaps[..self.gaps.partition_point(|gap| gap.words.end <= word_index)];
        earlier_gaps.last().map_or(word_index.get() * 4, |gap| gap.bytes.end + (word_index - gap.words.end) * 4)
    }
}
