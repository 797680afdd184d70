//! Maps between a diff's rows and the visible rows, in which each folded run of unchanged rows is one row.

use std::ops::Range;

use crate::app::tasks::DiffResult;
use crate::app::text::RowIndex;
use crate::diff;

pub struct FoldedDiff {
    pub result: DiffResult,
    /// Each fold's visible row, and the diff's rows that it hides.
    folds: Vec<(RowIndex, Range<usize>)>,
    /// The visible rows of each hunk.
    pub changes: Vec<Range<RowIndex>>,
}

pub enum VisibleRow {
    Pair(diff::DiffRow),
    Fold(Range<usize>),
}

impl FoldedDiff {
    pub fn new(result: DiffResult, hidden_ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut hidden_count = 0;
        let folds = hidden_ranges.into_iter().map(|range| {
            let row_index = RowIndex::new(range.start - hidden_count);
            hidden_count += range.len() - 1;
            (row_index, range)
        });
        let folded = Self { folds: folds.collect(), result, changes: Vec::new() };
        let changes = folded
            .result
            .diff
            .hunks
            .iter()
            .map(|hunk| folded.get_row_index(hunk.start)..folded.get_row_index(hunk.start) + hunk.len());
        Self { changes: changes.collect(), ..folded }
    }

    /// Equal modules are not folded, because nothing would remain.
    pub fn fold_all(result: DiffResult) -> Self {
        let hidden_ranges =
            if result.diff.hunks.is_empty() { Vec::new() } else { result.diff.find_collapsible_ranges() };
        Self::new(result, hidden_ranges)
    }

    pub fn unfold_row(&self, row_index: RowIndex) -> Self {
        let remaining = self.folds.iter().filter(|(fold_index, _)| *fold_index != row_index);
        Self::new(self.result.clone(), remaining.map(|(_, range)| range.clone()))
    }

    pub fn row_count(&self) -> usize {
        self.get_row_index(self.result.diff.rows.len()).get()
    }

    /// Returns the visible row that shows or hides the diff's row at `diff_row_index`.
    pub fn get_row_index(&self, diff_row_index: usize) -> RowIndex {
        match self.folds[..self.folds.partition_point(|(_, range)| range.start <= diff_row_index)].last() {
            Some((fold_index, range)) => *fold_index + (diff_row_index + 1).saturating_sub(range.end),
            None => RowIndex::new(diff_row_index),
        }
    }

    pub fn get_row(&self, row_index: RowIndex) -> Option<VisibleRow> {
        let diff_row_index =
            match self.folds[..self.folds.partition_point(|(fold_index, _)| *fold_index <= row_index)].last() {
                Some((fold_index, range)) if *fold_index == row_index => return Some(VisibleRow::Fold(range.clone())),
                Some((fold_index, range)) => range.end + (row_index - *fold_index - 1),
                None => row_index.get(),
            };
        self.result.diff.rows.get(diff_row_index).copied().map(VisibleRow::Pair)
    }
}
