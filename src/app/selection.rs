//! The selected ID with its uses, or a selected instruction that defines no ID. Linked panes share one selection.

use crate::analysis::{Analysis, MemberRef, OperandRole, Use, find_uses};
use crate::module::{Id, InstructionIndex};

#[derive(Default)]
pub struct Selection {
    pub id: Option<Id>,
    /// The ID's definition, or the selected instruction.
    pub instruction_index: Option<InstructionIndex>,
    /// The instructions that use the ID, in module order.
    pub user_indices: Vec<InstructionIndex>,
    pub use_rows: Vec<UseRow>,
    /// If set, the uses are those of this member.
    pub member: Option<MemberRef>,
}

/// A row of the list of uses, which is grouped by section or function, and then by operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UseRow {
    Section { section_index: usize, use_count: usize },
    Role { role: OperandRole, use_count: usize },
    Use { instruction_index: InstructionIndex },
}

impl Selection {
    pub fn from_instruction(analysis: &Analysis, instruction_index: InstructionIndex) -> Self {
        let result = analysis.module().get_instruction(instruction_index).result_id();
        // A redefinition of an ID is shown instead of its first definition.
        Self { instruction_index: Some(instruction_index), ..result.map_or_default(|id| Self::from_id(analysis, id)) }
    }

    pub fn from_id(analysis: &Analysis, id: Id) -> Self {
        let instruction_index = analysis.module().get_definition(id).map(|definition| definition.index);
        Self { id: Some(id), instruction_index, ..Self::from_uses(analysis, &find_uses(analysis.module(), id)) }
    }

    pub fn with_member(&self, analysis: &Analysis, member: MemberRef) -> Self {
        let uses = Self::from_uses(analysis, &analysis.find_member_uses(member));
        Self { id: self.id, instruction_index: self.instruction_index, member: Some(member), ..uses }
    }

    fn from_uses(analysis: &Analysis, uses: &[Use]) -> Self {
        let layout = analysis.logical_layout();
        let is_same_user = |left: &Use, right: &Use| left.instruction_index == right.instruction_index;
        let (mut use_rows, mut remaining) = (Vec::new(), uses);
        while let Some(first) = remaining.first() {
            let section_index = layout.get_section_index(first.instruction_index);
            let section_end = layout.sections[section_index].range.end;
            let section_uses;
            (section_uses, remaining) =
                remaining.split_at(remaining.partition_point(|usage| usage.instruction_index < section_end));
            use_rows.push(UseRow::Section { section_index, use_count: section_uses.chunk_by(is_same_user).count() });
            let mut groups: Vec<(OperandRole, Vec<UseRow>)> = Vec::new();
            for usage in section_uses {
                let row = UseRow::Use { instruction_index: usage.instruction_index };
                match groups.iter_mut().find(|(role, _)| *role == usage.role) {
                    Some((_, rows)) => rows.push(row),
                    None => groups.push((usage.role, vec![row])),
                }
            }
            for (role, rows) in groups {
                use_rows.push(UseRow::Role { role, use_count: rows.len() });
                use_rows.extend(rows);
            }
        }
        Self {
            user_indices: uses.chunk_by(is_same_user).map(|uses| uses[0].instruction_index).collect(),
            use_rows,
            ..Self::default()
        }
    }
}
