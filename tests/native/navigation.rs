//! Find, the history, and the positions that URLs name.

use std::ops::Range;

use rspirv::spirv::Op;
use spvscope::app::tasks::Unavailable;
use spvscope::app::text::Direction::{Backward, Forward};
use spvscope::app::text::{Row, RowIndex};
use spvscope::app::views::graph::{GraphQuery, GraphView};
use spvscope::app::views::{graph, interface, pseudocode};
use spvscope::app::workspace::{Effects, Pane, PaneAction, Workspace, WorkspaceAction, WorkspaceState};
use spvscope::module::InstructionIndex;

use crate::support::*;

/// Leaves the requests of the views in `keys` pending.
fn start_loading(keys: &str) -> TestPage {
    let documents = vec![load_document(&example("lighting.frag"))];
    let workspace = Workspace::from_state(documents, Default::default(), &WorkspaceState::parse(keys));
    TestPage { workspace, worker: TestWorker::default() }
}

fn open_example(keys: &str) -> TestPage {
    TestPage::from_workspace(start_loading(keys).workspace)
}

fn list_instructions(op: Op) -> Vec<InstructionIndex> {
    let module = decode(&example("lighting.frag"));
    module.instructions().filter(|instruction| instruction.op() == op).map(|instruction| instruction.index).collect()
}

/// The last function is not the entry point's, and starts below the first screen of pseudo-code.
fn get_last_function() -> Range<InstructionIndex> {
    *list_instructions(Op::Function).last().unwrap()..*list_instructions(Op::FunctionEnd).last().unwrap() + 1
}

fn set_query(page: &mut TestPage, text: &str) -> Effects {
    page.apply_action(PaneAction::SetQuery(text.into()))
}

fn get_cursor_instruction(page: &TestPage) -> InstructionIndex {
    page.pane().cursor.and_then(Row::instruction).unwrap()
}

fn is_visible(pane: &Pane, row_index: RowIndex) -> bool {
    pane.scroll.viewport.get().contains(row_index)
}

/// Returns the start of the drawn function, and the instructions of its current node.
fn get_graph_position(pane: &Pane) -> (InstructionIndex, Range<InstructionIndex>) {
    let drawing = pane.get_view::<GraphView>().unwrap().drawing.as_ref().unwrap();
    let GraphQuery::ControlFlow { function_start } = drawing.query else { panic!("{:?}", drawing.query) };
    let node_index = GraphView::find_current_node(pane.context(), drawing).unwrap();
    (function_start, drawing.graph.nodes[node_index].instructions.clone())
}

#[test]
fn the_first_match_and_each_step_add_a_history_entry_but_further_typing_does_not() {
    let mut page = open_example("");
    let start = page.workspace.get_navigation_target();
    assert_eq!(set_query(&mut page, "OpF").jump_origin.unwrap().target, start);
    let first_match = get_cursor_instruction(&page);
    assert!(set_query(&mut page, "OpFMul").jump_origin.is_none());
    assert_ne!(get_cursor_instruction(&page), first_match);

    for direction in [Forward, Forward, Backward] {
        let expected = page.workspace.get_navigation_target();
        assert_eq!(page.apply_action(PaneAction::StepMatch(direction)).jump_origin.unwrap().target, expected);
    }
    set_query(&mut page, "");
    assert!(set_query(&mut page, "OpKill absent").jump_origin.is_none());
    assert!(set_query(&mut page, "OpCapability").jump_origin.is_some());
}

#[test]
fn back_returns_to_the_tables_that_a_search_replaced() {
    let mut page = open_example("view=interface");
    let origin = set_query(&mut page, "OpFMul").jump_origin.unwrap();
    page.workspace.restore_target(origin.target);
    assert_eq!(page.pane().view_kind, &interface::VIEW);
}

#[test]
fn stepping_through_matches_continues_from_the_cursor() {
    let (mut page, matches) = (open_example(""), list_instructions(Op::Store));
    set_query(&mut page, "OpStore");
    assert_eq!(get_cursor_instruction(&page), matches[0]);
    let pair = matches[2..].array_windows().find(|[before, after]| *after - *before > 1).unwrap();
    for (direction, expected) in [(Forward, pair[1]), (Backward, pair[0])] {
        page.apply_action(PaneAction::GoToRow(Row::first_line(pair[0] + 1)));
        page.apply_action(PaneAction::StepMatch(direction));
        assert_eq!(get_cursor_instruction(&page), expected);
    }
}

#[test]
fn a_search_survives_a_change_of_view_without_moving_the_cursor() {
    let mut page = open_example("");
    set_query(&mut page, "falloff");
    let store_index = *list_instructions(Op::Store).last().unwrap();
    page.apply_action(PaneAction::GoToRow(Row::first_line(store_index)));
    page.apply_action(PaneAction::ShowView(&pseudocode::VIEW));
    let expected_count = pseudo_text(&page.pane().document.analysis).matches("falloff").count();
    assert_eq!(page.pane().find.as_ref().unwrap().format_status(), format!("{expected_count} matches"));
    assert_eq!(get_cursor_instruction(&page), store_index);
}

#[test]
fn find_in_a_graph_keeps_the_graph_and_moves_it() {
    let mut page = open_example("view=graph");
    set_query(&mut page, "OpLoad");
    let mut function_starts = Vec::new();
    for instruction_index in list_instructions(Op::Load) {
        assert_eq!((page.pane().view_kind, get_cursor_instruction(&page)), (&graph::VIEW, instruction_index));
        let (function_start, node) = get_graph_position(page.pane());
        assert!(node.contains(&instruction_index));
        function_starts.push(function_start);
        page.apply_action(PaneAction::StepMatch(Forward));
    }
    assert_ne!(function_starts.first(), function_starts.last());
    set_query(&mut page, "OpCapability");
    assert_eq!((page.pane().view_kind, page.pane().find.as_ref().unwrap().matches.len()), (&graph::VIEW, 0));
}

#[test]
fn stepping_through_ids_scrolls_to_the_cursor() {
    let mut page = open_example(&format!("rows={}&top=0.0", list_instructions(Op::FMul)[0].number()));
    let cursor_index = page.pane().cursor_index().unwrap();
    assert!(!is_visible(page.pane(), cursor_index));
    page.apply_action(PaneAction::StepId(Forward));
    assert!(is_visible(page.pane(), cursor_index));
}

fn assert_scrolled_to(pane: &Pane, instruction_index: InstructionIndex) {
    assert!(pane.view_kind == &pseudocode::VIEW && pane.shows_rows());
    let (row_index, viewport) = (pane.rows.get_row_index(instruction_index).unwrap(), pane.scroll.viewport.get());
    assert!(row_index.get() as f64 > viewport.height, "{row_index:?} is visible without scrolling");
    assert!(viewport.contains(row_index), "{row_index:?} is outside {viewport:?}");
}

#[test]
fn rows_in_a_url_scroll_pseudo_code_once_it_has_loaded() {
    let store_index = *list_instructions(Op::Store).last().unwrap();
    let keys = format!("rows={}&view=pseudo", store_index.number());
    let mut page = start_loading(&keys);
    assert!(page.pane().is_loading_rows());
    assert_eq!(page.workspace.to_state().to_string(), keys);
    // An unrelated result does not discard the pending position.
    page.validate_documents();
    page.run_pending_work();
    assert_scrolled_to(page.pane(), store_index);
    assert_eq!(get_cursor_instruction(&page), store_index);
}

#[test]
fn an_excerpt_in_a_url_scrolls_pseudo_code_once_it_has_loaded() {
    let function = get_last_function();
    let function_id = decode(&example("lighting.frag")).get_instruction(function.start).result_id().unwrap();
    for excerpt in [function_id.to_string(), format!("{}-{}", function.start.number(), function.end.get())] {
        assert_scrolled_to(open_example(&format!("view=pseudo&only={excerpt}")).pane(), function.start);
    }
}

#[test]
fn a_position_in_a_url_survives_cancel_and_retry() {
    let (store_index, function) = (*list_instructions(Op::Store).last().unwrap(), get_last_function());
    for (key, expected_index) in [
        (format!("rows={}", store_index.number()), store_index),
        (format!("only={}-{}", function.start.number(), function.end.get()), function.start),
    ] {
        let mut page = start_loading(&format!("view=pseudo&{key}"));
        let request = page.workspace.list_requests().remove(0);
        page.update(WorkspaceAction::FinishRequest(request, Err(Unavailable::Cancelled)));
        page.update(WorkspaceAction::Retry);
        assert_scrolled_to(page.pane(), expected_index);
    }
}

#[test]
fn rows_and_an_excerpt_in_a_url_choose_the_function_and_node_of_a_graph() {
    let functions = list_instructions(Op::Function);
    for store_index in list_instructions(Op::Store) {
        let expected_start = *functions.iter().rfind(|start| **start < store_index).unwrap();
        for key in [format!("rows={}", store_index.number()), format!("only={0}-{0}", store_index.number())] {
            let (function_start, node) = get_graph_position(open_example(&format!("view=graph&{key}")).pane());
            assert!(function_start == expected_start && node.contains(&store_index), "{key}");
        }
    }
}
