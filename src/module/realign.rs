//! Finds instructions that lost or inserted bytes have shifted off word boundaries.

use rspirv::spirv::Op;

use super::alignment::{Alignment, Gap};
use super::recover::{Recovery, WordStream};
use super::{Module, WordIndex};
use crate::grammar::HEADER_WORDS;

/// Returns `None` if all instructions of `module` that can be found are aligned.
pub fn find_alignment(module: &Module) -> Option<Alignment> {
    let file_bytes = module.bytes();
    let get_stream = |offset: usize| {
        // Small operands read as `OpNop` when they are shifted.
        Some(WordStream { bytes: &file_bytes[offset..], is_big_endian: module.is_big_endian })
            .filter(|stream| stream.get(0).is_some_and(|word| word & 0xFFFF != 0))
    };
    let (mut recovery, mut gaps) = (Recovery::new(module), Vec::<Gap>::new());
    let (mut previous_offset, mut offset) = (HEADER_WORDS * 4, HEADER_WORDS * 4);
    while offset < file_bytes.len() {
        if let Some(word_count) = get_stream(offset).and_then(|stream| recovery.measure_instruction(module, stream)) {
            (previous_offset, offset) = (offset, offset + word_count * 4);
            continue;
        }
        // An instruction that lost bytes may still be well-formed, with bytes of the next one in their place.
        let mut candidates = previous_offset + 1..file_bytes.len();
        let is_aligned = |candidate: usize| candidate % 4 == offset % 4;
        let is_run_start = |&candidate: &usize| {
            get_stream(candidate).is_some_and(|stream| match is_aligned(candidate) {
                true => candidate > offset && recovery.is_run_start(module, stream),
                false => is_shifted_run_start(&mut recovery, module, stream),
            })
        };
        let Some(run_offset) = candidates.find(is_run_start) else { break };
        if !is_aligned(run_offset) {
            let bytes = if run_offset < offset { previous_offset } else { offset }..run_offset;
            let start_word_index = gaps.last().map_or(WordIndex::new(bytes.start / 4), |last_gap| {
                last_gap.words.end + (bytes.start - last_gap.bytes.end) / 4
            });
            gaps.push(Gap { words: start_word_index..start_word_index + bytes.len().div_ceil(4), bytes });
        }
        (previous_offset, offset) = (run_offset, run_offset);
    }
    (!gaps.is_empty()).then(|| Alignment { file_bytes: file_bytes.into_owned(), gaps })
}

/// Shifted text often reads as one instruction with a string operand, so a run needs a second, or must end a function.
fn is_shifted_run_start(recovery: &mut Recovery, module: &Module, stream: WordStream) -> bool {
    recovery.measure_instruction(module, stream).is_some_and(|word_count| {
        let is_function_end = stream.get(0) == Some(1 << 16 | Op::FunctionEnd as u32);
        (is_function_end || recovery.measure_instruction(module, stream.skip(word_count)).is_some())
            && recovery.is_run_start(module, stream)
    })
}
