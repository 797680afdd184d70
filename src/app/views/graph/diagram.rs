//! Builds the graph that a query describes.

use std::sync::Arc;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use crate::app::project::Document;
use crate::graph::{DataEdge, DataFlow, Direction, Graph, Trace, build_call_graph, build_control_flow_graph};
use crate::limits;
use crate::module::{Id, InstructionIndex};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphQuery {
    ControlFlow {
        function_start: InstructionIndex,
    },
    /// The calls from `root`, or of all functions.
    Calls {
        root: Option<Id>,
    },
    /// The instructions within `step_count` steps of the root, up to about `max_nodes`, and then `expansions`.
    DataFlow {
        root_index: InstructionIndex,
        step_count: usize,
        max_nodes: usize,
        expansions: Vec<DataExpansion>,
    },
}

/// Adds one batch of instructions to a data-flow graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DataExpansion {
    /// The sources or uses of one instruction.
    Neighbors { instruction_index: InstructionIndex, direction: Direction },
    /// The direct and indirect sources of the root.
    Sources,
}

pub struct Diagram {
    pub graph: Graph,
    /// Only a data-flow graph has this.
    pub traced: Option<TracedNodes>,
}

/// A trace, and the part of it that is shown.
pub struct TracedNodes {
    pub trace: Arc<Trace>,
    data_flow: std::rc::Rc<DataFlow>,
    shown_edges: Vec<DataEdge>,
    pub shown_indices: HashSet<InstructionIndex>,
}

impl Diagram {
    pub fn new(document: &Document, query: &GraphQuery) -> Self {
        let analysis = &document.analysis;
        match *query {
            GraphQuery::ControlFlow { function_start } => Self {
                graph: build_control_flow_graph(
                    analysis.module(),
                    analysis.logical_layout().get_section(function_start),
                ),
                traced: None,
            },
            GraphQuery::Calls { root } => Self { graph: build_call_graph(analysis, root), traced: None },
            GraphQuery::DataFlow { root_index, step_count, max_nodes, ref expansions } => {
                let data_flow = document.get_or_compute(|| DataFlow::new(analysis.clone()));
                let trace = data_flow.compute_trace(root_index);
                let initial_edges = trace.select_edges(step_count, max_nodes);
                let mut traced =
                    TracedNodes { trace, data_flow, shown_edges: Vec::new(), shown_indices: [root_index].into() };
                traced.show_edges(initial_edges);
                expansions.iter().for_each(|expansion| traced.show_edges(traced.list_added_edges(*expansion)));
                Self { graph: traced.trace.build_graph(&traced.shown_edges), traced: Some(traced) }
            }
        }
    }
}

impl TracedNodes {
    fn show_edges(&mut self, edges: Vec<DataEdge>) {
        self.shown_indices.extend(edges.iter().map(|edge| edge.neighbor));
        self.shown_edges.extend(edges);
    }

    pub fn list_added_edges(&self, expansion: DataExpansion) -> Vec<DataEdge> {
        match expansion {
            DataExpansion::Neighbors { instruction_index, direction } => {
                let neighbors = self.find_hidden_neighbors(instruction_index, direction, || {
                    Some(self.data_flow.find_neighbors(instruction_index, direction))
                });
                let neighbors = neighbors.into_iter().flatten().take(limits::MAX_EXPANDED_NEIGHBORS);
                neighbors.map(|neighbor| DataEdge { origin: instruction_index, direction, neighbor }).collect()
            }
            DataExpansion::Sources => {
                let mut seen = self.shown_indices.clone();
                let hidden =
                    self.trace.get_slice(Direction::Sources).edges.iter().filter(|edge| seen.insert(edge.neighbor));
                hidden.take(limits::MAX_TRACED_VALUES).copied().collect()
            }
        }
    }

    /// Counts the sources or uses of an instruction that are not shown, unless finding them would take long.
    pub fn count_hidden_neighbors(&self, instruction_index: InstructionIndex, direction: Direction) -> Option<usize> {
        const MAX_STEPS: usize = 1_000;
        let search = || self.data_flow.try_find_neighbors(instruction_index, direction, MAX_STEPS);
        self.find_hidden_neighbors(instruction_index, direction, search).map(|neighbors| neighbors.len())
    }

    /// An instruction that the trace reached has neighbors only for the traced members and calls. Any other has
    /// those that `search` finds.
    fn find_hidden_neighbors(
        &self,
        instruction_index: InstructionIndex,
        direction: Direction,
        search: impl FnOnce() -> Option<Vec<InstructionIndex>>,
    ) -> Option<Vec<InstructionIndex>> {
        let traced_edges = self.trace.get_slice(direction).get_edges(instruction_index);
        let mut neighbors =
            traced_edges.map(|edges| edges.iter().map(|edge| edge.neighbor).collect()).or_else(search)?;
        neighbors.retain(|neighbor| !self.shown_indices.contains(neighbor));
        Some(neighbors)
    }
}
