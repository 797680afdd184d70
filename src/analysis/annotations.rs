//! The names and decorations that a module attaches to its IDs and to struct members.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{self, Op};

use super::names::get_built_in_name;
use super::types::Type;
use crate::limits;
use crate::module::{Id, IdMap, Instruction, InstructionIndex, Module, decode_string};

/// An ID, with a member index if the target is a member of that struct.
type Target = (Id, Option<u32>);

/// Maps each ID to the instructions that name, decorate or forward-declare it.
pub(super) struct AnnotationIndex {
    /// Pairs of member index and instruction index. The entries of one ID are contiguous and sorted.
    entries: Vec<(Option<u32>, InstructionIndex)>,
    /// Each annotated ID, with the range of its `entries`.
    entry_ranges: Vec<(Id, Range<usize>)>,
    /// An index into `entry_ranges` plus one, or 0 for an ID with no entries.
    range_numbers: IdMap<u32>,
}

impl AnnotationIndex {
    /// Groups the entries by a counting sort, which is faster than a comparison sort of them all.
    pub(super) fn new(module: &Module) -> Self {
        let (mut entry_ranges, mut range_numbers, mut instruction_indices) =
            (Vec::new(), IdMap::new(module), Vec::new());
        for instruction in module.instructions() {
            visit_targets(instruction, |(id, _)| {
                if range_numbers.get(id) == 0 {
                    entry_ranges.push((id, 0..0));
                    range_numbers.set(id, entry_ranges.len() as u32);
                }
                entry_ranges[range_numbers.get(id) as usize - 1].1.end += 1;
                if instruction_indices.last() != Some(&instruction.index) {
                    instruction_indices.push(instruction.index);
                }
            });
        }
        let mut entry_count = 0;
        for (_, range) in &mut entry_ranges {
            (*range, entry_count) = (entry_count..entry_count, entry_count + range.end);
        }
        let mut entries = vec![(None, InstructionIndex::ZERO); entry_count];
        for instruction_index in instruction_indices {
            visit_targets(module.get_instruction(instruction_index), |(id, member_index)| {
                let (_, range) = &mut entry_ranges[range_numbers.get(id) as usize - 1];
                entries[range.end] = (member_index, instruction_index);
                range.end += 1;
            });
        }
        entry_ranges.iter().for_each(|(_, range)| entries[range.clone()].sort_unstable());
        Self { entries, entry_ranges, range_numbers }
    }

    #[inline]
    fn get_entries(&self, id: Id) -> &[(Option<u32>, InstructionIndex)] {
        self.range_numbers
            .get(id)
            .checked_sub(1)
            .map_or(&[], |index| &self.entries[self.entry_ranges[index as usize].1.clone()])
    }
}

#[inline(always)]
fn visit_targets(instruction: Instruction, mut visit: impl FnMut(Target)) {
    let (targets, words_per_target) = match (instruction.op(), instruction.operand_words()) {
        (Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString, operands @ [_, _, ..])
        | (Op::TypeForwardPointer, operands @ [_, ..]) => (&operands[..1], 1),
        (Op::EntryPoint, operands @ [_, _, ..]) => (&operands[1..2], 1),
        (
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT,
            operands @ [_, _, _, ..],
        ) => (&operands[..2], 2),
        (Op::GroupDecorate, [_, targets @ ..]) => (targets, 1),
        (Op::GroupMemberDecorate, [_, targets @ ..]) => (targets, 2),
        _ => return,
    };
    targets.chunks_exact(words_per_target).for_each(|target| visit((Id(target[0]), target.get(1).copied())));
}

/// Looks up names and decorations. In each method, `member_index` selects a member of the struct `id`, and `None`
/// selects `id` itself.
#[derive(Clone, Copy)]
pub struct Annotations<'a> {
    module: &'a Module,
    index: &'a AnnotationIndex,
}

/// A decoration that applies to an ID or a member, directly or through a group.
#[derive(Clone, Copy, Debug)]
pub struct AppliedDecoration<'a> {
    pub instruction: Instruction<'a>,
    /// The word offset of the `Decoration` enumerant in `instruction`. Its parameters follow.
    pub word_offset: usize,
    /// The `OpDecorationGroup` through which it applies.
    pub group_id: Option<Id>,
}

impl<'a> AppliedDecoration<'a> {
    /// The `Decoration` enumerant, followed by its parameters.
    pub fn words(&self) -> &'a [u32] {
        &self.instruction.words[self.word_offset..]
    }
}

impl std::fmt::Debug for Annotations<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Annotations").finish_non_exhaustive()
    }
}

impl<'a> Annotations<'a> {
    pub(super) fn new(module: &'a Module, index: &'a AnnotationIndex) -> Self {
        Self { module, index }
    }

    fn get_instructions(self, (id, member_index): Target) -> impl Iterator<Item = Instruction<'a>> {
        let entries = self.index.get_entries(id);
        let entries = entries[entries.partition_point(|entry| entry.0 < member_index)..]
            .iter()
            .take_while(move |entry| entry.0 == member_index)
            .take(limits::MAX_ANNOTATIONS);
        entries.map(move |entry| self.module.get_instruction(entry.1))
    }

    /// Returns the target's decorations in module order, with decoration groups expanded.
    pub fn get_decorations(self, id: Id, member_index: Option<u32>) -> impl Iterator<Item = AppliedDecoration<'a>> {
        self.get_instructions((id, member_index)).flat_map(move |instruction| {
            let is_group = matches!(instruction.op(), Op::GroupDecorate | Op::GroupMemberDecorate);
            let group = is_group.then(|| Id(instruction.words[1]));
            let group_instructions = group.into_iter().flat_map(move |group| self.get_instructions((group, None)));
            group_instructions.chain([instruction]).filter_map(move |instruction| {
                let word_offset = match instruction.op() {
                    Op::Decorate | Op::DecorateId | Op::DecorateString => 2,
                    Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => 3,
                    _ => return None,
                };
                Some(AppliedDecoration { instruction, word_offset, group_id: group })
            })
        })
    }

    /// Returns the parameters of the target's first `decoration`.
    pub fn get_parameters(self, id: Id, member_index: Option<u32>, decoration: spirv::Decoration) -> Option<&'a [u32]> {
        self.get_decorations(id, member_index).find_map(|applied| applied.words().strip_prefix(&[decoration as u32]))
    }

    /// Whether the target has `decoration`.
    pub fn has_decoration(self, id: Id, member_index: Option<u32>, decoration: spirv::Decoration) -> bool {
        self.get_parameters(id, member_index, decoration).is_some()
    }

    /// Returns the first parameter of the target's first `decoration`.
    pub fn get_first_parameter(self, id: Id, member_index: Option<u32>, decoration: spirv::Decoration) -> Option<u32> {
        self.get_parameters(id, member_index, decoration)?.first().copied()
    }

    /// Returns the string of the target's `OpName` or `OpMemberName`, which may be empty.
    pub fn get_debug_name(self, id: Id, member_index: Option<u32>) -> Option<Cow<'a, str>> {
        self.get_instructions((id, member_index)).find_map(|instruction| {
            match (instruction.op(), instruction.operand_words()) {
                (Op::Name, [_, name @ ..]) | (Op::MemberName, [_, _, name @ ..]) => Some(decode_string(name)),
                _ => None,
            }
        })
    }

    /// Returns the non-empty debug name, or else the name of the entry point, the linkage symbol or the built-in.
    pub fn get_name(self, id: Id, member_index: Option<u32>) -> Option<Cow<'a, str>> {
        if self.index.get_entries(id).is_empty() {
            return None;
        }
        let find_entry_point =
            || self.get_instructions((id, member_index)).find(|instruction| instruction.op() == Op::EntryPoint);
        let find_built_in =
            || get_built_in_name(self.get_first_parameter(id, member_index, spirv::Decoration::BuiltIn)?);
        (self.get_debug_name(id, member_index).filter(|name| !name.is_empty()))
            .or_else(|| find_entry_point().map(|entry| decode_string(&entry.words[3..])))
            .or_else(|| self.get_parameters(id, member_index, spirv::Decoration::LinkageAttributes).map(decode_string))
            .or_else(|| find_built_in().map(Cow::Owned))
    }

    /// Whether an `OpTypeForwardPointer` declares `pointer_type`.
    pub fn is_forward_declared(self, pointer_type: Id) -> bool {
        self.get_instructions((pointer_type, None)).any(|instruction| instruction.op() == Op::TypeForwardPointer)
    }

    /// Every ID that has a name or a decoration, sorted.
    pub fn target_ids(self) -> impl Iterator<Item = Id> {
        let mut ids = Vec::from_iter(self.unsorted_targets());
        ids.sort_unstable();
        ids.into_iter()
    }

    /// Returns the structs that share their name with another struct. Compilers give one name to a struct with an
    /// explicit layout and to its copy without one.
    pub(super) fn find_duplicate_name_structs(self) -> HashSet<Id> {
        let (mut ids_by_name, mut duplicates) = (HashMap::new(), HashSet::new());
        for id in self.unsorted_targets().filter(|id| Type::from_id(self.module, *id).is_some_and(Type::is_struct)) {
            if let Some(other_id) = ids_by_name.insert(self.get_name(id, None), id) {
                duplicates.extend([id, other_id]);
            }
        }
        duplicates
    }

    fn unsorted_targets(self) -> impl Iterator<Item = Id> {
        self.index.entry_ranges.iter().map(|range| range.0)
    }
}
