//! Decodes the targets of branch and merge instructions.

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use crate::module::{Id, Instruction, Module, OperandValue};

/// The role of a label operand in a branch or merge instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EdgeKind {
    Unconditional,
    True,
    False,
    Default,
    Case,
    Merge,
    Continue,
}

impl EdgeKind {
    /// Whether control can flow along the edge, which is false for the edges of a merge instruction.
    pub fn is_branch(self) -> bool {
        !matches!(self, Self::Merge | Self::Continue)
    }
}

/// The fixed operands of a branch instruction. A label may be any ID in an invalid module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    Unconditional {
        target_label: Id,
    },
    Conditional {
        condition: Id,
        true_label: Id,
        false_label: Id,
    },
    /// [`visit_labels`] lists the cases.
    Switch {
        selector: Id,
        default_label: Id,
    },
}

impl Branch {
    /// Returns `None` if `instruction` is not a branch or lacks a required operand.
    #[inline]
    pub fn from_instruction(instruction: Instruction) -> Option<Self> {
        Some(match (instruction.op(), instruction.operand_ids()) {
            (Op::Branch, &[target_label, ..]) => Self::Unconditional { target_label },
            (Op::BranchConditional, &[condition, true_label, false_label, ..]) => {
                Self::Conditional { condition, true_label, false_label }
            }
            (Op::Switch, &[selector, default_label, ..]) => Self::Switch { selector, default_label },
            _ => return None,
        })
    }
}

/// The labels of an `OpSelectionMerge` or `OpLoopMerge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    pub merge_label: Id,
    /// `Some` for a loop and `None` for a selection.
    pub continue_label: Option<Id>,
}

impl Merge {
    /// Returns `None` if `instruction` is not a merge instruction or lacks a label.
    #[inline]
    pub fn from_instruction(instruction: Instruction) -> Option<Self> {
        match (instruction.op(), instruction.operand_ids()) {
            (Op::SelectionMerge, &[merge_label, ..]) => Some(Self { merge_label, continue_label: None }),
            (Op::LoopMerge, &[merge_label, continue_label, ..]) => {
                Some(Self { merge_label, continue_label: Some(continue_label) })
            }
            _ => None,
        }
    }
}

/// Calls `visit` with the ID, the role and the word offset of each label operand of a branch or merge instruction, in
/// operand order. The literal of an `OpSwitch` case starts one word after the previous label.
#[inline]
pub fn visit_labels(module: &Module, instruction: Instruction, mut visit: impl FnMut(Id, EdgeKind, usize)) {
    if let Some(Merge { merge_label, continue_label }) = Merge::from_instruction(instruction) {
        visit(merge_label, EdgeKind::Merge, 1);
        if let Some(continue_label) = continue_label {
            visit(continue_label, EdgeKind::Continue, 2);
        }
    }
    match Branch::from_instruction(instruction) {
        Some(Branch::Unconditional { target_label }) => visit(target_label, EdgeKind::Unconditional, 1),
        Some(Branch::Conditional { true_label, false_label, .. }) => {
            visit(true_label, EdgeKind::True, 2);
            visit(false_label, EdgeKind::False, 3);
        }
        // The operand walker is needed because the width of a case literal depends on the selector's type.
        Some(Branch::Switch { .. }) => {
            module.visit_operands(instruction, &mut |operand| match (operand.value, operand.word_offset) {
                (OperandValue::Id(label), 2) => visit(label, EdgeKind::Default, 2),
                (OperandValue::Id(label), word_offset @ 3..) => visit(label, EdgeKind::Case, word_offset),
                _ => {}
            });
        }
        None => {}
    }
}
