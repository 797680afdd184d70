//! Computes the layout of one type. Without decorations, offsets and strides follow std430, or OpenCL C in a kernel.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};

use super::checked_size::CheckedSize;
use super::conformance::{LayoutChecker, repeat_starts};
use super::constants::Constants;
use super::layout::{ArrayLayout, MatrixLayout, MemberLayout, StructLayout, TypeLayout};
use super::rules::{LayoutRule, get_aggregate_alignments};
use crate::analysis::{Analysis, MemberRef, Type};
use crate::module::{Id, InstructionIndex};

const UNKNOWN_LAYOUT: TypeLayout = create_uniform_layout(CheckedSize::UNKNOWN);

const fn create_uniform_layout(size: CheckedSize) -> TypeLayout {
    TypeLayout { size, extent: size, reserved_size: size, alignments: [1; 3], location_count: size }
}

#[derive(Debug)]
pub enum AggregateLayout {
    Array(Box<ArrayLayout>),
    Struct(Arc<StructLayout>),
}

/// Computes layouts from those already in `aggregates`. The caller measures a type's dependencies first.
pub struct Measurer<'a> {
    pub analysis: &'a Analysis,
    pub constants: &'a Constants,
    pub aggregates: &'a HashMap<Id, OnceLock<AggregateLayout>>,
    /// In bytes, if the module is a kernel with physical addressing.
    pub pointer_size: Option<u32>,
    /// Only aggregates declared before this instruction index are visible, so results do not depend on query order.
    pub end_index: InstructionIndex,
}

impl Measurer<'_> {
    /// Returns `None` if `aggregate`, the type that `id` declares, is neither an array nor a struct.
    pub fn measure_aggregate(&self, id: Id, aggregate: Type) -> Option<AggregateLayout> {
        let (element_type, length_id) = match aggregate {
            Type::Struct { member_types } => {
                return Some(AggregateLayout::Struct(Arc::new(self.measure_struct(id, member_types))));
            }
            Type::Array { element_type, length_id } => (element_type, Some(length_id)),
            Type::RuntimeArray { element_type } => (element_type, None),
            _ => return None,
        };
        Some(AggregateLayout::Array(Box::new(self.measure_array(id, element_type, length_id))))
    }

    /// Whether `id` is a visible aggregate that is not measured yet.
    pub fn is_pending(&self, id: Id) -> bool {
        self.get_cell(id).is_some_and(|cell| cell.get().is_none())
    }

    fn get_cell(&self, id: Id) -> Option<&OnceLock<AggregateLayout>> {
        let cell = self.aggregates.get(&id)?;
        (self.analysis.module().get_definition(id)?.index < self.end_index).then_some(cell)
    }

    fn get_struct(&self, id: Id) -> Option<&StructLayout> {
        if let AggregateLayout::Struct(layout) = self.get_cell(id)?.get()? { Some(layout) } else { None }
    }

    fn get_array(&self, id: Id) -> Option<ArrayLayout> {
        if let AggregateLayout::Array(array) = self.get_cell(id)?.get()? { Some(**array) } else { None }
    }

    pub fn get_element_type(&self, id: Id) -> Id {
        self.get_array(id).map_or(id, |array| array.element_type)
    }

    pub fn get_type_layout(&self, id: Id) -> TypeLayout {
        let (element, _) = self.measure_element(self.get_element_type(id), None);
        self.get_array(id).map_or(element, |array| array.get_type_layout(element))
    }

    pub fn get_components(&self, id: Id) -> (Id, CheckedSize) {
        match Type::from_id(self.analysis.module(), id) {
            Some(Type::Vector { component_type, component_count }) => {
                (component_type, CheckedSize::new(component_count))
            }
            Some(Type::VectorId { component_type, component_count_id }) => {
                (component_type, self.constants.get_size(component_count_id))
            }
            _ => (id, CheckedSize::ONE),
        }
    }

    pub fn get_columns(&self, id: Id) -> Option<(Id, u32)> {
        match Type::from_id(self.analysis.module(), id)? {
            Type::Matrix { column_type, column_count } => Some((column_type, column_count)),
            _ => None,
        }
    }

    pub fn get_scalar_size(&self, id: Id) -> Option<u32> {
        match Type::from_id(self.analysis.module(), id)? {
            Type::Bool => Some(if self.pointer_size.is_some() { 1 } else { 4 }),
            Type::Pointer { .. } | Type::UntypedPointer { .. } => Some(self.pointer_size.unwrap_or(8)),
            Type::Int { width: width @ 1..=128, .. } | Type::Float { width: width @ 1..=128, .. } => {
                Some(width.div_ceil(8).next_power_of_two())
            }
            _ => None,
        }
    }

    fn measure_vector(&self, component_type: Id, component_count: CheckedSize) -> TypeLayout {
        let (Some(scalar_size), Some(count)) = (self.get_scalar_size(component_type), component_count.get()) else {
            return UNKNOWN_LAYOUT;
        };
        let is_kernel = self.pointer_size.is_some();
        let padded_count = count.min(if is_kernel { 16 } else { 4 }).next_power_of_two();
        let size = CheckedSize::new(scalar_size)
            * if is_kernel { CheckedSize::new(padded_count).max(component_count) } else { component_count };
        let base_alignment = scalar_size * padded_count as u32;
        let location_count = CheckedSize::new((u64::from(scalar_size.max(4)) * count).div_ceil(16));
        TypeLayout {
            size,
            extent: size,
            reserved_size: size,
            alignments: [base_alignment, base_alignment, scalar_size],
            location_count,
        }
    }

    /// Measures a type that is not an array. A matrix takes its decorations from `member`, which contains it.
    fn measure_element(&self, id: Id, member: Option<MemberRef>) -> (TypeLayout, Option<MatrixLayout>) {
        let Some((column_type, column_count)) = self.get_columns(id) else {
            let (component_type, component_count) = self.get_components(id);
            return (
                self.get_struct(id)
                    .map_or_else(|| self.measure_vector(component_type, component_count), |layout| layout.type_layout),
                None,
            );
        };
        let get_member_decoration = |decoration| {
            member.and_then(|(id, member_index)| {
                self.analysis.annotations().get_parameters(id, Some(member_index), decoration)
            })
        };
        let (is_row_major, (component_type, rows)) =
            (get_member_decoration(Decoration::RowMajor).is_some(), self.get_components(column_type));
        let row_count = rows.get().and_then(|rows| rows.try_into().ok()).unwrap_or(0);
        let (vector_count, component_count) =
            if is_row_major { (row_count, CheckedSize::new(column_count)) } else { (column_count, rows) };
        let vector = self.measure_vector(component_type, component_count);
        let decorated_stride = get_member_decoration(Decoration::MatrixStride)
            .and_then(<[u32]>::first)
            .map(|stride| CheckedSize::new(*stride));
        let stride = decorated_stride.unwrap_or(vector.size.align_up(vector.get_alignment(LayoutRule::Std430)));
        let size = stride * CheckedSize::new(vector_count);
        let extent = stride * CheckedSize::new(vector_count.saturating_sub(1)) + vector.size;
        let type_layout = TypeLayout {
            size,
            extent,
            reserved_size: if is_row_major { extent } else { extent.max(size) },
            alignments: get_aggregate_alignments(vector.alignments),
            location_count: self.measure_vector(component_type, rows).location_count * CheckedSize::new(column_count),
        };
        let (is_explicit, has_matrix_order) =
            (decorated_stride.is_some(), is_row_major || get_member_decoration(Decoration::ColMajor).is_some());
        (
            type_layout,
            Some(MatrixLayout {
                is_row_major,
                stride,
                vector_count,
                vector_size: vector.size,
                is_explicit,
                has_matrix_order,
            }),
        )
    }

    /// Returns an offset or a stride from `literal_decoration`, or else from the constant that `id_decoration` names.
    fn get_decorated_size(
        &self,
        id: Id,
        member: Option<u32>,
        literal_decoration: Decoration,
        id_decoration: Decoration,
    ) -> Option<CheckedSize> {
        let get_parameter = |decoration| self.analysis.annotations().get_first_parameter(id, member, decoration);
        get_parameter(literal_decoration)
            .map(CheckedSize::new)
            .or_else(|| Some(self.constants.get_size(Id(get_parameter(id_decoration)?))))
    }

    fn measure_array(&self, id: Id, inner: Id, length: Option<Id>) -> ArrayLayout {
        let is_computed =
            length.is_some_and(|length| self.analysis.module().get_defining_op(length) != Some(Op::Constant));
        let length = length.map(|length| self.constants.get_size(length));
        let (inner_layout, element_count) = (self.get_type_layout(inner), length.unwrap_or_default());
        let decorated = self.get_decorated_size(id, None, Decoration::ArrayStride, Decoration::ArrayStrideIdEXT);
        let stride = decorated.unwrap_or(inner_layout.size.align_up(inner_layout.get_alignment(LayoutRule::Std430)));
        let nested = self.get_array(inner);
        ArrayLayout {
            inner_type: inner,
            length,
            stride,
            element_type: self.get_element_type(inner),
            element_count: element_count * nested.map_or(CheckedSize::ONE, |nested| nested.element_count),
            has_computed_length: is_computed || nested.is_some_and(|nested| nested.has_computed_length),
            element_stride: nested.map_or(stride, |nested| nested.element_stride),
            last_element_offset: stride * element_count.saturating_sub(CheckedSize::ONE)
                + nested.map_or(CheckedSize::ZERO, |nested| nested.last_element_offset),
            stride_bits: stride.get().unwrap_or(0) | nested.map_or(0, |nested| nested.stride_bits),
            element_starts: repeat_starts(nested.map_or(1, |nested| nested.element_starts), stride, length),
            max_element_size: nested.map_or(CheckedSize::UNKNOWN, |nested| {
                nested.max_element_size.min(stride.saturating_sub(nested.last_element_offset))
            }),
            is_irregular: nested.is_some_and(|nested| nested.is_irregular || stride != inner_layout.size),
            is_explicit: decorated.is_some() && nested.is_none_or(|nested| nested.is_explicit),
        }
    }

    fn measure_struct(&self, id: Id, member_types: &[Id]) -> StructLayout {
        let is_packed = self.analysis.annotations().has_decoration(id, None, Decoration::CPacked);
        let mut type_layout = create_uniform_layout(CheckedSize::ZERO);
        let mut members = Vec::with_capacity(member_types.len());
        for (index, &type_id) in (0..).zip(member_types) {
            let array = self.get_array(type_id);
            let (element, matrix) = self.measure_element(self.get_element_type(type_id), Some((id, index)));
            let mut member_layout = array.map_or(element, |array| array.get_type_layout(element));
            if is_packed {
                member_layout.alignments = [1; 3];
            }
            let decorated = self.get_decorated_size(id, Some(index), Decoration::Offset, Decoration::OffsetIdEXT);
            let offset =
                decorated.unwrap_or(type_layout.size.align_up(member_layout.get_alignment(LayoutRule::Std430)));
            type_layout = TypeLayout {
                size: type_layout.size.max(offset + member_layout.size),
                extent: type_layout.extent.max(offset + member_layout.extent),
                reserved_size: type_layout.reserved_size.max(offset + member_layout.reserved_size),
                alignments: std::array::from_fn(|rule| {
                    type_layout.alignments[rule].max(member_layout.alignments[rule])
                }),
                location_count: type_layout.location_count + member_layout.location_count,
            };
            let (padding, overlaps, is_explicit) = (CheckedSize::ZERO, false, decorated.is_some());
            members.push(MemberLayout {
                index,
                type_id,
                offset,
                type_layout: member_layout,
                array,
                element_layout: element,
                matrix,
                padding,
                overlaps,
                is_explicit,
            });
        }
        type_layout.alignments = get_aggregate_alignments(type_layout.alignments);
        let is_explicit = members.iter().all(|member| member.is_explicit);
        if !is_explicit {
            type_layout.size = type_layout.size.align_up(type_layout.get_alignment(LayoutRule::Std430));
        }
        members.sort_by_key(|member| member.offset);
        mark_gaps_and_overlaps(&mut members);
        let has_decoration = |decoration| self.analysis.annotations().has_decoration(id, None, decoration);
        let is_block = &|| has_decoration(Decoration::Block) || has_decoration(Decoration::BufferBlock);
        let get_struct = &|id| self.get_struct(id);
        let conformance = LayoutRule::ALL
            .map(|rule| LayoutChecker { rule, struct_id: id, members: &members, is_block, get_struct }.check_layout());
        StructLayout { id, members, type_layout, is_explicit, conformance }
    }
}

/// Sets `padding` and `overlaps` in `members`, which are sorted by offset.
fn mark_gaps_and_overlaps(members: &mut [MemberLayout]) {
    let (mut data_end, mut end) = (0, CheckedSize::ZERO);
    for offset_rank in 0..members.len() {
        let next = members.get(offset_rank + 1).map(|next| next.offset);
        let member = &mut members[offset_rank];
        let Some(offset) = member.offset.get() else { return };
        let member_end = member.runtime_stride().map_or(member.type_layout.extent.get(), |_| Some(u64::MAX - offset));
        let member_end = offset + member_end.unwrap_or(0);
        member.overlaps = offset < data_end || next.and_then(CheckedSize::get).is_some_and(|next| next < member_end);
        (data_end, end) = (data_end.max(member_end), end.max(member.offset + member.type_layout.size));
        member.padding =
            next.filter(|_| data_end < u64::MAX).map_or(CheckedSize::ZERO, |next| next.saturating_sub(end));
    }
}
