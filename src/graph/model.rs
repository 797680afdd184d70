//! The graph that control flow, calls and data flow share.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::EdgeKind;
use crate::module::InstructionIndex;

/// A directed graph of instructions. An edge to a later node is drawn downward, and any other is a back edge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Group 0 is the whole graph. Each other group follows its parent.
    pub groups: Vec<Group>,
}

/// A basic block, a function or a single instruction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub instructions: Range<InstructionIndex>,
    /// The index of the innermost group that contains the node.
    pub group: usize,
}

/// An edge between the nodes at the indices `from` and `to`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub label: String,
}

/// A cluster of nodes that is drawn as one box.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// The index of the enclosing group.
    pub parent: usize,
    /// The index of the node of the construct's header block.
    pub header_node: usize,
    pub kind: GroupKind,
}

/// The construct that a [`Group`] represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GroupKind {
    /// The whole graph.
    Root,
    Loop,
    Switch,
    If,
}

impl GroupKind {
    /// The label of the group. It is empty for the root.
    pub fn name(self) -> &'static str {
        match self {
            Self::Root => "",
            Self::Loop => "loop",
            Self::Switch => "switch",
            Self::If => "if",
        }
    }
}

impl Graph {
    /// Creates a graph with one node for each of `instruction_indices`, only the root group, and no edges.
    pub(super) fn from_instructions(instruction_indices: impl IntoIterator<Item = InstructionIndex>) -> Self {
        let nodes =
            instruction_indices.into_iter().map(|index| Node { instructions: index.to_range(), group: 0 }).collect();
        Self {
            nodes,
            edges: Vec::new(),
            groups: vec![Group { parent: 0, header_node: usize::MAX, kind: GroupKind::Root }],
        }
    }

    /// Returns the index of the node that contains the instruction at `instruction_index`.
    pub fn find_node(&self, instruction_index: InstructionIndex) -> Option<usize> {
        self.nodes.iter().position(|node| node.instructions.contains(&instruction_index))
    }
}
