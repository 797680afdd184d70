//! Queries that follow one definition.

use rspirv::spirv::Op;

use super::{Id, Instruction, Module};
use crate::grammar::{Class, ExtendedSet};

impl Module {
    /// Returns the opcode of the definition of `id`.
    pub fn get_defining_op(&self, id: Id) -> Option<Op> {
        self.get_definition(id).map(|definition| definition.op())
    }

    /// Returns the pointee type of the typed pointer type `pointer_type`.
    pub fn get_pointee_type(&self, pointer_type: Id) -> Option<Id> {
        self.get_definition(pointer_type).filter(|instruction| instruction.op() == Op::TypePointer)?.get_id(3)
    }

    /// Returns the element type of the sized or runtime array type `array_type`.
    pub fn get_array_element_type(&self, array_type: Id) -> Option<Id> {
        let definition = self
            .get_definition(array_type)
            .filter(|instruction| matches!(instruction.op(), Op::TypeArray | Op::TypeRuntimeArray));
        definition?.get_id(2)
    }

    /// Returns the storage class of the typed or untyped pointer type `pointer_type`.
    pub fn get_storage_class(&self, pointer_type: Id) -> Option<u32> {
        let definition = self.get_definition(pointer_type)?;
        definition
            .words
            .get(2)
            .copied()
            .filter(|_| matches!(definition.op(), Op::TypePointer | Op::TypeUntypedPointerKHR))
    }

    /// Returns the type of the data that `variable` stores.
    pub fn get_variable_data_type(&self, variable: Id) -> Option<Id> {
        let definition = self.get_definition(variable)?;
        match definition.op() {
            Op::Variable => self.get_pointee_type(definition.result_type()?),
            Op::UntypedVariableKHR => definition.get_id(4),
            _ => None,
        }
    }

    /// Returns the member types of the struct type `id`, or an empty slice for any other ID.
    pub fn get_member_types(&self, id: Id) -> &[Id] {
        self.get_definition(id)
            .filter(|instruction| instruction.op() == Op::TypeStruct)
            .map_or(&[], |instruction| instruction.get_ids_from(2))
    }

    /// Iterates over the IDs of the parameters of `function`.
    pub fn iter_parameters(&self, function: Id) -> impl Iterator<Item = Id> + use<'_> {
        let start_index = self.get_definition(function).map_or(self.end_index(), |definition| definition.index + 1);
        let following = self.iter_range(start_index..self.end_index());
        let preamble =
            following.take_while(|instruction| !matches!(instruction.op(), Op::Label | Op::FunctionEnd | Op::Function));
        preamble
            .filter(|instruction| instruction.op() == Op::FunctionParameter)
            .filter_map(|instruction| instruction.result_id())
    }

    /// The extended instruction set that `instruction` imports or belongs to.
    #[inline]
    pub fn get_extended_set(&self, instruction: Instruction) -> Option<&'static ExtendedSet> {
        match instruction.op() {
            Op::ExtInstImport => self.get_imported_set(instruction.result_id()?),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.get_imported_set(instruction.get_id(3)?),
            _ => None,
        }
    }

    /// Whether `instruction` is a core debug instruction or belongs to an extended set of debug information.
    #[inline]
    pub fn is_debug(&self, instruction: Instruction) -> bool {
        instruction.class() == Class::Debug
            || instruction.op() != Op::ExtInstImport
                && self.get_extended_set(instruction).is_some_and(ExtendedSet::is_debug_info)
    }
}
