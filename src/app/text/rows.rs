//! The trait that gives a text view scrolling, find, copy and linking.

use std::any::Any;
use std::ops::Range;

use super::{Find, Formatter, InstructionFormat, Line, Row, RowIndex, RowKind, TextSpan};
use crate::app::options::DisplayOptions;
use crate::disassemble::SpanSink;
use crate::module::{IndexRange, InstructionIndex};

/// The title that stays above the rows, and the row that a click on it goes to.
pub type PinnedTitle = (RowIndex, Vec<TextSpan>);

/// An immutable snapshot of a text view's rows, with a many-to-many source map between rows and instructions.
///
/// The first four methods are enough for a view of generated text.
pub trait Rows: Any {
    /// Never zero.
    fn row_count(&self) -> usize;

    /// Returns the instruction that the row at `row_index` comes from.
    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex>;

    /// Returns the row that represents an instruction, which may be a fold, or `None` if the view has none.
    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex>;

    /// Prints the text of a row, without a line break.
    fn print_row(&self, formatter: Formatter, row_index: RowIndex) -> SpanSink;

    /// The index after the last row.
    fn end_index(&self) -> RowIndex {
        RowIndex::new(self.row_count())
    }

    fn render_line(&self, formatter: Formatter, find: Option<&Find>, row_index: RowIndex) -> Line {
        render_text_line(self, formatter, find, row_index)
    }

    /// Returns the title for the rows from `top_index` on.
    fn get_pinned_title(&self, formatter: Formatter, top_index: RowIndex) -> Option<PinnedTitle> {
        get_pinned_function_title(self, formatter, top_index)
    }

    /// Writes the rows from `first` to `last` as text for the clipboard.
    fn write_rows(&self, formatter: Formatter, first: Row, last: Row, write_text: &mut dyn FnMut(&[u8])) {
        for row_index in (self.find_nearest_index(first)..self.find_nearest_index(last) + 1).iter() {
            write_text(&self.print_row(formatter, row_index).text);
            write_text(b"\n");
        }
    }

    /// `Some` if the rows print instructions in module order. Find then searches hidden instructions too.
    fn instruction_format(&self) -> Option<InstructionFormat> {
        None
    }

    /// Whether each [`Row`] keeps its meaning in other snapshots for which this is true.
    fn has_stable_rows(&self) -> bool {
        false
    }

    fn has_byte_offsets(&self, _options: DisplayOptions) -> bool {
        false
    }

    /// Whether each row and the linked pane's rows for its instructions share a background color.
    fn has_tints(&self) -> bool {
        false
    }

    /// Whether each row belongs beside the row of `other` that has the same index.
    fn is_aligned_with(&self, _other: &dyn Rows) -> bool {
        false
    }

    /// Returns the sorted ranges of rows that a diff has changed.
    fn list_changes(&self) -> &[Range<RowIndex>] {
        &[]
    }

    /// Returns the row at `row_index`, or the last row if that is past the end.
    fn get_row(&self, row_index: RowIndex) -> Row {
        let row_index = row_index.min(self.end_index() - 1);
        let instruction_index = self.get_instruction_index(row_index);
        let kind = RowKind::Text { row_index, has_instruction: instruction_index.is_some() };
        Row { instruction_index: instruction_index.unwrap_or_default(), kind }
    }

    /// Returns the index of `row` or, if it is hidden, of a row near it.
    fn find_nearest_index(&self, row: Row) -> RowIndex {
        match row.kind {
            RowKind::Text { row_index, .. } => row_index.min(self.end_index() - 1),
            RowKind::Header(_) => RowIndex::ZERO,
            RowKind::Heading | RowKind::Line(_) => self.get_row_index(row.instruction_index).unwrap_or_default(),
        }
    }

    /// Whether `row` is shown without any change to the view.
    fn contains(&self, row: Row) -> bool {
        match row.kind {
            RowKind::Text { .. } => true,
            RowKind::Header(_) => false,
            RowKind::Heading | RowKind::Line(_) => self.get_row_index(row.instruction_index).is_some(),
        }
    }
}

/// The default of [`Rows::render_line`].
pub fn render_text_line(
    rows: &(impl Rows + ?Sized),
    formatter: Formatter,
    find: Option<&Find>,
    row_index: RowIndex,
) -> Line {
    let (printed, instruction_index) = (rows.print_row(formatter, row_index), rows.get_instruction_index(row_index));
    let range = 0..printed.text.len();
    let highlights = find.map_or_default(|find| find.list_highlights(row_index.get(), &printed.text, range.clone()));
    Line {
        number: instruction_index.map(InstructionIndex::number),
        spans: formatter.split_line(&printed, range, &highlights),
        severity: instruction_index.and_then(|index| formatter.document.get_severity_at(index)),
        ..Line::default()
    }
}

/// Returns the signature of the function around the row below `top_index`, once its first row has scrolled away.
fn get_pinned_function_title(
    rows: &(impl Rows + ?Sized),
    formatter: Formatter,
    top_index: RowIndex,
) -> Option<PinnedTitle> {
    let section = formatter.analysis().logical_layout().get_section(rows.get_row(top_index + 1).instruction()?);
    let start_index = rows.find_nearest_index(Row::heading(section.range.start));
    (section.function_id().is_some() && start_index < top_index)
        .then(|| (start_index, formatter.format_heading(section)))
}
