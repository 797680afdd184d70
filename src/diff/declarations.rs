//! Matches global declarations, and the functions themselves.

use rspirv::spirv::{Decoration, Op};

use super::align::{MatchKeys, align_sequences};
use super::candidates::CandidateStacks;
use super::matcher::Matcher;
use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, mix_hash, mix_words, visit_words};
use crate::module::{Id, Instruction, InstructionIndex};

/// By side, the indices of instructions that have results.
type Declarations<'a> = [&'a [InstructionIndex]; 2];

/// The decorations by which a host program identifies a variable or constant.
const IDENTIFYING_DECORATIONS: [Decoration; 7] = {
    use Decoration::*;
    [DescriptorSet, Binding, Location, Component, BuiltIn, SpecId, LinkageAttributes]
};

impl Matcher<'_> {
    /// The indices of the instructions with results that are outside functions, or are an `OpFunction`.
    pub fn collect_globals(&self, side: DiffSide) -> Vec<InstructionIndex> {
        let mut globals = Vec::new();
        for section in &self.analyses[side].logical_layout().sections {
            let compared_indices = self.get_compared_indices(side, section.range.clone());
            let declaration_indices =
                if section.function_id().is_some() { &compared_indices[..1] } else { compared_indices };
            let declarations = self
                .get_instructions(side, declaration_indices)
                .filter(|instruction| instruction.result_id().is_some());
            globals.extend(declarations.map(|instruction| instruction.index));
        }
        globals
    }

    /// An order-independent hash of the decorations of `id` or its `member` whose number satisfies `is_included`.
    fn hash_decorations(&self, side: DiffSide, id: Id, member: Option<u32>, is_included: impl Fn(u32) -> bool) -> u32 {
        let decorations = self.analyses[side].annotations().get_decorations(id, member);
        let literal_decorations = decorations
            .filter(|decoration| !matches!(decoration.instruction.op(), Op::DecorateId | Op::MemberDecorateIdEXT));
        let words = literal_decorations.map(|decoration| &decoration.instruction.words[decoration.word_offset..]);
        let included_words = words.filter(|words| words.first().is_some_and(|first| is_included(*first)));
        included_words.fold(0, |sum, words| sum.wrapping_add(mix_words(2, words.iter().copied())))
    }

    /// A hash of a declaration, its name, its decorations and its operands' declarations. A function contributes its
    /// opcodes.
    fn hash_structure(&self, side: DiffSide, instruction: Instruction, id: Id) -> u32 {
        let module = self.modules[side];
        let mut hash = mix_words(instruction.opcode_number(), self.hash_name(side, id));
        visit_words(module, instruction, |_, word| match word {
            OperandWord::Result(_) => {}
            OperandWord::Id(operand) => hash = mix_hash(hash, self.hashes[side].get(operand)[0]),
            OperandWord::Literal(literal) => hash = mix_hash(hash, literal),
        });
        let members = (0..module.get_member_types(id).len() as u32).map(Some);
        hash = mix_words(hash, members.chain([None]).map(|member| self.hash_decorations(side, id, member, |_| true)));
        mix_words(
            hash,
            self.get_instructions(side, self.get_body(side, id)).map(|instruction| instruction.opcode_number()),
        )
    }

    pub fn match_declarations(&mut self, globals: Declarations<'_>) {
        let mut keyed_ids: [[Vec<(u32, Id)>; 2]; 3] = Default::default();
        for (side, instruction_index) in DiffSide::ALL
            .into_iter()
            .flat_map(|side| globals[side].iter().map(move |instruction_index| (side, *instruction_index)))
        {
            let instruction = self.modules[side].get_instruction(instruction_index);
            let id = instruction.result_id().unwrap_or_default();
            let hash = self.hash_structure(side, instruction, id);
            self.hashes[side].set(id, [hash, instruction.opcode_number()]);
            let storage_class = instruction.words.get(3).copied().filter(|_| instruction.op() == Op::Variable);
            let kind_hash = mix_words(instruction.opcode_number(), storage_class);
            let interface_hash = self.hash_decorations(side, id, None, |number| {
                IDENTIFYING_DECORATIONS.iter().any(|decoration| *decoration as u32 == number)
            });
            keyed_ids[0][side].push((hash, id));
            keyed_ids[1][side].extend(self.hash_name(side, id).map(|name| (mix_hash(kind_hash, name), id)));
            keyed_ids[2][side].extend((interface_hash != 0).then(|| (mix_hash(kind_hash, interface_hash), id)));
        }
        let entry_points = DiffSide::ALL.map(|side| {
            let declared =
                self.analyses[side].global_instructions().filter(|instruction| instruction.op() == Op::EntryPoint);
            declared.filter_map(|instruction| Some((*instruction.words.get(1)?, instruction.get_id(2)?))).collect()
        });
        for keyed_ids in keyed_ids.into_iter().chain([entry_points]) {
            self.match_by_key(keyed_ids);
        }
        self.match_equal_declarations(globals, |instruction| !matches!(instruction.op(), Op::Variable | Op::Function));
        self.match_operands(globals[Old]);
    }

    /// Maps the operands of each mapped declaration in `old_indices`.
    pub fn match_operands(&mut self, old_indices: &[InstructionIndex]) {
        for instruction in self.get_instructions(Old, old_indices).rev() {
            let counterpart = instruction
                .result_id()
                .and_then(|id| self.modules[New].get_definition(self.id_mapping.get_mapped_id(Old, id)?));
            let mut operand_pairs = Vec::new();
            if let Some(counterpart) =
                counterpart.filter(|counterpart| counterpart.words.len() == instruction.words.len())
            {
                self.visit_unmapped_operands(instruction, counterpart, |old, new| operand_pairs.push((old, new)));
            }
            operand_pairs.into_iter().for_each(|(old, new)| self.map_ids(old, new));
        }
    }

    /// Matches the declarations that differ only in their result ID, now that their operands are mapped.
    pub fn match_equal_declarations(&mut self, globals: Declarations<'_>, is_included: fn(&Instruction) -> bool) {
        let get_unmapped_result = |matcher: &Self, side, instruction: &Instruction| {
            instruction
                .result_id()
                .filter(|id| is_included(instruction) && matcher.id_mapping.get_mapped_id(side, *id).is_none())
        };
        // The hash is in terms of the new module's IDs.
        let hash_declaration = |matcher: &Self, side: DiffSide, instruction: Instruction| {
            let mut hash = instruction.words[0];
            visit_words(matcher.modules[side], instruction, |_, word| match word {
                OperandWord::Result(_) => {}
                OperandWord::Id(id) if side == Old => {
                    hash = mix_hash(hash, matcher.id_mapping.get_mapped_id(Old, id).unwrap_or(Id::NULL).0)
                }
                OperandWord::Id(Id(word)) | OperandWord::Literal(word) => hash = mix_hash(hash, word),
            });
            hash
        };
        let mut keyed_ids = Vec::new();
        for instruction in self.get_instructions(New, globals[New]).rev() {
            keyed_ids.extend(
                get_unmapped_result(self, New, &instruction).map(|id| (hash_declaration(self, New, instruction), id)),
            );
        }
        let mut candidates = CandidateStacks::with_capacity(keyed_ids.len());
        for (key, id) in keyed_ids {
            candidates.push(key, id);
        }
        for instruction in self.get_instructions(Old, globals[Old]) {
            if let Some(old) = get_unmapped_result(self, Old, &instruction)
                && let Some(new) = candidates.pop(hash_declaration(self, Old, instruction))
            {
                self.map_ids(old, new);
            }
        }
    }

    pub fn match_remaining_functions(&mut self) {
        let declaration_indices =
            self.analyses.map(|analysis| Vec::from_iter(analysis.functions().map(|(_, section)| section.range.start)));
        self.match_by_order([&declaration_indices[Old], &declaration_indices[New]]);
    }

    /// Matches the unmapped declarations between the same mapped neighbors, if their opcodes and any names are equal.
    pub fn match_by_order(&mut self, lists: Declarations<'_>) {
        let have_names = self
            .analyses
            .iter()
            .all(|analysis| analysis.global_instructions().any(|instruction| instruction.op() == Op::Name));
        let mut keys = lists.map(|list| Vec::with_capacity(list.len()));
        for side in DiffSide::ALL {
            for declaration in self.get_instructions(side, lists[side]) {
                keys[side].push(self.compute_order_keys(side, declaration, have_names));
            }
        }
        for (old_index, new_index) in align_sequences([&keys[Old], &keys[New]], [8, 2, 1, 0]) {
            let get_result = |side: DiffSide, list_index: u32| {
                self.modules[side].get_instruction(lists[side][list_index as usize]).result_id()
            };
            if let Some((old, new)) = get_result(Old, old_index).zip(get_result(New, new_index)) {
                self.map_ids(old, new);
            }
        }
    }

    /// The keys match if the declarations are already mapped; have the same opcode, name and type; have the same opcode
    /// and name.
    fn compute_order_keys(&self, side: DiffSide, declaration: Instruction, with_name: bool) -> MatchKeys {
        let id = declaration.result_id().unwrap_or_default();
        if let Some(canonical_id) = self.id_mapping.get_canonical_id(side, id) {
            return [mix_hash(3, canonical_id.0), 0, 0, 0];
        }
        let type_id = declaration.result_type().and_then(|id| self.id_mapping.get_canonical_id(side, id));
        let kind_hash = mix_words(declaration.opcode_number(), self.hash_name(side, id).filter(|_| with_name));
        [mix_hash(4 + side as u32, id.0), mix_words(kind_hash, type_id.map(|id| id.0)), kind_hash, 0]
    }
}
