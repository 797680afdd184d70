use proptest::prelude::*;
use spvscope::app::inspector::list_position_properties;
use spvscope::app::options::DisplayOption;
use spvscope::app::text::{Direction, Highlight, LineKind, RowIndex};
use spvscope::app::views::{VIEWS, pseudocode};
use spvscope::app::workspace::{Motion, PaneAction, PaneId, Viewport, WorkspaceAction};
use spvscope::module::Id;

use crate::support::*;

#[test]
fn a_jump_that_pseudo_code_has_no_line_for_goes_to_the_disassembly_beside_it() {
    let document = load_document(&example("lighting.frag"));
    let mut page = TestPage::new(document.clone());
    page.update(WorkspaceAction::ToggleSplit);
    let falloff = id_named(&document.analysis, "falloff");
    page.update_pane(1, PaneAction::GoToId(falloff));
    assert_eq!((page.workspace.active_id.0, page.workspace.panes[0].selected_id()), (1, Some(falloff)));
    page.update_pane(1, PaneAction::GoToId(document.module().get_type_id(falloff).unwrap()));
    assert_eq!((page.workspace.active_id.0, page.workspace.panes[1].view_kind), (0, &pseudocode::VIEW));
    assert!(get_cursor_text(&page.workspace.panes[0]).contains("OpTypePointer Function %float"));
}

#[test]
fn changes_are_stepped_through_and_a_jump_unfolds_both_sides() {
    let original = lines(decode(&example("lighting.frag"))).join("\n").replace(';', "");
    let edited = original.replacen("OpFMul", "OpFDiv", 1).replacen("Binding 1", "Binding 5", 1);
    let mut page = TestPage::new(assemble_document(&original));
    page.update(WorkspaceAction::Compare(PaneId(1), assemble_document(&edited)));
    let folded = page.workspace.panes[0].rows.row_count();
    assert_eq!((folded, page.workspace.panes[1].render_row(RowIndex::new(0)).line.kind), (17, LineKind::Folded));

    page.update_pane(1, PaneAction::StepChange(Direction::Forward));
    let line = render_line(&page.workspace.panes[0], page.workspace.panes[0].cursor.unwrap());
    assert_eq!(
        Vec::from_iter(line.spans.iter().filter(|span| span.highlight == Highlight::Changed).map(|span| &*span.text)),
        ["1"]
    );
    page.update_pane(1, PaneAction::StepChange(Direction::Forward));
    assert!(
        get_cursor_text(&page.workspace.panes[0]).contains("OpFMul")
            && get_cursor_text(&page.workspace.panes[1]).contains("OpFDiv")
    );

    page.update_pane(0, PaneAction::GoToRow(get_first_row(0)));
    assert_eq!(get_cursor_text(&page.workspace.panes[1]), "OpCapability Shader");
    assert!(page.workspace.panes[1].rows.row_count() > folded);
}

fn any_action() -> impl Strategy<Value = (u8, usize, usize)> {
    (0..26u8, 0..2usize, 0..400usize)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_actions_leave_panes_that_can_be_rendered(actions in prop::collection::vec(any_action(), 1..40), is_empty in prop::bool::weighted(0.1)) {
        let mut page = TestPage::new(load_document(&example("tonemap.frag")));
        let other = load_document(&if is_empty { with_header(Vec::new()) } else { example("tree-search.comp") });
        let mut target = page.workspace.get_navigation_target();
        for (kind, pane_index, number) in actions {
            let pane_index = pane_index.min(page.workspace.panes.len() - 1);
            let (pane, in_pane) = (page.workspace.panes[pane_index].clone(), |action| WorkspaceAction::Pane(PaneId(pane_index), action));
            let direction = [Direction::Backward, Direction::Forward][number % 2];
            pane.scroll.viewport.set(Viewport { top: (number % pane.rows.row_count()) as f64, height: 30.0 });
            let action = match kind {
                0..4 => in_pane(PaneAction::ShowView(VIEWS[number % VIEWS.len()])),
                4 => WorkspaceAction::ToggleSplit,
                5 => WorkspaceAction::Close(PaneId(pane_index)),
                6 | 7 => WorkspaceAction::Compare(PaneId(pane_index), other.clone()),
                8 => WorkspaceAction::ShowDocument(PaneId(pane_index), page.workspace.documents[number % page.workspace.documents.len()].clone()),
                9 => WorkspaceAction::Swap,
                10 => WorkspaceAction::Scroll(PaneId(pane_index)),
                11 => in_pane(PaneAction::SelectRow { row_index: RowIndex::new(number), extends_range: number % 3 == 0 }),
                12 => in_pane(PaneAction::GoToId(Id(number as u32 / 2))),
                13 => in_pane(PaneAction::StepChange(direction)),
                14 => in_pane(PaneAction::StepUse(direction)),
                15 => in_pane(PaneAction::StepId(direction)),
                16 => in_pane(PaneAction::ToggleFold(RowIndex::new(number % 20))),
                17 => in_pane(PaneAction::ToggleFoldAtCursor),
                18 => in_pane([PaneAction::FoldAll, PaneAction::UnfoldAll][number % 2].clone()),
                19 => in_pane(PaneAction::SetOptions(pane.options.with(DisplayOption::ALL[number % 7], number % 3 > 0))),
                20 => in_pane(PaneAction::MoveCursor { motion: Motion::Page(direction), extends_range: false }),
                21 => in_pane(PaneAction::SelectAll),
                22 => in_pane(PaneAction::SetQuery("a".into())),
                23 => in_pane(PaneAction::StepMatch(direction)),
                _ => WorkspaceAction::Focus(PaneId(pane_index)),
            };
            page.workspace.update(action);
            if number % 4 > 0 {
                page.run_pending_work();
            }
            match kind {
                24 => target = page.workspace.get_navigation_target(),
                25 => page.workspace.restore_target(target.clone()),
                _ => {}
            }
            page.run_search();
            for pane in &page.workspace.panes {
                for row_index in (0..pane.rows.row_count()).step_by(7).map(RowIndex::new).filter(|_| pane.shows_rows()) {
                    prop_assert_eq!(pane.rows.find_nearest_index(pane.rows.get_row(row_index)), row_index);
                    _ = (pane.render_row(row_index), pane.rows.get_pinned_title(pane.formatter(), row_index));
                }
                _ = (pane.list_scroll_marks(50), copy_selected_rows(pane));
                let selected_index = pane.selection.as_ref().and_then(|selection| selection.instruction_index);
                _ = selected_index.map(|index| list_position_properties(pane.formatter(), index));
            }
        }
    }
}
