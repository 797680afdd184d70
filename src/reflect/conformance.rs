//! Checks a struct's offsets and strides against a layout rule.

use super::checked_size::CheckedSize;
use super::layout::{MemberLayout, StructLayout};
use super::rules::{LayoutConformance, LayoutNote, LayoutRule, VEC4_SIZE};
use crate::module::Id;

/// The struct to check, with the rule to check it against.
pub struct LayoutChecker<'a> {
    pub rule: LayoutRule,
    pub struct_id: Id,
    /// Sorted by offset.
    pub members: &'a [MemberLayout],
    /// Returns whether the struct has `Block` or `BufferBlock`.
    pub is_block: &'a dyn Fn() -> bool,
    /// Returns the layout of a type if it is a struct.
    pub get_struct: &'a dyn Fn(Id) -> Option<&'a StructLayout>,
}

impl<'a> LayoutChecker<'a> {
    pub fn check_layout(&self) -> LayoutConformance {
        let mut conformance = self.check_strict_layout();
        if let LayoutConformance::Violated(note) = &mut conformance
            && self.rule != LayoutRule::Scalar
        {
            note.straddling_starts = self.check_relaxed_layout();
        }
        conformance
    }

    fn check_strict_layout(&self) -> LayoutConformance {
        let (mut conformance, mut next_free_offset) = (LayoutConformance::Exact, CheckedSize::ZERO);
        for (offset_rank, member) in self.members.iter().enumerate() {
            let create_note = |reason: String| LayoutNote {
                member: (self.struct_id, member.index),
                reason: reason.into(),
                straddling_starts: None,
            };
            let element_conformance = self.get_element_conformance(member);
            if has_unknown_range(member, next_free_offset) {
                return LayoutConformance::Unknown(create_note("has an unknown offset or size".into()));
            }
            if let Some(reason) = find_violation(member, next_free_offset, member.type_layout.get_alignment(self.rule))
            {
                return LayoutConformance::Violated(create_note(reason));
            }
            match element_conformance {
                Some(failure @ (LayoutConformance::Violated(_) | LayoutConformance::Unknown(_))) => {
                    return failure.clone();
                }
                _ if !matches!(conformance, LayoutConformance::Exact) => {}
                _ => {
                    let member_conformance = self
                        .find_deviation(member, next_free_offset, offset_rank)
                        .map(|reason| LayoutConformance::Allowed(create_note(reason)));
                    conformance =
                        member_conformance.or(element_conformance.cloned()).unwrap_or(LayoutConformance::Exact);
                }
            }
            next_free_offset = self.get_end_offset(member, is_aggregate(member, element_conformance));
        }
        conformance
    }

    /// Relaxed block layout aligns a vector member as its components, provided that it does not improperly straddle 16
    /// bytes of the outermost block. Returns the value of [`LayoutNote::straddling_starts`].
    fn check_relaxed_layout(&self) -> Option<u16> {
        let (mut straddling_starts, mut next_free_offset, mut start_alignment) = (0, CheckedSize::ZERO, 1);
        for member in self.members {
            let element_conformance = self.get_element_conformance(member);
            let is_aggregate = is_aggregate(member, element_conformance);
            let alignment = member.type_layout.get_alignment(if is_aggregate { self.rule } else { LayoutRule::Scalar });
            if has_unknown_range(member, next_free_offset)
                || find_violation(member, next_free_offset, alignment).is_some()
            {
                return None;
            }
            let element_straddles = match element_conformance {
                Some(LayoutConformance::Violated(note) | LayoutConformance::Unknown(note)) => note.straddling_starts?,
                _ if is_aggregate => 0,
                _ => get_straddling_starts(member.type_layout.size.get()?),
            };
            if element_straddles != 0 {
                let element_starts = add_offset(member.array.map_or(1, |array| array.element_starts), member.offset);
                straddling_starts |= collect_starts(|start| element_starts.rotate_left(start) & element_straddles != 0);
            }
            next_free_offset = self.get_end_offset(member, is_aggregate);
            start_alignment = start_alignment.max(member.type_layout.get_alignment(LayoutRule::Scalar));
        }
        // A block starts at 0. Any other struct starts at the offset that its parent assigns.
        if (self.is_block)() {
            start_alignment = VEC4_SIZE;
        }
        let possible_starts = collect_starts(|start| start.is_multiple_of(start_alignment));
        Some(straddling_starts & possible_starts)
    }

    /// Returns the conformance of the struct that is the type or the element type of `member`.
    fn get_element_conformance(&self, member: &MemberLayout) -> Option<&'a LayoutConformance> {
        (self.get_struct)(member.element_type()).map(|layout| &layout.conformance[self.rule as usize])
    }

    /// Returns the first offset at which the next member may start. That excludes the trailing padding of an aggregate,
    /// except under the scalar rule.
    fn get_end_offset(&self, member: &MemberLayout, is_aggregate: bool) -> CheckedSize {
        let alignment = if is_aggregate && self.rule != LayoutRule::Scalar {
            member.type_layout.get_alignment(self.rule)
        } else {
            1
        };
        (member.offset + member.type_layout.reserved_size).align_up(alignment)
    }

    /// Describes how a valid `member` differs from what the rule computes. `offset_rank` is its index in offset order.
    fn find_deviation(
        &self,
        member: &MemberLayout,
        next_free_offset: CheckedSize,
        offset_rank: usize,
    ) -> Option<String> {
        let alignment = member.type_layout.get_alignment(self.rule);
        let describe_mismatch = |predicate: &str, actual: CheckedSize, minimum: CheckedSize| {
            let expected = minimum.align_up(alignment);
            (actual != expected).then(|| format!("{predicate} {actual}, but the rule computes {expected}"))
        };
        (describe_mismatch("has Offset", member.offset, next_free_offset))
            .or_else(|| (offset_rank != member.index as usize).then(|| "is declared out of order".into()))
            .or_else(|| {
                member
                    .matrix
                    .and_then(|matrix| describe_mismatch("has MatrixStride", matrix.stride, matrix.vector_size))
            })
            .or_else(|| {
                member.array.and_then(|array| {
                    describe_mismatch("has ArrayStride", array.element_stride, member.element_layout.reserved_size)
                })
            })
            .or_else(|| {
                member
                    .array?
                    .is_irregular
                    .then(|| "has an outer ArrayStride that differs from the size of the inner array".into())
            })
    }
}

/// Describes the first requirement that `member` violates. `next_free_offset` is where the previous member ends.
fn find_violation(member: &MemberLayout, next_free_offset: CheckedSize, alignment: u32) -> Option<String> {
    let offset = member.offset;
    if !member.is_explicit {
        return Some("has no Offset".into());
    }
    if offset.align_up(alignment) != offset {
        return Some(format!("has Offset {offset}, which is not a multiple of {alignment}"));
    }
    if offset < next_free_offset {
        return Some(format!("has Offset {offset}, but the previous member ends at {next_free_offset}"));
    }
    let find_stride_violation = |decoration: &str,
                                 is_explicit: bool,
                                 stride: CheckedSize,
                                 stride_bits: u64,
                                 element_size: CheckedSize| match () {
        () if !is_explicit => Some(format!("has no {decoration}")),
        () if stride < element_size => {
            Some(format!("has {decoration} {stride}, which is less than the element size of {element_size}"))
        }
        () if stride.align_up(alignment) != stride => {
            Some(format!("has {decoration} {stride}, which is not a multiple of {alignment}"))
        }
        () => (!stride_bits.is_multiple_of(alignment.into()))
            .then(|| format!("has an outer {decoration} that is not a multiple of {alignment}")),
    };
    let matrix_violation = member.matrix.and_then(|matrix| {
        find_stride_violation("MatrixStride", matrix.is_explicit, matrix.stride, 0, matrix.vector_size)
    });
    let find_array_violation = || {
        let array = member.array?;
        find_stride_violation(
            "ArrayStride",
            array.is_explicit,
            array.element_stride,
            array.stride_bits,
            member.element_layout.reserved_size,
        )
        .or_else(|| {
            (array.max_element_size < member.element_layout.reserved_size)
                .then(|| "has an outer ArrayStride that is less than the size of the inner array".into())
        })
    };
    let find_overlap = || {
        member
            .overlaps
            .then(|| member.runtime_stride().map(|_| "is a runtime array, but is not the last member".into()))?
    };
    let find_missing_order = || (!member.matrix?.has_matrix_order).then(|| "has neither RowMajor nor ColMajor".into());
    matrix_violation.or_else(find_missing_order).or_else(find_array_violation).or_else(find_overlap)
}

fn has_unknown_range(member: &MemberLayout, next_free_offset: CheckedSize) -> bool {
    member.is_explicit && member.offset.max(member.element_layout.extent).max(next_free_offset).get().is_none()
}

fn is_aggregate(member: &MemberLayout, element_conformance: Option<&LayoutConformance>) -> bool {
    member.array.is_some() || member.matrix.is_some() || element_conformance.is_some()
}

/// Returns the set of the offsets modulo 16 that satisfy `predicate`, with a bit for each.
fn collect_starts(predicate: impl Fn(u32) -> bool) -> u16 {
    (0..VEC4_SIZE).fold(0, |starts, start| starts | u16::from(predicate(start)) << start)
}

/// Returns the offsets modulo 16 at which a vector of `size` bytes improperly straddles.
fn get_straddling_starts(size: u64) -> u16 {
    !(u16::MAX >> (size.clamp(1, VEC4_SIZE.into()) - 1))
}

fn add_offset(starts: u16, offset: CheckedSize) -> u16 {
    starts.rotate_left((offset.get().unwrap_or(0) % u64::from(VEC4_SIZE)) as u32)
}

/// Returns the element offsets modulo 16 in an array whose first element has `starts`. `length` is `None` for a runtime
/// array.
pub(super) fn repeat_starts(starts: u16, stride: CheckedSize, length: Option<CheckedSize>) -> u16 {
    let count = length.and_then(CheckedSize::get).unwrap_or(u64::MAX).min(VEC4_SIZE.into());
    let mut all_starts = starts;
    for _ in 1..count {
        let previous = all_starts;
        all_starts |= add_offset(all_starts, stride);
        if all_starts == previous {
            break;
        }
    }
    all_starts
}
