//! Resolves each pointer to an object and a path in it, and records the accesses through it.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::builder::Builder;
use super::dependence::{Endpoint, Node, Transfer, get_instruction_node};
use super::direction::Direction;
use super::memory::{AccessKind, MemoryAccess, Object, ObjectIndex, ObjectKind, Pointer};
use super::selection::{MemberRange, Selection};
use crate::analysis::{IndexedAccess, Type};
use crate::limits;
use crate::module::{Id, Instruction, InstructionIndex};

impl Builder<'_> {
    /// Resolves the result of `instruction` if it is a pointer. Returns whether that added all of its edges.
    pub fn add_pointer_definition(&mut self, instruction: Instruction) -> bool {
        use Op::*;
        let Some((result_type, id)) = instruction.result_type().zip(instruction.result_id()) else { return false };
        if instruction.op() == Function || self.get_pointer_class(result_type).is_none() {
            return false;
        }
        let (node, is_handle) =
            (get_instruction_node(instruction.index), self.module.get_storage_class(result_type).is_none());
        let get_class = |id: Id| self.module.get_type_id(id).and_then(|id| self.get_pointer_class(id));
        let access = IndexedAccess::from_instruction(instruction).filter(|access| !access.has_literal_indices);
        let (base, offsets) = match (instruction.op(), instruction.operand_ids(), &access) {
            (.., Some(access)) => (access.base, &[][..]),
            (Variable, &[_, _, _, ref initializer @ ..], _)
            | (UntypedVariableKHR, &[_, _, _, _, ref initializer @ ..], _) => {
                self.add_variable(instruction, id, initializer.first().copied());
                return true;
            }
            (UntypedVariableKHR, ..) => {
                self.add_variable(instruction, id, None);
                return true;
            }
            (Load, [_, _, variable, ..], _) if let Some(&stored) = self.memory.spilled_pointers.get(variable) => {
                let pointer = self.resolve_pointer(stored);
                self.memory.pointers.set(id, pointer);
                return false;
            }
            (Load, &[_, _, base, ..], _) if is_handle && get_class(base) == get_class(id) => (base, &[][..]),
            (
                CopyObject | Bitcast | PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit,
                &[_, _, base, ..],
                _,
            ) if get_class(base).is_some() => (base, &[][..]),
            (ImageTexelPointer, &[_, _, base, ref offsets @ ..], _)
            | (UntypedImageTexelPointerEXT, &[_, _, _, base, ref offsets @ ..], _) => (base, offsets),
            (RawAccessChainNV, &[_, _, base, ..], _) => {
                (base, instruction.get_ids_from(4).get(..3).unwrap_or_default())
            }
            (op, ..) => {
                let kind = match op {
                    FunctionParameter => ObjectKind::Parameter,
                    Phi | Select => ObjectKind::Merged,
                    _ => ObjectKind::Unknown,
                };
                self.add_object(kind, id, node);
                return false;
            }
        };
        let base = self.add_address(base, node);
        offsets.iter().for_each(|offset| self.add_operand(*offset, node, Transfer::COMBINE));
        let pointer = match (instruction.op(), access, base) {
            (.., None) => return true,
            (_, Some(access), Some(base)) => {
                access
                    .element_index
                    .iter()
                    .chain(Id::from_words(access.indices))
                    .for_each(|index| self.add_operand(*index, node, Transfer::COMBINE));
                self.follow_access_chain(instruction, &access, base)
            }
            (Load | ImageTexelPointer | UntypedImageTexelPointerEXT, _, Some(base)) => {
                Pointer { pointee_type: None, is_exact: false, ..base }
            }
            (RawAccessChainNV, _, Some(base)) => self.widen_pointer(base),
            // An access of another type than the original one widens the pointer.
            (.., Some(base)) => base,
        };
        self.memory.pointers.set(id, Some(pointer));
        true
    }

    fn add_variable(&mut self, instruction: Instruction, id: Id, initializer: Option<Id>) {
        use StorageClass::*;
        let (node, annotations) = (get_instruction_node(instruction.index), self.analysis.annotations());
        let kind = if self.graph.is_module_scope(node) { ObjectKind::Global } else { ObjectKind::Local };
        let object = self.add_object(kind, id, node).object;
        let class = self.memory.get_object(object).class;
        let is_payload = matches!(StorageClass::from_u32(class), Some(RayPayloadKHR | CallableDataKHR));
        if is_payload && let Some(location) = annotations.get_first_parameter(id, None, Decoration::Location) {
            self.memory.payloads.insert((class, location), id);
        }
        let is_linked =
            kind == ObjectKind::Global && annotations.has_decoration(id, None, Decoration::LinkageAttributes);
        self.memory.get_object_mut(object).is_flow_insensitive |= is_linked;
        let starts_undefined =
            is_payload || matches!(StorageClass::from_u32(class), Some(Function | Private | Workgroup | Output));
        let is_input = !starts_undefined || is_linked || initializer.is_some();
        self.memory.get_object_mut(object).is_input = is_input;
        let endpoint = if is_input { Endpoint::Input(id) } else { Endpoint::Uninitialized(id) };
        self.graph.endpoints.push((node, Direction::Sources, endpoint));
        initializer.into_iter().for_each(|value| self.add_operand(value, node, Transfer::COPY));
    }

    /// Returns the variable that an instruction of `SPV_NV_ray_tracing` identifies by its location.
    pub fn find_payload_variable(&self, instruction: Instruction) -> Option<Id> {
        let class = match instruction.op() {
            Op::TraceNV | Op::TraceMotionNV => StorageClass::RayPayloadKHR,
            Op::ExecuteCallableNV => StorageClass::CallableDataKHR,
            _ => return None,
        };
        let location = self.analysis.get_constant_integer(Id(*instruction.words.last()?))?;
        self.memory.payloads.get(&(class as u32, location)).copied()
    }

    fn add_object(&mut self, kind: ObjectKind, id: Id, node: Node) -> Pointer {
        use StorageClass::*;
        let class = self.module.get_type_id(id).and_then(|id| self.get_pointer_class(id)).unwrap_or(Generic as u32);
        let is_per_invocation = match StorageClass::from_u32(class) {
            Some(Function | Private | Input | HitAttributeKHR | HitObjectAttributeNV | HitObjectAttributeEXT) => true,
            Some(RayPayloadKHR | IncomingRayPayloadKHR | CallableDataKHR | IncomingCallableDataKHR) => true,
            Some(Output) => !self.has_shared_outputs,
            _ => false,
        };
        let object = self.memory.objects.len() as ObjectIndex;
        let value_type = self.module.get_variable_data_type(id).or_else(|| self.get_pointee_type(id));
        self.memory.objects.push(Object {
            kind,
            id,
            node,
            class,
            value_type,
            is_input: kind == ObjectKind::Parameter,
            is_written: false,
            is_unbounded: false,
            is_aliased: kind == ObjectKind::Unknown,
            is_flow_insensitive: !is_per_invocation,
            parent: object,
        });
        let pointer = Pointer {
            object,
            path: Selection::WHOLE,
            pointee_type: value_type,
            is_exact: true,
            is_struct_member: false,
        };
        self.memory.pointers.set(id, Some(pointer));
        pointer
    }

    /// Returns `None` if `id` is undefined. In a malformed module, any other ID can be used as a pointer.
    pub fn resolve_pointer(&mut self, id: Id) -> Option<Pointer> {
        let node = get_instruction_node(self.module.get_definition(id)?.index);
        Some(self.memory.pointers.get(id).unwrap_or_else(|| self.add_object(ObjectKind::Unknown, id, node)))
    }

    /// Makes `user` depend on the indices in the pointer `id`, but not on the initial contents of its variable.
    pub fn add_address(&mut self, id: Id, user: Node) -> Option<Pointer> {
        let Some(pointer) = self.resolve_pointer(id) else {
            self.graph.add_boundary(user, Endpoint::UndefinedId(id));
            return None;
        };
        let object = self.memory.get_object(pointer.object);
        match object.kind {
            ObjectKind::Global if object.id == id => self.memory.global_uses.push((pointer.object, user)),
            ObjectKind::Local | ObjectKind::Parameter if object.id == id => {}
            _ => self.graph.add_edge(
                get_instruction_node(self.module.get_definition(id)?.index),
                user,
                Transfer::COMBINE,
            ),
        }
        Some(pointer)
    }

    /// Makes `user` depend on the pointer `id` and on its variable.
    pub fn add_pointer_value(&mut self, id: Id, user: Node) {
        let Some(pointer) = self.add_address(id, user) else { return };
        let object = self.memory.get_object(pointer.object);
        if !matches!(object.kind, ObjectKind::Merged | ObjectKind::Unknown) {
            self.graph.add_edge(object.node, user, Transfer::COMBINE);
        }
    }

    fn follow_access_chain(&mut self, instruction: Instruction, access: &IndexedAccess, base: Pointer) -> Pointer {
        let is_untyped = instruction.opcode.is_some_and(|opcode| opcode.name.starts_with("OpUntyped"));
        let base_type = if is_untyped { instruction.get_id(3) } else { self.get_pointee_type(access.base) };
        let has_offset =
            access.element_index.is_some_and(|element| self.analysis.get_constant_integer(element) != Some(0));
        let mut ranges = self.selections.get_ranges(base.path).to_vec();
        let is_too_deep = ranges.len() + access.indices.len() > limits::MAX_DATA_FLOW_MEMBER_DEPTH;
        if base_type.is_none() || base_type != base.pointee_type || has_offset && base.is_struct_member || is_too_deep {
            return self.widen_pointer(base);
        }
        let mut pointer = base;
        if has_offset {
            ranges.last_mut().into_iter().for_each(|last| *last = MemberRange::ALL);
            pointer.is_exact = false;
            self.memory.get_object_mut(base.object).is_unbounded = true;
        }
        for index in Id::from_words(access.indices) {
            let index = self.analysis.get_constant_integer(*index);
            let (range, member_type) = self.select_member(pointer.pointee_type, index);
            pointer.is_struct_member =
                pointer.pointee_type.and_then(|id| Type::from_id(self.module, id)).is_some_and(Type::is_struct);
            pointer.is_exact &= index.is_some();
            pointer.pointee_type = member_type;
            ranges.push(range);
        }
        Pointer { path: self.selections.intern(&ranges), ..pointer }
    }

    /// Returns a pointer to an unknown part of the object of `pointer`.
    pub fn widen_pointer(&mut self, pointer: Pointer) -> Pointer {
        self.memory.get_object_mut(pointer.object).is_unbounded = true;
        Pointer { path: Selection::WHOLE, pointee_type: None, is_exact: false, ..pointer }
    }

    /// Records that `node` reads or writes a value of `value_type` through the pointer `id`.
    pub fn add_typed_access(
        &mut self,
        instruction_index: InstructionIndex,
        node: Node,
        id: Id,
        value_type: Option<Id>,
        kind: AccessKind,
    ) {
        let Some(mut pointer) = self.add_address(id, node) else { return };
        if pointer.pointee_type != value_type {
            pointer = self.widen_pointer(pointer);
        }
        self.add_access(instruction_index, node, pointer, kind);
    }

    /// Records an access through the pointer `id` in which members do not correspond to those of a value.
    pub fn add_untyped_access(
        &mut self,
        instruction_index: InstructionIndex,
        id: Id,
        is_bounded: bool,
        kind: AccessKind,
    ) {
        let Some(mut pointer) = self.add_address(id, get_instruction_node(instruction_index)) else { return };
        if !is_bounded || pointer.pointee_type.is_some_and(|original| Some(original) != self.get_pointee_type(id)) {
            pointer = self.widen_pointer(pointer);
        }
        self.add_access(
            instruction_index,
            get_instruction_node(instruction_index),
            Pointer { pointee_type: None, ..pointer },
            kind,
        );
    }

    pub fn add_access(&mut self, instruction_index: InstructionIndex, node: Node, pointer: Pointer, kind: AccessKind) {
        let object = self.memory.get_object_mut(pointer.object);
        object.is_written |= kind != AccessKind::Read;
        let initial_state = object.node;
        let Pointer { object, path, pointee_type, is_exact, .. } = pointer;
        let is_typed = pointee_type.is_some();
        let access = MemoryAccess { instruction_index, node, kind, object, initial_state, path, is_typed };
        self.memory.accesses.push(if is_exact { access } else { access.weaken() });
    }
}
