//! A function's blocks, with the nesting depth and the order that spirv-dis gives them.

use std::ops::Range;

use rspirv::spirv::Op;

use super::branches::{Branch, EdgeKind, Merge, visit_labels};
use crate::module::{BlockIndex, Id, IndexRange, InstructionIndex, Module};

/// A basic block: an `OpLabel` and every instruction up to the next one or the `OpFunctionEnd`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The result ID of the `OpLabel`, or [`Id::NULL`] if it has none.
    pub label: Id,
    /// Instruction indices, starting at the `OpLabel`.
    pub range: Range<InstructionIndex>,
    /// The instruction index of the merge instruction that precedes the branch, or that ends a block with no branch.
    /// Debug instructions between them are skipped.
    pub merge_index: Option<InstructionIndex>,
    /// The instruction index of the last non-debug instruction, if that is a branch.
    pub branch_index: Option<InstructionIndex>,
    /// The nesting depth, which only [`ControlFlow`] sets. A branch or loop body is two levels deeper than its header,
    /// and a continue target one.
    pub depth: usize,
}

impl Block {
    /// Decodes the instruction at `merge_index`.
    pub fn get_merge(&self, module: &Module) -> Option<Merge> {
        Merge::from_instruction(module.get_instruction(self.merge_index?))
    }

    /// Decodes the instruction at `branch_index`.
    pub fn get_branch(&self, module: &Module) -> Option<Branch> {
        Branch::from_instruction(module.get_instruction(self.branch_index?))
    }
}

/// Splits the instructions in `function_range` into blocks, in module order.
/// The instructions before the first `OpLabel`, and the `OpFunctionEnd`, belong to no block.
pub fn split_blocks(module: &Module, function_range: Range<InstructionIndex>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for instruction in module.iter_range(function_range.clone()) {
        let end = instruction.index + 1;
        match (instruction.op(), blocks.last_mut()) {
            (Op::Label, _) => {
                let (label, range) = (instruction.result_id().unwrap_or_default(), instruction.index..end);
                blocks.push(Block { label, range, merge_index: None, branch_index: None, depth: 0 });
            }
            (Op::FunctionEnd, _) if end == function_range.end => {}
            (_, None) => {}
            (_, Some(block)) => block.range.end = end,
        }
    }
    for block in &mut blocks {
        let mut reversed =
            module.iter_range(block.range.clone()).rev().filter(|instruction| !module.is_debug(*instruction));
        let last = reversed.next();
        let branch = last.filter(|last| Branch::from_instruction(*last).is_some());
        let merge = if branch.is_some() { reversed.next() } else { last };
        block.branch_index = branch.map(|branch| branch.index);
        block.merge_index = merge.filter(|merge| Merge::from_instruction(*merge).is_some()).map(|merge| merge.index);
    }
    blocks
}

/// Returns the index in `blocks` of the block that `label` starts.
#[inline]
pub fn find_block(module: &Module, blocks: &[Block], label: Id) -> Option<BlockIndex> {
    let instruction_index = module.get_definition(label)?.index;
    blocks.binary_search_by_key(&instruction_index, |block| block.range.start).ok().map(BlockIndex::new)
}

/// The blocks of one function, with their nesting depths and structured order.
#[derive(Debug)]
pub struct ControlFlow {
    /// In module order.
    pub blocks: Vec<Block>,
    /// Block indices in reverse post-order, followed by the unreachable blocks.
    pub structured_order: Vec<BlockIndex>,
}

impl ControlFlow {
    /// `function_range` holds the instruction indices of one function.
    pub fn new(module: &Module, function_range: Range<InstructionIndex>) -> Self {
        let mut control_flow = Self { blocks: split_blocks(module, function_range), structured_order: Vec::new() };
        control_flow.compute_order_and_depths(module);
        control_flow
    }

    /// The indices of all blocks.
    pub fn block_indices(&self) -> Range<BlockIndex> {
        BlockIndex::ZERO..BlockIndex::new(self.blocks.len())
    }

    /// Returns the index of the block that contains the instruction at `instruction_index`.
    pub fn find_block_index(&self, instruction_index: InstructionIndex) -> Option<BlockIndex> {
        let block_index = self.blocks.partition_point(|block| block.range.end <= instruction_index);
        self.blocks.get(block_index)?.range.contains(&instruction_index).then_some(BlockIndex::new(block_index))
    }

    /// Returns the block that contains the instruction at `instruction_index`.
    pub fn find_containing_block(&self, instruction_index: InstructionIndex) -> Option<&Block> {
        self.find_block_index(instruction_index).map(|block_index| &self.blocks[block_index])
    }

    /// A depth-first search with an explicit stack, because the graph can be very deep.
    fn compute_order_and_depths(&mut self, module: &Module) {
        enum Event {
            Enter(BlockIndex),
            Leave(BlockIndex),
        }
        let block_count = self.blocks.len();
        let (mut is_visited, mut has_depth) = (vec![false; block_count], vec![false; block_count]);
        let mut stack = Vec::from_iter((block_count > 0).then_some(Event::Enter(BlockIndex::ZERO)));
        while let Some(event) = stack.pop() {
            match event {
                Event::Leave(block_index) => self.structured_order.push(block_index),
                Event::Enter(block_index) if is_visited[block_index] => {}
                Event::Enter(block_index) => {
                    (is_visited[block_index], has_depth[block_index]) = (true, true);
                    stack.push(Event::Leave(block_index));
                    let successors = list_successors(module, self.blocks[block_index].range.clone());
                    let targets = Vec::from_iter(successors.into_iter().filter_map(|(label, depth_increment)| {
                        Some((self.find_block_index(module.get_definition(label)?.index)?, depth_increment))
                    }));
                    stack.extend(targets.iter().map(|(target, _)| Event::Enter(*target)));
                    // The merge block and the continue target come last, and their depth overrides a branch's.
                    for (target, depth_increment) in targets.into_iter().rev() {
                        if !std::mem::replace(&mut has_depth[target], true) {
                            self.blocks[target].depth = self.blocks[block_index].depth + depth_increment;
                        }
                    }
                }
            }
        }
        self.structured_order.reverse();
        self.structured_order.extend(self.block_indices().iter().filter(|block_index| !is_visited[*block_index]));
    }
}

/// Returns the successor labels of the block at `block_range` in structured order, each with its depth increment.
/// To match spirv-dis, this reads only the last two instructions and does not skip debug instructions.
fn list_successors(module: &Module, block_range: Range<InstructionIndex>) -> Vec<(Id, usize)> {
    let (mut reversed, mut successors) = (module.iter_range(block_range).rev(), Vec::new());
    let (branch, merge) = (reversed.next(), reversed.next().and_then(Merge::from_instruction));
    if let Some(branch) = branch {
        visit_labels(module, branch, |label, kind, _| match kind {
            EdgeKind::Merge | EdgeKind::Continue => {}
            EdgeKind::Unconditional if merge.is_none() => successors.push((label, 0)),
            _ => successors.push((label, 2)),
        });
    }
    if let Some(Merge { merge_label, continue_label }) = merge {
        successors.extend(continue_label.map(|label| (label, 1)));
        successors.push((merge_label, 0));
    }
    successors
}
