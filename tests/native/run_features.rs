//! Runs the features of the page and the CLI on an input. The fuzzers and the seeded tests both use it.

use std::io::sink;
use std::rc::Rc;

use spvscope::app::inspector::{
    Outline, TypeNode, list_id_properties, list_operand_properties, list_position_properties, list_requirements,
};
use spvscope::app::options::{DisplayOption, DisplayOptions};
use spvscope::app::project::{Document, Project};
use spvscope::app::share::PermalinkBuilder;
use spvscope::app::table::{PAGE_ROWS, PageIndices, get_page_range};
use spvscope::app::tasks::Request;
use spvscope::app::text::{Row, RowIndex};
use spvscope::app::views::graph::{ExportSvg, GraphQuery, LayOutGraph, write_dot};
use spvscope::app::views::interface::InterfaceView;
use spvscope::app::views::layouts::{LAYOUT_KEY, LayoutContent, LayoutsView, list_byte_rows};
use spvscope::app::views::summary::SummaryView;
use spvscope::app::views::{binary, disassembly, interface, layouts, pseudocode, source, summary};
use spvscope::app::workspace::{PaneAction, PaneId, Workspace, WorkspaceState};
use spvscope::assemble::AssembledModule;
use spvscope::diff::DiffTextOptions;
use spvscope::disassemble::{self, Options};
use spvscope::graph::{DataFlow, has_data_flow};
use spvscope::import::{self, ImportError};
use spvscope::module::{InstructionIndex, Module};
use spvscope::permalink::{CompressionMethod, Link};
use spvscope::reflect::{HostLanguage, LayoutRule};
use spvscope::search::find_destinations;
use spvscope::validate::validate;

use crate::test_page::TestPage;

/// The number of rows, IDs or nodes that are tried, at equal intervals.
const SAMPLE_COUNT: usize = 12;

fn sample_indices(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(1 + count / SAMPLE_COUNT)
}

/// Returns an error if `input` cannot be imported, in which case no feature has run.
pub fn run_features(input: &[u8]) -> Result<(), ImportError> {
    let mut project = Project::default();
    project.add_file("input", import::import_modules(input)?.into(), true);
    let (document, option) = (project.documents[0].clone(), DisplayOption::ALL[input.len() % DisplayOption::ALL.len()]);
    document.set_report(validate(&document.analysis).into());
    let state = WorkspaceState::parse(&project.permalink_state.unwrap_or_default());
    let options = DisplayOptions::default().with(option, true);
    let mut page = TestPage::from_workspace(Workspace::from_state(vec![document.clone()], options, &state));
    // One group of features for each input makes the fuzzers several times as fast.
    match input.iter().fold(0_u8, |sum, byte| sum.wrapping_add(*byte)) % 6 {
        0 => export_text(&mut page),
        1 => browse_rows(&mut page),
        2 => _ = run_reflection(&mut page),
        3 => draw_graphs(&mut page),
        4 => compare_with_prefix(document),
        _ => assert_permalink_round_trip(&page.workspace),
    }
    Ok(())
}

fn assert_permalink_round_trip(workspace: &Workspace) {
    let create_builder = || PermalinkBuilder { documents: &workspace.documents, state: workspace.to_state() };
    for link in [create_builder().build()].into_iter().chain(create_builder().build_stripped()) {
        assert_eq!(Link::decode(link.clone().encode(CompressionMethod::Deflate).as_bytes()), Ok(link));
    }
}

fn export_text(page: &mut TestPage) {
    let document = page.pane().document.clone();
    let all =
        Options { offsets: true, comments: true, nested_indent: true, reorder_blocks: true, ..Options::default() };
    for options in [all, Options { glslang: true, ..Options::default() }] {
        disassemble::to_string(&document.analysis, options);
    }
    page.worker.run_request(&Request::for_document(&pseudocode::ExportPseudocode, &document));
    find_destinations(&document.analysis, "error: line 3: '2[%a]' Set 0, Binding 0 OpStore %1 %2", 5);
}

fn browse_rows(page: &mut TestPage) {
    for view_kind in [&disassembly::VIEW, &pseudocode::VIEW, &source::VIEW, &binary::VIEW] {
        page.apply_action(PaneAction::ShowView(view_kind));
        for row_index in sample_indices(page.pane().rows.row_count()).map(RowIndex::new) {
            page.apply_action(PaneAction::SelectRow { row_index, extends_range: false });
            page.pane().render_row(row_index);
            page.pane().rows.get_pinned_title(page.pane().formatter(), row_index);
        }
        page.apply_action(PaneAction::FoldAll);
    }
    let document = page.pane().document.clone();
    for instruction_index in sample_indices(document.module().len()).map(InstructionIndex::new) {
        page.apply_action(PaneAction::GoToRow(Row::first_line(instruction_index)));
        let formatter = page.pane().formatter();
        list_requirements(document.module(), instruction_index);
        list_position_properties(formatter, instruction_index);
        list_operand_properties(formatter, instruction_index, 0..PAGE_ROWS);
        page.pane().selected_id().map(|id| list_id_properties(formatter, id));
    }
    let outline = Outline::get_cached(&document);
    for row_index in sample_indices(outline.count_rows(&[])) {
        outline.get_row(page.pane().formatter(), &[], row_index);
    }
}

/// Returns the reflection report as JSON.
pub fn run_reflection(page: &mut TestPage) -> String {
    let (document, page_indices) = (page.pane().document.clone(), PageIndices::new());
    page.apply_action(PaneAction::ShowView(&interface::VIEW));
    let content = page.pane().get_view::<InterfaceView>().unwrap().content.as_ref().unwrap();
    content.list_properties(page.pane().formatter());
    content.list_tables(page.pane().formatter(), &page_indices);
    page.apply_action(PaneAction::ShowView(&summary::VIEW));
    let content = page.pane().get_view::<SummaryView>().unwrap().content.as_ref().unwrap();
    content.list_tables(page.pane().formatter(), &page_indices);

    let ids = Vec::from_iter(document.analysis.global_instructions().filter_map(|instruction| instruction.result_id()));
    for &id in &ids {
        page.apply_action(PaneAction::ShowViewWith(&layouts::VIEW, vec![(LAYOUT_KEY, id.to_string())]));
        let formatter = page.pane().formatter();
        let tree = TypeNode::create_tree(formatter, id);
        tree.iter().flat_map(|tree| &tree.rows).for_each(|row| _ = row.node.format_row(formatter));
        if let Some(content) = &page.pane().get_view::<LayoutsView>().unwrap().content {
            let fields = content.create_field_tree(formatter);
            LayoutContent::create_member_table(
                formatter,
                &fields,
                get_page_range(0, fields.rows.len()),
                LayoutRule::Std140,
            );
            list_byte_rows(formatter, &fields, get_page_range(0, fields.rows.len()));
        }
    }
    for language in [HostLanguage::C, HostLanguage::Rust] {
        document.reflection().generate_host_structs(&ids, language);
    }
    serde_json::to_string(&document.reflection().report()).unwrap()
}

fn draw_graphs(page: &mut TestPage) {
    let pane = page.pane().clone();
    let analysis = &pane.document.analysis;
    let data_flow = DataFlow::new(analysis.clone());
    let roots = sample_indices(analysis.module().len())
        .map(InstructionIndex::new)
        .filter(|index| has_data_flow(analysis, *index))
        .take(3);
    let data_queries = roots.map(|root_index| {
        let step_count =
            data_flow.compute_slice_mask(root_index).iter().filter(|is_in_slice| **is_in_slice).count().min(3);
        GraphQuery::DataFlow { root_index, step_count, max_nodes: 10, expansions: Vec::new() }
    });
    let control_queries = analysis
        .functions()
        .take(3)
        .map(|(_, section)| GraphQuery::ControlFlow { function_start: section.range.start });
    for query in control_queries.chain([GraphQuery::Calls { root: None }]).chain(data_queries) {
        write_dot(pane.formatter(), &query, "", &mut sink()).unwrap();
        let task = ExportSvg(LayOutGraph { query, has_names: true });
        page.worker.run_request(&Request::for_document(&task, &pane.document));
    }
}

/// Compares `document` with its first two thirds.
fn compare_with_prefix(document: Rc<Document>) {
    let module =
        Module::from_bytes(&document.module().little_endian_bytes()[..document.module().byte_length() / 6 * 4]);
    let prefix = Document::new(String::new(), String::new(), AssembledModule { module, names: Vec::new() });
    let workspace = TestPage::from_keys(vec![document, prefix], "").workspace;
    let result = workspace.get_diff(PaneId::FIRST).and_then(Result::ok).unwrap();
    let analyses = result.documents.each_ref().map(|document| &*document.analysis);
    for names in [true, false] {
        let options = DiffTextOptions { use_names: names, show_all_rows: !names, use_color: names };
        _ = result.diff.write::<Vec<u8>, ()>(analyses, options, &mut |_| Ok(()));
    }
    for pane in &workspace.panes {
        sample_indices(pane.rows.row_count()).for_each(|row_index| _ = pane.render_row(RowIndex::new(row_index)));
    }
}
