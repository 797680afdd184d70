//! The result of a diff, and its look-ups.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::changes::Overview;
use super::id_mapping::IdMapping;
use super::rows::{self, ChangeKind, DiffRow};
use super::side::DiffSide;
use crate::module::{InstructionIndex, Module};

/// The number of unchanged rows that are shown before and after each hunk.
pub const CONTEXT_ROWS: usize = 3;

/// The diff of two modules, as plain data. A method that takes `modules` or `analyses` needs those that were compared,
/// indexed by [`DiffSide`].
#[derive(Debug, Serialize, Deserialize)]
pub struct ModuleDiff {
    pub id_mapping: IdMapping,
    /// The aligned instructions. Those of each side are in module order.
    #[serde(with = "crate::flat")]
    pub rows: Vec<DiffRow>,
    /// The maximal ranges of row indices in which no row is unchanged.
    pub hunks: Vec<Range<usize>>,
    pub(super) sides: [SideIndex; 2],
    pub overview: Overview,
}

/// The look-up tables for the instructions of one side.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SideIndex {
    /// By instruction index, the row that has the instruction, or the next row if the instruction is ignored.
    #[serde(with = "crate::flat")]
    row_indices: Vec<u32>,
    /// Sorted. For each instruction of a function that only moved, its index on this side and on the other.
    #[serde(with = "crate::flat")]
    pub moved_instructions: Vec<[InstructionIndex; 2]>,
}

impl ModuleDiff {
    /// Returns a diff that has no moved instructions and an empty overview yet.
    pub(super) fn from_rows(id_mapping: IdMapping, rows: Vec<DiffRow>) -> Self {
        let sides = DiffSide::ALL.map(|side| SideIndex {
            row_indices: rows::build_row_indices(&rows, side),
            moved_instructions: Vec::new(),
        });
        Self { id_mapping, hunks: rows::find_hunks(&rows), rows, sides, overview: Overview::default() }
    }

    /// The indices of the instructions of `side` that are in a hunk.
    pub(super) fn get_changed_indices(&self, side: DiffSide) -> impl Iterator<Item = InstructionIndex> {
        self.hunks
            .iter()
            .flat_map(|hunk| &self.rows[hunk.clone()])
            .filter_map(move |row| row.get_instruction_index(side))
    }

    /// The rows that have an instruction of `side` whose index is in `instruction_range`.
    pub(super) fn get_rows(
        &self,
        side: DiffSide,
        instruction_range: &Range<InstructionIndex>,
    ) -> impl Iterator<Item = &DiffRow> + Clone + use<'_> {
        let [start, end] = [instruction_range.start, instruction_range.end].map(|instruction_index| {
            self.sides[side]
                .row_indices
                .get(instruction_index.get())
                .map_or(self.rows.len(), |row_index| *row_index as usize)
        });
        self.rows[start..end].iter().filter(move |row| row.get_instruction_index(side).is_some())
    }

    /// Whether an instruction in either side's element of `instruction_ranges` is in a hunk.
    pub(super) fn has_changed_rows(&self, instruction_ranges: &[Range<InstructionIndex>; 2]) -> bool {
        let is_changed =
            |side| self.get_rows(side, &instruction_ranges[side]).any(|row| row.kind() != ChangeKind::Unchanged);
        DiffSide::ALL.into_iter().any(is_changed)
    }

    /// The other side's index for `instruction_index`, if the instruction's function only moved.
    pub(super) fn get_moved_index(
        &self,
        side: DiffSide,
        instruction_index: InstructionIndex,
    ) -> Option<InstructionIndex> {
        let moved = &self.sides[side].moved_instructions;
        let entry_index = moved.binary_search_by_key(&instruction_index, |[own_index, _]| *own_index).ok()?;
        Some(moved[entry_index][1])
    }

    /// The index of the row that has `instruction_index` of `side`, or of the next row if the instruction is ignored.
    pub fn get_row_index(&self, side: DiffSide, instruction_index: InstructionIndex) -> usize {
        let row_index = self.sides[side].row_indices.get(instruction_index.get());
        row_index.map_or(self.rows.len().saturating_sub(1), |row_index| *row_index as usize)
    }

    /// The index of the other side's instruction that corresponds to `instruction_index` of `side`: the one in the same
    /// row, or else its moved copy, or else the definition of the ID that its result maps to.
    pub fn find_counterpart(
        &self,
        modules: [&Module; 2],
        side: DiffSide,
        instruction_index: InstructionIndex,
    ) -> Option<InstructionIndex> {
        let row = self.rows.get(self.get_row_index(side, instruction_index))?;
        let aligned_index = row
            .get_instruction_index(side.other())
            .filter(|_| row.get_instruction_index(side) == Some(instruction_index));
        aligned_index.or_else(|| self.get_moved_index(side, instruction_index)).or_else(|| {
            let mapped_id =
                self.id_mapping.get_mapped_id(side, modules[side].get_instruction(instruction_index).result_id()?)?;
            Some(modules[side.other()].get_definition(mapped_id)?.index)
        })
    }

    /// Whether the other side has an instruction that equals `instruction_index` of `side`, in any row.
    pub fn is_moved(&self, modules: [&Module; 2], side: DiffSide, instruction_index: InstructionIndex) -> bool {
        self.find_counterpart(modules, side, instruction_index).is_some_and(|other_index| {
            let [old, new] = DiffSide::ALL.map(|module_side| {
                modules[module_side].get_instruction(if module_side == side { instruction_index } else { other_index })
            });
            self.id_mapping.is_same(modules, old, new)
        })
    }

    /// The ranges of unchanged rows that are more than [`CONTEXT_ROWS`] rows from any hunk.
    pub fn find_collapsible_ranges(&self) -> Vec<Range<usize>> {
        let starts = [0].into_iter().chain(self.hunks.iter().map(|hunk| hunk.end + CONTEXT_ROWS));
        let ends = self.hunks.iter().map(|hunk| hunk.start.saturating_sub(CONTEXT_ROWS)).chain([self.rows.len()]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|range| range.len() > 2).collect()
    }

    /// By side, the word ranges that differ in `row`. `None` unless its kind is [`ChangeKind::Changed`].
    pub fn find_changed_words(&self, modules: [&Module; 2], row: DiffRow) -> Option<[Vec<Range<usize>>; 2]> {
        let [old, new] =
            DiffSide::ALL.map(|side| Some(modules[side].get_instruction(row.get_instruction_index(side)?)));
        let instructions = [old?, new?];
        (row.kind() == ChangeKind::Changed).then(|| self.id_mapping.find_changed_words(modules, instructions))
    }
}
