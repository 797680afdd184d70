//! Finds the mapped IDs that a diff's changed rows affect, directly or through the declarations that they use.

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::comparison::ModuleDiff;
use super::rows;
use super::side::DiffSide::{self, Old};
use super::words::{OperandWord, mix_hash, visit_words};
use crate::analysis::Analysis;
use crate::grammar::Class;
use crate::module::{Id, IdMap, Instruction, Module};

/// The part of an ID's own declaration that differs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aspect {
    Definition,
    Decorations,
    Names,
}

/// All IDs are those of the old module.
pub struct Impact {
    /// A bit for each [`Aspect`].
    aspects: IdMap<u8>,
    /// For a global declaration, the changed one that it is or depends on, or `Id::NULL`.
    causes: IdMap<Id>,
    is_empty: bool,
}

impl Impact {
    pub fn new(comparison: &ModuleDiff, analyses: [&Analysis; 2]) -> Self {
        let module = analyses[Old].module();
        let mut impact = Self { aspects: IdMap::new(module), causes: IdMap::new(module), is_empty: true };
        for ((id, aspect), balance) in sum_changed_rows(comparison, analyses) {
            if balance != 0 {
                impact.add_aspect(id, aspect);
            }
        }
        if !impact.is_empty {
            for instruction in analyses[Old].global_instructions() {
                impact.propagate_change(module, instruction);
            }
        }
        impact
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn has_aspect(&self, id: Id, aspect: Aspect) -> bool {
        self.aspects.get(id) & 1 << aspect as u8 != 0
    }

    pub fn get_cause(&self, id: Id) -> Option<Id> {
        Some(self.causes.get(id)).filter(|cause| *cause != Id::NULL)
    }

    pub fn is_affected(&self, id: Id) -> bool {
        self.aspects.get(id) != 0 || self.get_cause(id).is_some()
    }

    /// Visits the cause of each changed declaration that `instruction` uses.
    pub fn visit_causes(&self, module: &Module, instruction: Instruction, mut visit: impl FnMut(Id)) {
        // Few instructions have such a word, and this is much faster than a walk.
        if instruction.operand_ids().iter().any(|id| self.causes.get(*id) != Id::NULL) && !module.is_debug(instruction)
        {
            visit_words(module, instruction, |_, word| {
                if let OperandWord::Id(id) = word {
                    self.get_cause(id).into_iter().for_each(&mut visit);
                }
            });
        }
    }

    fn add_aspect(&mut self, id: Id, aspect: Aspect) {
        self.aspects.set(id, self.aspects.get(id) | 1 << aspect as u8);
        self.is_empty = false;
    }

    /// Declarations follow their operands, so one pass in order reaches all dependents.
    fn propagate_change(&mut self, module: &Module, instruction: Instruction) {
        if let (Op::GroupDecorate | Op::GroupMemberDecorate, &[group, ..]) =
            (instruction.op(), instruction.operand_ids())
            && self.has_aspect(group, Aspect::Decorations)
        {
            get_group_targets(instruction).for_each(|target| self.add_aspect(Id(target[0]), Aspect::Decorations));
        }
        let Some(id) = instruction.result_id() else { return };
        // A variable's decorations, such as its binding, do not change what the code that uses it computes.
        let is_changed = self.has_aspect(id, Aspect::Definition)
            || self.has_aspect(id, Aspect::Decorations) && matches!(instruction.class(), Class::Type | Class::Constant);
        let mut cause = is_changed.then_some(id);
        self.visit_causes(module, instruction, |inherited| _ = cause.get_or_insert(inherited));
        if let Some(cause) = cause {
            self.causes.set(id, cause);
        }
    }
}

/// Each target of an `OpGroupDecorate`, or each target and member of an `OpGroupMemberDecorate`.
fn get_group_targets<'a>(instruction: Instruction<'a>) -> impl Iterator<Item = &'a [u32]> {
    let word_count = if instruction.op() == Op::GroupMemberDecorate { 2 } else { 1 };
    instruction.words.get(2..).unwrap_or_default().chunks_exact(word_count)
}

/// Adds the hashes of the old instructions and subtracts those of the new, so that one that only moved cancels out.
fn sum_changed_rows(comparison: &ModuleDiff, analyses: [&Analysis; 2]) -> HashMap<(Id, Aspect), u32> {
    let id_mapping = &comparison.id_mapping;
    let mut balances = HashMap::<_, u32>::new();
    for side in DiffSide::ALL {
        let module = analyses[side].module();
        let mut add_hash = |id, aspect, hash: u32| {
            if let Some(id) = id_mapping.get_canonical_id(side, id) {
                let balance = balances.entry((id, aspect)).or_default();
                *balance = if side == Old { balance.wrapping_add(hash) } else { balance.wrapping_sub(hash) };
            }
        };
        let logical_layout = analyses[side].logical_layout();
        for instruction in
            comparison.get_changed_indices(side).map(|instruction_index| module.get_instruction(instruction_index))
        {
            let get_hash = || rows::compute_row_keys(module, side, instruction, id_mapping)[0];
            match (instruction.op(), instruction.result_id(), instruction.operand_ids()) {
                (_, Some(id), _) if logical_layout.get_section(instruction.index).function_id().is_none() => {
                    add_hash(id, Aspect::Definition, get_hash());
                }
                (Op::Name | Op::MemberName, _, &[id, ..]) => add_hash(id, Aspect::Names, get_hash()),
                (Op::GroupDecorate | Op::GroupMemberDecorate, _, &[group, ..]) => {
                    let hash = id_mapping.hash_id(side, group);
                    for target in get_group_targets(instruction) {
                        add_hash(
                            Id(target[0]),
                            Aspect::Decorations,
                            mix_hash(hash, target.get(1).map_or(u32::MAX, |member| *member)),
                        );
                    }
                }
                (_, None, &[id, ..]) if instruction.class() == Class::Annotation => {
                    add_hash(id, Aspect::Decorations, get_hash());
                }
                _ => {}
            }
        }
    }
    balances
}
