//! std140, std430 and scalar layout: the extended, base and scalar alignment of Vulkan's "Offset and Stride Assignment".

use std::fmt;
use std::sync::Arc;

use crate::analysis::MemberRef;

/// A block layout rule, from the strictest to the most permissive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutRule {
    Std140,
    Std430,
    Scalar,
}

/// How a struct's offsets and strides relate to a layout rule.
#[derive(Clone, Debug)]
pub enum LayoutConformance {
    /// A compiler that follows the rule produces exactly these offsets and strides.
    Exact,
    /// The rule allows them, but would produce different ones.
    Allowed(LayoutNote),
    /// An offset or a stride is missing, misaligned or too small.
    Violated(LayoutNote),
    /// An offset or size is not known.
    Unknown(LayoutNote),
}

/// The first member, by offset, that does not match a rule. It may belong to a nested struct.
#[derive(Clone, Debug)]
pub struct LayoutNote {
    pub member: MemberRef,
    pub(super) reason: Arc<str>,
    /// `Some` if the whole struct is valid with relaxed block layout, straddling aside. Bit N is set if one of its vectors
    /// improperly straddles when the struct starts at N modulo 16.
    pub(super) straddling_starts: Option<u16>,
}

/// Writes the reason, as a predicate that follows the member's name.
impl fmt::Display for LayoutNote {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reason)?;
        match self.straddling_starts {
            Some(0) => formatter.write_str(", though relaxed block layout allows that"),
            // If a vector straddles at the struct's own offsets, the note would only mislead.
            Some(starts) if starts & 1 == 0 => {
                let starts = (0..VEC4_SIZE).filter(|start| starts >> start & 1 != 0).map(|start| start.to_string());
                let starts = Vec::from_iter(starts).join(" or ");
                write!(
                    formatter,
                    "; with relaxed block layout it is valid unless the struct starts at {starts} modulo 16"
                )
            }
            _ => Ok(()),
        }
    }
}

pub(super) const VEC4_SIZE: u32 = 16;

/// Returns the alignments of an array, matrix or struct, given those of its constituents.
pub(super) fn get_aggregate_alignments([extended, base, scalar]: [u32; 3]) -> [u32; 3] {
    [extended.max(VEC4_SIZE), base, scalar]
}

impl LayoutConformance {
    /// The value of `fit` in the JSON report.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Allowed(_) => "allowed",
            Self::Unknown(_) => "unknown",
            Self::Violated(_) => "broken",
        }
    }

    /// The cause of any result other than `Exact`.
    pub fn note(&self) -> Option<&LayoutNote> {
        match self {
            Self::Exact => None,
            Self::Allowed(note) | Self::Violated(note) | Self::Unknown(note) => Some(note),
        }
    }
}

impl LayoutRule {
    pub const ALL: [Self; 3] = [Self::Std140, Self::Std430, Self::Scalar];

    /// The rule's name in GLSL.
    pub fn name(self) -> &'static str {
        ["std140", "std430", "scalar"][self as usize]
    }
}
