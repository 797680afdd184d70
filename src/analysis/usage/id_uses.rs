//! Where an ID is used.
//!
//! There is no index of uses. Scanning the words for one ID takes a few milliseconds at a million instructions,
//! while an index would cost several times that before the first click, and as much memory as the module.

use crate::grammar::Opcode;
use crate::module::{Id, InstructionIndex, Module, OperandValue};

/// One use of an ID or a struct member.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub instruction_index: InstructionIndex,
    pub role: OperandRole,
}

/// An operand of an opcode, such as the "Pointer" of `OpLoad` or the "x" of `Sin`.
#[derive(Clone, Copy, Debug)]
pub struct OperandRole {
    pub opcode: &'static Opcode,
    /// The operand's name in the grammar. The double reference keeps the struct at two pointers.
    pub operand_name: &'static &'static str,
}

impl PartialEq for OperandRole {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.opcode, other.opcode) && self.operand_name == other.operand_name
    }
}

/// Returns the uses of `id` in module order. An instruction is listed once for each role that `id` has in it.
pub fn find_uses(module: &Module, id: Id) -> Vec<Use> {
    let mut uses: Vec<Use> = Vec::new();
    for instruction in module.find_instructions_containing(id.0) {
        let first_use_index = uses.len();
        let Some(mut opcode) = instruction.opcode else { continue };
        module.walk_operands(instruction, |operand| match operand.value {
            OperandValue::Extended(_, nested_opcode) | OperandValue::SpecOpcode(nested_opcode) => {
                opcode = nested_opcode
            }
            OperandValue::Id(used_id) if used_id == id => {
                let role = OperandRole { opcode, operand_name: &operand.spec.name };
                if !uses[first_use_index..].iter().any(|earlier_use| earlier_use.role == role) {
                    uses.push(Use { instruction_index: instruction.index, role });
                }
            }
            _ => {}
        });
    }
    uses
}
