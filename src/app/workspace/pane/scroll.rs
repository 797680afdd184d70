//! A pane's scroll position, in rows.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::app::text::RowIndex;

/// The pinned title covers the top row, and a row at the very edge is easy to miss.
const MARGIN_ROWS: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub top: f64,
    pub height: f64,
}

/// The list scrolls to `top` whenever `serial` changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScrollRequest {
    pub serial: u32,
    pub top: f64,
}

#[derive(Clone)]
pub struct Scroll {
    /// The list writes here as the user scrolls, which is too frequent for actions.
    pub viewport: Rc<Cell<Viewport>>,
    pub request: ScrollRequest,
}

impl Viewport {
    pub fn contains(self, row_index: RowIndex) -> bool {
        (self.top..self.top + self.height).contains(&(row_index.get() as f64))
    }
}

impl Scroll {
    pub fn new() -> Self {
        let mut scroll = Self {
            viewport: Rc::new(Cell::new(Viewport { top: 0.0, height: 20.0 })),
            request: ScrollRequest::default(),
        };
        scroll.set_top(0.0);
        scroll
    }

    pub fn top(&self) -> f64 {
        self.viewport.get().top
    }

    pub fn top_index(&self) -> RowIndex {
        RowIndex::new(self.top().round() as usize)
    }

    pub fn page_rows(&self) -> usize {
        (self.viewport.get().height - 2.0 * MARGIN_ROWS).max(1.0) as usize
    }

    pub fn set_top(&mut self, top: f64) {
        // A list outlives its pane when the workspace is replaced, so serials are unique across panes.
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);
        self.request = ScrollRequest { serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed), top: top.max(0.0) };
        self.viewport.set(Viewport { top: self.request.top, ..self.viewport.get() });
    }

    /// Scrolls as close to `top` as keeps the row at `row_index` visible.
    pub fn set_top_near(&mut self, top: f64, row_index: RowIndex) {
        let (row, height) = (row_index.get() as f64, self.viewport.get().height);
        self.set_top(top.max(row + 1.0 + MARGIN_ROWS - height).min(row - MARGIN_ROWS));
    }

    /// Unless the row at `row_index` is visible, scrolls to it with some rows of context above.
    pub fn show_row(&mut self, row_index: RowIndex) {
        let (Viewport { top, height }, row) = (self.viewport.get(), row_index.get() as f64);
        let is_visible = (top + MARGIN_ROWS..top + height - 1.0 - MARGIN_ROWS).contains(&row);
        self.set_top(if is_visible { top } else { row - (height / 3.0).floor() });
    }
}
