use std::rc::Rc;

use proptest::prelude::*;
use spvscope::analysis::{Dominators, EdgeKind};
use spvscope::app::options::DisplayOption;
use spvscope::app::project::Document;
use spvscope::app::tasks::Request;
use spvscope::app::views::graph::{Drawing, ExportSvg, GraphQuery, LayOutGraph};
use spvscope::app::workspace::PaneAction;
use spvscope::graph::{DataFlow, Direction};
use spvscope::module::{IndexRange, InstructionIndex};

use crate::cli::run_cli;
use crate::support::*;
use crate::validation::VALID_MODULE;

fn load_valid_document() -> Rc<Document> {
    assemble_document(&VALID_MODULE[VALID_MODULE.find("OpCapability").unwrap()..])
}

fn format_result(document: &Document, index: InstructionIndex) -> String {
    let line = join_spans(&create_formatter(document).format_instruction(index));
    line.split(" =").next().unwrap().into()
}

fn draw_graph(document: &Rc<Document>, query: GraphQuery) -> Rc<Drawing> {
    TestWorker::default().run_task(&LayOutGraph { query, has_names: true }, document).unwrap()
}

fn draw_function(document: &Rc<Document>, name: &str) -> Rc<Drawing> {
    draw_graph(document, GraphQuery::ControlFlow { function_start: get_index(document, name) })
}

/// Nodes do not overlap and lie in their groups, and following strokes from a node leads to just its edges' targets.
fn assert_valid_layout(Drawing { graph, layout, .. }: &Drawing) {
    for (node_index, node) in layout.nodes.iter().enumerate() {
        assert!(!layout.nodes[..node_index].iter().any(|other| other.intersects(node)));
        let group = layout.groups[graph.nodes[node_index].group];
        assert!(
            group.x <= node.x
                && node.x + node.width <= group.x + group.width
                && group.y <= node.y
                && node.y + node.height <= group.y + group.height
        );
        let is_on = |x: f64, y: f64, node: &spvscope::graph::Rect, height: f64| {
            (y - height).abs() < 0.01 && (node.x..node.x + node.width).contains(&x)
        };
        let own =
            layout.segments.iter().filter(|stroke| is_on(stroke.start.x, stroke.start.y, node, node.y + node.height));
        let expected = Vec::from_iter(graph.edges.iter().filter(|edge| edge.from == node_index));
        assert_eq!(own.count(), expected.len());
        for edge in expected {
            let target = &layout.nodes[edge.to];
            assert!(layout.segments.iter().any(|stroke| stroke.has_arrow
                && stroke.kind == edge.kind
                && is_on(stroke.end.x, stroke.end.y, target, target.y)));
        }
    }
}

#[test]
fn control_flow_has_labelled_edges_and_nested_groups() {
    let document = load_valid_document();
    let graph = &draw_function(&document, "main").graph;
    let name = |node: usize| format_result(&document, graph.nodes[node].instructions.start);
    let edges = graph
        .edges
        .iter()
        .filter(|edge| edge.kind != EdgeKind::Unconditional)
        .map(|edge| format!("{} {:?} {}", name(edge.from), edge.kind, name(edge.to)));
    let expected = [
        "%loop True %body",
        "%loop False %done",
        "%loop Continue %latch",
        "%loop Merge %done",
        "%body True %then",
        "%body False %joined",
        "%body Merge %joined",
    ];
    assert_eq!(Vec::from_iter(edges), expected);
    let groups = graph
        .nodes
        .iter()
        .map(|node| (graph.groups[graph.groups[node.group].parent].kind.name(), graph.groups[node.group].kind.name()));
    assert_eq!(
        Vec::from_iter(groups),
        [("", ""), ("", "loop"), ("loop", "if"), ("loop", "if"), ("", "loop"), ("", "loop"), ("", "")]
    );
}

#[test]
fn cases_that_share_a_block_share_an_edge() {
    let document = assemble_document(&format!(
        "{SCALARS} %m1 = OpConstant %int -1; %f = OpFunction %void None %action; %a = OpLabel; OpSelectionMerge %end None
        OpSwitch %m1 %end -2 %b 5 %c 7 %b; %b = OpLabel; OpBranch %end; %c = OpLabel; OpBranch %end; %end = OpLabel; OpReturn; OpFunctionEnd"
    ));
    let drawing = draw_function(&document, "f");
    let labels = drawing.graph.edges.iter().map(|edge| &edge.label).filter(|label| !label.is_empty());
    assert_eq!(Vec::from_iter(labels), ["default", "-2, 7", "5"]);
}

#[test]
fn the_graphs_of_the_examples_have_valid_layouts() {
    for document in EXAMPLES.map(|name| load_document(&example(name))) {
        let functions = document
            .analysis
            .functions()
            .map(|(_, region)| GraphQuery::ControlFlow { function_start: region.range.start });
        for query in functions.chain([GraphQuery::Calls { root: None }]) {
            assert_valid_layout(&draw_graph(&document, query));
        }
    }
}

#[test]
fn data_flows_through_the_stores_that_can_reach_a_load() {
    let document = load_valid_document();
    let flow = DataFlow::new(document.analysis.clone());
    let next = |index, way| {
        Vec::from_iter(flow.find_neighbors(index, way).into_iter().map(|index| format_result(&document, index)))
    };
    assert_eq!(next(get_index(&document, "bias"), Direction::Sources), ["OpStore %local %u", "OpStore %local %new"]);
    assert_eq!(next(get_index(&document, "new") + 1, Direction::Uses), ["%old", "%bias"]);
    assert_eq!(next(get_index(&document, "uv"), Direction::Sources), ["%in"]);

    let replaced = assemble_document(
        &VALID_MODULE[VALID_MODULE.find("OpCapability").unwrap()..]
            .replace("%bias = OpLoad", "OpStore %local %half;%bias = OpLoad"),
    );
    let bias = get_index(&replaced, "bias");
    assert_eq!(DataFlow::new(replaced.analysis.clone()).find_neighbors(bias, Direction::Sources), [bias - 1]);
}

#[test]
fn data_flows_through_the_casts_and_sized_copies_of_a_kernel() {
    let document = assemble_document(&format!(
        "{SCALARS} %to_float = OpTypePointer Function %float; %to_uint = OpTypePointer Function %uint
        %f = OpFunction %void None %action; %l = OpLabel
        %x = OpVariable %to_uint Function; %y = OpVariable %to_uint Function
        %cast = OpBitcast %to_float %x; %next = OpPtrAccessChain %to_uint %x %u1; %half = OpUndef %float
        OpStore %x %u0; OpStore %cast %half; OpStore %next %u0; OpCopyMemorySized %x %y %u0
        %read = OpLoad %uint %x; OpReturn; OpFunctionEnd"
    ));
    let read = get_index(&document, "read");
    assert_eq!(
        DataFlow::new(document.analysis.clone()).find_neighbors(read, Direction::Sources),
        Vec::from_iter((read - 4..read).iter())
    );
}

#[test]
fn the_slice_of_the_selection_dims_the_rest() {
    let document = load_valid_document();
    let mut page = TestPage::new(document.clone());
    page.apply_action(PaneAction::SetOptions(page.pane().options.with(DisplayOption::DimOutsideSlice, true)));
    page.apply_action(PaneAction::GoToId(get_id(&document, "bias")));
    let get_row_index = |name| page.pane().rows.get_row_index(get_index(&document, name)).unwrap();
    let is_undimmed = |name: &&'static str| !page.pane().render_row(get_row_index(*name)).is_dimmed;
    let undimmed = ["in", "uv", "u", "count", "i", "old", "new", "bias", "handle", "texel", "unit", "sum"]
        .into_iter()
        .filter(is_undimmed);
    assert_eq!(Vec::from_iter(undimmed), ["in", "uv", "u", "old", "new", "bias", "texel", "unit", "sum"]);
}

#[test]
fn names_stay_text_in_dot_and_svg() {
    let module = with_header(words![
        Name(3, "a\"]<b>&\\\x1b"),
        TypeVoid(1),
        TypeFunction(2, 1),
        Function(1, 3, 0, 2),
        Label(4),
        FunctionCall(1, 5, 3),
        FunctionCall(1, 6, 3),
        Return(),
        FunctionEnd()
    ]);
    let (status, dot, _) = run_cli(&["graph", "--calls"], &bytes(&module));
    assert!(
        status == 0
            && dot.contains(r#"n0 [label="a\"]<b>&amp;\\␛\l6 instructions\l"];"#)
            && dot.contains(r#"n0 -> n0 [label="×2"]"#),
        "{dot}"
    );
    let document = load_document(&module);
    let task = ExportSvg(LayOutGraph { query: GraphQuery::Calls { root: None }, has_names: true });
    let svg = String::from_utf8(TestWorker::default().run_request(&Request::for_document(&task, &document)).1).unwrap();
    assert!(svg.contains("a&quot;]&lt;b&gt;&amp;\\␛"));
}

#[test]
fn the_cli_prints_each_kind_of_graph() {
    let graph = |flags: &[&str]| run_cli(&[&["graph"], flags].concat(), VALID_MODULE.as_bytes());
    let all = graph(&[]).1;
    assert_eq!(
        (all.matches("digraph").count(), all.matches("subgraph").count(), all.matches('{').count()),
        (2, 2, all.matches('}').count())
    );
    assert_eq!(graph(&["--function", "twice"]).1.matches("label=").count(), 1);
    assert_eq!(graph(&["--data", "bias", "--steps", "1"]).1.matches("->").count(), 3);
    let [far, endless] = [1000, usize::MAX].map(|steps| graph(&["--data", "bias", "--steps", &steps.to_string()]));
    assert_eq!(far, endless);
    assert_eq!([graph(&["--function", "half"]).0, graph(&["--data", "float"]).0], [2, 2]);
}

fn blocks() -> impl Strategy<Value = Vec<(u8, usize, usize, usize)>> {
    prop::collection::vec((0..6u8, 0..12usize, 0..12usize, 0..12usize), 1..12)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_function_has_a_valid_layout(blocks in blocks()) {
        let body = blocks.iter().enumerate().map(|(n, (kind, a, b, c))| {
            let [a, b, c] = [a, b, c].map(|target| format!("%b{}", target % blocks.len()));
            let end = match kind {
                0 => "OpReturn".into(),
                1 | 2 => format!("OpBranch {a}"),
                3 => format!("OpBranchConditional %u0 {a} {b}"),
                4 => format!("OpSelectionMerge {c} None; OpBranchConditional %u0 {a} {b}"),
                _ => format!("OpLoopMerge {c} {b} None; OpBranch {a}"),
            };
            format!("%b{n} = OpLabel; {end};")
        });
        let document = assemble_document(&format!("{SCALARS} %f = OpFunction %void None %action; {} OpFunctionEnd", String::from_iter(body)));
        assert_valid_layout(&draw_function(&document, "f"));
    }

    #[test]
    fn a_dominator_is_what_no_path_can_avoid(blocks in blocks()) {
        let successors = |block: usize| [blocks[block].1, blocks[block].2].into_iter().take(usize::from(blocks[block].0)).map(|next| next % blocks.len());
        let reached_without = |avoided: usize| {
            let mut reached = Vec::from_iter((avoided != 0).then_some(0));
            for node_index in 0..blocks.len() {
                for next in reached.get(node_index).copied().into_iter().flat_map(successors) {
                    reached.extend((next != avoided && !reached.contains(&next)).then_some(next));
                }
            }
            reached
        };
        let dominators = Dominators::new(blocks.len(), successors);
        for (above, below) in (0..blocks.len()).flat_map(|above| reached_without(usize::MAX).into_iter().map(move |below| (above, below))) {
            prop_assert_eq!(dominators.dominates(above, below), !reached_without(above).contains(&below));
        }
    }
}
