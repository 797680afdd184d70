//! The call graph.

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::model::{Edge, Graph};
use crate::analysis::{Analysis, Dominators, EdgeKind};
use crate::module::Id;

/// Builds the graph of the functions that are reachable from `root`, or of all functions if `root` is `None`.
pub fn build_call_graph(analysis: &Analysis, root: Option<Id>) -> Graph {
    let functions = Vec::from_iter(analysis.functions());
    // Vertex 0 is a virtual root, and function `i` is vertex `i + 1`.
    let vertices = HashMap::<Id, usize>::from_iter(
        functions.iter().enumerate().rev().map(|(function_index, (id, _))| (*id, function_index + 1)),
    );
    let mut callees =
        vec![root.map_or_else(|| (1..=functions.len()).collect(), |root| Vec::from_iter(vertices.get(&root).copied()))];
    callees.extend(functions.iter().map(|(_, section)| {
        let calls = analysis
            .module()
            .iter_range(section.range.clone())
            .filter(|instruction| instruction.op() == Op::FunctionCall);
        Vec::from_iter(calls.filter_map(|call| vertices.get(&call.get_id(3)?).copied()))
    }));
    let order =
        Dominators::<usize>::new(callees.len(), |caller| callees[caller].iter().rev().copied()).reverse_postorder;
    let nodes = HashMap::<usize, usize>::from_iter(order[1..].iter().copied().zip(0..));
    let mut graph = Graph::from_instructions(order[1..].iter().map(|vertex| functions[vertex - 1].1.range.start));
    for (from, caller) in order[1..].iter().enumerate() {
        let mut targets = Vec::from_iter(callees[*caller].iter().map(|callee| nodes[callee]));
        targets.sort_unstable();
        graph.edges.extend(targets.chunk_by(PartialEq::eq).map(|calls| {
            let label = if calls.len() > 1 { format!("×{}", calls.len()) } else { String::new() };
            Edge { from, to: calls[0], kind: EdgeKind::Unconditional, label }
        }));
    }
    graph
}
