//! Data-flow queries.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::HashSet;
use rspirv::spirv::Op;

use super::budget::Budget;
use super::dependence::{DependenceGraph, Endpoint, Node, get_instruction_node};
use super::direction::Direction;
use super::passes::{Dependences, build_dependences};
use super::search::{Query, SearchResult, SearchScope};
use super::selection::Selection;
use super::slice::Slice;
use super::trace::Trace;
use crate::analysis::{Analysis, Type};
use crate::module::InstructionIndex;

/// Whether the instruction at `instruction_index` has sources or uses. A type or a label, for example, has none.
pub fn has_data_flow(analysis: &Analysis, instruction_index: InstructionIndex) -> bool {
    let instruction = analysis.module().get_instruction(instruction_index);
    let is_in_function = || analysis.logical_layout().get_section(instruction_index).function_id().is_some();
    !analysis.module().is_debug(instruction)
        && !matches!(
            instruction.op(),
            Op::Function | Op::Label | Op::Branch | Op::SelectionMerge | Op::LoopMerge | Op::FunctionEnd
        )
        && (instruction.result_type().is_some() || is_in_function())
}

/// Answers data-flow queries for one module. The first query builds the dependence graph.
pub struct DataFlow {
    analysis: Arc<Analysis>,
    dependences: OnceLock<Dependences>,
    last_trace: Mutex<Option<Arc<Trace>>>,
}

const _: () = {
    const fn assert_send_sync<T: Send + Sync>() {}
    assert_send_sync::<DataFlow>();
};

impl fmt::Debug for DataFlow {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("DataFlow").finish_non_exhaustive()
    }
}

impl DataFlow {
    pub fn new(analysis: Arc<Analysis>) -> Self {
        Self { analysis, dependences: OnceLock::new(), last_trace: Mutex::new(None) }
    }

    /// Returns the sorted indices of the direct sources or uses of the instruction at `instruction_index`, for any member
    /// of its value and any call of its function.
    pub fn find_neighbors(&self, instruction_index: InstructionIndex, direction: Direction) -> Vec<InstructionIndex> {
        let query = self.build_query(instruction_index, direction, SearchScope::Neighbors);
        query.list_neighbors(&query.run())
    }

    /// Like `find_neighbors`, but returns `None` if the search takes more than `max_steps`.
    pub fn try_find_neighbors(
        &self,
        instruction_index: InstructionIndex,
        direction: Direction,
        max_steps: usize,
    ) -> Option<Vec<InstructionIndex>> {
        let query = self.build_query(instruction_index, direction, SearchScope::Neighbors);
        Some(query.list_neighbors(&query.try_run(Budget(max_steps))?))
    }

    /// Returns, for each instruction, whether it is in the backward or forward slice of the one at `instruction_index`.
    /// A slice includes its root and the calls that the data passes through.
    pub fn compute_slice_mask(&self, instruction_index: InstructionIndex) -> Vec<bool> {
        let mut is_in_slice = vec![false; self.analysis.module().len()];
        for direction in Direction::ALL {
            let query = self.build_query(instruction_index, direction, SearchScope::Data);
            let (graph, reached) = (query.graph, query.run());
            let is_reached = reached.mark_nodes(graph.node_count());
            is_in_slice.iter_mut().zip(&is_reached).for_each(|(is_in_slice, is_reached)| *is_in_slice |= is_reached);
            graph.call_nodes.iter().for_each(|(call, _, node)| is_in_slice[*call] |= is_reached[*node as usize]);
        }
        is_in_slice
    }

    /// Returns both slices of the instruction at the index `root`. The last trace is cached.
    pub fn compute_trace(&self, root: InstructionIndex) -> Arc<Trace> {
        let mut last_trace = self.last_trace.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(trace) = last_trace.clone().filter(|trace| trace.root == root) {
            return trace;
        }
        let slices = [self.compute_slice(root, Direction::Sources), self.compute_slice(root, Direction::Uses)];
        last_trace.insert(Arc::new(Trace { root, slices })).clone()
    }

    fn compute_slice(&self, root: InstructionIndex, direction: Direction) -> Slice {
        let query = self.build_query(root, direction, SearchScope::Data);
        let (data_result, control_result) = query.run_with_control();
        let mut slice = Slice::new(query.graph, &data_result, direction);
        let data_endpoints = Self::find_endpoints(query.graph, &data_result, direction);
        let mut endpoints = Self::find_endpoints(query.graph, &control_result, direction);
        endpoints.retain(|endpoint| data_endpoints.binary_search(endpoint).is_err());
        (slice.control_endpoints, slice.endpoints) =
            endpoints.into_iter().partition(|endpoint| matches!(endpoint, Endpoint::Input(_) | Endpoint::Output(_)));
        slice.endpoints.extend(data_endpoints);
        slice.endpoints.sort_unstable();
        slice
    }

    /// Returns the endpoints of the nodes in `reached`, sorted and without duplicates.
    fn find_endpoints(graph: &DependenceGraph, reached: &SearchResult, direction: Direction) -> Vec<Endpoint> {
        let (is_reached, root) = (reached.mark_nodes(graph.node_count()), reached.get_node(0));
        // A selected variable stands for its stores, and is not a read of its initial value.
        let is_reported = |&&(node, endpoint_direction, endpoint): &&(Node, Direction, Endpoint)| {
            endpoint_direction == direction
                && is_reached[node as usize]
                && !(node == root && matches!(endpoint, Endpoint::Uninitialized(_)))
        };
        let mut endpoints = Vec::from_iter(graph.endpoints.iter().filter(is_reported).map(|(.., endpoint)| *endpoint));
        endpoints.extend(reached.is_approximate.then_some(Endpoint::Approximation));
        endpoints.sort_unstable();
        endpoints.dedup();
        endpoints
    }

    fn build_query(&self, root: InstructionIndex, direction: Direction, scope: SearchScope) -> Query<'_> {
        let Dependences { graph, memory, selections } =
            self.dependences.get_or_init(|| build_dependences(&self.analysis));
        let module = self.analysis.module();
        let instruction = module.get_instruction(root);
        // A pointer stands for the accesses to its target, and a call without a result for its effects.
        let mut seeds = instruction.result_id().map_or_default(|id| {
            memory.find_accesses(id, direction, &mut selections.lock().unwrap_or_else(PoisonError::into_inner))
        });
        let variable = if instruction.op() == Op::Store { instruction.get_id(1) } else { instruction.result_id() };
        let spilled = variable.and_then(|id| memory.spilled_pointers.get(&id)).copied();
        let pointers = instruction.result_id().into_iter().chain(spilled).filter(|_| direction == Direction::Sources);
        seeds.extend(pointers.filter_map(|id| memory.get_input_contents(id)));
        if let (Op::FunctionCall, &[result_type, _, callee, ..]) = (instruction.op(), instruction.operand_ids())
            && Type::from_id(module, result_type) == Some(Type::Void)
            && direction == Direction::Uses
            && scope != SearchScope::Neighbors
        {
            let outputs = graph
                .call_nodes
                .iter()
                .filter(|(call, call_direction, _)| (*call, *call_direction) == (root, direction));
            seeds.extend(outputs.map(|(.., node)| (*node, Selection::WHOLE)));
            let callees = HashSet::<_>::from_iter(self.analysis.call_graph().find_reachable_functions(callee));
            let writes = memory.get_shared_writes().filter(|access| {
                let function = self.analysis.logical_layout().get_section(access.instruction_index).function_id();
                function.is_some_and(|id| callees.contains(&id))
            });
            seeds.extend(writes.map(|access| (access.node, Selection::WHOLE)));
        }
        Query { graph, module, selections, root: get_instruction_node(root), seeds, direction, scope }
    }
}
