//! A text view that implements only the required methods gets find, copy and linking.

use std::rc::Rc;

use spvscope::app::tasks::Unavailable;
use spvscope::app::text::{Direction, Formatter, Highlight, RowIndex, Rows};
use spvscope::app::views::{View, ViewCategory, ViewContext, ViewKind};
use spvscope::app::workspace::{PaneAction, WorkspaceAction};
use spvscope::disassemble::{Sink, SpanSink};
use spvscope::module::InstructionIndex;

use crate::support::*;

static VIEW: ViewKind = ViewKind {
    key: "pairs",
    title: "Pairs",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(PairView(None)),
};

#[derive(Clone)]
struct PairView(Option<Rc<PairRows>>);

/// One row for each two instructions.
struct PairRows {
    instruction_count: usize,
}

impl View for PairView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        self.0.get_or_insert_with(|| Rc::new(PairRows { instruction_count: context.document.module().len() }));
        Ok(())
    }

    fn rows(&self) -> Option<Rc<dyn Rows>> {
        Some(self.0.clone()?)
    }
}

impl Rows for PairRows {
    fn row_count(&self) -> usize {
        self.instruction_count.div_ceil(2)
    }

    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex> {
        Some(InstructionIndex::new(row_index.get() * 2))
    }

    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex> {
        Some(RowIndex::new(instruction_index.get() / 2))
    }

    fn print_row(&self, _: Formatter, row_index: RowIndex) -> SpanSink {
        let mut printed = SpanSink::default();
        printed.push(&format!("pair {}.", row_index.get()));
        printed
    }
}

/// Returns a page with the disassembly in pane 0, and the custom view in pane 1, which is active.
fn open_split_page() -> TestPage {
    let mut page = TestPage::new(load_document(&with_header(words![Nop()].repeat(200))));
    page.update(WorkspaceAction::ToggleSplit);
    page.update_pane(1, PaneAction::ShowView(&VIEW));
    page
}

#[test]
fn find_searches_and_highlights_the_rows() {
    let mut page = open_split_page();
    page.apply_action(PaneAction::SetQuery("7.".into()));
    page.apply_action(PaneAction::StepMatch(Direction::Backward));
    let pane = page.pane();
    assert_eq!((pane.view_kind, pane.find.as_ref().unwrap().format_status()), (&VIEW, "10 of 10".into()));
    assert!(pane.cursor_index() == Some(RowIndex::new(97)) && pane.scroll.viewport.get().contains(RowIndex::new(97)));
    let spans = pane.render_row(RowIndex::new(97)).line.spans.into_iter().map(|span| (span.text, span.highlight));
    assert_eq!(Vec::from_iter(spans), [("pair 9".into(), Highlight::None), ("7.".into(), Highlight::CurrentMatch)]);
}

#[test]
fn selected_rows_are_copied() {
    let mut page = open_split_page();
    page.apply_action(PaneAction::SelectRows { anchor_index: RowIndex::new(4), cursor_index: RowIndex::new(2) });
    assert_eq!(copy_selected_rows(page.pane()), "pair 2.\npair 3.\npair 4.\n");
}

#[test]
fn the_cursor_and_scroll_position_are_linked_in_both_directions() {
    let mut page = open_split_page();
    page.update_pane(0, PaneAction::GoToRow(get_first_row(151)));
    let pane = &page.workspace.panes[1];
    assert!(pane.cursor_index() == Some(RowIndex::new(75)) && pane.scroll.viewport.get().contains(RowIndex::new(75)));

    page.update_pane(1, PaneAction::GoToRow(get_first_row(60)));
    let pane = &page.workspace.panes[0];
    assert!(
        pane.cursor == Some(get_first_row(60)) && pane.scroll.viewport.get().contains(pane.cursor_index().unwrap())
    );
    let is_highlighted = |index: &usize| {
        pane.render_row(pane.rows.get_row_index(InstructionIndex::new(*index)).unwrap()).is_linked_highlight
    };
    assert_eq!(Vec::from_iter((0..200).filter(is_highlighted)), [60, 61]);
}
