//! The state that the passes share while they build a [`DependenceGraph`], and their common operations.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};

use super::dependence::{DependenceGraph, Endpoint, Node, Transfer, get_instruction_node};
use super::direction::Direction;
use super::memory::{Memory, ObjectIndex};
use super::selection::{MemberRange, Selections};
use crate::analysis::{Analysis, Type};
use crate::module::{Id, InstructionIndex, Module};

pub struct Builder<'a> {
    pub analysis: &'a Analysis,
    pub module: &'a Module,
    pub graph: DependenceGraph,
    pub memory: Memory,
    pub selections: Selections,
    /// The functions in module order.
    pub functions: Vec<Function>,
    /// The calls of functions that have a body, in module order.
    pub calls: Vec<Call>,
    pub has_indirect_calls: bool,
    /// Whether other invocations can write the `Output` variables that one invocation reads.
    pub has_shared_outputs: bool,
}

pub struct Function {
    pub id: Id,
    pub range: Range<InstructionIndex>,
    /// The ID and the instruction index of each parameter.
    pub parameters: Vec<(Id, InstructionIndex)>,
    pub has_body: bool,
    /// Whether it can be called from outside the module.
    pub is_external: bool,
    pub result_port: Node,
    /// The node for all that the function and its callees write outside their local variables.
    pub effects_port: Node,
    /// The node for the conditions under which the function is called.
    pub control_port: Node,
    /// Indices in [`Builder::calls`] of the calls of this function.
    pub incoming_calls: Vec<usize>,
    /// The contents of a global variable or pointer parameter on entry and on return. [`Builder::connect_memory`] adds
    /// the reads that feed the latter.
    pub memory_ports: Vec<(ObjectIndex, Node, Node)>,
}

/// `caller` and `callee` are indices in [`Builder::functions`].
#[derive(Clone, Copy)]
pub struct Call {
    pub instruction_index: InstructionIndex,
    pub caller: usize,
    pub callee: usize,
}

impl Builder<'_> {
    /// Returns the index in `functions` of the function that contains the instruction at `instruction_index`.
    pub fn find_function(&self, instruction_index: InstructionIndex) -> Option<usize> {
        let function = self.functions.partition_point(|function| function.range.end <= instruction_index);
        self.functions.get(function)?.range.contains(&instruction_index).then_some(function)
    }

    pub fn get_function(&self, instruction_index: InstructionIndex) -> Option<&Function> {
        Some(&self.functions[self.find_function(instruction_index)?])
    }

    /// Adds the edge from the definition of `id`. A pointer that is used as a value escapes.
    pub fn add_operand(&mut self, id: Id, user: Node, transfer: Transfer) {
        match self.module.get_definition(id) {
            None => self.graph.endpoints.push((user, Direction::Sources, Endpoint::UndefinedId(id))),
            Some(definition) if definition.op() == Op::Function => {
                self.has_indirect_calls = true;
                self.graph.add_boundary(user, Endpoint::IndirectCall(InstructionIndex::new(user as usize)));
            }
            Some(definition) => match definition.result_type() {
                Some(value_type) if self.get_pointer_class(value_type).is_some() => self.add_escape(id, user),
                Some(_) => self.graph.add_edge(get_instruction_node(definition.index), user, transfer),
                None => {}
            },
        }
    }

    /// Returns the range of one member of `composite_type`, and that member's type. An `index` of `None` is dynamic.
    pub fn select_member(&self, composite_type: Option<Id>, index: Option<u32>) -> (MemberRange, Option<Id>) {
        let (member_count, member_type) = match composite_type.and_then(|id| Type::from_id(self.module, id)) {
            Some(Type::Struct { member_types }) => {
                (Some(member_types.len() as u32), index.and_then(|index| member_types.get(index as usize).copied()))
            }
            Some(Type::Vector { component_type, component_count }) => (Some(component_count), Some(component_type)),
            Some(Type::Matrix { column_type, column_count }) => (Some(column_count), Some(column_type)),
            Some(Type::Array { element_type, length_id }) => {
                (self.analysis.get_constant_integer(length_id), Some(element_type))
            }
            // The composites of extensions, such as a node payload array, have their element type first.
            Some(Type::Other { operands, .. }) => (None, operands.first().copied().map(Id)),
            other => (None, other.and_then(Type::element_type)),
        };
        (index.map_or(MemberRange::ALL, |index| MemberRange::new(index, member_count)), member_type)
    }

    /// Returns the storage class of a pointer type. Writable images and tensors count as `UniformConstant`.
    pub fn get_pointer_class(&self, value_type: Id) -> Option<u32> {
        const SAMPLED_ONLY: u32 = 1;
        match Type::from_id(self.module, value_type)? {
            Type::Image(image) if image.sampled() == SAMPLED_ONLY => None,
            Type::Image(_) | Type::Tensor { .. } => Some(StorageClass::UniformConstant as u32),
            other => other.storage_class(),
        }
    }

    pub fn get_pointee_type(&self, pointer: Id) -> Option<Id> {
        self.module.get_pointee_type(self.module.get_type_id(pointer)?)
    }

    /// Records that `user` uses the pointer `id` as a value. It is resolved later, since an `OpPhi` can precede `id`.
    pub fn add_escape(&mut self, id: Id, user: Node) {
        self.memory.escapes.push((id, user));
    }
}
