//! Size arithmetic that cannot overflow.

use std::fmt;
use std::ops::{Add, Mul};

use serde::{Serialize, Serializer};

use crate::limits;

/// A size, offset or count. Its arithmetic cannot overflow: a result is exact, `TOO_LARGE` or `UNKNOWN`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckedSize(u64);

impl CheckedSize {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const TOO_LARGE: Self = Self(limits::MAX_REFLECTED_SIZE + 1);
    pub const UNKNOWN: Self = Self(u64::MAX);

    /// Returns `TOO_LARGE` if `number` exceeds the largest integer that JavaScript represents exactly.
    pub fn new(number: impl Into<u64>) -> Self {
        Self(number.into()).min(Self::TOO_LARGE)
    }

    /// Returns `None` for `TOO_LARGE` and `UNKNOWN`.
    pub fn get(self) -> Option<u64> {
        (self < Self::TOO_LARGE).then_some(self.0)
    }

    /// Rounds up to a multiple of `alignment`.
    pub fn align_up(self, alignment: u32) -> Self {
        self.get().map_or(self, |number| Self::new(number.next_multiple_of(alignment.max(1).into())))
    }

    /// Subtracts `other`, saturating at zero.
    pub fn saturating_sub(self, other: Self) -> Self {
        match (self.get(), other.get()) {
            (Some(left), Some(right)) => Self(left.saturating_sub(right)),
            (None, Some(_)) => self,
            (_, None) => Self::UNKNOWN,
        }
    }

    fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        if self.max(other) == Self::UNKNOWN { Self::UNKNOWN } else { Self::new(operation(self.0, other.0)) }
    }
}

impl Add for CheckedSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }
}

impl Mul for CheckedSize {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.combine(other, u64::saturating_mul)
    }
}

impl fmt::Display for CheckedSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::UNKNOWN => formatter.write_str("unknown"),
            Self::TOO_LARGE => formatter.write_str("too large"),
            Self(number) => write!(formatter, "{number}"),
        }
    }
}

impl Serialize for CheckedSize {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.get() {
            Some(number) => serializer.serialize_u64(number),
            None => serializer.collect_str(self),
        }
    }
}
