//! Requests that are cancelled, superseded or finished late.

use std::path::Path;
use std::rc::Rc;

use spvscope::app::executor::Executor;
use spvscope::app::project::DocumentId;
use spvscope::app::tasks::{RequestHeader, Unavailable, encode_document};
use spvscope::app::text::Row;
use spvscope::app::views::graph::{GraphQuery, GraphView};
use spvscope::app::views::interface::InterfaceView;
use spvscope::app::views::{disassembly, graph, interface, pseudocode};
use spvscope::app::workspace::{PaneAction, PaneId, WorkspaceAction};

use crate::import_cycles::read_source_files;
use crate::support::*;

fn open_example() -> TestPage {
    TestPage::new(load_document(&example("lighting.frag")))
}

/// Applies `action` to the first pane, and leaves its requests pending.
fn start_action(page: &mut TestPage, action: PaneAction) {
    page.workspace.update(WorkspaceAction::Pane(PaneId::FIRST, action));
}

fn list_request_names(page: &TestPage) -> Vec<&'static str> {
    page.workspace.list_requests().iter().map(|request| request.name).collect()
}

#[test]
fn a_cancelled_request_is_shown_as_cancelled_until_retry_repeats_it() {
    let mut page = open_example();
    start_action(&mut page, PaneAction::ShowView(&pseudocode::VIEW));
    let request = page.workspace.list_requests().remove(0);
    page.update(WorkspaceAction::FinishRequest(request.clone(), Err(Unavailable::Cancelled)));
    assert!(page.pane().status == Err(Unavailable::Cancelled) && list_request_names(&page).is_empty());

    page.workspace.update(WorkspaceAction::Retry);
    assert!(page.workspace.list_requests() == [request]);
    page.run_pending_work();
    assert!(page.pane().shows_rows() && page.pane().rows.instruction_format().is_none());
}

#[test]
fn retry_repeats_a_cancelled_diff() {
    let mut page = open_example();
    page.workspace.update(WorkspaceAction::Compare(PaneId(1), load_document(&example("skinning.vert"))));
    let request = page.workspace.list_requests().remove(0);
    page.update(WorkspaceAction::FinishRequest(request, Err(Unavailable::Cancelled)));
    assert!(matches!(page.workspace.get_diff(PaneId::FIRST), Some(Err(Unavailable::Cancelled))));
    page.update(WorkspaceAction::Retry);
    assert!(page.workspace.panes.iter().all(|pane| !pane.rows.list_changes().is_empty()));
}

#[test]
fn a_superseded_request_is_not_listed_and_its_result_does_not_change_the_view() {
    let mut page = open_example();
    start_action(&mut page, PaneAction::ShowView(&pseudocode::VIEW));
    assert_eq!(list_request_names(&page), ["decompile"]);
    let request = page.workspace.list_requests().remove(0);
    start_action(&mut page, PaneAction::ShowView(&disassembly::VIEW));
    assert!(list_request_names(&page).is_empty());

    let previous = page.pane().clone();
    page.finish_request(request);
    assert!(Rc::ptr_eq(&page.pane().rows, &previous.rows));
    assert_eq!(page.pane().scroll.request, previous.scroll.request);
}

#[test]
fn a_late_graph_does_not_replace_a_newer_one() {
    let mut page = open_example();
    start_action(&mut page, PaneAction::ShowView(&graph::VIEW));
    let stale_request = page.workspace.list_requests().remove(0);
    let function_start = page.pane().document.analysis.functions().last().unwrap().1.range.start;
    start_action(&mut page, PaneAction::GoToRow(Row::first_line(function_start)));
    assert!(list_request_names(&page) == ["graph"] && !page.workspace.list_requests().contains(&stale_request));

    page.run_pending_work();
    page.finish_request(stale_request);
    let drawing = page.pane().get_view::<GraphView>().unwrap().drawing.as_ref().unwrap();
    assert_eq!(drawing.query, GraphQuery::ControlFlow { function_start });
    assert!(list_request_names(&page).is_empty());
}

#[test]
fn a_second_result_of_a_finished_request_is_ignored() {
    let mut page = open_example();
    start_action(&mut page, PaneAction::ShowView(&pseudocode::VIEW));
    let request = page.workspace.list_requests().remove(0);
    page.run_pending_work();
    let rows = page.pane().rows.clone();
    page.update(WorkspaceAction::FinishRequest(request.clone(), Err(Unavailable::Cancelled)));
    assert!(page.pane().shows_rows());
    page.finish_request(request);
    assert!(Rc::ptr_eq(&page.pane().rows, &rows));
}

#[test]
fn a_late_result_does_not_keep_a_closed_document_in_memory() {
    let (mut page, compared) = (open_example(), load_document(&example("skinning.vert")));
    page.workspace.update(WorkspaceAction::Compare(PaneId(1), compared.clone()));
    let request = page.workspace.list_requests().remove(0);
    page.update(WorkspaceAction::Close(PaneId(1)));
    page.finish_request(request);
    assert_eq!((page.pane().view_kind, Rc::strong_count(&compared)), (&disassembly::VIEW, 1));
}

#[test]
fn the_tables_of_a_large_module_wait_for_local_work() {
    let mut page = TestPage::new(load_document(&with_header(words![Nop()].repeat(30_000))));
    start_action(&mut page, PaneAction::ShowView(&interface::VIEW));
    assert_eq!(list_request_names(&page), ["interface"]);
    page.run_pending_work();
    assert!(page.pane().get_view::<InterfaceView>().unwrap().content.is_some());
}

/// Returns the first string literal after each occurrence of `prefix` in `src/app`.
fn list_declared_names(prefix: &str) -> Vec<String> {
    let files = read_source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/app"));
    let declarations = files.values().flat_map(|text| text.split(prefix).skip(1));
    declarations.map(|declaration| declaration.split('"').nth(1).unwrap().into()).collect()
}

#[test]
fn task_names_are_unique_and_registered() {
    let (task_names, warm_up_names) = (list_declared_names("impl Task for "), list_declared_names("= WarmUp {"));
    assert!(task_names.len() >= 12 && warm_up_names.len() >= 2, "{task_names:?} {warm_up_names:?}");
    let mut names = [task_names.clone(), warm_up_names].concat();
    names.sort();
    assert_eq!(names.array_windows().find(|[left, right]| left == right), None);

    let document = encode_document(&load_document(&with_header(Vec::new())), postcard::ser_flavors::AllocVec::new());
    for task_name in task_names {
        let ids = vec![DocumentId(0)];
        let header =
            RequestHeader { task_name, document_ids: ids.clone(), new_document_ids: ids, closed_document_ids: vec![] };
        // An unregistered task panics. Missing parameters are only an error.
        let message = [postcard::to_allocvec(&header).unwrap(), document.clone()].concat();
        _ = Executor::default().run_message(&message, &mut |_| {});
    }
}
