//! Aligns the instructions of both modules in rows, once their IDs are mapped.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::align::{MatchKeys, align_sequences};
use super::id_mapping::IdMapping;
use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, mix_hash, visit_words};
use crate::module::{Instruction, InstructionIndex, Module};

/// The instruction index of the side that a row does not have.
const ABSENT: InstructionIndex = InstructionIndex::MAX;

/// An instruction of the old module, one of the new module, or an aligned pair.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DiffRow {
    instruction_indices: [InstructionIndex; 2],
    /// A [`ChangeKind`].
    kind: u32,
}

/// How the two sides of a row, or of an item of the overview, differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeKind {
    Unchanged,
    Changed,
    Removed,
    Added,
}

impl DiffRow {
    fn new(instruction_indices: [InstructionIndex; 2], kind: ChangeKind) -> Self {
        Self { instruction_indices, kind: kind as u32 }
    }

    /// The index of the row's instruction in the module of `side`, if that side has one.
    pub fn get_instruction_index(self, side: DiffSide) -> Option<InstructionIndex> {
        let instruction_index = self.instruction_indices[side];
        (instruction_index != ABSENT).then_some(instruction_index)
    }

    /// How the row's two sides differ.
    pub fn kind(self) -> ChangeKind {
        match self.kind {
            0 => ChangeKind::Unchanged,
            1 => ChangeKind::Changed,
            2 => ChangeKind::Removed,
            _ => ChangeKind::Added,
        }
    }
}

impl ChangeKind {
    /// The lowercase label that the overview shows.
    pub fn name(self) -> &'static str {
        ["same", "changed", "removed", "added"][self as usize]
    }
}

pub fn build_unchanged_rows([old, new]: [&[InstructionIndex]; 2]) -> Vec<DiffRow> {
    old.iter().zip(new).map(|(old, new)| DiffRow::new([*old, *new], ChangeKind::Unchanged)).collect()
}

pub fn build_aligned_rows(
    modules: [&Module; 2],
    compared_indices: [&[InstructionIndex]; 2],
    id_mapping: &IdMapping,
) -> Vec<DiffRow> {
    let mut all_keys = compared_indices.map(|indices| Vec::with_capacity(indices.len()));
    for side in DiffSide::ALL {
        for instruction_index in compared_indices[side] {
            all_keys[side].push(compute_row_keys(
                modules[side],
                side,
                modules[side].get_instruction(*instruction_index),
                id_mapping,
            ));
        }
    }
    let pairs = align_sequences([&all_keys[Old], &all_keys[New]], [1000, 3, 1, 0]);
    let (mut rows, mut next) =
        (Vec::with_capacity(compared_indices[Old].len() + compared_indices[New].len() - pairs.len()), (0, 0));
    let end = (compared_indices[Old].len(), compared_indices[New].len());
    for (old_index, new_index) in
        pairs.into_iter().map(|(old_index, new_index)| (old_index as usize, new_index as usize)).chain([end])
    {
        rows.extend(
            compared_indices[Old][next.0..old_index]
                .iter()
                .map(|old| DiffRow::new([*old, ABSENT], ChangeKind::Removed)),
        );
        rows.extend(
            compared_indices[New][next.1..new_index].iter().map(|new| DiffRow::new([ABSENT, *new], ChangeKind::Added)),
        );
        if (old_index, new_index) != end {
            let indices = [compared_indices[Old][old_index], compared_indices[New][new_index]];
            let [old, new] = DiffSide::ALL.map(|side| modules[side].get_instruction(indices[side]));
            let kind = if id_mapping.is_same(modules, old, new) { ChangeKind::Unchanged } else { ChangeKind::Changed };
            rows.push(DiffRow::new(indices, kind));
        }
        next = (old_index + 1, new_index + 1);
    }
    rows
}

/// The keys match if the instructions are equal under `id_mapping`; have the same result or target; have the same opcode.
pub fn compute_row_keys(
    module: &Module,
    side: DiffSide,
    instruction: Instruction,
    id_mapping: &IdMapping,
) -> MatchKeys {
    let (mut exact_hash, mut target_hash, opcode) = (instruction.words[0], None, instruction.opcode_number());
    visit_words(module, instruction, |_, word| match word {
        OperandWord::Literal(literal) => exact_hash = mix_hash(exact_hash, literal),
        OperandWord::Result(id) | OperandWord::Id(id) => {
            let id_hash = id_mapping.hash_id(side, id);
            exact_hash = mix_hash(exact_hash, id_hash);
            target_hash = if let OperandWord::Result(_) = word {
                Some(mix_hash(0, id_hash))
            } else {
                target_hash.or(Some(mix_hash(opcode, id_hash)))
            };
        }
    });
    let is_mapped = instruction.result_id().is_some_and(|id| id_mapping.get_mapped_id(side, id).is_some());
    [exact_hash, target_hash.unwrap_or(0), if is_mapped { 0 } else { mix_hash(1, opcode) }, 0]
}

pub fn find_hunks(rows: &[DiffRow]) -> Vec<Range<usize>> {
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for (row_index, _) in rows.iter().enumerate().filter(|(_, row)| row.kind() != ChangeKind::Unchanged) {
        match hunks.last_mut() {
            Some(hunk) if hunk.end == row_index => hunk.end += 1,
            _ => hunks.push(row_index..row_index + 1),
        }
    }
    hunks
}

/// By instruction index of `side`, the row that has the instruction, or the next row if the instruction is ignored.
pub fn build_row_indices(rows: &[DiffRow], side: DiffSide) -> Vec<u32> {
    let mut row_indices = Vec::with_capacity(rows.len());
    for (row_index, row) in (0..).zip(rows) {
        if let Some(instruction_index) = row.get_instruction_index(side) {
            row_indices.resize(instruction_index.get() + 1, row_index);
        }
    }
    row_indices
}
