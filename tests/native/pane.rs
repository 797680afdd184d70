use spvscope::app::options::{DisplayOption, DisplayOptions};
use spvscope::app::text::Direction::{Backward, Forward};
use spvscope::app::text::RowIndex;
use spvscope::app::views::{binary, disassembly};
use spvscope::app::workspace::{Motion, Pane, PaneAction, Viewport};
use spvscope::module::{Id, InstructionIndex};

use crate::support::*;

fn open_sample() -> TestPage {
    TestPage::new(load_document(&with_header(words![
        Capability(1),
        String(9, "one\r\ntwo\nthree"),
        Name(3, "f"),
        TypeFloat(1, 32),
        Constant(1, 2, 0.1f32.to_bits()),
        Function(1, 3, 0, 1),
        Label(4),
        Line(9, 1, 1),
        FAdd(1, 5, 2, 2),
        Branch(6),
        Label(6),
        ReturnValue(5),
        FunctionEnd(),
    ])))
}

/// Returns the text of the rows after the header.
fn list_rows(page: &TestPage) -> Vec<String> {
    let lines =
        (5..page.pane().rows.row_count()).map(|row_index| page.pane().render_row(RowIndex::new(row_index)).line);
    lines.map(|line| join_spans(&line.spans).trim().to_string()).collect()
}

fn get_row_index(page: &TestPage, instruction_index: usize) -> RowIndex {
    page.pane().rows.get_row_index(InstructionIndex::new(instruction_index)).unwrap()
}

fn set_option(page: &mut TestPage, option: DisplayOption, is_enabled: bool) {
    page.apply_action(PaneAction::SetOptions(page.pane().options.with(option, is_enabled)));
}

#[test]
fn sections_have_titles_and_strings_span_rows() {
    let expected = [
        "Capabilities and entry points",
        "OpCapability Shader",
        "Debug information",
        "%9 = OpString \"one",
        "two",
        "three\"",
    ];
    assert_eq!(list_rows(&open_sample())[..6], expected);
}

#[test]
fn display_options_change_the_rows() {
    let mut page = open_sample();
    set_option(&mut page, DisplayOption::Names, false);
    set_option(&mut page, DisplayOption::Hints, true);
    set_option(&mut page, DisplayOption::NestedIndent, true);
    set_option(&mut page, DisplayOption::HideDebug, true);
    assert_eq!(list_rows(&page)[2], "Types, variables and constants");
    assert_eq!(list_rows(&page)[7..9], ["%4 = OpLabel", "%5 =   OpFAdd %1float %20.1 %20.1"]);
}

#[test]
fn the_rows_of_a_pane_do_not_depend_on_those_of_an_earlier_one() {
    let list_rows =
        |pane: &Pane| Vec::from_iter((0..pane.rows.row_count()).map(|index| pane.rows.get_row(RowIndex::new(index))));
    let words = with_header(words![
        String(9, "one\ntwo"),
        TypeInt(1, 32, 0),
        Undef(1, 2),
        Switch(2, 3, 0, 4, 1, 5, 2, 6, 3, 7)
    ]);
    let option_sets = DisplayOption::ALL.map(|option| DisplayOptions::default().with(option, true));
    let configurations =
        [&disassembly::VIEW, &binary::VIEW].map(|view| option_sets.map(|options| (options, view))).concat();
    for &(options, view) in &configurations {
        let expected = list_rows(&Pane::new(load_document(&words), options, view));
        for &(first_options, first_view) in &configurations {
            let first = Pane::new(load_document(&words), first_options, first_view);
            assert_eq!(list_rows(&Pane::new(first.document, options, view)), expected);
        }
    }
}

#[test]
fn blocks_and_functions_fold_and_a_jump_unfolds_them() {
    let mut page = open_sample();
    let whole = list_rows(&page);
    page.apply_action(PaneAction::ToggleFold(get_row_index(&page, 6)));
    assert_eq!(list_rows(&page)[12..14], ["%4 = OpLabel… 4 instructions", "%6 = OpLabel"]);
    page.apply_action(PaneAction::FoldAll);
    assert_eq!(list_rows(&page).last().unwrap(), "float f()… 8 instructions");
    page.apply_action(PaneAction::GoToId(Id(5)));
    assert_eq!(page.pane().cursor, Some(get_first_row(8)));
    assert_eq!(list_rows(&page)[3..], whole[10..]);
}

#[test]
fn a_jump_shows_a_hidden_debug_instruction() {
    let mut page = open_sample();
    set_option(&mut page, DisplayOption::HideDebug, true);
    page.apply_action(PaneAction::GoToId(Id(9)));
    assert!(page.pane().rows.contains(get_first_row(1)) && !page.pane().rows.contains(get_first_row(2)));
}

#[test]
fn keys_step_through_uses_and_wrap_around() {
    let mut page = open_sample();
    page.apply_action(PaneAction::GoToId(Id(1)));
    let mut step = |direction| {
        page.apply_action(PaneAction::StepUse(direction));
        page.pane().cursor.unwrap().instruction_index
    };
    assert_eq!(
        [Forward, Forward, Forward, Forward, Backward, Backward].map(&mut step),
        [4, 5, 8, 4, 8, 5].map(InstructionIndex::new)
    );
}

#[test]
fn keys_step_through_the_ids_of_a_row() {
    let mut page = open_sample();
    page.apply_action(PaneAction::SelectRow { row_index: get_row_index(&page, 8), extends_range: false });
    let ids = [Forward, Forward, Forward, Backward].map(|direction| {
        page.apply_action(PaneAction::StepId(direction));
        page.pane().selected_id().unwrap()
    });
    assert_eq!(ids, [1, 2, 5, 2].map(Id));
}

#[test]
fn an_undefined_id_leads_to_its_first_use() {
    let mut page = TestPage::new(load_document(&with_header(words![Capability(1), Branch(7), Branch(7)])));
    page.apply_action(PaneAction::GoToId(Id(7)));
    assert_eq!(page.pane().cursor, Some(get_first_row(1)));
}

#[test]
fn the_navigation_state_is_restored_completely() {
    let mut page = TestPage::new(load_document(&example("lighting.frag")));
    page.pane().scroll.viewport.set(Viewport { top: 0.0, height: 30.0 });
    page.apply_action(PaneAction::GoToId(id_named(&page.pane().document.analysis, "scene")));
    let state = page.pane().get_navigation_state();
    page.apply_action(PaneAction::MoveCursor { motion: Motion::End(Forward), extends_range: false });
    assert_eq!(page.pane().cursor.unwrap().instruction_index, page.pane().document.module().end_index() - 1);
    page.apply_action(PaneAction::Restore(state.clone()));
    assert_eq!(page.pane().get_navigation_state(), state);
}

#[test]
fn copied_rows_are_the_disassembly_without_titles_or_notes() {
    let mut page = TestPage::new(load_document(&example("tree-search.comp")));
    page.apply_action(PaneAction::FoldAll);
    page.apply_action(PaneAction::SelectAll);
    assert_eq!(copy_selected_rows(page.pane()), include_str!("../fixtures/tree-search.spvasm"));

    let mut page = open_sample();
    let row_index = get_row_index(&page, 1) + 1;
    page.apply_action(PaneAction::SelectRows { anchor_index: row_index + 4, cursor_index: row_index });
    assert_eq!(
        copy_selected_rows(page.pane()),
        "two\nthree\"\n               OpName %f \"f\"\n      %float = OpTypeFloat 32\n"
    );
}

#[test]
fn scroll_marks_are_at_the_occurrences() {
    let mut page = open_sample();
    page.apply_action(PaneAction::GoToId(Id(5)));
    assert_eq!(
        page.pane().list_scroll_marks(page.pane().rows.row_count()).occurrences,
        [8, 11].map(|index| get_row_index(&page, index).get())
    );
}
