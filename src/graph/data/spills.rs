//! Local variables that only hold one pointer, as unoptimized kernels have for each pointer parameter. Treating their
//! loads as copies keeps those pointers from escaping.

use std::ops::Range;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::builder::Builder;
use crate::module::{Id, InstructionIndex};

impl Builder<'_> {
    /// Records the variables of the function at `range` that are stored once and then only loaded.
    pub fn find_spilled_pointers(&mut self, range: Range<InstructionIndex>) {
        let mut candidates = HashMap::<Id, Option<Id>>::new();
        for instruction in self.module.iter_range(range) {
            let other_uses = match (instruction.op(), instruction.operand_ids()) {
                (Op::Variable, &[_, id, _]) => {
                    if self
                        .module
                        .get_variable_data_type(id)
                        .and_then(|data_type| self.get_pointer_class(data_type))
                        .is_some()
                    {
                        candidates.insert(id, None);
                    }
                    continue;
                }
                _ if candidates.is_empty() || self.module.is_debug(instruction) => &[][..],
                (Op::LifetimeStart | Op::LifetimeStop, _) => &[],
                (Op::Load, [_, _, variable, ..]) => match candidates.get(variable) {
                    Some(None) => std::slice::from_ref(variable),
                    _ => &[],
                },
                (Op::Store, operands @ [variable, value, ..]) => match candidates.get_mut(variable) {
                    Some(stored @ None) => {
                        *stored = Some(*value);
                        &operands[1..2]
                    }
                    _ => &operands[..2],
                },
                // A literal that equals an ID only costs precision.
                (_, operands) => operands,
            };
            other_uses.iter().for_each(|id| _ = candidates.remove(id));
        }
        let spilled = candidates.into_iter().filter_map(|(variable, pointer)| Some((variable, pointer?)));
        self.memory.spilled_pointers.extend(spilled);
    }
}
