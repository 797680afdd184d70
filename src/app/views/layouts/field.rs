//! The nodes of a struct's tree of members.

use std::sync::Arc;

use crate::app::text::{Formatter, TextSpan};
use crate::app::tree::TreeNode;
use crate::module::Id;
use crate::reflect::{CheckedSize, MemberLayout, StructLayout};

/// A member of the struct or of a nested one. In an array of structs, it is a member of the first element.
#[derive(Clone)]
pub struct Field {
    parent: Arc<StructLayout>,
    member_index: usize,
    /// From the start of the outermost struct.
    pub offset: CheckedSize,
}

impl Field {
    /// Returns the members of `parent`, which starts at `base_offset`.
    pub fn list_members(parent: &Arc<StructLayout>, base_offset: CheckedSize) -> Vec<Self> {
        let members = parent.members.iter().enumerate();
        members
            .map(|(member_index, member)| Self {
                parent: parent.clone(),
                member_index,
                offset: base_offset + member.offset,
            })
            .collect()
    }

    pub fn member(&self) -> &MemberLayout {
        &self.parent.members[self.member_index]
    }

    pub fn format_name(&self, formatter: Formatter) -> TextSpan {
        formatter.format_member((self.parent.id, self.member().index))
    }

    fn get_nested_layout(&self, formatter: Formatter) -> Option<Arc<StructLayout>> {
        formatter.document.reflection().layouts().get_nested_struct(self.parent.id, self.member()).cloned()
    }
}

impl TreeNode for Field {
    fn count_children(&self, formatter: Formatter) -> usize {
        self.get_nested_layout(formatter).map_or(0, |nested| nested.members.len())
    }

    fn list_children(&self, formatter: Formatter) -> Vec<Self> {
        self.get_nested_layout(formatter).map_or_default(|nested| Self::list_members(&nested, self.offset))
    }

    fn is_initially_expanded(&self, _: Formatter) -> bool {
        true
    }

    fn cycle_key(&self) -> Option<Id> {
        None
    }
}
