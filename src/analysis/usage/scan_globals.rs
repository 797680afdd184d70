//! Classifies the types, variables and constants outside functions.

use rspirv::spirv::{Decoration, ExecutionModel, Op, StorageClass};

use super::flows::Flow;
use super::operands::PayloadLocation;
use super::scanner::{IdKind, Scanner};
use crate::analysis::types::Type;
use crate::module::{Id, Instruction, OperandValue};

impl Scanner<'_> {
    pub fn scan_global(&mut self, instruction: Instruction) {
        use Op::*;
        match (instruction.op(), instruction.operand_ids()) {
            (EntryPoint, &[Id(model), ..]) => self.has_kernel |= model == ExecutionModel::Kernel as u32,
            (Variable | UntypedVariableKHR, &[_, id, Id(storage_class), ..]) => {
                self.kinds.set(id, IdKind::Global);
                self.add_payload(id, storage_class);
                self.add_global_operands(id, instruction, Flow::STORE);
            }
            (SpecConstantOp | ConstantComposite | SpecConstantComposite, &[type_id, id, ..])
                if self.is_alias_type(type_id) =>
            {
                self.add_global_operands(id, instruction, Flow::COPY);
            }
            (TypeForwardPointer, &[id, Id(storage_class), ..]) if self.can_pointer_alias(storage_class, None) => {
                self.kinds.set(id, IdKind::AliasType);
            }
            (_, &[id, ..]) if Type::from_instruction(instruction).is_some_and(|declared| self.can_alias(declared)) => {
                self.kinds.set(id, IdKind::AliasType);
            }
            _ => {}
        }
    }

    /// Whether a value of `declared_type` can refer to a global variable or a kernel argument.
    fn can_alias(&self, declared_type: Type) -> bool {
        match declared_type {
            Type::Pointer { storage_class, pointee_type } => self.can_pointer_alias(storage_class, Some(pointee_type)),
            Type::UntypedPointer { storage_class } => self.can_pointer_alias(storage_class, None),
            Type::Struct { member_types } => member_types.iter().any(|id| self.is_alias_type(*id)),
            Type::Array { element_type, .. }
            | Type::RuntimeArray { element_type }
            | Type::Vector { component_type: element_type, .. } => self.is_alias_type(element_type),
            Type::Image(_) | Type::SampledImage { .. } | Type::Sampler | Type::AccelerationStructure => true,
            Type::Tensor { .. } => true,
            Type::Other { op, .. } => matches!(op, Op::TypeVmeImageINTEL | Op::TypeBufferSurfaceINTEL | Op::TypePipe),
            _ => false,
        }
    }

    /// `pointee_type` is `None` for an untyped pointer and for a forward declaration.
    fn can_pointer_alias(&self, storage_class: u32, pointee_type: Option<Id>) -> bool {
        match StorageClass::from_u32(storage_class) {
            // A shader's other local variables alias nothing, and account for most of its loads and stores.
            Some(StorageClass::Function) => self.has_kernel || pointee_type.is_none_or(|id| self.is_alias_type(id)),
            // A physical address points outside the buffer that it was loaded from.
            storage_class => storage_class != Some(StorageClass::PhysicalStorageBuffer),
        }
    }

    fn add_payload(&mut self, variable: Id, storage_class: u32) {
        let to_location = match StorageClass::from_u32(storage_class) {
            Some(StorageClass::RayPayloadKHR | StorageClass::IncomingRayPayloadKHR) => PayloadLocation::Ray,
            Some(StorageClass::CallableDataKHR | StorageClass::IncomingCallableDataKHR) => PayloadLocation::Callable,
            _ => return,
        };
        let location = self.annotations.get_first_parameter(variable, None, Decoration::Location);
        self.usage.payloads.extend(location.map(|location| (to_location(location), variable)));
    }

    fn add_global_operands(&mut self, id: Id, definition: Instruction, flow: Flow) {
        self.module.visit_operands(definition, &mut |operand| {
            if let OperandValue::Id(source) = operand.value
                && self.kinds.get(source) == IdKind::Global
            {
                self.kinds.set(id, IdKind::Global);
                self.usage.global_operands.push((id, (source, flow.to_source)));
            }
        });
    }
}
