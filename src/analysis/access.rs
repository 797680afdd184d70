//! Access chains and extractions, and the types that their indices pass through.

use std::borrow::Borrow;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::constants::get_constant_integer;
use super::types::Type;
use crate::module::{Id, Instruction, Module};

/// A struct's type ID and the index of one of its members.
pub type MemberRef = (Id, u32);

/// The operands of an access chain, `OpCompositeExtract` or `OpCompositeInsert`.
#[derive(Debug)]
pub struct IndexedAccess<'a> {
    /// The pointer or composite that is indexed.
    pub base: Id,
    /// The Base Type operand of an untyped access chain. Otherwise the type follows from `base`.
    base_type: Option<Id>,
    /// The Element operand, which offsets `base` itself, as in C's `pointer[element]`.
    pub element_index: Option<Id>,
    /// Literals if `has_literal_indices` is set, and otherwise IDs.
    pub indices: &'a [u32],
    pub has_literal_indices: bool,
}

/// What one index of an access selects.
#[derive(Clone, Copy, Debug)]
pub enum IndexStep {
    Member(MemberRef),
    /// A component of a vector that has at most four.
    Component(u32),
    /// Any other index that is a literal or a constant.
    Constant(u32),
    /// An index that is known only at run time or after specialization.
    Dynamic(Id),
}

impl<'a> IndexedAccess<'a> {
    /// Returns `None` for any other opcode, and if a required operand is missing.
    #[inline(always)]
    pub fn from_instruction(instruction: Instruction<'a>) -> Option<Self> {
        use Op::*;
        let (base_type, base, element, indices) = match (instruction.op(), instruction.operand_ids().get(2..)?) {
            (AccessChain | InBoundsAccessChain | CompositeExtract, &[base, ref indices @ ..])
            | (CompositeInsert, &[_, base, ref indices @ ..]) => (None, base, None, indices),
            (PtrAccessChain | InBoundsPtrAccessChain, &[base, element, ref indices @ ..]) => {
                (None, base, Some(element), indices)
            }
            (UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR, &[type_id, base, ref indices @ ..]) => {
                (Some(type_id), base, None, indices)
            }
            (
                UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR,
                &[type_id, base, element, ref indices @ ..],
            ) => (Some(type_id), base, Some(element), indices),
            _ => return None,
        };
        let has_literal_indices = matches!(instruction.op(), CompositeExtract | CompositeInsert);
        Some(Self {
            base,
            base_type,
            element_index: element,
            indices: bytemuck::must_cast_slice(indices),
            has_literal_indices,
        })
    }

    fn get_indexed_type(&self, module: &Module) -> Option<Id> {
        self.base_type.or_else(|| module.get_type_id(self.base).map(|id| module.get_pointee_type(id).unwrap_or(id)))
    }

    /// Returns what each index selects. `module` is a [`Module`] or the `Analysis` that owns one.
    pub fn decode_steps<M: Borrow<Module>>(&self, module: &'a M) -> impl Iterator<Item = IndexStep> + use<'a, M> {
        let (module, has_literal_indices): (&Module, _) = (module.borrow(), self.has_literal_indices);
        let mut indexed_type = self.get_indexed_type(module);
        self.indices.iter().map(move |&index| {
            let constant_index =
                if has_literal_indices { Some(index) } else { get_constant_integer(module, Id(index)) };
            let composite = indexed_type.and_then(|id| Some((id, Type::from_id(module, id)?)));
            let (step, selected_type) = match (composite, constant_index) {
                (Some((struct_id, Type::Struct { member_types })), Some(member_index)) => {
                    (IndexStep::Member((struct_id, member_index)), member_types.get(member_index as usize).copied())
                }
                (Some((_, Type::Vector { component_type, component_count: ..=4 })), Some(component_index @ ..4)) => {
                    (IndexStep::Component(component_index), Some(component_type))
                }
                _ => {
                    let element_type = composite.and_then(|(_, composite)| match composite {
                        Type::Other { op: Op::TypeNodePayloadArrayAMDX, operands } => operands.first().copied().map(Id),
                        _ => composite.get_constituent_type(0),
                    });
                    (constant_index.map_or(IndexStep::Dynamic(Id(index)), IndexStep::Constant), element_type)
                }
            };
            indexed_type = selected_type;
            step
        })
    }
}

/// Calls `visit` with each struct member that an access chain, extraction or insertion selects, and with that
/// instruction, in module order.
pub fn visit_member_accesses(module: &Module, mut visit: impl FnMut(MemberRef, Instruction)) {
    // Most accesses repeat the type and the indices of an earlier one.
    let mut member_cache = HashMap::new();
    for instruction in module.instructions() {
        let Some(access) = IndexedAccess::from_instruction(instruction) else { continue };
        let key = (access.base_type.or_else(|| module.get_type_id(access.base)), instruction.words[0], access.indices);
        let members = member_cache.entry(key).or_insert_with(|| {
            let get_member = |step| if let IndexStep::Member(member) = step { Some(member) } else { None };
            Vec::from_iter(access.decode_steps(module).filter_map(get_member))
        });
        members.iter().for_each(|member| visit(*member, instruction));
    }
}
