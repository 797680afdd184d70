//! How an access through one pointer or handle implies an access through another.
//!
//! Accesses are tracked by level of indirection, so that a store to a local variable that holds a pointer is not
//! mistaken for a store through that pointer. Level 0 propagates only from a value to its source. The deeper levels propagate in
//! both directions, because two pointers to one variable see the same content.

use std::ops::BitOr;

/// Whether a variable is read or written. With neither flag set, it is only referenced, as by a size query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct AccessFlags {
    pub reads: bool,
    pub writes: bool,
}

impl BitOr for AccessFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

/// The reads and writes at each level of indirection. Level 0 is the memory or resource that a value refers to, and
/// level 1 is what the pointers and handles in that memory refer to. The last level also covers all deeper ones.
///
/// A level has a byte for reads and a byte for writes. Each is a [`MemberSet`], which distinguishes the pointers and
/// handles of one struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AccessMask(u64);

const LEVEL_BITS: u32 = 16;
const LAST_LEVEL: u64 = !(u64::MAX >> LEVEL_BITS);

/// A set of member indices, modulo 8, in the innermost struct that contains a pointer or a handle.
#[derive(Clone, Copy, PartialEq)]
pub struct MemberSet(u8);

impl MemberSet {
    pub const ALL: Self = Self(u8::MAX);

    pub fn from_index(index: u32) -> Self {
        Self(1u8.rotate_left(index))
    }
}

impl AccessMask {
    pub const NONE: Self = Self(0);
    pub const READ: Self = Self(0x00FF);
    pub const WRITE: Self = Self(0xFF00);
    pub const READ_WRITE: Self = Self(0xFFFF);
    /// Every access at every level, for an operand of code that the module does not contain.
    pub const UNKNOWN: Self = Self(u64::MAX);

    /// Returns `self` without the accesses in `other`.
    pub fn remove(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Returns the accesses at level 0.
    pub fn to_flags(self) -> AccessFlags {
        AccessFlags { reads: self.0 & Self::READ.0 != 0, writes: self.0 & Self::WRITE.0 != 0 }
    }
}

impl BitOr for AccessMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Maps the accesses through one ID to those through another.
#[derive(Clone, Copy, PartialEq)]
pub struct Transfer {
    /// Lower levels of the input are dropped.
    first_level: u8,
    /// The value added to each level: -1, 0 or 1.
    level_shift: i8,
    /// At `first_level`, an access to any of the first set becomes an access to all of the second.
    members: Option<[MemberSet; 2]>,
}

/// The transfers of an instruction that moves a pointer or a handle from a source to a target.
#[derive(Clone, Copy)]
pub struct Flow {
    pub to_source: Transfer,
    pub to_target: Transfer,
}

impl Flow {
    /// `target = source`
    pub const COPY: Self = Self::new(0, 0);
    /// `target = *source`
    pub const LOAD: Self = Self::new(0, 1);
    /// `*target = source`
    pub const STORE: Self = Self::new(1, 0);
    /// `*target = *source`
    pub const COPY_MEMORY: Self = Self::new(1, 1);

    /// `target_level` and `source_level` count the dereferences on each side of the assignment.
    const fn new(target_level: u8, source_level: u8) -> Self {
        let level_shift = source_level as i8 - target_level as i8;
        Self {
            to_source: Transfer { first_level: target_level, level_shift, members: None },
            to_target: Transfer { first_level: source_level + 1, level_shift: -level_shift, members: None },
        }
    }

    /// Restricts a flow of one pointer or handle to the members `target` and `source` on each side.
    pub fn with_members(mut self, target: MemberSet, source: MemberSet) -> Self {
        self.to_source.members = Some([target, source]);
        self
    }
}

impl Transfer {
    pub fn apply(self, mask: AccessMask) -> AccessMask {
        let mut bytes = (mask.0 & u64::MAX << (LEVEL_BITS * u32::from(self.first_level))).to_le_bytes();
        if let Some([input, output]) = self.members {
            for byte in &mut bytes.as_chunks_mut::<2>().0[usize::from(self.first_level)] {
                *byte = if *byte & input.0 != 0 { output.0 } else { 0 };
            }
        }
        let bits = u64::from_le_bytes(bytes);
        let shifted = match self.level_shift {
            0 => bits,
            1.. => bits << LEVEL_BITS,
            _ => bits >> LEVEL_BITS,
        };
        AccessMask(shifted | bits & LAST_LEVEL)
    }
}
