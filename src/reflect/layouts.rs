//! The cache of type layouts.
//!
//! Each array and struct is measured once, on first use, from the types declared before it. Shared types are therefore
//! not measured again, and a type that contains itself has an unknown size.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::checked_size::CheckedSize;
use super::constants::Constants;
use super::layout::{ArrayLayout, MemberLayout, StructLayout, TypeLayout};
use super::measure::{AggregateLayout, Measurer};
use crate::analysis::{Analysis, Type};
use crate::module::{Id, InstructionIndex};

/// The memory layout of each type of a module.
#[derive(Debug)]
pub struct Layouts {
    analysis: Arc<Analysis>,
    constants: Arc<Constants>,
    /// One entry for each array and struct type.
    aggregates: HashMap<Id, OnceLock<AggregateLayout>>,
    /// In bytes, if the module is a kernel with physical addressing.
    pointer_size: Option<u32>,
}

impl Layouts {
    pub(super) fn new(analysis: &Arc<Analysis>, constants: &Arc<Constants>) -> Self {
        let (mut aggregates, mut pointer_size) = (HashMap::new(), None);
        for instruction in analysis.global_instructions() {
            if let (Op::MemoryModel, [_, ..]) = (instruction.op(), instruction.operand_words()) {
                pointer_size = instruction.pointer_size();
            } else if Type::from_instruction(instruction)
                .is_some_and(|declared| declared.is_array() || declared.is_struct())
                && let Some(id) = instruction.result_id()
                && analysis.module().get_definition(id).is_some_and(|first| first.index == instruction.index)
            {
                aggregates.insert(id, OnceLock::new());
            }
        }
        Self { analysis: analysis.clone(), constants: constants.clone(), aggregates, pointer_size }
    }

    /// Returns `None` if `type_id` is not a struct.
    pub fn get_struct(&self, type_id: Id) -> Option<&Arc<StructLayout>> {
        if let AggregateLayout::Struct(layout) = self.measure_once(type_id)? { Some(layout) } else { None }
    }

    /// Returns the struct that is the type or the element type of `member`, if it is declared before `parent_id`.
    pub fn get_nested_struct(&self, parent_id: Id, member: &MemberLayout) -> Option<&Arc<StructLayout>> {
        let get_instruction_index = |id| self.analysis.module().get_definition(id).map(|definition| definition.index);
        self.get_struct(member.element_type())
            .filter(|nested| get_instruction_index(nested.id) < get_instruction_index(parent_id))
    }

    /// Returns `None` if `type_id` is not an array.
    pub fn get_array(&self, type_id: Id) -> Option<ArrayLayout> {
        if let AggregateLayout::Array(array) = self.measure_once(type_id)? { Some(**array) } else { None }
    }

    /// Returns the innermost element type of an array, and any other `type_id` unchanged.
    pub fn get_element_type(&self, type_id: Id) -> Id {
        self.get_array(type_id).map_or(type_id, |array| array.element_type)
    }

    /// Returns the size and the alignments of `type_id`. The size is unknown for an opaque or a malformed type.
    pub fn get_type_layout(&self, type_id: Id) -> TypeLayout {
        self.measure_once(self.get_element_type(type_id));
        self.create_measurer(InstructionIndex::MAX).get_type_layout(type_id)
    }

    /// Returns the component type and the component count of a vector. Any other type is its own single component.
    pub fn get_components(&self, type_id: Id) -> (Id, CheckedSize) {
        self.create_measurer(InstructionIndex::MAX).get_components(type_id)
    }

    /// Returns the column type and the column count of a matrix.
    pub fn get_columns(&self, type_id: Id) -> Option<(Id, u32)> {
        self.create_measurer(InstructionIndex::MAX).get_columns(type_id)
    }

    /// Returns the size in bytes of a scalar or a pointer.
    pub(super) fn get_scalar_size(&self, type_id: Id) -> Option<u32> {
        self.create_measurer(InstructionIndex::MAX).get_scalar_size(type_id)
    }

    fn create_measurer(&self, end_index: InstructionIndex) -> Measurer<'_> {
        let Self { analysis, constants, aggregates, pointer_size } = self;
        Measurer { analysis, constants, aggregates, pointer_size: *pointer_size, end_index }
    }

    /// Measures constituent types first, with an explicit stack because types can be nested very deeply.
    fn measure_once(&self, type_id: Id) -> Option<&AggregateLayout> {
        let (module, cell) = (self.analysis.module(), self.aggregates.get(&type_id)?);
        let mut stack = Vec::from_iter(cell.get().is_none().then_some(type_id));
        while let Some(&parent_id) = stack.last() {
            let parent_cell = self.aggregates.get(&parent_id)?;
            if parent_cell.get().is_some() {
                stack.pop();
                continue;
            }
            let (definition, previous_depth) = (module.get_definition(parent_id)?, stack.len());
            let (parent_type, measurer) = (Type::from_instruction(definition)?, self.create_measurer(definition.index));
            let member_types = if let Type::Struct { member_types } = parent_type { member_types } else { &[] };
            for id in parent_type.element_type().into_iter().chain(member_types.iter().copied()) {
                let dependency = if measurer.is_pending(id) { id } else { measurer.get_element_type(id) };
                stack.extend(measurer.is_pending(dependency).then_some(dependency));
            }
            if stack.len() == previous_depth {
                let layout = measurer.measure_aggregate(parent_id, parent_type)?;
                parent_cell.get_or_init(|| layout);
            }
        }
        cell.get()
    }
}
