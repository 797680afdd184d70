//! Analyses of a module. [`Analysis`] owns a module and computes each of them on first use.
//!
//! Every analysis accepts any module: IDs may be undefined, operands missing and types cyclic.

mod access;
mod annotations;
mod cache;
mod call_graph;
mod cfg;
mod constants;
mod debug_info;
mod format;
mod glslang;
mod logical_layout;
mod names;
mod types;
mod usage;

pub(crate) use access::visit_member_accesses;
pub use access::{IndexStep, IndexedAccess, MemberRef};
pub use annotations::{Annotations, AppliedDecoration};
pub use cache::Analysis;
pub use call_graph::CallGraph;
pub use cfg::{
    Block, Branch, Construct, ConstructHeader, Constructs, ControlFlow, Dominators, Edge, EdgeKind, Edges, Merge,
    NodeIndex, find_block, split_blocks, visit_labels,
};
pub use debug_info::{DebugLocation, SourceFile, Sources};
pub use format::AnnotatedText;
pub use glslang::{GlslangContext, PrintSequenceIndex};
pub use logical_layout::{LogicalLayout, Section, SectionKind};
pub use names::Names;
pub use types::{ImageType, Type};
pub use usage::{AccessFlags, GlobalUsage, OperandRole, Use, find_uses, get_operand_access};
