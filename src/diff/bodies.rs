//! Matches the IDs inside two mapped functions, by aligning their instructions.

use rspirv::spirv::Op;

use super::align::{MatchKeys, align_sequences};
use super::matcher::Matcher;
use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, mix_hash, visit_words};
use crate::module::{Id, Instruction, InstructionIndex};

/// The weights of an equal expression tree, an equal tree of depth one, an equal instruction, and an equal opcode and
/// type.
const WEIGHTS: [u32; 4] = [8, 6, 4, 2];

impl Matcher<'_> {
    pub fn match_bodies(&mut self, old: Id, new: Id) {
        let bodies = [self.get_body(Old, old), self.get_body(New, new)];
        if self.match_by_position(bodies).is_some() {
            for (old_instruction, new_instruction) in
                self.get_instructions(Old, bodies[Old]).zip(self.get_instructions(New, bodies[New]))
            {
                self.add_votes(old_instruction, new_instruction);
            }
            return;
        }
        let named_variables =
            [self.collect_named_variables(Old, bodies[Old]), self.collect_named_variables(New, bodies[New])];
        self.match_by_key(named_variables);

        let mut keys = bodies.map(|body| Vec::with_capacity(body.len()));
        for side in DiffSide::ALL {
            for instruction in self.get_instructions(side, bodies[side]) {
                keys[side].push(self.compute_keys(side, instruction));
            }
        }
        let pairs = align_sequences([&keys[Old], &keys[New]], WEIGHTS);
        let modules = self.modules;
        let get_instruction =
            |side: DiffSide, body_index: u32| modules[side].get_instruction(bodies[side][body_index as usize]);
        let pairs = pairs
            .iter()
            .map(|&(old_index, new_index)| (get_instruction(Old, old_index), get_instruction(New, new_index)));
        for (old_instruction, new_instruction) in pairs.clone() {
            match old_instruction.result_id().zip(new_instruction.result_id()) {
                // Variables are hard to distinguish by their definitions, so their uses take precedence.
                Some(results) if old_instruction.op() == Op::Variable => self.fallback_pairs.push(results),
                Some((old, new)) => self.map_ids(old, new),
                None => {}
            }
        }
        for (old_instruction, new_instruction) in pairs {
            self.add_votes(old_instruction, new_instruction);
        }
    }

    /// The named variables in `body`, keyed by name and type.
    fn collect_named_variables(&self, side: DiffSide, body: &[InstructionIndex]) -> Vec<(u32, Id)> {
        let mut keyed_ids = Vec::new();
        for variable in self.get_instructions(side, body).filter(|instruction| instruction.op() == Op::Variable) {
            if let Some((id, type_id)) = variable.result_id().zip(variable.result_type()) {
                keyed_ids.extend(
                    self.hash_name(side, id)
                        .map(|name| (mix_hash(name, self.get_operand_hashes(side, type_id)[1]), id)),
                );
            }
        }
        keyed_ids
    }

    /// The contribution of the operand `id` to the first three keys.
    #[inline]
    fn get_operand_hashes(&self, side: DiffSide, id: Id) -> [u32; 3] {
        match (self.id_mapping.get_canonical_id(side, id), self.hashes[side].get(id)) {
            (Some(canonical_id), _) => [canonical_id.0; 3],
            (None, [deep, shallow]) => [deep, shallow, 0],
        }
    }

    fn compute_keys(&mut self, side: DiffSide, instruction: Instruction) -> MatchKeys {
        let opcode = instruction.opcode_number();
        let mut keys = [opcode; 3];
        visit_words(self.modules[side], instruction, |_, word| {
            let word_hashes = match word {
                OperandWord::Result(id) => [self.id_mapping.get_canonical_id(side, id).unwrap_or(Id::NULL).0; 3],
                OperandWord::Id(id) => self.get_operand_hashes(side, id),
                OperandWord::Literal(literal) => [literal; 3],
            };
            keys = [0, 1, 2].map(|level| mix_hash(keys[level], word_hashes[level]));
        });
        if let Some(id) = instruction.result_id() {
            self.hashes[side].set(id, [keys[0], keys[2]]);
        }
        let type_hash = instruction.result_type().map_or(0, |id| self.get_operand_hashes(side, id)[1]);
        let extended_opcode = instruction.words.get(4).filter(|_| instruction.op() == Op::ExtInst);
        [keys[0], keys[1], keys[2], mix_hash(mix_hash(opcode, type_hash), extended_opcode.copied().unwrap_or(0))]
    }
}
