//! The state of ID matching, and the operations that its heuristics share.

use std::ops::Range;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::candidates::CandidateStacks;
use super::id_mapping::IdMapping;
use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, mix_words, visit_words};
use crate::analysis::Analysis;
use crate::grammar::Class;
use crate::module::{Id, IdMap, Instruction, InstructionIndex, Module};

pub struct Matcher<'a> {
    pub analyses: [&'a Analysis; 2],
    pub modules: [&'a Module; 2],
    /// By side, the indices of the instructions that are compared.
    pub compared_indices: [&'a [InstructionIndex]; 2],
    pub id_mapping: IdMapping,
    /// For each ID, a deep hash of its definition, which includes those of its operands, and a shallow one.
    pub hashes: [IdMap<[u32; 2]>; 2],
    /// How often two unmapped IDs are at the same word offset of aligned instructions.
    pub votes: HashMap<(Id, Id), u32>,
    /// Mapped functions whose bodies have not been matched yet.
    pub pending_functions: Vec<(Id, Id)>,
    /// Pairs that only their order suggests.
    pub fallback_pairs: Vec<(Id, Id)>,
}

impl<'a> Matcher<'a> {
    pub fn new(analyses: [&'a Analysis; 2], compared_indices: [&'a [InstructionIndex]; 2]) -> Self {
        let modules = analyses.map(Analysis::module);
        let (votes, pending_functions, fallback_pairs) = Default::default();
        let (id_mapping, hashes) = (IdMapping::new(modules), modules.map(IdMap::new));
        Self { analyses, modules, compared_indices, id_mapping, hashes, votes, pending_functions, fallback_pairs }
    }

    pub fn get_instructions<'b>(
        &self,
        side: DiffSide,
        indices: &'b [InstructionIndex],
    ) -> impl DoubleEndedIterator<Item = Instruction<'a>> + use<'a, 'b> {
        let module = self.modules[side];
        indices.iter().map(move |instruction_index| module.get_instruction(*instruction_index))
    }

    pub fn get_compared_indices(&self, side: DiffSide, range: Range<InstructionIndex>) -> &'a [InstructionIndex] {
        let indices = self.compared_indices[side];
        let [start, end] = [range.start, range.end]
            .map(|bound| indices.partition_point(|instruction_index| *instruction_index < bound));
        &indices[start..end]
    }

    /// The compared instruction indices of `function` after its `OpFunction`. Empty if the ID is not a function.
    pub fn get_body(&self, side: DiffSide, function: Id) -> &'a [InstructionIndex] {
        let Some(definition) =
            self.modules[side].get_definition(function).filter(|definition| definition.op() == Op::Function)
        else {
            return &[];
        };
        self.get_compared_indices(
            side,
            definition.index + 1..self.analyses[side].logical_layout().get_section(definition.index).range.end,
        )
    }

    pub fn hash_name(&self, side: DiffSide, id: Id) -> Option<u32> {
        self.analyses[side].annotations().get_name(id, None).map(|name| mix_words(1, name.bytes().map(u32::from)))
    }

    /// Maps each result to the one at the same position, if that leaves at most one instruction changed. Returns the
    /// number of changed instructions, or `None` after undoing its mappings.
    pub fn match_by_position(&mut self, [old, new]: [&'a [InstructionIndex]; 2]) -> Option<usize> {
        if old.len() != new.len() {
            return None;
        }
        let (initial_count, mut change_count) = (self.id_mapping.pair_count(), 0);
        for is_checking in [false, true] {
            for (old_instruction, new_instruction) in
                self.get_instructions(Old, old).zip(self.get_instructions(New, new))
            {
                if change_count > 1 {
                    break;
                } else if !is_checking {
                    if let Some((old_id, new_id)) = old_instruction.result_id().zip(new_instruction.result_id()) {
                        self.id_mapping.try_map(old_id, new_id);
                    }
                } else if !self.id_mapping.is_same(self.modules, old_instruction, new_instruction) {
                    // A partial module uses IDs that it does not define.
                    visit_words(self.modules[Old], old_instruction, |word_offset, word| {
                        match (word, new_instruction.get_id(word_offset)) {
                            (OperandWord::Id(old_id), Some(new_id))
                                if !self.modules[Old].is_defined(old_id) && !self.modules[New].is_defined(new_id) =>
                            {
                                self.id_mapping.try_map(old_id, new_id);
                            }
                            _ => {}
                        }
                    });
                    change_count +=
                        usize::from(!self.id_mapping.is_same(self.modules, old_instruction, new_instruction));
                }
            }
        }
        if change_count > 1 {
            self.id_mapping.truncate(initial_count);
            return None;
        }
        Some(change_count)
    }

    /// Maps `old` to `new` unless either is mapped, and queues the bodies of two functions for matching.
    pub fn map_ids(&mut self, old: Id, new: Id) {
        if self.id_mapping.try_map(old, new) && self.modules[Old].get_defining_op(old) == Some(Op::Function) {
            self.pending_functions.push((old, new));
        }
    }

    /// Calls `visit` for the unmapped, compatible ID operands that `old` and `new` have at the same word offset.
    pub fn visit_unmapped_operands(&self, old: Instruction, new: Instruction, mut visit: impl FnMut(Id, Id)) {
        if old.op() != new.op() {
            return;
        }
        visit_words(self.modules[Old], old, |word_offset, word| {
            if let (OperandWord::Id(old_id), Some(new_id)) = (word, new.get_id(word_offset))
                && self.id_mapping.get_mapped_id(Old, old_id).is_none()
                && self.id_mapping.get_mapped_id(New, new_id).is_none()
                && self.are_compatible(old_id, new_id)
            {
                visit(old_id, new_id);
            }
        });
    }

    fn are_compatible(&self, old: Id, new: Id) -> bool {
        match (self.modules[Old].get_definition(old), self.modules[New].get_definition(new)) {
            // With the same first operand, one is most likely an edit of the other.
            (Some(old_instruction), Some(new_instruction))
                if old_instruction.op() != new_instruction.op()
                    && old_instruction.class() == new_instruction.class() =>
            {
                let is_mapped = |word_offset| {
                    old_instruction
                        .get_id(word_offset)
                        .and_then(|id| self.id_mapping.get_mapped_id(Old, id))
                        .is_some_and(|id| new_instruction.get_id(word_offset) == Some(id))
                };
                old_instruction.class() == Class::Constant
                    || old_instruction.result_type().is_some() && is_mapped(1) && is_mapped(3)
            }
            (old_instruction, new_instruction) => {
                old_instruction.map(|old_instruction| old_instruction.op())
                    == new_instruction.map(|new_instruction| new_instruction.op())
            }
        }
    }

    pub fn add_votes(&mut self, old: Instruction, new: Instruction) {
        let mut votes = std::mem::take(&mut self.votes);
        self.visit_unmapped_operands(old, new, |old_id, new_id| *votes.entry((old_id, new_id)).or_default() += 1);
        self.votes = votes;
    }

    pub fn match_by_votes(&mut self, votes: HashMap<(Id, Id), u32>) {
        let get_definition_index =
            |side: DiffSide, id| self.modules[side].get_definition(id).map_or_default(|definition| definition.index);
        let votes = votes.into_iter();
        let mut ranked = Vec::from_iter(votes.map(|((old_id, new_id), count)| {
            (u32::MAX - count, get_definition_index(Old, old_id), get_definition_index(New, new_id), old_id, new_id)
        }));
        ranked.sort_unstable();
        ranked.into_iter().for_each(|(.., old, new)| self.map_ids(old, new));
    }

    /// Matches, in order, the IDs whose key occurs equally often on both sides.
    pub fn match_by_key(&mut self, [mut old, mut new]: [Vec<(u32, Id)>; 2]) {
        old.retain(|(_, id)| self.id_mapping.get_mapped_id(Old, *id).is_none());
        new.retain(|(_, id)| self.id_mapping.get_mapped_id(New, *id).is_none());
        let mut candidates = CandidateStacks::with_capacity(new.len());
        for (key, id) in new {
            candidates.push(key, id);
        }
        for (key, _) in &old {
            candidates.count_other_side(*key);
        }
        for (key, id) in old.into_iter().rev() {
            if candidates.is_balanced(key)
                && let Some(new_id) = candidates.pop(key)
            {
                self.map_ids(id, new_id);
            }
        }
    }
}
