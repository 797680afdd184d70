//! Matches changed, unnamed functions by the instruction trigrams that only they share.

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::matcher::Matcher;
use super::side::DiffSide;
use super::words::{OperandWord, mix_hash, visit_words};
use crate::module::Id;

/// A single shared trigram can be a coincidence.
const MIN_SHARED_TRIGRAMS: u32 = 2;
const AMBIGUOUS: Id = Id(u32::MAX);

impl Matcher<'_> {
    pub fn match_by_similarity(&mut self) {
        let unmapped_functions = DiffSide::ALL.map(|side| {
            let functions = self.analyses[side].functions().map(|(id, _)| id);
            Vec::from_iter(functions.filter(|id| self.id_mapping.get_mapped_id(side, *id).is_none()))
        });
        if unmapped_functions.iter().any(Vec::is_empty) {
            return;
        }
        // By trigram hash and side, the only function that has the trigram, or `Id::NULL` or `AMBIGUOUS`.
        let mut owners = HashMap::<u32, [Id; 2]>::new();
        for (side, &function) in
            DiffSide::ALL.into_iter().flat_map(|side| unmapped_functions[side].iter().map(move |id| (side, id)))
        {
            let mut trigram = [0; 3];
            for instruction in self.get_instructions(side, self.get_body(side, function)) {
                // Optimizers change these first.
                if matches!(instruction.op(), Op::Load | Op::Store | Op::Variable | Op::Phi) {
                    continue;
                }
                trigram = [trigram[1], trigram[2], instruction.words[0]];
                visit_words(self.modules[side], instruction, |_, word| match word {
                    OperandWord::Id(id) => {
                        trigram[2] =
                            mix_hash(trigram[2], self.id_mapping.get_canonical_id(side, id).unwrap_or(Id::NULL).0)
                    }
                    OperandWord::Literal(literal) => trigram[2] = mix_hash(trigram[2], literal),
                    OperandWord::Result(_) => {}
                });
                let owner = &mut owners.entry(trigram.into_iter().fold(0, mix_hash)).or_default()[side];
                *owner = if *owner == Id::NULL || *owner == function { function } else { AMBIGUOUS };
            }
        }
        let mut shared_counts = HashMap::new();
        for [old, new] in owners.into_values().filter(|pair| !pair.contains(&Id::NULL) && !pair.contains(&AMBIGUOUS)) {
            *shared_counts.entry((old, new)).or_default() += 1;
        }
        shared_counts.retain(|_, trigram_count| *trigram_count >= MIN_SHARED_TRIGRAMS);
        self.match_by_votes(shared_counts);
    }
}
