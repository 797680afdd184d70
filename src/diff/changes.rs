//! The data of a diff's overview.

use serde::{Deserialize, Serialize};

use super::rows::ChangeKind;
use super::side::DiffSide;
use crate::limits;
use crate::module::Id;

/// A section of the overview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ChangeCategory {
    EntryPoints,
    Bindings,
    StageVariables,
    SpecConstants,
    Variables,
    /// Structs with offsets.
    Layouts,
    /// Structs without offsets.
    Structs,
    /// Capabilities and the memory model.
    Capabilities,
    /// Extensions and extended instruction sets.
    Extensions,
    Functions,
}

/// An entry point, declaration, requirement or function that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub category: ChangeCategory,
    /// Never `Unchanged`.
    pub kind: ChangeKind,
    pub name: String,
    /// By side, the item's ID, if the side has the item and the item has an ID.
    pub ids: [Option<Id>; 2],
    /// A summary of an added or removed item, or how a changed one differs.
    pub detail: String,
}

/// The summary of a diff.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The numbers of changed, removed and added rows.
    pub row_counts: [usize; 3],
    /// Sorted by category.
    pub changes: Vec<Change>,
    /// The opcodes whose count differs, with both counts, from the largest difference down.
    pub opcode_counts: Vec<(String, [usize; 2])>,
}

impl ChangeCategory {
    /// The section's heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::EntryPoints => "Entry points",
            Self::Bindings => "Bindings",
            Self::StageVariables => "Inputs and outputs",
            Self::SpecConstants => "Specialization constants",
            Self::Variables => "Variables",
            Self::Layouts => "Layouts",
            Self::Structs => "Structs",
            Self::Capabilities => "Capabilities",
            Self::Extensions => "Extensions",
            Self::Functions => "Functions",
        }
    }
}

impl Overview {
    /// A one-line summary, such as "Instructions: 2 changed, 10 removed, 0 added".
    pub fn format_headline(&self) -> String {
        match self.row_counts {
            [0, 0, 0] => "The modules are the same, but for ID numbering and header".into(),
            [changed, removed, added] => format!("Instructions: {changed} changed, {removed} removed, {added} added"),
        }
    }
}

impl Change {
    /// `ids` has the item's ID on each side that has the item.
    pub(super) fn new(category: ChangeCategory, ids: [Option<Id>; 2], name: String, detail: String) -> Self {
        let kind = match ids {
            [Some(_), Some(_)] => ChangeKind::Changed,
            [Some(_), None] => ChangeKind::Removed,
            [None, _] => ChangeKind::Added,
        };
        Self { category, kind, name, ids, detail }
    }
}

/// `id` on `side`, and no ID on the other.
pub(super) fn get_unmapped_ids(side: DiffSide, id: Id) -> [Option<Id>; 2] {
    DiffSide::ALL.map(|id_side| (id_side == side).then_some(id))
}

/// Describes up to [`limits::MAX_LISTED_DIFFERENCES`] of `items`, and counts the rest.
pub(super) fn join_details<T>(items: Vec<T>, separator: &str, describe: impl Fn(T) -> String) -> String {
    let omitted_count = items.len().saturating_sub(limits::MAX_LISTED_DIFFERENCES);
    let listed = items.into_iter().take(limits::MAX_LISTED_DIFFERENCES).map(describe);
    Vec::from_iter(listed.chain((omitted_count > 0).then(|| format!("and {omitted_count} more")))).join(separator)
}
