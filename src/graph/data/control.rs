//! Control dependence: the branches that decide whether a write, return or call executes, or what a phi selects.

use rspirv::spirv::Op;

use super::budget::Budget;
use super::builder::Builder;
use super::dependence::{Endpoint, Transfer, get_instruction_node};
use super::frontiers::compute_frontiers;
use super::memory::{AccessKind, ObjectKind};
use crate::analysis::{Block, ControlFlow, Dominators, Edges};
use crate::module::{BlockIndex, IndexRange, Instruction, InstructionIndex};

impl<'a> Builder<'a> {
    pub fn get_terminator(&self, block: &Block) -> Instruction<'a> {
        let last = self.module.iter_range(block.range.clone()).rfind(|instruction| !self.module.is_debug(*instruction));
        last.unwrap_or(self.module.get_instruction(block.range.start))
    }

    /// The node of a block's `OpLabel` stands for the conditions under which the block executes.
    pub fn connect_control(&mut self, function: usize, flow: &ControlFlow, edges: &Edges, budget: &mut Budget) {
        // The reversed graph: vertex 0 is a virtual exit, and block `i` is vertex `i + 1`.
        let mut predecessors = vec![Vec::new(); flow.blocks.len() + 1];
        let block_indices = BlockIndex::ZERO..BlockIndex::new(flow.blocks.len());
        for block in block_indices.iter() {
            let targets = edges.get_successors(block).map(|target| target.get() + 1);
            let exit = edges.get_successors(block).next().is_none().then_some(0);
            targets.chain(exit).for_each(|vertex| predecessors[vertex].push(block.get() + 1));
        }
        connect_infinite_loops(&mut predecessors);
        let post_dominators =
            Dominators::<usize>::new(predecessors.len(), |vertex| predecessors[vertex].iter().copied());
        let frontiers = compute_frontiers(&post_dominators, predecessors.len(), budget);
        let terminators =
            Vec::from_iter(flow.blocks.iter().map(|block| get_instruction_node(self.get_terminator(block).index)));
        let mut entry = self.functions[function].control_port;
        if frontiers.is_none() {
            let (port, all_branches) = (entry, self.graph.add_node());
            entry = all_branches;
            let is_conditional = |block: &BlockIndex| edges.get_successors(*block).nth(1).is_some();
            for source in block_indices.iter().filter(is_conditional).map(|block| terminators[block]).chain([port]) {
                self.graph.add_edge(source, all_branches, Transfer::Control);
            }
            self.graph.add_boundary(all_branches, Endpoint::Approximation);
        }
        for (block_index, block) in flow.blocks.iter().enumerate() {
            let label = get_instruction_node(block.range.start);
            let branches = frontiers
                .iter()
                .flat_map(|frontiers| &frontiers[block_index + 1])
                .map(|vertex| terminators[vertex - 1]);
            branches.chain([entry]).for_each(|source| self.graph.add_edge(source, label, Transfer::Control));
            self.graph.add_edge(label, terminators[block_index], Transfer::Control);
            let mut incoming = None;
            for phi in self.module.iter_range(block.range.clone()).filter(|instruction| instruction.op() == Op::Phi) {
                let incoming = *incoming.get_or_insert_with(|| {
                    let node = self.graph.add_node();
                    let branches = predecessors[block_index + 1].iter().map(|vertex| terminators[vertex - 1]);
                    branches.for_each(|branch| self.graph.add_edge(branch, node, Transfer::Control));
                    node
                });
                self.graph.add_edge(incoming, get_instruction_node(phi.index), Transfer::Control);
            }
        }
    }

    /// Makes writes and calls depend on the conditions of their blocks, and makes writes effects of their function.
    pub fn connect_effects(&mut self) {
        let (module, logical_layout) = (self.module, self.analysis.logical_layout());
        let find_label = |instruction_index: InstructionIndex| {
            let flow = logical_layout.get_section(instruction_index).get_control_flow(module);
            Some(get_instruction_node(flow.find_containing_block(instruction_index)?.range.start))
        };
        for access in &self.memory.accesses {
            if access.kind != AccessKind::Read
                && access.node == get_instruction_node(access.instruction_index)
                && let Some(label) = find_label(access.instruction_index)
            {
                self.graph.add_edge(label, access.node, Transfer::Control);
                if self.memory.get_object(access.object).kind != ObjectKind::Local
                    && let Some(function) = self.get_function(access.instruction_index)
                {
                    self.graph.add_edge(access.node, function.effects_port, Transfer::COMBINE);
                }
            }
        }
        for call in &self.calls {
            if let Some(label) = find_label(call.instruction_index) {
                let port = self.functions[call.callee].control_port;
                self.graph.add_edge(label, port, Transfer::Call(call.instruction_index));
            }
        }
    }
}

/// Adds an exit to each loop that has none, since a block that reaches no exit has no post-dominators.
fn connect_infinite_loops(predecessors: &mut [Vec<usize>]) {
    let mut reaches_exit = vec![false; predecessors.len()];
    for start in [0].into_iter().chain((1..predecessors.len()).rev()) {
        if start != 0 && !reaches_exit[start] {
            predecessors[0].push(start);
        }
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut reaches_exit[vertex], true) {
                pending.extend(&predecessors[vertex]);
            }
        }
    }
}
