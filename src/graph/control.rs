//! The control-flow graph of a function, with its blocks grouped by loop and selection construct.

use super::model::{Edge, Graph, Group, GroupKind, Node};
use crate::analysis::{Constructs, EdgeKind, Edges, Section};
use crate::limits;
use crate::module::{BlockIndex, Module, OperandValue};

/// Builds the control-flow graph of `function`, with one node for each block.
pub fn build_control_flow_graph(module: &Module, function: &Section) -> Graph {
    let flow = function.get_control_flow(module);
    let edges = Edges::new(module, flow);
    let constructs = Constructs::new(&edges);
    let mut graph = Graph::from_instructions([]);
    let (mut nodes, mut groups) = (vec![0; flow.blocks.len()], vec![0; flow.blocks.len()]);
    for &block in &flow.structured_order {
        nodes[block] = graph.nodes.len();
        groups[block] = constructs.get_enclosing(block).map_or(0, |construct| groups[construct.header]);
        if let Some(header) = edges.get_header(block) {
            let kind = match header.continue_target {
                Some(_) => GroupKind::Loop,
                None if header.is_switch => GroupKind::Switch,
                None => GroupKind::If,
            };
            graph.groups.push(Group { parent: groups[block], header_node: nodes[block], kind });
            groups[block] = graph.groups.len() - 1;
        }
        graph.nodes.push(Node { instructions: flow.blocks[block].range.clone(), group: groups[block] });
    }
    for &block in &flow.structured_order {
        let mut case_values = Vec::new();
        if edges.get_outgoing(block).iter().any(|edge| edge.kind == EdgeKind::Case) {
            let branch = flow.blocks[block].branch_index.map(|branch_index| module.get_instruction(branch_index));
            case_values.extend(branch.into_iter().flat_map(|branch| module.collect_operands(branch)).filter_map(
                |operand| match operand.value {
                    OperandValue::Number(number) => Some((operand.word_offset + operand.word_count, number)),
                    _ => None,
                },
            ));
        }
        let format_case_value = |word_offset: u16| {
            Some(
                case_values[case_values.binary_search_by_key(&word_offset.into(), |(end, _)| *end).ok()?]
                    .1
                    .format_shortest(),
            )
        };
        // Branches come first, so that they are drawn to the left of the merge instruction's edges.
        let mut outgoing = edges.get_outgoing(block).to_vec();
        outgoing.sort_by_key(|edge| {
            (
                !edge.kind.is_branch(),
                if edge.kind == EdgeKind::Case { edge.target } else { BlockIndex::ZERO },
                edge.kind == EdgeKind::Merge,
            )
        });
        for parallel_edges in outgoing.chunk_by(|left, right| (left.kind, left.target) == (right.kind, right.target)) {
            let label = match parallel_edges[0].kind {
                EdgeKind::True => "true".into(),
                EdgeKind::False => "false".into(),
                EdgeKind::Default => "default".into(),
                EdgeKind::Case => {
                    let labels = parallel_edges
                        .iter()
                        .take(limits::MAX_EDGE_CASE_VALUES)
                        .filter_map(|edge| format_case_value(edge.word_offset));
                    Vec::from_iter(
                        labels.chain((parallel_edges.len() > limits::MAX_EDGE_CASE_VALUES).then(|| "…".into())),
                    )
                    .join(", ")
                }
                _ => String::new(),
            };
            graph.edges.push(Edge {
                from: nodes[block],
                to: nodes[parallel_edges[0].target],
                kind: parallel_edges[0].kind,
                label,
            });
        }
    }
    graph
}
