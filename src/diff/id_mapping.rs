//! A one-to-one mapping between the IDs of two modules. Being one-to-one, it cannot hide a difference.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, mix_hash, visit_words};
use crate::module::{Id, IdMap, Instruction, Module, OperandValue};

/// Maps the IDs of each side of a diff to those of the other.
pub struct IdMapping {
    list: PairList,
    /// By side and ID, the other side's ID, or `Id::NULL`.
    maps: [IdMap<Id>; 2],
}

/// The serialized part of a mapping, from which its maps are rebuilt.
#[derive(Debug, Serialize, Deserialize)]
struct PairList {
    /// By side, the module's word count, which limits the dense part of its map.
    word_counts: [usize; 2],
    /// Each old ID and its new ID, in insertion order.
    #[serde(with = "crate::flat")]
    pairs: Vec<[Id; 2]>,
}

impl Serialize for IdMapping {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for IdMapping {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        PairList::deserialize(deserializer).map(Self::from_list)
    }
}

impl std::fmt::Debug for IdMapping {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_map().entries(self.list.pairs.iter().map(|[old, new]| (old, new))).finish()
    }
}

impl IdMapping {
    pub(super) fn new(modules: [&Module; 2]) -> Self {
        Self::from_list(PairList { word_counts: modules.map(|module| module.byte_length() / 4), pairs: Vec::new() })
    }

    fn from_list(list: PairList) -> Self {
        let mut maps = list.word_counts.map(IdMap::with_dense_limit);
        for &[old, new] in &list.pairs {
            maps[Old].set(old, new);
            maps[New].set(new, old);
        }
        Self { list, maps }
    }

    /// The other side's ID for the `id` of `side`.
    #[inline]
    pub fn get_mapped_id(&self, side: DiffSide, id: Id) -> Option<Id> {
        Some(self.maps[side].get(id)).filter(|mapped_id| *mapped_id != Id::NULL)
    }

    /// The old module's ID for the `id` of `side`, which identifies the pair on both sides. `None` if `id` is unmapped.
    #[inline]
    pub(super) fn get_canonical_id(&self, side: DiffSide, id: Id) -> Option<Id> {
        self.get_mapped_id(side, id).map(|mapped_id| if side == Old { id } else { mapped_id })
    }

    /// A hash of the `id` of `side`, which is equal for two IDs that are mapped to each other.
    #[inline]
    pub(super) fn hash_id(&self, side: DiffSide, id: Id) -> u32 {
        self.get_canonical_id(side, id).map_or_else(|| mix_hash(side as u32, id.0), |canonical_id| canonical_id.0)
    }

    /// Maps `old` to `new` unless either is `Id::NULL` or already mapped. Returns whether it did.
    #[inline]
    pub(super) fn try_map(&mut self, old: Id, new: Id) -> bool {
        let are_unmapped = old != Id::NULL
            && new != Id::NULL
            && self.get_mapped_id(Old, old).is_none()
            && self.get_mapped_id(New, new).is_none();
        if are_unmapped {
            self.maps[Old].set(old, new);
            self.maps[New].set(new, old);
            self.list.pairs.push([old, new]);
        }
        are_unmapped
    }

    pub(super) fn pair_count(&self) -> usize {
        self.list.pairs.len()
    }

    /// Removes the pairs that were added after the first `pair_count`.
    pub(super) fn truncate(&mut self, pair_count: usize) {
        for [old, new] in self.list.pairs.drain(pair_count..) {
            self.maps[Old].set(old, Id::NULL);
            self.maps[New].set(new, Id::NULL);
        }
    }

    /// Whether `old` and `new` are equal word for word under this mapping.
    pub(super) fn is_same(&self, [old_module, new_module]: [&Module; 2], old: Instruction, new: Instruction) -> bool {
        let mut is_same = old.words[0] == new.words[0]
            && old.words.len() == new.words.len()
            && old.opcode.is_some() == new.opcode.is_some()
            && old_module.get_unparsed_line(old) == new_module.get_unparsed_line(new);
        if is_same {
            visit_words(old_module, old, |word_offset, word| {
                is_same &= match word {
                    OperandWord::Result(id) | OperandWord::Id(id) => {
                        self.get_mapped_id(Old, id) == new.get_id(word_offset)
                    }
                    OperandWord::Literal(literal) => literal == new.words[word_offset],
                };
            });
        }
        is_same
    }

    /// By side, the word ranges of the operands that differ. Word 0 represents the opcode.
    pub(super) fn find_changed_words(
        &self,
        modules: [&Module; 2],
        instructions: [Instruction; 2],
    ) -> [Vec<Range<usize>>; 2] {
        let [old, new] = DiffSide::ALL.map(|side| modules[side].collect_operands(instructions[side]));
        let get_word_range =
            |operand: &crate::module::Operand| operand.word_offset..operand.word_offset + operand.word_count;
        let is_same = |old_index: usize, new_index: usize| match (old[old_index].value, new[new_index].value) {
            (
                OperandValue::Id(old_id) | OperandValue::Result(old_id),
                OperandValue::Id(new_id) | OperandValue::Result(new_id),
            ) => self.get_mapped_id(Old, old_id) == Some(new_id),
            (OperandValue::Id(_) | OperandValue::Result(_), _) | (_, OperandValue::Id(_) | OperandValue::Result(_)) => {
                false
            }
            _ => {
                instructions[Old].words[get_word_range(&old[old_index])]
                    == instructions[New].words[get_word_range(&new[new_index])]
            }
        };
        let shorter_length = old.len().min(new.len());
        let prefix_length =
            (0..shorter_length).take_while(|operand_index| is_same(*operand_index, *operand_index)).count();
        let suffix_length = (1..=shorter_length - prefix_length)
            .take_while(|operand_index| is_same(old.len() - operand_index, new.len() - operand_index))
            .count();
        let opcode = (instructions[Old].opcode_number() != instructions[New].opcode_number()).then_some(0..1);
        [&old, &new].map(|operands| {
            let changed = (prefix_length..operands.len() - suffix_length)
                .filter(|operand_index| old.len() != new.len() || !is_same(*operand_index, *operand_index));
            opcode
                .clone()
                .into_iter()
                .chain(changed.map(|operand_index| get_word_range(&operands[operand_index])))
                .collect()
        })
    }
}
