//! Data flow through variables, calls and members.

use std::rc::Rc;

use spvscope::app::project::Document;
use spvscope::app::views::graph::{DataExpansion, Diagram, GraphQuery, summarize_trace};
use spvscope::graph::{DataFlow, Direction, Graph, Layout};
use spvscope::limits;

use crate::cli::run_cli;
use crate::support::*;

mod calls;
mod memory;
mod properties;
mod scale;

/// Declarations in which six specialization constants serve as inputs.
const DECLARATIONS: &str = "%glsl = OpExtInstImport \"GLSL.std.450\"
    %a = OpSpecConstant %float 0; %b = OpSpecConstant %float 0; %c = OpSpecConstant %float 0
    %d = OpSpecConstant %float 0; %i = OpSpecConstant %uint 0; %flag = OpSpecConstantTrue %bool
    %zero = OpConstant %float 0; %true = OpConstantTrue %bool
    %Pair = OpTypeStruct %float %float; %Pairs = OpTypeArray %Pair %u2; %null = OpConstantNull %Pairs
    %local_float = OpTypePointer Function %float; %local_pair = OpTypePointer Function %Pair
    %local_pairs = OpTypePointer Function %Pairs; %private_float = OpTypePointer Private %float
    %private_pair = OpTypePointer Private %Pair; %private_pairs = OpTypePointer Private %Pairs
    %output_float = OpTypePointer Output %float; %out = OpVariable %output_float Output;";

/// `declarations` can have variables and functions; `body` is that of `%main`.
fn build_source(declarations: &str, body: &str) -> String {
    format!(
        "{SCALARS} {DECLARATIONS} {declarations}
        %main = OpFunction %void None %action; %entry = OpLabel; {body}; OpReturn; OpFunctionEnd"
    )
}

fn assemble_main(declarations: &str, body: &str) -> Rc<Document> {
    assemble_document(&build_source(declarations, body))
}

fn create_query(document: &Document, name: &str, step_count: usize, max_nodes: usize) -> GraphQuery {
    GraphQuery::DataFlow { root_index: get_index(document, name), step_count, max_nodes, expansions: Vec::new() }
}

/// Appends `expansion` to `query`, and returns the resulting diagram.
fn expand_query(document: &Document, query: &mut GraphQuery, expansion: DataExpansion) -> Diagram {
    let GraphQuery::DataFlow { expansions, .. } = query else { panic!("{query:?} is not a data-flow query") };
    expansions.push(expansion);
    Diagram::new(document, query)
}

fn summarize_query(document: &Document, query: &GraphQuery, max_items: usize) -> Vec<String> {
    let traced = Diagram::new(document, query).traced.unwrap();
    summarize_trace(&document.analysis, &traced, max_items).iter().map(ToString::to_string).collect()
}

/// Returns the summary of the complete graph of `%name`.
fn summarize(document: &Document, name: &str) -> Vec<String> {
    summarize_query(document, &create_query(document, name, usize::MAX, usize::MAX), usize::MAX)
}

/// Returns the list after `prefix` in the summary of `%name`, without `%` and commas.
fn get_list(document: &Document, name: &str, prefix: &str) -> String {
    let summary = summarize(document, name);
    summary.iter().find_map(|sentence| sentence.strip_prefix(prefix)).unwrap_or_default().replace(['%', ','], "")
}

fn get_inputs(document: &Document, name: &str) -> String {
    get_list(document, name, "It comes from %")
}

#[test]
fn the_lighting_example_depends_on_its_shadow_maps() {
    let (status, dot, _) = run_cli(&["graph", "--data", "outColour", &example_path("lighting.frag")], b"");
    let expected =
        r"It comes from scene, worldPosition, shadowMaps, albedoMap, uv, worldNormal, SHININESS\lThe graph shows";
    assert!(status == 0 && dot.contains(expected), "{dot}");
}

#[test]
fn an_output_variable_stands_for_its_stores_in_every_function() {
    let document = assemble_main(
        "%write = OpFunction %void None %action; %start = OpLabel; OpStore %out %a; OpReturn; OpFunctionEnd",
        "%call = OpFunctionCall %void %write; OpStore %out %b",
    );
    assert_eq!(summarize(&document, "out"), ["It comes from %a, %b"]);
    assert_eq!(summarize(&document, "a"), ["It comes from %a", "It flows to %out"]);
    assert_eq!(summarize(&document, "call"), ["It comes from %a", "It flows to %out"]);
}

#[test]
fn only_a_value_without_any_dependence_comes_from_no_input() {
    let document = assemble_main(
        "",
        "%x = OpVariable %local_float Function; %constant = OpFAdd %float %zero %zero
        %undefined = OpLoad %float %x; OpSelectionMerge %merge None; OpBranchConditional %flag %then %merge
        %then = OpLabel; OpStore %out %zero; OpBranch %merge
        %merge = OpLabel; %phi = OpPhi %float %zero %entry %zero %then; %after = OpFNegate %float %zero",
    );
    for name in ["constant", "after"] {
        assert_eq!(summarize(&document, name), ["It comes from no input variable or parameter."]);
    }
    assert_eq!(summarize(&document, "undefined"), ["It may read the uninitialized value of %x"]);
    for name in ["phi", "out"] {
        assert_eq!(summarize(&document, name), ["Through branch conditions, it depends on %flag"]);
    }
    assert_eq!(summarize(&document, "flag"), ["It comes from %flag", "Through branch conditions, it affects %out"]);
}

#[test]
fn composite_instructions_keep_members_distinct() {
    let document = assemble_main(
        "",
        "%ab = OpCompositeConstruct %vec2 %a %b; %abcd = OpCompositeConstruct %vec4 %ab %c %d
        %db = OpVectorShuffle %vec2 %ab %abcd 5 1; %cb = OpCompositeInsert %vec2 %c %db 0
        %sum = OpFAdd %vec2 %ab %db; %max = OpExtInst %vec2 %glsl FMax %sum %cb
        %unit = OpExtInst %vec2 %glsl Normalize %db; %replaced = OpCompositeInsert %vec2 %a %cb 1
        %x1 = OpCompositeExtract %float %abcd 1; %x2 = OpCompositeExtract %float %abcd 2
        %x3 = OpCompositeExtract %float %db 0; %x4 = OpCompositeExtract %float %cb 0
        %x5 = OpCompositeExtract %float %max 1; %x6 = OpCompositeExtract %float %unit 0
        %x7 = OpVectorExtractDynamic %float %db %i; OpStore %out %x5",
    );
    let inputs = ["x1", "x2", "x3", "x4", "x5", "x6", "x7", "replaced"].map(|name| get_inputs(&document, name));
    assert_eq!(inputs, ["b", "c", "d", "c", "b", "b d", "b d i", "a c"]);
    assert_eq!(["a", "b"].map(|name| get_list(&document, name, "It flows to ")), ["", "out"]);
}

#[test]
fn a_malformed_module_is_reported_with_the_undefined_id() {
    let source = build_source("", "%sum = OpFAdd %float %a %missing").replace(';', "\n");
    let (_, dot, _) = run_cli(&["graph", "--data", "sum"], source.as_bytes());
    assert!(dot.contains("stops at undefined IDs: ") && dot.contains("The module is malformed"), "{dot}");
}

#[test]
fn an_unknown_extended_instruction_may_write_its_pointer_operands() {
    let document = assemble_main(
        "%set = OpExtInstImport \"NonSemantic.Unknown\";",
        "%x = OpVariable %local_float Function; OpStore %x %a; %unknown = OpExtInst %void %set 1 %x %b
        %value = OpLoad %float %x",
    );
    let number = get_index(&document, "unknown").number();
    let stop = format!("The trace of its sources stops at unknown or malformed instructions: instruction {number}");
    assert_eq!(summarize(&document, "value"), ["It comes from %a, %b", &stop]);
}

#[test]
fn the_page_adds_hidden_instructions_in_batches() {
    let count = limits::MAX_EXPANDED_NEIGHBORS + 50;
    let document = assemble_main("", &"OpStore %out %a;".repeat(count));
    let mut query = create_query(&document, "out", 1, 10);
    let (instruction_index, direction) = (get_index(&document, "out"), Direction::Sources);
    let traced = Diagram::new(&document, &query).traced.unwrap();
    assert_eq!(traced.count_hidden_neighbors(instruction_index, direction), Some(50));
    assert_eq!(summarize_query(&document, &query, 1)[1], "The graph shows 201 of 252 traced instructions.");

    let expanded = expand_query(&document, &mut query, DataExpansion::Neighbors { instruction_index, direction });
    assert_eq!(expanded.graph.nodes.len(), count + 1);
    let complete = expand_query(&document, &mut query, DataExpansion::Sources);
    assert_eq!(complete.graph.nodes.len(), count + 2);
    assert!(complete.traced.unwrap().list_added_edges(DataExpansion::Sources).is_empty());
    assert!(complete.graph.edges.iter().all(|edge| edge.from < edge.to));
}

#[test]
fn a_node_outside_the_trace_expands_even_if_its_uses_are_too_many_to_count() {
    let document = assemble_main("", &format!("%value = OpFNegate %float %a; {}", "OpStore %out %a;".repeat(2000)));
    let mut query = create_query(&document, "value", 1, 10);
    let (instruction_index, direction) = (get_index(&document, "a"), Direction::Uses);
    let traced = Diagram::new(&document, &query).traced.unwrap();
    assert_eq!(traced.count_hidden_neighbors(instruction_index, direction), None);
    let expanded = expand_query(&document, &mut query, DataExpansion::Neighbors { instruction_index, direction });
    assert_eq!(expanded.graph.nodes.len(), 2 + limits::MAX_EXPANDED_NEIGHBORS);
}

#[test]
fn the_branch_into_an_infinite_loop_controls_its_stores() {
    let document = assemble_main(
        "",
        "OpBranchConditional %flag %loop %exit; %loop = OpLabel; OpStore %out %a; OpBranch %loop; %exit = OpLabel",
    );
    assert_eq!(summarize(&document, "out"), ["It comes from %a", "Through branch conditions, it depends on %flag"]);
}

#[test]
fn a_long_list_in_the_summary_counts_its_remaining_items() {
    let document = assemble_main("", "OpStore %out %a; OpStore %out %b; OpStore %out %c");
    let query = create_query(&document, "out", 2, 10);
    assert_eq!(summarize_query(&document, &query, 1), ["It comes from %a and 2 more"]);
}

#[test]
fn a_graph_and_its_layout_round_trip_through_postcard() {
    let document = assemble_main("", "OpStore %out %a; OpStore %out %b");
    let trace = DataFlow::new(document.analysis.clone()).compute_trace(get_index(&document, "out"));
    let graph = trace.build_graph(&trace.select_edges(usize::MAX, usize::MAX));
    let layout = Layout::new(&graph, &vec![(80.0, 20.0); graph.nodes.len()]);
    let original = (graph, layout);
    let decoded: (Graph, Layout) = postcard::from_bytes(&postcard::to_allocvec(&original).unwrap()).unwrap();
    assert_eq!(format!("{decoded:?}"), format!("{original:?}"));
}
