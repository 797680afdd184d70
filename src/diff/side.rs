//! Selects one of the two modules of a diff.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The old or the new module. It indexes any two-element array, whose first element belongs to the old module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DiffSide {
    Old,
    New,
}

impl DiffSide {
    /// Both sides, in array order.
    pub const ALL: [Self; 2] = [Self::Old, Self::New];

    /// The opposite side.
    pub fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

impl<T> Index<DiffSide> for [T; 2] {
    type Output = T;

    fn index(&self, side: DiffSide) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<DiffSide> for [T; 2] {
    fn index_mut(&mut self, side: DiffSide) -> &mut T {
        &mut self[side as usize]
    }
}
