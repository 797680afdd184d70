//! Paged tables.

use std::collections::BTreeMap;
use std::ops::Range;

use super::text::TextSpan;

/// The rows on one page of a table or tree.
pub const PAGE_ROWS: usize = 100;

/// The page index of each table that is not on its first page, by title.
pub type PageIndices = BTreeMap<&'static str, usize>;

/// Returns the rows of the page at `page_index`, or of the last page if that is past the end.
pub fn get_page_range(page_index: usize, row_count: usize) -> Range<usize> {
    let start = page_index.min(row_count.saturating_sub(1) / PAGE_ROWS) * PAGE_ROWS;
    start..row_count.min(start + PAGE_ROWS)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(Vec<TextSpan>),
    Number(String),
    /// A bar whose length is this fraction of the cell.
    Bar(f64),
    /// An input for a specialization constant. `value` is empty while the constant has its default.
    SpecValue {
        spec_id: u32,
        value: String,
        default: String,
    },
}

#[derive(Debug)]
pub struct Table {
    pub title: &'static str,
    /// Columns that are empty on this page are omitted.
    pub columns: Vec<&'static str>,
    /// The rows of the current page.
    pub rows: Vec<Vec<Cell>>,
    pub total_row_count: usize,
}

impl Table {
    pub fn new<T, const N: usize>(
        title: &'static str,
        columns: [&'static str; N],
        items: &[T],
        page_indices: &PageIndices,
        create_row: impl FnMut(&T) -> [Cell; N],
    ) -> Self {
        let page = &items[get_page_range(page_indices.get(title).copied().unwrap_or(0), items.len())];
        Self::from_page(title, &columns, page.iter().map(create_row).map(Vec::from).collect(), items.len())
    }

    pub fn from_page(
        title: &'static str,
        columns: &[&'static str],
        mut rows: Vec<Vec<Cell>>,
        total_row_count: usize,
    ) -> Self {
        let mut columns = columns.to_vec();
        for column_index in (0..columns.len()).rev() {
            if rows.iter().all(|row| row[column_index].is_empty()) {
                columns.remove(column_index);
                rows.iter_mut().for_each(|row| _ = row.remove(column_index));
            }
        }
        Self { title, columns, rows, total_row_count }
    }
}

impl Cell {
    pub fn from_spans(spans: impl IntoIterator<Item = TextSpan>) -> Self {
        Self::Text(spans.into_iter().collect())
    }

    pub fn from_text(text: impl AsRef<[u8]>) -> Self {
        Self::Text(vec![TextSpan::plain(text)])
    }

    pub fn from_number(number: Option<impl ToString>) -> Self {
        Self::Number(number.map_or_default(|number| number.to_string()))
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Text(spans) => spans.iter().all(|span| span.text.is_empty()),
            Self::Number(text) => text.is_empty(),
            Self::Bar(_) | Self::SpecValue { .. } => false,
        }
    }
}
