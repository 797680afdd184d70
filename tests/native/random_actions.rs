//! Random actions, between which requests finish late, out of order, or by cancellation.

use std::rc::Rc;

use proptest::prelude::*;
use spvscope::app::inspector::list_position_properties;
use spvscope::app::options::DisplayOption;
use spvscope::app::project::Document;
use spvscope::app::tasks::{Request, Unavailable};
use spvscope::app::text::{Direction, Row, RowIndex};
use spvscope::app::views::graph::{DataExpansion, GraphAction, GraphKind, GraphView, NodeFormatter};
use spvscope::app::views::{VIEWS, diff, graph, pseudocode, source};
use spvscope::app::workspace::{
    Motion, NavigationTarget, Pane, PaneAction, PaneId, Viewport, Workspace, WorkspaceAction, WorkspaceState,
};
use spvscope::module::{Id, InstructionIndex};

use crate::support::*;

const PANE_ACTION_COUNT: u8 = 30;
const STEP_KIND_COUNT: u8 = PANE_ACTION_COUNT + 20;

struct Simulation {
    page: TestPage,
    compared: Rc<Document>,
    /// The requests that have started and not finished, including superseded ones.
    running_requests: Vec<Request>,
    history: Vec<NavigationTarget>,
}

/// `kind` selects the action, and `number` determines its arguments.
fn create_pane_action(pane: &Pane, kind: u8, number: usize) -> PaneAction {
    let direction = [Direction::Backward, Direction::Forward][number % 2];
    let instruction_index = number.checked_rem(pane.document.module().len()).map(InstructionIndex::new);
    let drawing = pane.get_view::<GraphView>().and_then(|view| view.drawing.as_ref());
    let node_start = drawing.map(|drawing| drawing.graph.nodes[number % drawing.graph.nodes.len()].instructions.start);
    let create_graph_action = |action: GraphAction| PaneAction::View(Rc::new(action));
    match kind {
        0..3 => PaneAction::ShowView(VIEWS[number % VIEWS.len()]),
        3 | 4 => PaneAction::ShowView([&pseudocode::VIEW, &source::VIEW, &diff::VIEW][number % 3]),
        5 | 6 => PaneAction::ShowViewWith(&graph::VIEW, vec![("graph", GraphKind::ALL[number % 3].key().into())]),
        7 => create_graph_action(GraphAction::SetKind(GraphKind::ALL[number % 3])),
        8 if let Some(instruction_index) = node_start => {
            let direction = spvscope::graph::Direction::ALL[number % 2];
            create_graph_action(GraphAction::Expand(DataExpansion::Neighbors { instruction_index, direction }))
        }
        8 => create_graph_action(GraphAction::Expand(DataExpansion::Sources)),
        9 => create_graph_action(GraphAction::ResetRoot),
        10 if let Some(instruction_index) = node_start => PaneAction::SelectInstruction { instruction_index, id: None },
        10 | 11 => PaneAction::SelectRow { row_index: RowIndex::new(number), extends_range: number.is_multiple_of(3) },
        12 => PaneAction::GoToId(Id(number as u32 / 2)),
        13 if let Some(index) = instruction_index => PaneAction::GoToRow(Row::first_line(index)),
        13 | 14 => PaneAction::StepChange(direction),
        15 => PaneAction::StepUse(direction),
        16 => PaneAction::StepId(direction),
        17 => PaneAction::ToggleFold(RowIndex::new(number % 20)),
        18 => PaneAction::ToggleFoldAtCursor,
        19 => [PaneAction::FoldAll, PaneAction::UnfoldAll, PaneAction::ClearExcerpt][number % 3].clone(),
        20 | 21 => {
            let option = DisplayOption::ALL[number % DisplayOption::ALL.len()];
            PaneAction::SetOptions(pane.options.with(option, !pane.options.has(option)))
        }
        22 => {
            let motion = [Motion::Row, Motion::Page, Motion::End][number % 3](direction);
            PaneAction::MoveCursor { motion, extends_range: number.is_multiple_of(5) }
        }
        23 => PaneAction::SelectAll,
        24 => [PaneAction::ClearSelection, PaneAction::GoToDefinition][number % 2].clone(),
        25..28 => PaneAction::SetQuery(["a", "load", "main", "source", ""][number % 5].into()),
        _ => PaneAction::StepMatch(direction),
    }
}

impl Simulation {
    fn update(&mut self, action: WorkspaceAction) {
        self.history.extend(self.page.workspace.update(action).jump_origin.map(|origin| origin.target));
    }

    fn run_step(&mut self, kind: u8, pane_index: usize, number: usize) {
        let workspace = &mut self.page.workspace;
        let pane_id = PaneId(pane_index % workspace.panes.len());
        let (pane, documents) = (workspace.panes[pane_id.0].clone(), workspace.documents.clone());
        match kind.checked_sub(PANE_ACTION_COUNT) {
            None => self.update(WorkspaceAction::Pane(pane_id, create_pane_action(&pane, kind, number))),
            Some(0) => self.update(WorkspaceAction::ToggleSplit),
            Some(1) => self.update(WorkspaceAction::Close(pane_id)),
            Some(2 | 3) => self.update(WorkspaceAction::Compare(pane_id, self.compared.clone())),
            Some(4) => self.update(WorkspaceAction::ShowDocument(pane_id, documents[number % documents.len()].clone())),
            Some(5) => self.update(WorkspaceAction::Swap),
            Some(6) => self.update(WorkspaceAction::Focus(pane_id)),
            Some(7) => self.update(WorkspaceAction::SetLinked(number.is_multiple_of(2))),
            Some(8) => {
                pane.scroll.viewport.set(Viewport { top: (number % pane.rows.row_count()) as f64, height: 30.0 });
                self.update(WorkspaceAction::Scroll(pane_id));
            }
            Some(9) => self.update(WorkspaceAction::Retry),
            Some(10) if let Some(index) = number.checked_rem(self.history.len()) => {
                workspace.restore_target(self.history[index].clone());
            }
            Some(11) => {
                let excerpt =
                    if number.is_multiple_of(2) { format!("&only={number}-{}", number + 9) } else { String::new() };
                let state = WorkspaceState::parse(&format!("{}{excerpt}", workspace.to_state()));
                *workspace = Workspace::from_state(documents, Default::default(), &state);
            }
            Some(12) => _ = self.page.run_pending_work(),
            Some(kind) if let Some(index) = number.checked_rem(self.running_requests.len()) => {
                let request = self.running_requests.remove(index);
                match kind {
                    13 | 14 => self.update(WorkspaceAction::FinishRequest(request, Err(Unavailable::Cancelled))),
                    15 => self.update(WorkspaceAction::FinishRequest(request, Err(Unavailable::Failed("trap".into())))),
                    _ => self.page.finish_request(request),
                }
            }
            _ => {}
        }
        if !number.is_multiple_of(7) {
            self.page.run_search();
        }
        for request in
            self.page.workspace.list_requests().into_iter().chain(self.page.workspace.get_validation_request())
        {
            if !self.running_requests.contains(&request) {
                self.running_requests.push(request);
            }
        }
    }
}

/// Calls what the page calls to render `pane`, and checks the invariants that it relies on.
fn assert_renderable(pane: &Pane) {
    let formatter = pane.formatter();
    if pane.shows_rows() {
        let row_count = pane.rows.row_count();
        for row_index in (0..row_count).step_by(1 + row_count / 8).map(RowIndex::new).chain(pane.cursor_index()) {
            assert_eq!(pane.rows.find_nearest_index(pane.rows.get_row(row_index)), row_index);
            _ = (pane.render_row(row_index), pane.rows.get_pinned_title(formatter, row_index));
        }
        assert!(pane.view().rows().is_some_and(|rows| Rc::ptr_eq(&rows, &pane.rows)));
        pane.list_scroll_marks(50);
    }
    if let Some(drawing) = pane.get_view::<GraphView>().and_then(|view| view.drawing.as_ref()) {
        let node_index = GraphView::find_current_node(pane.context(), drawing).unwrap_or(0);
        NodeFormatter::new(formatter, &drawing.query, &drawing.graph)
            .format_fitted_lines(node_index, drawing.layout.nodes[node_index].width);
    }
    copy_selected_rows(pane);
    if let Some(instruction_index) = pane.selection.as_ref().and_then(|selection| selection.instruction_index) {
        list_position_properties(formatter, instruction_index);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn panes_can_be_rendered_whenever_requests_finish(
        steps in prop::collection::vec((0..STEP_KIND_COUNT, 0..2usize, 0..400usize), 1..60),
        is_compared_empty in prop::bool::weighted(0.2),
    ) {
        let mut simulation = Simulation {
            page: TestPage::new(load_document(&example("tonemap.frag"))),
            compared: load_document(&if is_compared_empty { with_header(Vec::new()) } else { example("tree-search.comp") }),
            running_requests: Vec::new(),
            history: Vec::new(),
        };
        for (kind, pane_index, number) in steps {
            simulation.run_step(kind, pane_index, number);
            let workspace = &simulation.page.workspace;
            workspace.panes.iter().for_each(|pane| assert_renderable(pane));
            let is_open = |pane: &Rc<Pane>| workspace.documents.iter().any(|document| document.id == pane.document.id);
            prop_assert!(workspace.panes.iter().all(is_open));
        }
        simulation.page.update(WorkspaceAction::Retry);
        for pane in &simulation.page.workspace.panes {
            prop_assert!(pane.status.is_ok() || pane.view_kind == &graph::VIEW && matches!(pane.status, Err(Unavailable::Empty(_))));
            assert_renderable(pane);
        }
    }
}
