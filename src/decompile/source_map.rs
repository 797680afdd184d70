//! Maps each instruction of a function to the line that shows it.

use std::ops::Range;

use super::inlining::Inlining;
use super::line::{Line, LineKind};
use crate::module::{IndexRange, InstructionIndex};

/// The line index of an instruction that no line shows.
pub const NO_LINE: u32 = u32::MAX;

/// An instruction whose line was merged into that of another, as a `break` is in `if (c) break;`.
pub struct MergedInstruction {
    pub instruction_index: InstructionIndex,
    /// The instruction that the merged line is generated from.
    pub owner_index: InstructionIndex,
}

/// Returns, for each instruction in `function_range`, the index in `lines` of the line that shows it. An instruction
/// without text, such as a label or a fall-through branch, gets the line of the instruction after it.
pub fn map_instructions(
    function_range: Range<InstructionIndex>,
    lines: &[Line],
    merged_instructions: &[MergedInstruction],
    inlining: &Inlining,
) -> Vec<u32> {
    let get_slot = |instruction_index: InstructionIndex| instruction_index - function_range.start;
    let mut line_indices = vec![NO_LINE; function_range.length()];
    for (line_index, line) in lines.iter().enumerate().rev() {
        line_indices[get_slot(line.instruction_index)] = line_index as u32;
    }
    for merged in merged_instructions {
        line_indices[get_slot(merged.instruction_index)] = line_indices[get_slot(merged.owner_index)];
    }
    let mut next_line_index = lines.len() as u32 - 1;
    for slot in (0..line_indices.len()).rev() {
        if line_indices[slot] == NO_LINE {
            let user_index = inlining.get_inline_user(function_range.start + slot);
            line_indices[slot] = user_index.map_or(next_line_index, |user_index| line_indices[get_slot(user_index)]);
        }
        next_line_index = line_indices[slot];
    }
    // A branch maps to its jump, while the value that is inlined into its phi copy stays on the copy's line.
    for (line_index, line) in (0..).zip(lines).filter(|(_, line)| matches!(line.kind, LineKind::Jump(_))) {
        let mapped_index = &mut line_indices[get_slot(line.instruction_index)];
        if matches!(lines[*mapped_index as usize].kind, LineKind::PhiCopy { .. } | LineKind::ParallelCopy { .. }) {
            *mapped_index = line_index;
        }
    }
    line_indices
}
