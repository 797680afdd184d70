//! The result of a search, as edges between instructions.

use std::ops::Range;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::dependence::{DependenceGraph, Endpoint, get_instruction_node};
use super::direction::Direction;
use super::grouping::group_by_key;
use super::search::SearchResult;
use crate::module::InstructionIndex;

/// The instruction at the index `neighbor` is a source or a use of the one at the index `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataEdge {
    pub origin: InstructionIndex,
    pub direction: Direction,
    pub neighbor: InstructionIndex,
}

/// Everything that the root depends on, or that depends on it.
#[derive(Debug, Default)]
pub struct Slice {
    /// The edges in breadth-first order from the root.
    pub edges: Vec<DataEdge>,
    /// The range in `edges` of each instruction of the slice.
    edge_ranges: HashMap<InstructionIndex, Range<usize>>,
    /// The sorted endpoints. Inputs and outputs that only control dependence reaches are in `control_endpoints`.
    pub endpoints: Vec<Endpoint>,
    pub control_endpoints: Vec<Endpoint>,
    /// Whether edges exceeded the work limit. Each instruction then keeps at least one, which connects it to the root.
    pub has_omitted_edges: bool,
}

impl Slice {
    /// Contracts the virtual nodes of `reached`. That can give a quadratic number of edges, as between the loads and
    /// the conditional stores of one variable.
    pub(super) fn new(graph: &DependenceGraph, reached: &SearchResult, direction: Direction) -> Self {
        let get_instruction_index = |state: usize| graph.get_instruction_index(reached.get_node(state));
        let instruction_states = (0..reached.state_count()).filter(|state| get_instruction_index(*state).is_some());
        let mut states = HashMap::<_, _>::from_iter(group_by_key(instruction_states, |state| reached.get_node(*state)));
        let (mut slice, mut budget) = (Self::default(), Budget::new(reached.state_count()));
        // A state is visited in this round if it has the current stamp. Without budget, the stamp stays the same.
        let (mut stamps, mut stamp) = (vec![0; reached.state_count()], 0);
        let (mut origin, mut next_edge) = (InstructionIndex::new(reached.get_node(0) as usize), 0);
        loop {
            if let Some(mut pending) = states.remove(&get_instruction_node(origin)) {
                stamp += u32::from(!slice.has_omitted_edges);
                let mut neighbors = Vec::new();
                while let Some(state) = pending.pop() {
                    for successor in reached.get_successors(state) {
                        match get_instruction_index(successor) {
                            Some(instruction_index) => {
                                neighbors.extend((instruction_index != origin).then_some(instruction_index))
                            }
                            None if std::mem::replace(&mut stamps[successor], stamp) != stamp => {
                                pending.push(successor)
                            }
                            None => {}
                        }
                        slice.has_omitted_edges |= budget.consume(1).is_none();
                    }
                }
                neighbors.sort_unstable();
                neighbors.dedup();
                slice.edge_ranges.insert(origin, slice.edges.len()..slice.edges.len() + neighbors.len());
                slice.edges.extend(neighbors.into_iter().map(|neighbor| DataEdge { origin, direction, neighbor }));
            }
            let Some(edge) = slice.edges.get(next_edge) else { return slice };
            (origin, next_edge) = (edge.neighbor, next_edge + 1);
        }
    }

    /// Returns the edges whose origin is `instruction_index`, or `None` if that instruction is not in the slice.
    pub fn get_edges(&self, instruction_index: InstructionIndex) -> Option<&[DataEdge]> {
        Some(&self.edges[self.edge_ranges.get(&instruction_index)?.clone()])
    }

    /// Returns the indices of the instructions in the slice, in no particular order.
    pub fn get_instruction_indices(&self) -> impl Iterator<Item = InstructionIndex> {
        self.edge_ranges.keys().copied()
    }
}
