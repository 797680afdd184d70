//! The two ways to refer to a row: by its index on the screen, and by what it shows.

use crate::index::define_index;
use crate::module::InstructionIndex;

define_index! {
    /// The index of a row among those that a view currently shows, so folding changes it.
    RowIndex
}

/// Identifies a row by its content. The rows of a disassembly sort in display order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    /// The instruction that the row shows or precedes.
    pub instruction_index: InstructionIndex,
    pub kind: RowKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowKind {
    /// The line of the module's header with this index.
    Header(u32),
    /// The title of a section or function.
    Heading,
    /// The line of the instruction with this index.
    Line(u32),
    /// A row of a view other than the disassembly, which only its index identifies.
    Text { row_index: RowIndex, has_instruction: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Backward,
    Forward,
}

impl Row {
    pub const HEADER: Row = Row::header_line(0);

    pub const fn header_line(line_index: u32) -> Self {
        Self { instruction_index: InstructionIndex::ZERO, kind: RowKind::Header(line_index) }
    }

    pub fn heading(instruction_index: InstructionIndex) -> Self {
        Self { instruction_index, kind: RowKind::Heading }
    }

    pub fn first_line(instruction_index: InstructionIndex) -> Self {
        Self { instruction_index, kind: RowKind::Line(0) }
    }

    /// Returns a row that stays valid when the view or its folds change.
    pub fn to_stable_row(self) -> Option<Self> {
        match self.kind {
            RowKind::Text { .. } => self.instruction().map(Self::first_line),
            _ => Some(self),
        }
    }

    /// The index of the instruction that the row shows, if any.
    pub fn instruction(self) -> Option<InstructionIndex> {
        matches!(self.kind, RowKind::Line(_) | RowKind::Text { has_instruction: true, .. })
            .then_some(self.instruction_index)
    }
}

impl Direction {
    /// Returns the neighbor of `index` among `count` items, wrapping around. For `None`, returns the first or last.
    pub fn step_index(self, index: Option<usize>, count: usize) -> Option<usize> {
        match self {
            Self::Forward => index.map_or(0, |index| index + 1).checked_rem(count),
            Self::Backward => (index.unwrap_or(0) + count).checked_sub(1)?.checked_rem(count),
        }
    }

    /// Returns the index of the nearest of the sorted `items` beyond `origin`, wrapping around.
    pub fn find_next<T, K: Ord>(self, items: &[T], origin: K, get_key: impl Fn(&T) -> K) -> Option<usize> {
        let index = match self {
            Self::Forward => items.partition_point(|item| get_key(item) <= origin).checked_sub(1),
            Self::Backward => Some(items.partition_point(|item| get_key(item) < origin)),
        };
        self.step_index(index, items.len())
    }
}
