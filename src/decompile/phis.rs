//! The phis of a function's blocks, as copies on the edges that lead to them.

use rspirv::spirv::Op;

use super::side_tables::PhiCopy;
use crate::analysis::{Block, Branch};
use crate::module::{Id, InstructionIndex, Module};

/// The phis of one block.
#[derive(Default)]
pub struct BlockPhis {
    pub instruction_indices: Vec<InstructionIndex>,
    /// The operands of all phis, sorted by predecessor and then in the order of the phis.
    copies: Vec<PhiCopy>,
}

impl BlockPhis {
    pub fn new(module: &Module, block: &Block) -> Self {
        let mut phis = Self::default();
        for instruction in module.iter_range(block.range.clone()) {
            if let (Op::Phi, &[_, phi, ref operands @ ..]) = (instruction.op(), instruction.operand_ids()) {
                phis.instruction_indices.push(instruction.index);
                let pairs = operands.as_chunks().0.iter();
                phis.copies.extend(pairs.map(|&[value, predecessor]| PhiCopy { predecessor, phi, value }));
            }
        }
        phis.copies.sort_by_key(|copy| copy.predecessor);
        phis.copies.dedup_by_key(|copy| (copy.predecessor, copy.phi));
        phis
    }

    pub fn phi_count(&self) -> usize {
        self.instruction_indices.len()
    }

    /// The copies on the edge from the block whose label is `predecessor`.
    pub fn get_copies(&self, predecessor: Id) -> &[PhiCopy] {
        let copies = &self.copies[self.copies.partition_point(|copy| copy.predecessor < predecessor)..];
        &copies[..copies.partition_point(|copy| copy.predecessor == predecessor)]
    }
}

/// The target label of `block`, if it ends in `OpBranch`.
pub fn get_unconditional_target(module: &Module, block: &Block) -> Option<Id> {
    if let Branch::Unconditional { target_label } = block.get_branch(module)? { Some(target_label) } else { None }
}
