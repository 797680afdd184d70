//! Records the calls, the accesses through pointers and handles, and the flows between those, in function bodies.

use std::ops::Range;

use rspirv::spirv::{FunctionParameterAttribute, Op, StorageClass};

use super::flows::{AccessMask, Flow, MemberSet};
use super::operands::{PayloadLocation, get_operand_access};
use super::scanner::{IdKind, Scanner};
use crate::analysis::access::{IndexStep, IndexedAccess};
use crate::analysis::constants::get_constant_integer;
use crate::analysis::types::Type;
use crate::module::{Id, Instruction, InstructionIndex, OperandValue};

/// Represents every pointer that is converted to an integer. No instruction defines this ID.
const INTEGER_ADDRESSES: Id = Id::NULL;
/// The maximum depth of integer operations to follow from an `OpConvertUToPtr` back to an `OpConvertPtrToU`.
const ADDRESS_ARITHMETIC_DEPTH: u32 = 4;

impl Scanner<'_> {
    /// `range` holds the instruction indices of the function `id`.
    pub fn scan_function(&mut self, id: Id, range: Range<InstructionIndex>, has_body: bool) {
        self.function_id = id;
        for instruction in self.module.iter_range(range.start + 1..range.end) {
            // Most instructions use no alias, which these candidates show much faster than the operand walker.
            let candidate_ids = match (instruction.op(), instruction.operand_ids()) {
                (Op::Load | Op::AccessChain, [_, _, pointer, ..]) | (Op::Store, [pointer, ..]) => {
                    std::slice::from_ref(pointer)
                }
                (Op::ExecuteCallableNV, &[_, location]) => {
                    self.add_payload_use(location, PayloadLocation::Callable);
                    continue;
                }
                (_, operands) => operands,
            };
            if candidate_ids.iter().any(|id| self.kinds.get(*id) != IdKind::Other) {
                self.scan_instruction(instruction);
            }
        }
        if !has_body {
            self.module
                .iter_parameters(id)
                .for_each(|id| self.add_access(id, self.restrict_access(id, AccessMask::UNKNOWN)));
        }
    }

    fn add_payload_use(&mut self, constant_id: Id, to_location: fn(u32) -> PayloadLocation) {
        let location = get_constant_integer(self.module, constant_id).map(to_location);
        self.usage.payload_uses.extend(location.map(|location| (self.function_id, location)));
    }

    fn scan_instruction(&mut self, instruction: Instruction) {
        use Op::*;
        if instruction.opcode.is_none() || self.module.is_debug(instruction) {
            return;
        }
        let has_alias_type = instruction.result_type().is_some_and(|id| self.is_alias_type(id));
        let alias = instruction.result_id().filter(|_| has_alias_type);
        if let Some(id) = alias {
            self.kinds.set(id, IdKind::Alias);
            if let Some(access) =
                IndexedAccess::from_instruction(instruction).filter(|access| !access.has_literal_indices)
            {
                self.roots.set(id, self.get_root(access.base));
                return self.add_access(access.base, AccessMask::NONE);
            }
        }
        match (instruction.op(), instruction.operand_ids(), alias) {
            (FunctionCall, &[_, _, callee, ref arguments @ ..], _) => self.scan_call(alias, callee, arguments),
            (Load, &[_, _, pointer, ..], None) => self.add_access(pointer, AccessMask::READ),
            (Load | AtomicLoad | ImageTexelPointer, &[_, _, pointer, ..], Some(id))
            | (UntypedImageTexelPointerEXT, &[_, _, _, pointer, ..], Some(id)) => self.scan_load(id, pointer),
            (Store, &[pointer, value, ..], _)
            | (Variable, &[_, pointer, _, value], _)
            | (UntypedVariableKHR, &[_, pointer, _, _, value], _) => {
                self.add_access(pointer, AccessMask::WRITE);
                if self.is_alias(value) {
                    self.add_write_flow(pointer, value, Flow::STORE, self.get_pointee_members(pointer));
                }
            }
            (CopyMemory | CopyMemorySized, &[target, source, ..], _) => {
                self.add_flow(target, source, Flow::COPY_MEMORY);
                self.scan_operands(instruction, None);
            }
            (CompositeExtract, &[_, _, composite, ..], Some(id)) => {
                self.add_read_flow(
                    id,
                    composite,
                    Flow::COPY,
                    self.get_members(IndexedAccess::from_instruction(instruction)),
                );
            }
            (CompositeInsert, &[_, _, object, composite, ..], Some(id)) => {
                self.add_write_flow(
                    id,
                    object,
                    Flow::COPY,
                    self.get_members(IndexedAccess::from_instruction(instruction)),
                );
                self.add_flow(id, composite, Flow::COPY);
            }
            (CompositeConstruct, &[type_id, _, ref constituents @ ..], Some(id)) => {
                let is_struct = Type::from_id(self.module, type_id).is_some_and(Type::is_struct);
                for (index, constituent) in (0..).zip(constituents) {
                    let members = if is_struct { MemberSet::from_index(index) } else { MemberSet::ALL };
                    self.add_write_flow(id, *constituent, Flow::COPY, members);
                }
            }
            (ReturnValue, &[value], _) => self.add_flow(self.function_id, value, Flow::COPY),
            // Its later operands may not have been scanned yet.
            (Phi, [_, _, pairs @ ..], Some(id)) => {
                pairs.iter().step_by(2).for_each(|source| self.add_flow(id, *source, Flow::COPY));
            }
            (ConvertPtrToU | Bitcast, &[_, _, pointer], None) => self.add_flow(INTEGER_ADDRESSES, pointer, Flow::COPY),
            (ConvertUToPtr | Bitcast, &[_, _, address], Some(id)) if !self.is_alias(address) => {
                if !self.trace_address(id, address, ADDRESS_ARITHMETIC_DEPTH) {
                    self.add_flow(id, INTEGER_ADDRESSES, Flow::COPY);
                }
            }
            (TraceNV | TraceMotionNV, &[.., location], _) => {
                self.add_payload_use(location, PayloadLocation::Ray);
                self.scan_operands(instruction, None);
            }
            _ => self.scan_operands(instruction, alias),
        }
    }

    /// `alias` is the result ID, if the result is a pointer or a handle. It is then derived from the operands.
    fn scan_operands(&mut self, instruction: Instruction, alias: Option<Id>) {
        let (module, Some(mut opcode)) = (self.module, instruction.opcode) else { return };
        let is_non_semantic = matches!(opcode.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && module.get_extended_set(instruction).is_some_and(|set| set.is_non_semantic);
        module.walk_operands(instruction, |operand| match operand.value {
            OperandValue::Extended(_, extended_opcode) => opcode = extended_opcode,
            OperandValue::Id(id) if self.kinds.get(id) == IdKind::Function => self.calls.push((self.function_id, id)),
            OperandValue::Id(id) if self.is_alias(id) => match alias {
                Some(result) => self.add_flow(result, id, Flow::COPY),
                None if is_non_semantic => self.add_access(id, AccessMask::NONE),
                None => self.add_access(id, get_operand_access(opcode, operand.spec.name)),
            },
            _ => {}
        });
    }

    /// A descriptor variable represents its resource, so loading the handle does not count as an access.
    fn scan_load(&mut self, result: Id, pointer: Id) {
        use StorageClass::*;
        let storage_class =
            Type::from_value(self.module, pointer).and_then(Type::storage_class).and_then(StorageClass::from_u32);
        let is_descriptor = matches!(storage_class, Some(UniformConstant | TileAttachmentQCOM | TileImageEXT));
        if is_descriptor && !self.has_kernel {
            self.roots.set(result, self.get_root(pointer));
            self.add_access(pointer, AccessMask::NONE);
        } else {
            self.add_read_flow(result, pointer, Flow::LOAD, self.get_pointee_members(pointer));
            self.add_access(pointer, AccessMask::READ);
        }
    }

    fn scan_call(&mut self, alias: Option<Id>, callee: Id, arguments: &[Id]) {
        self.calls.push((self.function_id, callee));
        if let Some(result) = alias {
            self.add_flow(result, callee, Flow::COPY);
        }
        let mut parameters = self.module.iter_parameters(callee);
        for &argument in arguments {
            match parameters.next() {
                _ if !self.is_alias(argument) => {}
                Some(parameter) if self.has_attribute(parameter, FunctionParameterAttribute::ByVal) => {
                    self.add_flow(parameter, argument, Flow::COPY_MEMORY);
                    self.add_access(argument, AccessMask::READ);
                }
                Some(parameter) => self.add_flow(parameter, argument, Flow::COPY),
                None => self.add_access(argument, self.restrict_access(argument, AccessMask::UNKNOWN)),
            }
        }
    }

    /// Derives `pointer` from each pointer that the integer `address` is computed from. Returns whether there is one.
    fn trace_address(&mut self, pointer: Id, address: Id, remaining_depth: u32) -> bool {
        use Op::*;
        match self.module.get_definition(address).map(|definition| (definition.op(), definition.operand_ids())) {
            Some((ConvertPtrToU, &[_, _, source])) => {
                self.add_flow(pointer, source, Flow::COPY);
                true
            }
            Some((IAdd | ISub | BitwiseAnd | BitwiseOr, &[_, _, left, right])) if remaining_depth > 0 => {
                self.trace_address(pointer, left, remaining_depth - 1)
                    | self.trace_address(pointer, right, remaining_depth - 1)
            }
            _ => false,
        }
    }

    /// Returns the member that `pointer` points to. An extracted pointer is a member's value, and can point to any.
    fn get_pointee_members(&self, pointer: Id) -> MemberSet {
        let chain = self.module.get_definition(pointer).and_then(IndexedAccess::from_instruction);
        self.get_members(chain.filter(|access| !access.has_literal_indices))
    }

    /// Returns the member that the last index of `access` selects, or else all members.
    fn get_members(&self, access: Option<IndexedAccess>) -> MemberSet {
        match access.and_then(|access| access.decode_steps(self.module).last()) {
            Some(IndexStep::Member((_, index))) => MemberSet::from_index(index),
            _ => MemberSet::ALL,
        }
    }

    fn is_aggregate(&self, value: Id) -> bool {
        matches!(Type::from_value(self.module, value), Some(Type::Struct { .. } | Type::Array { .. }))
    }

    /// Records that `value` is read from one of the `members` of `container`, a pointer or a composite.
    fn add_read_flow(&mut self, value: Id, container: Id, flow: Flow, members: MemberSet) {
        let flow = if self.is_aggregate(value) { flow } else { flow.with_members(MemberSet::ALL, members) };
        self.add_flow(value, container, flow);
    }

    /// Records that `value` is written to one of the `members` of `container`, a pointer or a composite.
    fn add_write_flow(&mut self, container: Id, value: Id, flow: Flow, members: MemberSet) {
        let flow = if self.is_aggregate(value) { flow } else { flow.with_members(members, MemberSet::ALL) };
        self.add_flow(container, value, flow);
    }

    fn add_flow(&mut self, target: Id, source: Id, flow: Flow) {
        self.edges.push((target, ((self.function_id, source), flow.to_source)));
        self.edges.push((source, ((self.function_id, target), flow.to_target)));
        self.add_access(source, AccessMask::NONE);
    }

    fn add_access(&mut self, id: Id, mask: AccessMask) {
        let site = (self.function_id, self.get_root(id));
        match self.accesses.last_mut() {
            Some((last, recorded_mask)) if *last == site => *recorded_mask = *recorded_mask | mask,
            _ => self.accesses.push((site, mask)),
        }
    }
}
