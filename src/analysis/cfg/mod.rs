//! The control-flow graph of a function: its blocks, edges, dominator tree and structured constructs.

mod blocks;
mod branches;
mod constructs;
mod dominators;
mod edges;

pub use blocks::{Block, ControlFlow, find_block, split_blocks};
pub use branches::{Branch, EdgeKind, Merge, visit_labels};
pub use constructs::{Construct, Constructs};
pub use dominators::{Dominators, NodeIndex};
pub use edges::{ConstructHeader, Edge, Edges};
