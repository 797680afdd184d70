//! The two slices of an instruction, and the part of them that a graph shows.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};

use super::direction::Direction;
use super::slice::{DataEdge, Slice};
use crate::analysis::EdgeKind;
use crate::graph::model::{Edge, Graph};
use crate::limits;
use crate::module::InstructionIndex;

/// The backward and the forward slice of one instruction.
#[derive(Debug)]
pub struct Trace {
    pub root: InstructionIndex,
    /// The slices, indexed by direction.
    pub(super) slices: [Slice; 2],
}

impl Trace {
    pub fn get_slice(&self, direction: Direction) -> &Slice {
        &self.slices[direction as usize]
    }

    /// Returns the edges that lead to the instructions within `step_count` steps of the root. Instructions are expanded
    /// while the graph stays within `max_nodes`, but the root always shows up to one batch of its neighbors.
    pub fn select_edges(&self, step_count: usize, max_nodes: usize) -> Vec<DataEdge> {
        let (mut selected, mut seen) =
            (Vec::new(), HashSet::<_>::from_iter(Direction::ALL.map(|direction| (self.root, direction))));
        let mut pending = VecDeque::from(Direction::ALL.map(|direction| (self.root, direction, 0)));
        while let Some((instruction_index, direction, step)) =
            pending.pop_front().filter(|(.., step)| *step < step_count)
        {
            let edges = self.get_slice(direction).get_edges(instruction_index).unwrap_or_default();
            if step == 0 || selected.len() + edges.len() <= max_nodes {
                for edge in edges.iter().take(max_nodes.max(limits::MAX_EXPANDED_NEIGHBORS)) {
                    if seen.insert((edge.neighbor, direction)) {
                        selected.push(*edge);
                        pending.push_back((edge.neighbor, direction, step + 1));
                    }
                }
            }
        }
        selected
    }

    /// Builds the graph of the root and the ends of `visible_edges`, with those and all traced edges between them.
    pub fn build_graph(&self, visible_edges: &[DataEdge]) -> Graph {
        let mut instruction_indices = Vec::from_iter(visible_edges.iter().map(|edge| edge.neighbor).chain([self.root]));
        instruction_indices.sort_unstable();
        instruction_indices.dedup();
        let vertices = HashMap::<InstructionIndex, usize>::from_iter(instruction_indices.iter().copied().zip(0..));
        let traced = instruction_indices
            .iter()
            .flat_map(|instruction_index| self.slices.iter().filter_map(|slice| slice.get_edges(*instruction_index)));
        let mut sources = vec![Vec::new(); instruction_indices.len()];
        for edge in traced.flatten().chain(visible_edges) {
            if let Some((&origin, &neighbor)) = vertices.get(&edge.origin).zip(vertices.get(&edge.neighbor)) {
                let (source, user) =
                    if edge.direction == Direction::Sources { (neighbor, origin) } else { (origin, neighbor) };
                sources[user].push(source);
            }
        }
        for source_list in &mut sources {
            source_list.sort_unstable();
            source_list.dedup();
        }
        let order = sort_topologically(&sources);
        let mut nodes = vec![0; order.len()];
        order.iter().enumerate().for_each(|(node, vertex)| nodes[*vertex] = node);
        let mut pairs = Vec::from_iter(
            order.iter().flat_map(|user| sources[*user].iter().map(|source| (nodes[*source], nodes[*user]))),
        );
        pairs.sort_unstable();
        let mut graph = Graph::from_instructions(order.iter().map(|vertex| instruction_indices[*vertex]));
        graph.edges.extend(pairs.into_iter().map(|(from, to)| Edge {
            from,
            to,
            kind: EdgeKind::Unconditional,
            label: String::new(),
        }));
        graph
    }
}

/// Puts each node after its `sources`, except on cycles. Module order alone would put a callee after its result.
fn sort_topologically(sources: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_visited) = (Vec::new(), vec![false; sources.len()]);
    // From the last node, a loop is entered at its end, so that its back edge is the one that closes the cycle.
    for start in (0..sources.len()).rev() {
        let mut path = Vec::from_iter((!is_visited[start]).then(|| (start, sources[start].iter())));
        while let Some((node, remaining_sources)) = path.last_mut() {
            is_visited[*node] = true;
            match remaining_sources.find(|source| !is_visited[**source]) {
                Some(&source) => path.push((source, sources[source].iter())),
                None => order.extend(path.pop().map(|(node, _)| node)),
            }
        }
    }
    order
}
