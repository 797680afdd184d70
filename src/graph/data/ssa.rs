//! Connects each read of a per-invocation variable to the writes that reach it, by putting memory in SSA form.

use hashbrown::HashMap;
use rspirv::spirv::{Op, StorageClass};

use super::budget::Budget;
use super::builder::Builder;
use super::dependence::{Endpoint, Node, Transfer};
use super::frontiers::compute_frontiers;
use super::grouping::group_by_key;
use super::memory::{AccessKind, MemoryAccess, Object, ObjectKind};
use super::selection::Selection;
use crate::analysis::{ControlFlow, Dominators, Edges};
use crate::module::{BlockIndex, IndexRange};

/// Block `i` of a function is vertex `i + 1`. A virtual exit, which every return leads to, is the last vertex.
const ENTRY: usize = 0;

struct FlowGraph {
    successors: Vec<Vec<usize>>,
    dominators: Dominators<usize>,
}

/// An access with its vertex.
type LocatedAccess = (usize, MemoryAccess);

/// The phis and accesses of one vertex. Variables are identified by their index in the function.
#[derive(Clone, Default)]
struct Vertex {
    phis: Vec<(usize, Node)>,
    accesses: Vec<(usize, MemoryAccess)>,
    /// The children in the dominator tree.
    children: Vec<usize>,
}

impl Builder<'_> {
    pub fn connect_memory(&mut self) {
        for object in 0..self.memory.objects.len() as u32 {
            self.memory.get_object_mut(object).parent = self.memory.find_alias_set(object);
        }
        self.add_memory_endpoints();
        // The contents of a variable that is never written follow its pointers, so a graph shows the access chains.
        let is_constant =
            |object: &Object| object.kind == ObjectKind::Global && !object.is_written && !object.is_aliased;
        let follows_pointers = |object: &Object| is_constant(object) && object.class != StorageClass::Private as u32;
        for (object, user) in std::mem::take(&mut self.memory.global_uses) {
            if follows_pointers(self.memory.get_object(object)) {
                self.graph.add_edge(self.memory.get_object(object).node, user, Transfer::COMBINE);
            }
        }
        let (mut ordered, mut unordered) = (vec![Vec::new(); self.functions.len()], Vec::new());
        for access in &self.memory.accesses {
            let object = self.memory.get_object(access.object);
            match self.find_function(access.instruction_index) {
                _ if follows_pointers(object) => {}
                _ if is_constant(object) => self.graph.add_edge(object.node, access.node, access.get_transfer()),
                _ if object.is_flow_insensitive => unordered.push(*access),
                // The state of a pointer parameter with pointer arithmetic stands for a whole array of pointees.
                Some(function) if object.kind == ObjectKind::Parameter && object.is_unbounded => {
                    ordered[function].push(access.weaken());
                }
                Some(function) => ordered[function].push(*access),
                None => {}
            }
        }
        let (mut ssa_budget, mut control_budget) = (Budget::new(0), Budget::new(0));
        for (function, mut accesses) in ordered.into_iter().enumerate() {
            let range = self.functions[function].range.clone();
            let flow = self.analysis.logical_layout().get_section(range.start).get_control_flow(self.module);
            let edges = Edges::new(self.module, flow);
            control_budget.extend(range.length());
            self.connect_control(function, flow, &edges, &mut control_budget);

            accesses.sort_by_key(|access| (access.instruction_index, access.kind != AccessKind::Read));
            let locate_access = |access: MemoryAccess| {
                (flow.find_block_index(access.instruction_index).map_or(ENTRY, |block| block.get() + 1), access)
            };
            let mut accesses = Vec::from_iter(accesses.into_iter().map(locate_access));
            for (object, initial_state, node) in std::mem::take(&mut self.functions[function].memory_ports) {
                let (kind, path) = (AccessKind::Read, Selection::WHOLE);
                let read = MemoryAccess {
                    instruction_index: range.end - 1,
                    node,
                    kind,
                    object,
                    initial_state,
                    path,
                    is_typed: true,
                };
                if self.memory.get_object(object).is_flow_insensitive {
                    unordered.push(read);
                } else {
                    accesses.push((flow.blocks.len() + 1, read));
                }
            }
            ssa_budget.extend(range.length());
            if !accesses.is_empty() {
                let graph = self.build_flow_graph(flow, &edges);
                self.connect_ordered(accesses, &graph, &mut ssa_budget);
            }
        }
        self.connect_alias_sets(unordered);
    }

    fn build_flow_graph(&self, flow: &ControlFlow, edges: &Edges) -> FlowGraph {
        let (exit, mut successors) = (flow.blocks.len() + 1, vec![vec![ENTRY + 1]]);
        for (block_index, block) in flow.blocks.iter().enumerate() {
            let returns = matches!(self.get_terminator(block).op(), Op::Return | Op::ReturnValue);
            successors.push(
                edges
                    .get_successors(BlockIndex::new(block_index))
                    .map(|target| target.get() + 1)
                    .chain(returns.then_some(exit))
                    .collect(),
            );
        }
        successors.push(Vec::new());
        let dominators = Dominators::<usize>::new(successors.len(), |vertex| successors[vertex].iter().copied());
        FlowGraph { successors, dominators }
    }

    /// Connects the flow-sensitive `accesses` of one function, which must be in module order.
    fn connect_ordered(&mut self, accesses: Vec<LocatedAccess>, graph: &FlowGraph, budget: &mut Budget) {
        let vertex_count = graph.successors.len();
        let frontiers = compute_frontiers(&graph.dominators, vertex_count, budget);
        let (mut vertices, mut states, mut variables) =
            (vec![Vertex::default(); vertex_count], Vec::new(), HashMap::new());
        let mut last_phis = vec![Node::MAX; vertex_count];
        for (initial_state, variable_accesses) in group_by_key(&accesses, |(_, access)| access.initial_state) {
            let writes = variable_accesses
                .iter()
                .filter(|(_, access)| access.kind != AccessKind::Read)
                .map(|(vertex, _)| *vertex);
            let mut has_no_phi =
                |vertex: usize| std::mem::replace(&mut last_phis[vertex], initial_state) != initial_state;
            let phis = match &frontiers {
                _ if is_block_local(&variable_accesses) => Some(Vec::new()),
                Some(frontiers) => place_phis(writes.collect(), frontiers, &graph.dominators, &mut has_no_phi, budget),
                None => None,
            };
            let Some(phis) = phis else {
                let variable_accesses = Vec::from_iter(variable_accesses.into_iter().map(|(_, access)| *access));
                for state in self.connect_unordered(&variable_accesses, false) {
                    self.graph.add_boundary(state, Endpoint::Approximation);
                }
                continue;
            };
            phis.into_iter().for_each(|vertex| vertices[vertex].phis.push((states.len(), self.graph.add_node())));
            variables.insert(initial_state, states.len());
            states.push(initial_state);
        }
        let mut unreachable = Vec::new();
        for (vertex, access) in accesses {
            let Some(&variable) = variables.get(&access.initial_state) else { continue };
            let access_list =
                if graph.dominators.is_reachable(vertex) { &mut vertices[vertex].accesses } else { &mut unreachable };
            access_list.push((variable, access));
        }
        for &vertex in &graph.dominators.reverse_postorder {
            graph
                .dominators
                .get_immediate_dominator(vertex)
                .into_iter()
                .for_each(|parent| vertices[parent].children.push(vertex));
        }
        self.rename_variables(&vertices, graph, &mut states);
        // Unreachable code is connected in module order, and hides no earlier write.
        for (variable, access) in unreachable {
            states[variable] = self.connect_access(states[variable], &access.weaken());
        }
    }

    /// Walks the dominator tree. `states` has the current state of each variable, and is restored afterwards.
    fn rename_variables(&mut self, vertices: &[Vertex], graph: &FlowGraph, states: &mut [Node]) {
        enum Task {
            Visit(usize),
            Restore(usize, Node),
        }
        let mut tasks = vec![Task::Visit(ENTRY)];
        while let Some(task) = tasks.pop() {
            let vertex = match task {
                Task::Visit(vertex) => vertex,
                Task::Restore(variable, state) => {
                    states[variable] = state;
                    continue;
                }
            };
            for &(variable, phi) in &vertices[vertex].phis {
                tasks.push(Task::Restore(variable, std::mem::replace(&mut states[variable], phi)));
            }
            for (variable, access) in &vertices[vertex].accesses {
                tasks.push(Task::Restore(*variable, states[*variable]));
                states[*variable] = self.connect_access(states[*variable], access);
            }
            let mut successors = graph.successors[vertex].clone();
            successors.sort_unstable();
            successors.dedup();
            for phis in successors.into_iter().map(|successor| &vertices[successor].phis) {
                phis.iter().for_each(|(variable, phi)| self.graph.add_edge(states[*variable], *phi, Transfer::COPY));
            }
            tasks.extend(vertices[vertex].children.iter().map(|child| Task::Visit(*child)));
        }
    }

    /// Returns the state of the variable after `access`, given its `state` before.
    fn connect_access(&mut self, state: Node, access: &MemoryAccess) -> Node {
        if access.kind == AccessKind::Read {
            self.graph.add_edge(state, access.node, access.get_transfer());
            return state;
        }
        let (next, overwrites) = (self.graph.add_node(), access.kind == AccessKind::Overwrite);
        self.graph.add_edge(access.node, next, access.get_transfer());
        match access.path {
            Selection::WHOLE if overwrites => {}
            path => self.graph.add_edge(state, next, if overwrites { Transfer::Except(path) } else { Transfer::COPY }),
        }
        next
    }
}

/// Whether each read follows a store of the whole variable in the same block, as for most temporaries.
fn is_block_local(accesses: &[&LocatedAccess]) -> bool {
    accesses.chunk_by(|left, right| left.0 == right.0).all(|block| {
        let is_whole_store =
            |access: &MemoryAccess| access.kind == AccessKind::Overwrite && access.path == Selection::WHOLE;
        block
            .iter()
            .take_while(|(_, access)| !is_whole_store(access))
            .all(|(_, access)| access.kind != AccessKind::Read)
    })
}

/// Returns the iterated dominance frontier of the vertices in `pending`, or `None` if its phis exceed `budget`.
fn place_phis(
    mut pending: Vec<usize>,
    frontiers: &[Vec<usize>],
    dominators: &Dominators<usize>,
    has_no_phi: &mut impl FnMut(usize) -> bool,
    budget: &mut Budget,
) -> Option<Vec<usize>> {
    let mut phis = Vec::new();
    pending.dedup();
    while let Some(vertex) = pending.pop() {
        budget.consume(frontiers[vertex].len())?;
        for &join in frontiers[vertex].iter().filter(|join| has_no_phi(**join)) {
            budget.consume(dominators.get_predecessors(join).len())?;
            phis.push(join);
            pending.push(join);
        }
    }
    Some(phis)
}
