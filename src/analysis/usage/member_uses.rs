//! The instructions that use a struct member: by its index, or as part of a whole struct or array that contains it.

use rspirv::spirv::Op;

use super::flows::AccessFlags;
use super::id_uses::{OperandRole, Use};
use super::operands::get_operand_access;
use crate::analysis::access::{IndexedAccess, MemberRef, visit_member_accesses};
use crate::analysis::logical_layout::LogicalLayout;
use crate::analysis::types::Type;
use crate::grammar::{Class, Opcode};
use crate::module::{Id, IdMap, Instruction, Module, Operand, OperandValue};

/// How a type, or a value of that type, relates to the struct.
#[derive(Clone, Copy, Default, PartialEq)]
enum Relation {
    #[default]
    Unrelated,
    /// The struct itself, or a composite that contains it at any depth.
    Container,
    PointerToContainer,
}

/// Returns the instructions that use `member`, in module order and once each.
pub fn find_member_uses(module: &Module, layout: &LogicalLayout, member: MemberRef) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut add_use =
        |instruction_index, role: Option<OperandRole>| uses.extend(role.map(|role| Use { instruction_index, role }));
    visit_member_accesses(module, |selected_member, access| {
        let opcode = access.opcode.filter(|_| selected_member == member);
        add_use(access.index, opcode.map(|opcode| OperandRole { opcode, operand_name: &"Indexes" }));
    });
    let mut relations = IdMap::new(module);
    relations.set(member.0, Relation::Container);
    for instruction in module.instructions() {
        if instruction.operand_ids().iter().any(|id| relations.get(*id) != Relation::Unrelated) {
            if let Some(id) = instruction.result_id().filter(|id| *id != member.0) {
                relations.set(id, get_result_relation(instruction, &relations));
            }
            add_use(instruction.index, find_implicit_use(module, layout, instruction, member, &relations));
        }
    }
    uses.sort_by_key(|member_use| member_use.instruction_index);
    uses.dedup_by_key(|member_use| member_use.instruction_index);
    uses
}

/// Returns the operand by which `instruction` uses `member` without an index that selects it.
fn find_implicit_use(
    module: &Module,
    layout: &LogicalLayout,
    instruction: Instruction,
    member: MemberRef,
    relations: &IdMap<Relation>,
) -> Option<OperandRole> {
    use Op::*;
    let mut opcode = instruction.opcode?;
    let is_declaration = matches!(opcode.class, Class::Mode | Class::Annotation | Class::Type)
        || matches!(opcode.op, Function | FunctionParameter | Undef);
    if is_declaration || module.is_debug(instruction) {
        return None;
    }
    let queried_member = match (opcode.op, instruction.operand_words()) {
        (ArrayLength, &[_, _, pointer, member_index]) => {
            module.get_pointee_type(module.get_type_id(Id(pointer))?).zip(Some(member_index))
        }
        (UntypedArrayLengthKHR, &[_, _, struct_id, _, member_index]) => Some((Id(struct_id), member_index)),
        _ => None,
    };
    if let Some(queried_member) = queried_member {
        return (queried_member == member).then_some(OperandRole { opcode, operand_name: &"Array member" });
    }
    let mut role = None;
    module.visit_operands(instruction, &mut |operand| match operand.value {
        OperandValue::Extended(_, extended_opcode) => opcode = extended_opcode,
        // A later operand describes the use better than the result type does.
        OperandValue::Id(id) if is_whole_use(module, layout, instruction, opcode, &operand, id, relations.get(id)) => {
            role = Some(OperandRole { opcode, operand_name: &operand.spec.name });
        }
        _ => {}
    });
    role
}

/// Whether `operand`, whose value is `id`, copies or accesses all of a container.
fn is_whole_use(
    module: &Module,
    layout: &LogicalLayout,
    instruction: Instruction,
    opcode: &Opcode,
    operand: &Operand,
    id: Id,
    relation: Relation,
) -> bool {
    use Op::*;
    let is_type = || Type::from_id(module, id).is_some();
    match (relation, instruction.op()) {
        (Relation::Unrelated, _) => false,
        (Relation::Container, CompositeExtract) => operand.word_offset == 1,
        (Relation::Container, CompositeInsert) => operand.word_offset == 3,
        // Other type operands describe the memory behind an untyped pointer.
        (Relation::Container, _) => operand.word_offset == 1 || !is_type(),
        _ if is_type() || IndexedAccess::from_instruction(instruction).is_some() => false,
        // The body of a callee lists its own uses.
        (_, FunctionCall) => instruction.get_id(3).is_some_and(|callee| !layout.has_body(module, callee)),
        (_, Store) => operand.word_offset == 1,
        (_, Variable | Phi | Select | CopyObject | ReturnValue | CompositeConstruct) => false,
        (_, PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit) => false,
        _ => get_operand_access(opcode, operand.spec.name).to_flags() != AccessFlags::default(),
    }
}

fn get_result_relation(instruction: Instruction, relations: &IdMap<Relation>) -> Relation {
    let is_container = |id: &Id| relations.get(*id) == Relation::Container;
    let constituent_types = match Type::from_instruction(instruction) {
        Some(Type::Struct { member_types }) => member_types,
        Some(Type::Other { op: Op::TypeNodePayloadArrayAMDX, operands }) => Id::from_words(operands),
        Some(Type::Array { element_type, .. } | Type::RuntimeArray { element_type }) => &[element_type],
        Some(Type::Pointer { pointee_type, .. }) if is_container(&pointee_type) => return Relation::PointerToContainer,
        _ => &[],
    };
    match (instruction.op(), instruction.operand_ids()) {
        _ if constituent_types.iter().any(is_container) => Relation::Container,
        (Op::UntypedVariableKHR, [_, _, _, data_type, ..]) if is_container(data_type) => Relation::PointerToContainer,
        (Op::Function, _) => Relation::Unrelated,
        _ => instruction.result_type().map_or_default(|id| relations.get(id)),
    }
}
