//! The memory layouts of types, arrays, matrices and structs.

use super::checked_size::CheckedSize;
use super::rules::{LayoutConformance, LayoutRule, get_aggregate_alignments};
use crate::module::Id;

/// The size and the alignments of a type.
#[derive(Clone, Copy, Debug)]
pub struct TypeLayout {
    /// In bytes. For an array or a matrix, the stride times the length. A struct ends with its last member.
    pub size: CheckedSize,
    /// The number of bytes up to and including the last one that contains data.
    pub extent: CheckedSize,
    /// The bytes that no later member may start in. spirv-val includes the padding after a matrix's last column.
    pub(super) reserved_size: CheckedSize,
    /// The alignment under each layout rule, indexed by [`LayoutRule`].
    pub alignments: [u32; 3],
    /// The number of locations that it consumes as a stage input or output.
    pub location_count: CheckedSize,
}

/// The layout of an array, including the arrays nested in it.
#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    /// The direct element type, which may be another array.
    pub inner_type: Id,
    /// `None` for a runtime array.
    pub length: Option<CheckedSize>,
    pub stride: CheckedSize,
    /// The innermost element type, which is not an array.
    pub element_type: Id,
    /// The total number of innermost elements, or 0 if any dimension is a runtime array.
    pub element_count: CheckedSize,
    /// Whether the length of any dimension is not an `OpConstant`.
    pub has_computed_length: bool,
    /// The stride of the innermost array.
    pub element_stride: CheckedSize,
    pub(super) last_element_offset: CheckedSize,
    /// The bitwise OR of the strides of all dimensions.
    pub(super) stride_bits: u64,
    /// Bit N is set if an element starts at N modulo 16.
    pub(super) element_starts: u16,
    /// The largest element size, in bytes, that the outer strides allow.
    pub(super) max_element_size: CheckedSize,
    /// Whether an outer stride differs from the size of the array inside it.
    pub(super) is_irregular: bool,
    /// Whether every dimension has a stride decoration.
    pub(super) is_explicit: bool,
}

/// The layout of a matrix member, which depends on the member's decorations.
#[derive(Clone, Copy, Debug)]
pub struct MatrixLayout {
    pub is_row_major: bool,
    pub stride: CheckedSize,
    /// The number of columns, or of rows if the matrix is row-major.
    pub vector_count: u32,
    /// The size in bytes of each of those vectors.
    pub vector_size: CheckedSize,
    /// Whether the member has `MatrixStride`.
    pub(super) is_explicit: bool,
    /// Whether the member has `RowMajor` or `ColMajor`.
    pub(super) has_matrix_order: bool,
}

/// The layout of a struct member.
#[derive(Clone, Debug)]
pub struct MemberLayout {
    /// The member's index in declaration order.
    pub index: u32,
    pub type_id: Id,
    pub offset: CheckedSize,
    pub type_layout: TypeLayout,
    pub array: Option<ArrayLayout>,
    /// The layout of the innermost element if the member is an array, and otherwise of the member itself.
    pub element_layout: TypeLayout,
    pub matrix: Option<MatrixLayout>,
    /// The number of bytes between the member's end and the next member.
    pub padding: CheckedSize,
    /// Whether its data shares a byte with that of another member.
    pub overlaps: bool,
    /// Whether the member has an offset decoration.
    pub(super) is_explicit: bool,
}

/// The layout of a struct.
#[derive(Debug)]
pub struct StructLayout {
    pub id: Id,
    /// Sorted by offset.
    pub members: Vec<MemberLayout>,
    pub type_layout: TypeLayout,
    /// Whether every member has an offset decoration.
    pub is_explicit: bool,
    /// The conformance to each layout rule, indexed by [`LayoutRule`].
    pub conformance: [LayoutConformance; 3],
}

impl MemberLayout {
    /// The innermost element type if the member is an array, and otherwise the member's type.
    pub fn element_type(&self) -> Id {
        self.array.map_or(self.type_id, |array| array.element_type)
    }

    /// The array stride, if the member is a runtime array.
    pub fn runtime_stride(&self) -> Option<CheckedSize> {
        self.array.filter(|array| array.length.is_none()).map(|array| array.stride)
    }
}

impl StructLayout {
    /// The array stride of the last member, if that is a runtime array.
    pub fn runtime_stride(&self) -> Option<CheckedSize> {
        self.members.last()?.runtime_stride()
    }

    /// The members, sorted by index.
    pub fn members_in_declaration_order(&self) -> Vec<&MemberLayout> {
        let mut members = Vec::from_iter(&self.members);
        members.sort_by_key(|member| member.index);
        members
    }

    /// The strictest rule that produces exactly these offsets, or else the strictest that allows them.
    pub fn best_rule(&self) -> LayoutRule {
        let find_rule = |predicate: fn(&LayoutConformance) -> bool| {
            LayoutRule::ALL.into_iter().find(|rule| predicate(&self.conformance[*rule as usize]))
        };
        let best = find_rule(|conformance| matches!(conformance, LayoutConformance::Exact))
            .or_else(|| find_rule(|conformance| matches!(conformance, LayoutConformance::Allowed(_))));
        best.unwrap_or(if self.is_explicit { LayoutRule::Scalar } else { LayoutRule::Std430 })
    }
}

impl TypeLayout {
    /// Returns the alignment in bytes under `rule`.
    pub fn get_alignment(&self, rule: LayoutRule) -> u32 {
        self.alignments[rule as usize]
    }
}

impl ArrayLayout {
    pub(super) fn get_type_layout(&self, element: TypeLayout) -> TypeLayout {
        let is_empty = self.length.is_none_or(|length| length == CheckedSize::ZERO);
        TypeLayout {
            size: if is_empty { CheckedSize::ZERO } else { self.stride * self.length.unwrap_or_default() },
            extent: if is_empty { CheckedSize::ZERO } else { self.last_element_offset + element.extent },
            reserved_size: if is_empty { CheckedSize::ZERO } else { self.last_element_offset + element.reserved_size },
            alignments: get_aggregate_alignments(element.alignments),
            location_count: self.element_count * element.location_count,
        }
    }
}
