//! The edges between a function's blocks.

use std::ops::Range;

use super::blocks::{ControlFlow, find_block};
use super::branches::{EdgeKind, visit_labels};
use crate::module::{BlockIndex, Module};

/// An edge from a block's branch or merge instruction.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: BlockIndex,
    pub kind: EdgeKind,
    /// The word offset of the target's label in the branch or merge instruction.
    pub word_offset: u16,
}

/// The construct that a header block declares.
#[derive(Clone, Copy, Debug)]
pub struct ConstructHeader {
    pub merge: BlockIndex,
    /// `Some` only for a loop.
    pub continue_target: Option<BlockIndex>,
    pub is_switch: bool,
}

/// The outgoing edges of each block. A label that is not a block of the function has no edge.
#[derive(Debug)]
pub struct Edges {
    edges: Vec<Edge>,
    /// The index in `edges` of each block's first edge, followed by the edge count.
    starts: Vec<u32>,
}

impl Edges {
    pub fn new(module: &Module, control_flow: &ControlFlow) -> Self {
        let (mut edges, mut starts) = (Vec::new(), vec![0]);
        for block in &control_flow.blocks {
            for instruction_index in block.merge_index.into_iter().chain(block.branch_index) {
                visit_labels(module, module.get_instruction(instruction_index), |label, kind, word_offset| {
                    if let Some(target) = find_block(module, &control_flow.blocks, label) {
                        edges.push(Edge { target, kind, word_offset: word_offset as u16 });
                    }
                });
            }
            starts.push(edges.len() as u32);
        }
        Self { edges, starts }
    }

    pub fn block_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The indices of all blocks.
    pub fn block_indices(&self) -> Range<BlockIndex> {
        BlockIndex::ZERO..BlockIndex::new(self.block_count())
    }

    /// Returns the edges that leave the block, with those of its merge instruction first.
    pub fn get_outgoing(&self, block_index: BlockIndex) -> &[Edge] {
        &self.edges[self.starts[block_index] as usize..self.starts[block_index + 1] as usize]
    }

    /// Returns the block index of each target of the block's branch.
    pub fn get_successors(&self, block_index: BlockIndex) -> impl Iterator<Item = BlockIndex> {
        self.get_outgoing(block_index).iter().filter(|edge| edge.kind.is_branch()).map(|edge| edge.target)
    }

    /// Returns `None` if the block has no merge edge.
    pub fn get_header(&self, block_index: BlockIndex) -> Option<ConstructHeader> {
        let find_target =
            |kind| self.get_outgoing(block_index).iter().take(2).find(|edge| edge.kind == kind).map(|edge| edge.target);
        Some(ConstructHeader {
            merge: find_target(EdgeKind::Merge)?,
            continue_target: find_target(EdgeKind::Continue),
            is_switch: find_target(EdgeKind::Default).is_some(),
        })
    }
}
