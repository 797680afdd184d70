//! What the page draws of a pane's rows.

use super::Pane;
use crate::app::text::{Line, RowIndex};
use crate::module::InstructionIndex;

/// In generated text, where instructions are out of order, this many occurrences are sampled for each band.
const SAMPLES_PER_BAND: usize = 8;

pub struct RenderedRow {
    pub line: Line,
    pub instruction_index: Option<InstructionIndex>,
    pub is_cursor: bool,
    /// Whether the row is one of several selected rows.
    pub is_in_range: bool,
    /// Whether the row belongs to the cursor's row in the linked pane.
    pub is_linked_highlight: bool,
    pub is_dimmed: bool,
    /// Rows with the same number come from the same source line.
    pub tint: Option<usize>,
}

/// The bands of the scroll bar that are marked. The cost depends on the number of bands, not of marked items.
pub struct ScrollMarks {
    pub changes: Vec<usize>,
    pub occurrences: Vec<usize>,
    pub matches: Vec<usize>,
    pub diagnostics: Vec<usize>,
}

impl Pane {
    pub fn render_row(&self, row_index: RowIndex) -> RenderedRow {
        let instruction_index = self.rows.get_instruction_index(row_index);
        let linked = self
            .linked_rows
            .as_ref()
            .and_then(|(rows, cursor_index)| Some((rows, rows.get_row_index(instruction_index?)?, *cursor_index)));
        let range = self
            .selected_rows()
            .map(|(first, last)| self.rows.find_nearest_index(first)..=self.rows.find_nearest_index(last));
        let linked_tint = linked.filter(|(rows, ..)| rows.has_tints()).map(|(_, linked_index, _)| linked_index);
        let slice = self.slice.as_ref().and_then(|slice| slice.as_ref().ok());
        RenderedRow {
            line: self.rows.render_line(self.formatter(), self.find.as_ref(), row_index),
            instruction_index,
            is_cursor: self.cursor_index() == Some(row_index),
            is_in_range: range.is_some_and(|range| range.start() != range.end() && range.contains(&row_index)),
            is_linked_highlight: linked
                .is_some_and(|(_, linked_index, cursor_index)| Some(linked_index) == cursor_index),
            is_dimmed: slice.zip(instruction_index).is_some_and(|(slice, index)| !slice.contains(index)),
            tint: if self.rows.has_tints() { instruction_index.and(Some(row_index)) } else { linked_tint }
                .map(RowIndex::get),
        }
    }

    /// Writes the selected rows as text for the clipboard.
    pub fn write_selected_rows(&self, write_text: &mut dyn FnMut(&[u8])) {
        if let Some((first, last)) = self.selected_rows() {
            self.rows.write_rows(self.formatter(), first, last, write_text);
        }
    }

    /// Divides the scroll bar into `band_count` equal bands.
    pub fn list_scroll_marks(&self, band_count: usize) -> ScrollMarks {
        let bands = Bands { pane: self, band_count };
        let selection = self.selection.as_deref().filter(|selection| selection.id.is_some());
        let occurrences = selection
            .into_iter()
            .flat_map(|selection| [selection.instruction_index.as_slice(), &selection.user_indices]);
        let matches = self.find.as_ref().map_or(&[][..], |find| &find.matches);
        ScrollMarks {
            changes: bands.mark_changes(),
            occurrences: occurrences.flat_map(|indices| bands.mark_instructions(indices, |index| *index)).collect(),
            matches: match self.search_format() {
                Some(_) => bands.mark_instructions(matches, |found| InstructionIndex::new(found.index as usize)),
                None => bands.mark_rows(matches, |found| RowIndex::new(found.index as usize)),
            },
            diagnostics: bands.mark_instructions(self.document.diagnostics(), |diagnostic| {
                diagnostic.instruction_index.unwrap_or_default()
            }),
        }
    }
}

struct Bands<'a> {
    pane: &'a Pane,
    band_count: usize,
}

impl Bands<'_> {
    fn get_band(&self, row_index: RowIndex) -> usize {
        // If the rows do not fill the viewport, each mark stays beside its row.
        let row_count = self.pane.rows.row_count().max(self.pane.scroll.viewport.get().height as usize) as u64;
        ((row_index.get() as u64 * 2 + 1) * self.band_count as u64 / (2 * row_count)) as usize
    }

    fn mark_changes(&self) -> Vec<usize> {
        let (mut bands, mut changes) = (Vec::new(), self.pane.rows.list_changes());
        while let Some(change) = changes.first() {
            let last_band = self.get_band(change.end - 1);
            bands.extend(self.get_band(change.start)..=last_band);
            changes = &changes[changes.partition_point(|change| self.get_band(change.end - 1) <= last_band)..];
        }
        bands
    }

    /// `items` must be sorted by instruction.
    fn mark_instructions<T>(&self, items: &[T], get_instruction_index: impl Fn(&T) -> InstructionIndex) -> Vec<usize> {
        let get_row_index = |item: &T| self.pane.rows.get_row_index(get_instruction_index(item));
        if self.pane.rows.instruction_format().is_some() {
            return self.mark_rows(items, |item| get_row_index(item).unwrap_or_default());
        }
        let samples = items.iter().step_by(1 + items.len() / (self.band_count * SAMPLES_PER_BAND));
        let mut row_indices = Vec::from_iter(samples.filter_map(get_row_index));
        row_indices.sort_unstable();
        self.mark_rows(&row_indices, |row_index| *row_index)
    }

    /// `items` must be sorted by row.
    fn mark_rows<T>(&self, mut items: &[T], get_row_index: impl Fn(&T) -> RowIndex) -> Vec<usize> {
        let get_band = |item: &T| self.get_band(get_row_index(item));
        let mut bands = Vec::new();
        while let Some(band) = items.first().map(get_band) {
            bands.push(band);
            items = &items[items.partition_point(|item| get_band(item) == band)..];
        }
        bands
    }
}
