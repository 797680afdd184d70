//! The model of a module's words, one instruction at a time.

use super::hash::hash;
use super::ids::{IdInfo, IdModel, OperandContext, from_zigzag, to_zigzag};
use super::mixer::{Mixer, SymbolKind};
use super::roles::{OperandLayout, OperandRole, ResultLayout, decode_string, encode_string};
use super::text::TextModel;
use crate::module::{Id, WordIndex};

/// The symbols that are not opcodes. The symbol of an opcode is its number plus two.
const END: u32 = 0;
const RAW_WORD: u32 = 1;
/// The operand indices that stand for the result type and the result ID.
const TYPE_OPERAND: u32 = u32::MAX - 1;
const RESULT_OPERAND: u32 = u32::MAX;

pub struct InstructionModel<'a> {
    mixer: &'a mut Mixer,
    text: &'a mut TextModel,
    ids: IdModel,
    words: Vec<u32>,
    max_word_count: usize,
    /// The opcodes and signatures of the preceding instructions, most recent first.
    opcodes: [u32; 6],
    signatures: [u32; 3],
    /// The last literal in each slot, indexed by the slot's hash.
    literals: [u32; 1024],
    /// The generator ID, since each compiler emits different patterns.
    generator: u32,
}

/// The part of an instruction that is already coded.
struct PartialInstruction {
    opcode: u32,
    /// Hashes of the operands so far, by signature and by value.
    prefix: u32,
    exact: u32,
    /// The last literal, which often determines the next operands.
    literal: u32,
    annotation: u32,
    likely_type: Id,
}

impl<'a> InstructionModel<'a> {
    pub fn new(mixer: &'a mut Mixer, text: &'a mut TextModel, max_word_count: usize) -> Self {
        let (ids, words) = (IdModel::default(), Vec::new());
        Self {
            mixer,
            text,
            ids,
            words,
            max_word_count,
            opcodes: [0; 6],
            signatures: [0; 3],
            literals: [0; 1024],
            generator: 0,
        }
    }

    /// Codes the module `source`. Returns `None` if it has more than `max_word_count` words.
    pub fn code_module(mut self, source: &[u32]) -> Option<Vec<u32>> {
        let get_word = |word_index: usize| source.get(word_index).copied().unwrap_or(0);
        let [generator, generator_version, version, schema] =
            [(1, get_word(2) >> 16), (2, get_word(2) & 0xFFFF), (3, get_word(1)), (4, get_word(4))]
                .map(|(field, value)| self.mixer.code_number(SymbolKind::Header, &[hash([field])], value));
        self.generator = generator;
        self.words = vec![0x0723_0203, version, generator << 16 | generator_version, 0, schema];
        while self.code_instruction(source.get(self.words.len()..).unwrap_or_default())? {}
        let min_bound = self.ids.max_id().0.wrapping_add(1);
        let bound_excess =
            self.mixer.code_number(SymbolKind::Header, &[hash([5])], to_zigzag(get_word(3).wrapping_sub(min_bound)));
        self.words[3] = min_bound.wrapping_add(from_zigzag(bound_excess));
        Some(self.words)
    }

    /// Codes the first instruction or raw word of `remaining_words`. Returns false at the end of the module.
    fn code_instruction(&mut self, remaining_words: &[u32]) -> Option<bool> {
        let first = remaining_words.first().copied();
        let source = first.and_then(|first| {
            remaining_words
                .get(..first as usize >> 16)
                .filter(|words| OperandLayout::from_opcode(first & 0xFFFF).matches_words(words))
        });
        let symbol = source.map_or(if first.is_some() { RAW_WORD } else { END }, |words| (words[0] & 0xFFFF) + 2);
        match self.code_opcode(symbol) {
            END => return Some(false),
            RAW_WORD => self.words.push(self.mixer.code_number(SymbolKind::Literal, &[0], first.unwrap_or(0))),
            symbol => self.code_body((symbol - 2) & 0xFFFF, source.unwrap_or_default())?,
        }
        (self.words.len() <= self.max_word_count).then_some(true)
    }

    fn code_opcode(&mut self, symbol: u32) -> u32 {
        let ([previous_opcode, second_opcode, third_opcode, ..], [last, second_last, _]) =
            (self.opcodes, self.signatures);
        let [last_unused, previous_unused, third_unused] = [0, 1, 2].map(|depth| self.ids.get_unused_value(depth));
        let contexts = [
            hash([previous_opcode, self.generator]),
            hash([previous_opcode, second_opcode]),
            hash([previous_opcode, second_opcode, third_opcode]),
            hash(self.opcodes),
            last,
            hash([last, second_last]),
            hash([
                last_unused.type_signature,
                previous_unused.type_signature,
                u32::from(third_unused.opcode != 0),
                u32::from(last_unused.opcode == previous_opcode),
            ]),
            hash([self.ids.hash_upcoming_ids(), last_unused.type_signature]),
            hash([previous_opcode, self.ids.upcoming_annotation()]),
            u32::from(self.ids.is_in_functions),
        ];
        let symbol = self.mixer.code_number(SymbolKind::Opcode, &contexts, symbol);
        self.opcodes.rotate_right(1);
        self.opcodes[0] = symbol.wrapping_sub(2);
        symbol
    }

    fn code_body(&mut self, opcode: u32, source: &[u32]) -> Option<()> {
        let (layout, start) = (OperandLayout::from_opcode(opcode), self.next_word_index());
        let (fixed_word_count, get_id) =
            (layout.fixed_word_count(), |word_offset: usize| source.get(word_offset).copied().map_or(Id::NULL, Id));
        let mut partial = PartialInstruction {
            opcode,
            prefix: opcode,
            exact: opcode,
            literal: 0,
            annotation: opcode,
            likely_type: Id::NULL,
        };
        self.ids.is_in_functions |= opcode == 54;
        self.words.resize(start.get() + fixed_word_count, 0);

        let (mut result_id, mut definition) = (Id::NULL, IdInfo::default());
        if layout.result_layout != ResultLayout::None {
            result_id = self.ids.code_id(
                self.mixer,
                self.get_operand_context(&partial, RESULT_OPERAND),
                get_id(fixed_word_count - 1),
            );
            self.words[start + fixed_word_count - 1] = result_id.0;
            definition = self.ids.get(result_id);
            partial.annotation = definition.annotation;
        }
        if layout.result_layout == ResultLayout::TypeThenOperands {
            definition.type_id = self.code_id(&mut partial, TYPE_OPERAND, get_id(1));
            partial.likely_type = if matches!(opcode, 44 | 80) {
                self.get_element_type(definition.type_id, 0)
            } else {
                definition.type_id
            };
        }
        self.code_operands(&mut partial, layout, source, start, definition.member_count)?;
        if layout.result_layout == ResultLayout::OperandsThenType {
            partial.likely_type = self
                .predict_result_type(opcode, &self.words[start.get() + fixed_word_count..])
                .unwrap_or(partial.likely_type);
            definition.type_id = self.code_id(&mut partial, TYPE_OPERAND, get_id(1));
        }

        let word_count = self.next_word_index() - start;
        self.words[start] = (word_count as u32) << 16 | opcode;
        if fixed_word_count == 3 {
            self.words[start + 1] = definition.type_id.0;
        }
        if fixed_word_count > 1 {
            definition.type_signature = self.ids.get(definition.type_id).signature;
            let is_declaration = !self.ids.is_in_functions;
            definition.signature =
                if is_declaration { partial.prefix } else { hash([opcode, definition.type_signature]) };
            definition.opcode = opcode;
            definition.operands = (start + fixed_word_count, self.next_word_index());
            self.ids.define(result_id, definition);
        }
        match (opcode, &self.words[start.get() + 1..]) {
            (5 | 71, [target, ..]) => self.ids.annotate(Id(*target), partial.annotation, 0),
            (6 | 72, [target, member, ..]) => {
                self.ids.annotate(Id(*target), partial.annotation, member.saturating_add(1))
            }
            (56, _) => self.ids.end_function(),
            _ => {}
        }
        self.signatures.rotate_right(1);
        self.signatures[0] = partial.prefix;
        Some(())
    }

    fn code_operands(
        &mut self,
        partial: &mut PartialInstruction,
        layout: OperandLayout,
        source: &[u32],
        start: WordIndex,
        member_count: u32,
    ) -> Option<()> {
        for operand_index in 0_u32.. {
            let remaining_words = source.get(self.next_word_index() - start..).unwrap_or_default();
            let (context, word) =
                (self.get_operand_context(partial, operand_index), remaining_words.first().copied().unwrap_or(0));
            let extent =
                hash([partial.opcode, operand_index, member_count, self.ids.get(partial.likely_type).signature]);
            let contexts = [
                context.slot,
                context.prefix,
                context.history,
                extent,
                hash([partial.opcode, u32::from(operand_index < member_count)]),
            ];
            if !self.mixer.code_bit(SymbolKind::HasOperand, &contexts, !remaining_words.is_empty()) {
                break;
            }
            let remaining_word_count = self.max_word_count.checked_sub(self.words.len())?;
            let value = match layout.get_role(operand_index as usize) {
                OperandRole::Id => {
                    let id = self.code_id(partial, operand_index, Id(word));
                    self.predict_next_type(partial, operand_index, id);
                    self.words.push(id.0);
                    continue;
                }
                OperandRole::Text => {
                    let role = hash([partial.opcode, partial.literal]);
                    let text = self.text.code_string(
                        self.mixer,
                        role,
                        &decode_string(remaining_words),
                        remaining_word_count.saturating_mul(4),
                    )?;
                    self.words.extend(encode_string(&text));
                    text.iter().fold(0, |state, byte| hash([state, u32::from(*byte)]))
                }
                role => {
                    let value = self.code_literal(partial, context, role, word);
                    self.words.push(value);
                    partial.literal =
                        if matches!((partial.opcode, operand_index), (6 | 8 | 43 | 72, 0 | 1)) { 0 } else { value };
                    value
                }
            };
            (partial.prefix, partial.exact) = (hash([partial.prefix, value]), hash([partial.exact, value]));
            partial.annotation = hash([partial.annotation, value]);
        }
        Some(())
    }

    fn next_word_index(&self) -> WordIndex {
        WordIndex::new(self.words.len())
    }

    fn get_operand_context(&self, partial: &PartialInstruction, operand_index: u32) -> OperandContext {
        let slot = hash([
            partial.opcode,
            if operand_index < TYPE_OPERAND { operand_index.min(12) } else { operand_index },
            partial.literal,
        ]);
        let prefix = hash([slot, partial.prefix, partial.annotation]);
        let history = hash([slot, partial.prefix, self.signatures[0], self.opcodes[2]]);
        let exact = hash([slot, partial.exact, self.generator]);
        OperandContext { slot, prefix, history, exact, likely_type: partial.likely_type }
    }

    fn code_id(&mut self, partial: &mut PartialInstruction, operand_index: u32, id: Id) -> Id {
        let context = self.get_operand_context(partial, operand_index);
        let id = self.ids.code_id(self.mixer, context, id);
        let info = self.ids.get(id);
        self.ids.record_use(id, context.slot);
        let signature = if info.opcode == 0 { info.annotation } else { info.signature };
        (partial.prefix, partial.exact) = (hash([partial.prefix, signature]), hash([partial.exact, id.0]));
        id
    }

    fn code_literal(
        &mut self,
        partial: &PartialInstruction,
        context: OperandContext,
        role: OperandRole,
        value: u32,
    ) -> u32 {
        let slot = context.slot as usize % self.literals.len();
        let last = self.literals[slot];
        let base = if role == OperandRole::Line { last } else { 0 };
        let contexts = [
            context.slot,
            context.prefix,
            context.history,
            context.exact,
            hash([context.slot, last]),
            hash([context.exact, last]),
            hash([context.slot, last, self.signatures[0]]),
            hash([context.slot, self.ids.get(partial.likely_type).signature, self.opcodes[1]]),
            partial.opcode,
        ];
        self.literals[slot] = match role {
            OperandRole::Line => base.wrapping_add(from_zigzag(self.mixer.code_number(
                SymbolKind::Literal,
                &contexts,
                to_zigzag(value.wrapping_sub(base)),
            ))),
            _ => self.mixer.code_number(SymbolKind::Literal, &contexts, value),
        };
        self.literals[slot]
    }

    /// Most operands have the type of the preceding one, and a stored value has the pointer's pointee type.
    fn predict_next_type(&self, partial: &mut PartialInstruction, operand_index: u32, id: Id) {
        let type_id = self.ids.get(id).type_id;
        partial.likely_type = match (partial.opcode, operand_index) {
            (61 | 62, 0) => Id(self.get_operand(type_id, 1)),
            (142, 0) => self.get_element_type(type_id, 0),
            (44 | 80 | 245, _) => return,
            _ => type_id,
        };
    }

    fn predict_result_type(&self, opcode: u32, operands: &[u32]) -> Option<Id> {
        let (first, indices) = operands.split_first()?;
        let base_type = self.ids.get(Id(*first)).type_id;
        match opcode {
            57 | 142 | 144 => Some(base_type),
            65 | 66 => {
                let get_member_type = |composite_type, index: &u32| {
                    self.get_element_type(composite_type, self.get_operand(Id(*index), 0))
                };
                let expected = [
                    self.get_operand(base_type, 0),
                    indices.iter().fold(Id(self.get_operand(base_type, 1)), get_member_type).0,
                ];
                self.ids
                    .pointer_types()
                    .find(|pointer| [0, 1].map(|operand_index| self.get_operand(*pointer, operand_index)) == expected)
            }
            81 => Some(
                indices.iter().fold(base_type, |composite_type, index| self.get_element_type(composite_type, *index)),
            ),
            148 => Some(self.get_element_type(base_type, 0)),
            _ => None,
        }
    }

    fn get_element_type(&self, composite: Id, index: u32) -> Id {
        Id(self.get_operand(composite, if self.ids.get(composite).opcode == 30 { index } else { 0 }))
    }

    fn get_operand(&self, id: Id, operand_index: u32) -> u32 {
        let (start, end) = self.ids.get(id).operands;
        self.words[start.get()..end.get()].get(operand_index as usize).copied().unwrap_or(0)
    }
}
