//! Newtypes for IDs and indices, so that a number of one kind cannot be passed as another.

use std::fmt;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A SPIR-V `<id>`. `Display` gives its number, without the `%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
#[serde(transparent)]
pub struct Id(pub u32);

impl Id {
    /// ID 0, which no instruction can define. It is also the default.
    pub const NULL: Self = Self(0);

    /// Reinterprets `words` as IDs.
    #[inline]
    pub fn from_words(words: &[u32]) -> &[Self] {
        bytemuck::must_cast_slice(words)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Iteration and measurement for a range of indices, which the standard library offers only for integers.
pub trait IndexRange<I> {
    fn iter(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone + use<Self, I>;

    /// The number of indices, which is 0 if the range is reversed.
    fn length(&self) -> usize {
        self.iter().len()
    }
}

/// Defines a zero-based, 32-bit index. Adding or subtracting a `usize` gives an index, and subtracting two indices
/// gives a `usize`. It indexes slices and vectors, which serve as side tables.
macro_rules! define_index {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable, serde::Serialize, serde::Deserialize)]
        #[repr(transparent)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl $name {
            pub const ZERO: Self = Self(0);
            /// Greater than every valid index.
            pub const MAX: Self = Self(u32::MAX);

            /// `index` must fit in 32 bits, as the input size limit ensures for anything in a module.
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub const fn get(self) -> usize {
                self.0 as usize
            }

            /// The preceding index, or `None` for the first.
            #[inline]
            pub fn previous(self) -> Option<Self> {
                self.0.checked_sub(1).map(Self)
            }

            #[inline]
            pub fn saturating_sub(self, distance: usize) -> Self {
                Self::new(self.get().saturating_sub(distance))
            }
        }

        impl $crate::index::IndexRange<$name> for std::ops::Range<$name> {
            #[inline(always)]
            fn iter(&self) -> impl DoubleEndedIterator<Item = $name> + ExactSizeIterator + Clone + use<> {
                (self.start.0..self.end.0).map($name)
            }
        }

        impl std::ops::Add<usize> for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, distance: usize) -> Self {
                Self::new(self.get() + distance)
            }
        }

        impl std::ops::AddAssign<usize> for $name {
            #[inline(always)]
            fn add_assign(&mut self, distance: usize) {
                *self = *self + distance;
            }
        }

        impl std::ops::Sub<usize> for $name {
            type Output = Self;

            #[inline(always)]
            fn sub(self, distance: usize) -> Self {
                Self::new(self.get() - distance)
            }
        }

        impl std::ops::Sub for $name {
            type Output = usize;

            #[inline(always)]
            fn sub(self, start: Self) -> usize {
                self.get() - start.get()
            }
        }

        define_index!(@side_table $name, [T]);
        define_index!(@side_table $name, Vec<T>);
    };
    (@side_table $name:ident, $table:ty) => {
        impl<T> std::ops::Index<$name> for $table {
            type Output = T;

            #[inline(always)]
            fn index(&self, index: $name) -> &T {
                &self[index.get()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $table {
            #[inline(always)]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.get()]
            }
        }
    };
}

#[cfg(feature = "app")]
pub(crate) use define_index;

define_index! {
    /// The index of an instruction in its module. Users see its [number](Self::number) instead.
    InstructionIndex
}

define_index! {
    /// The index of a word in its module, counting the header. A word's index within one instruction is a
    /// `word_offset`.
    WordIndex
}

define_index! {
    /// The index of a block in its function, in module order. The entry block has index 0.
    BlockIndex
}

impl InstructionIndex {
    /// The 1-based number, as spirv-val reports it.
    pub fn number(self) -> usize {
        self.get() + 1
    }

    /// Returns `None` if `number` is 0 or does not fit in 32 bits.
    pub fn from_number(number: usize) -> Option<Self> {
        u32::try_from(number).ok()?.checked_sub(1).map(Self)
    }

    /// The range that contains only this index.
    pub fn to_range(self) -> Range<Self> {
        self..self + 1
    }
}
