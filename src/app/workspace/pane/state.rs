//! A pane's fields, and how it keeps its view up to date.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use super::scroll::{Scroll, Viewport};
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::app::selection::Selection;
use crate::app::tasks::{ComputeSlice, DiffResult, Request, Slice, TaskResults, Unavailable};
use crate::app::text::{Find, Formatter, InstructionFormat, Row, RowIndex, Rows};
use crate::app::views::{View, ViewCategory, ViewContext, ViewKeys, ViewKind, disassembly};
use crate::diff::DiffSide;
use crate::graph::has_data_flow;
use crate::module::{Id, IndexRange, InstructionIndex};

/// How many rows below the top are searched for an instruction that two views both show.
const MAX_ALIGNMENT_ROWS: usize = 200;

/// Cheap to clone, so that each render gets a snapshot.
#[derive(Clone)]
pub struct Pane {
    pub document: Rc<Document>,
    pub options: DisplayOptions,
    pub view_kind: &'static ViewKind,
    /// The result of the view's last update.
    pub status: Result<(), Unavailable>,
    /// The rows of the last text view that was ready. They hold the position while any other view is shown.
    pub rows: Rc<dyn Rows>,
    pub cursor: Option<Row>,
    /// The other end of a selection of several rows.
    pub(super) anchor: Option<Row>,
    pub selection: Option<Rc<Selection>>,
    pub entry_point_index: usize,
    pub scroll: Scroll,
    pub find: Option<Find>,
    /// The selection's data flow, while the rows outside it are to be dimmed.
    pub slice: Option<Result<Rc<Slice>, Unavailable>>,
    pub(super) excerpt: Option<Range<InstructionIndex>>,
    /// The rows and cursor of a linked pane that shows generated text for the same document.
    pub(super) linked_rows: Option<(Rc<dyn Rows>, Option<RowIndex>)>,
    pub(super) diff: Option<(DiffResult, DiffSide)>,
    results: Rc<TaskResults>,
    /// The state of each view that the pane has used.
    views: Vec<(&'static ViewKind, Rc<dyn View>)>,
    /// The text that the matches of `find` refer to.
    search_scope: Option<SearchScope>,
}

#[derive(Clone, PartialEq)]
enum SearchScope {
    Instructions { format: InstructionFormat, has_names: bool, is_glslang: bool, graph_keys: ViewKeys },
    Rows(*const ()),
}

/// A position in some rows, which another view or pane can align itself with.
pub(super) struct Position {
    pub rows: Rc<dyn Rows>,
    pub cursor: Option<Row>,
    pub viewport: Viewport,
}

impl Pane {
    pub fn new(document: Rc<Document>, options: DisplayOptions, view_kind: &'static ViewKind) -> Self {
        let mut pane = Self {
            rows: disassembly::get_default_rows(&document),
            document,
            options,
            view_kind,
            status: Ok(()),
            cursor: None,
            anchor: None,
            selection: None,
            entry_point_index: 0,
            scroll: Scroll::new(),
            find: None,
            slice: None,
            excerpt: None,
            linked_rows: None,
            diff: None,
            results: Rc::default(),
            views: Vec::new(),
            search_scope: None,
        };
        pane.refresh();
        pane
    }

    pub fn formatter(&self) -> Formatter<'_> {
        self.context().formatter()
    }

    pub fn context(&self) -> ViewContext<'_> {
        ViewContext {
            document: &self.document,
            options: self.options,
            cursor: self.cursor,
            selection: self.selection.as_deref(),
            entry_point_index: self.entry_point_index,
            excerpt: self.excerpt.as_ref(),
            diff: self.diff.as_ref(),
            results: &self.results,
        }
    }

    /// The state of the current view.
    pub fn view(&self) -> &dyn View {
        let entry = self.views.iter().find(|(kind, _)| *kind == self.view_kind);
        &*entry.expect("`refresh` creates the current view").1
    }

    /// Returns the state of the current view, if that has type `V`.
    pub fn get_view<V: View>(&self) -> Option<&V> {
        (self.view() as &dyn Any).downcast_ref()
    }

    pub fn selected_id(&self) -> Option<Id> {
        self.selection.as_ref()?.id
    }

    /// The first and the last of the selected rows.
    pub fn selected_rows(&self) -> Option<(Row, Row)> {
        let (cursor, anchor) = (self.cursor?, self.anchor.or(self.cursor)?);
        Some(if self.rows.find_nearest_index(cursor) < self.rows.find_nearest_index(anchor) {
            (cursor, anchor)
        } else {
            (anchor, cursor)
        })
    }

    pub fn cursor_index(&self) -> Option<RowIndex> {
        self.cursor.map(|cursor| self.rows.find_nearest_index(cursor))
    }

    /// Whether `rows` is on the screen.
    pub fn shows_rows(&self) -> bool {
        self.view_kind.category == ViewCategory::Text && self.status.is_ok()
    }

    /// Whether the view is a text view that waits for its rows.
    pub fn is_loading_rows(&self) -> bool {
        self.view_kind.category == ViewCategory::Text && matches!(self.status, Err(Unavailable::Loading(_)))
    }

    /// Whether an excerpt hides part of the module.
    pub fn has_excerpt(&self) -> bool {
        self.excerpt.as_ref().is_some_and(|excerpt| excerpt.length() < self.document.module().len())
    }

    /// Returns the requests that the pane is waiting for.
    pub fn list_requests(&self) -> impl Iterator<Item = &Request> {
        let errors = [self.status.as_ref().err(), self.slice.as_ref().and_then(|slice| slice.as_ref().err())];
        errors.into_iter().flatten().filter_map(Unavailable::request)
    }

    /// Supplies finished tasks, and the diff with the neighboring pane's document.
    pub fn set_results(&mut self, results: Rc<TaskResults>, diff: Option<(DiffResult, DiffSide)>) {
        (self.results, self.diff) = (results, diff);
        self.refresh();
    }

    /// The format of the instructions that find searches, or `None` if it searches `rows`.
    pub(super) fn search_format(&self) -> Option<InstructionFormat> {
        match self.view_kind.category {
            ViewCategory::Text => self.rows.instruction_format(),
            ViewCategory::Graph => Some(InstructionFormat::SingleLine),
            ViewCategory::Tables => Some(InstructionFormat::Disassembly),
        }
    }

    /// Calls `change` on this pane's state for the view of `kind`. The caller must then call `refresh`.
    pub(super) fn change_view<T>(
        &mut self,
        kind: &'static ViewKind,
        change: impl FnOnce(&mut dyn View, ViewContext) -> T,
    ) -> T {
        let existing_index = self.views.iter().position(|(existing, _)| *existing == kind);
        let mut view = existing_index.map_or_else(kind.create, |index| self.views.swap_remove(index).1);
        let result = change(dyn_clone::rc_make_mut(&mut view), self.context());
        self.views.push((kind, view));
        result
    }

    /// Updates the view, the slice and the search after any change.
    pub(super) fn refresh(&mut self) {
        self.status = self.change_view(self.view_kind, |view, context| view.update(context));
        if let Some(rows) = self.view().rows().filter(|rows| self.status.is_ok() && !Rc::ptr_eq(rows, &self.rows)) {
            self.replace_rows(rows);
        }

        let dims_rows = self.options.has(DisplayOption::DimOutsideSlice)
            && self.shows_rows()
            && self.rows.instruction_format().is_some();
        let root_index =
            self.selection.as_ref().and_then(|selection| selection.instruction_index).filter(|_| dims_rows);
        let root_index = root_index.filter(|index| has_data_flow(&self.document.analysis, *index));
        self.slice = root_index.map(|root_index| self.context().get_output(&ComputeSlice { root_index }));

        let scope = Some(self.get_search_scope());
        if scope != self.search_scope {
            (self.find, self.search_scope) = (self.find.as_ref().map(Find::restart), scope);
        }
    }

    fn get_search_scope(&self) -> SearchScope {
        self.search_format().map_or(SearchScope::Rows(Rc::as_ptr(&self.rows).cast()), |format| {
            SearchScope::Instructions {
                format,
                has_names: self.options.has(DisplayOption::Names),
                is_glslang: self.options.has(DisplayOption::GlslangStyle),
                graph_keys: if self.view_kind.category == ViewCategory::Graph {
                    self.view().write_url_keys()
                } else {
                    Vec::new()
                },
            }
        })
    }

    pub(super) fn get_position(&self) -> Position {
        Position { rows: self.rows.clone(), cursor: self.cursor, viewport: self.scroll.viewport.get() }
    }

    /// Keeps the cursor, or else the top row, at the same height on the screen.
    fn replace_rows(&mut self, rows: Rc<dyn Rows>) {
        let (previous, top_index) = (self.get_position(), self.scroll.top_index());
        self.rows = rows;
        if previous.rows.has_stable_rows() && self.rows.has_stable_rows() {
            self.snap_cursor_to_rows();
            let top_row = previous.rows.get_row(top_index);
            let top_offset = previous.viewport.top - previous.rows.find_nearest_index(top_row).get() as f64;
            self.scroll.set_top(self.rows.find_nearest_index(top_row).get() as f64 + top_offset);
        } else {
            self.set_cursor_instruction(previous.cursor.and_then(Row::instruction));
            self.scroll.set_top(0.0);
            self.align_scroll(&previous, Some);
        }
    }

    /// Moves the cursor and the anchor from hidden rows to the nearest visible ones.
    pub(super) fn snap_cursor_to_rows(&mut self) {
        let find_visible_row = |row| self.rows.get_row(self.rows.find_nearest_index(row));
        (self.cursor, self.anchor) = (self.cursor.map(find_visible_row), self.anchor.map(find_visible_row));
    }

    /// Moves the cursor to an instruction, or removes it if the view has no row for that.
    pub(super) fn set_cursor_instruction(&mut self, instruction_index: Option<InstructionIndex>) {
        let accepts_any = self.view_kind.category == ViewCategory::Graph || self.is_loading_rows();
        let instruction_index =
            instruction_index.filter(|index| accepts_any || self.rows.get_row_index(*index).is_some());
        (self.cursor, self.anchor) = (instruction_index.map(Row::first_line), None);
    }

    /// Scrolls the leader's cursor, if that is visible, or else its top row to the same height in this pane.
    /// `map_instruction` converts the leader's instruction indices to this pane's.
    pub(super) fn align_scroll(
        &mut self,
        leader: &Position,
        map_instruction: impl Fn(InstructionIndex) -> Option<InstructionIndex>,
    ) {
        let top = leader.viewport.top;
        let cursor = leader
            .cursor
            .map(|row| (leader.rows.find_nearest_index(row), row))
            .filter(|(row_index, _)| leader.viewport.contains(*row_index));
        let find_own_row = |(leader_index, row): (RowIndex, Row)| {
            Some((leader_index, self.rows.get_row_index(map_instruction(row.instruction()?)?)?))
        };
        let top_indices = (RowIndex::new(top.ceil() as usize)..leader.rows.end_index()).iter().take(MAX_ALIGNMENT_ROWS);
        let mut top_rows = top_indices.map(|row_index| (row_index, leader.rows.get_row(row_index)));
        let aligned = cursor
            .and_then(find_own_row)
            .or_else(|| if top > 0.0 { top_rows.find_map(find_own_row) } else { Some(Default::default()) });
        if let Some((leader_index, own_index)) = aligned {
            // Where several rows map to one, following a fraction of a row would make this pane jitter.
            let is_one_to_one = self.rows.instruction_format().is_some() && leader.rows.instruction_format().is_some();
            let top = if cursor.is_some() || is_one_to_one { top } else { top.ceil() };
            self.scroll.set_top(own_index.get() as f64 - leader_index.get() as f64 + top);
        }
    }
}
