//! Writes expressions.

use rspirv::spirv::Op;

use super::operands::{get_component_count, get_extracted_component, get_splat_value, get_swizzles, is_access_chain};
use super::operators::{self, Precedence};
use super::side_tables::Flag;
use super::type_class::{classify_type, classify_value};
use super::writer::Writer;
use crate::analysis::{IndexedAccess, Type};
use crate::disassemble::{Printer, Sink, Token};
use crate::grammar::Opcode;
use crate::module::{Id, Instruction};

impl<'a, S: Sink> Writer<'a, S> {
    /// The definition of `id`, if it is inlined.
    pub fn get_inlined_definition(&self, id: Id) -> Option<Instruction<'a>> {
        self.module.get_definition(id).filter(|definition| self.tables.has_flag(definition.index, Flag::Inlined))
    }

    /// As [`Self::get_inlined_definition`], for a definition without attributes, which can be merged into its user's
    /// syntax.
    pub fn get_mergeable_definition(&self, id: Id) -> Option<Instruction<'a>> {
        self.get_inlined_definition(id).filter(|definition| !self.tables.has_attributes(definition.index))
    }

    /// Writes the value `id`, in parentheses if its precedence is below `min_precedence`.
    pub fn write_value(&mut self, id: Id, min_precedence: Precedence) {
        match self.module.get_definition(id) {
            Some(definition) if self.tables.has_flag(definition.index, Flag::Inlined) => {
                self.write_with_attributes(id, min_precedence, |writer, min_precedence| {
                    writer.write_expression(definition, min_precedence)
                })
            }
            Some(definition) if self.tables.has_flag(definition.index, Flag::InlineConstant) => {
                self.write_literal(definition, min_precedence, 0)
            }
            _ if self.is_reference(id) => self.write_address(min_precedence, |writer| writer.write_name(id)),
            _ => self.write_name(id),
        }
    }

    /// Writes the expression that `instruction` computes.
    pub fn write_expression(&mut self, instruction: Instruction<'a>, min_precedence: Precedence) {
        let Some(opcode) = instruction.opcode else {
            let mut text = Vec::new();
            Printer::with_raw_ids(self.module).write_raw_words(instruction, &mut text);
            return self.write_escaped(Token::RawWord, text);
        };
        let (op, type_id, operands) = match instruction.operand_ids() {
            [type_id, _, _, operands @ ..] if opcode.op == Op::SpecConstantOp => {
                let inner_opcode = Opcode::from_number(instruction.words[3]);
                (inner_opcode.map_or(Op::Nop, |inner_opcode| inner_opcode.op), *type_id, operands)
            }
            [type_id, _, operands @ ..] if instruction.result_type().is_some() => (opcode.op, *type_id, operands),
            _ => return self.write_call(instruction, opcode, min_precedence),
        };
        if let Some(operation) = self.find_operation(op, operands) {
            return self.write_operation(&operation, type_id, min_precedence);
        }
        match (opcode.op, operands) {
            (_, &[operand])
                if let Some((source, target)) = operators::find_conversion(op)
                    && source.accepts(classify_value(self.module, operand))
                    && target.accepts(classify_type(self.module, type_id)) =>
            {
                self.write_type_name(type_id);
                self.write_parenthesized(true, |writer| writer.write_exactly_typed(operand, Precedence::Any));
            }
            (_, &[condition, if_true, if_false]) if op == Op::Select => {
                self.write_parenthesized(min_precedence > Precedence::Any, |writer| {
                    writer.write_value(condition, Precedence::Or);
                    for (separator, arm, other_arm) in [(" ? ", if_true, if_false), (" : ", if_false, if_true)] {
                        writer.push(separator);
                        let is_type_implied = min_precedence == Precedence::Typed || !writer.is_literal(other_arm);
                        writer.write_operand(arm, is_type_implied, Precedence::Or);
                    }
                })
            }
            (Op::Load, &[pointer, ..]) => self.write_load(instruction, pointer, min_precedence),
            (Op::CopyObject, &[source]) => self.write_value(source, min_precedence),
            (Op::VectorExtractDynamic, &[vector, component]) => {
                self.write_value(vector, Precedence::Postfix);
                self.write_subscript(|writer| writer.write_index(component));
            }
            (Op::CompositeExtract, _) if let Some(access) = IndexedAccess::from_instruction(instruction) => {
                self.write_value(access.base, Precedence::Postfix);
                self.write_access_steps(&access, ".");
            }
            (Op::CompositeInsert, &[constituent, ..])
                if let Some(access) = IndexedAccess::from_instruction(instruction) =>
            {
                self.write_token(Token::InnerOpcode, "with");
                self.push("(");
                self.write_value(access.base, min_precedence.min(Precedence::Any));
                self.push(", ");
                self.write_access_steps(&access, ".");
                self.push(" = ");
                self.write_value(constituent, Precedence::Typed);
                self.push(")");
            }
            _ if is_access_chain(instruction) => {
                self.write_address(min_precedence, |writer| writer.write_access_chain(instruction))
            }
            (Op::VectorShuffle, _) if let Some(swizzles) = get_swizzles(self.module, instruction) => {
                self.write_shuffle(type_id, &swizzles)
            }
            (Op::CompositeConstruct, _) if let Some(constituent) = get_splat_value(self.module, instruction) => {
                self.write_constructor(type_id, &[constituent])
            }
            (
                Op::CompositeConstruct
                | Op::SampledImage
                | Op::CopyLogical
                | Op::ConstantComposite
                | Op::SpecConstantComposite,
                _,
            ) => self.write_constructor(type_id, operands),
            (Op::FunctionCall, &[function, ref arguments @ ..]) => {
                self.write_name(function);
                self.write_list(arguments, |writer, argument| writer.write_argument(*argument, Precedence::Typed));
            }
            _ => self.write_call(instruction, opcode, min_precedence),
        }
    }

    fn write_constructor(&mut self, type_id: Id, constituents: &[Id]) {
        self.write_type_name(type_id);
        let is_vector = Type::from_id(self.module, type_id).is_some_and(Type::is_vector);
        let components = constituents.iter().map(|constituent| {
            (
                *constituent,
                self.get_mergeable_definition(*constituent)
                    .filter(|_| is_vector)
                    .and_then(|extraction| get_extracted_component(self.module, extraction)),
            )
        });
        let components = Vec::from_iter(components);
        let runs = components
            .chunk_by(|(_, left), (_, right)| left.zip(*right).is_some_and(|(left, right)| left.0 == right.0));
        self.write_list(runs, |writer, run| {
            let letters = String::from_iter(run.iter().filter_map(|(_, component)| Some(component.as_ref()?.1)));
            match run[0] {
                (_, Some((vector, _)))
                    if get_component_count(writer.module, vector).and_then(|count| "xyzw".get(..count as usize))
                        == Some(&letters) =>
                {
                    writer.write_value(vector, Precedence::Any);
                }
                (first, _) => {
                    writer.write_value(first, writer.get_constituent_context(type_id, first));
                    writer.push(letters.get(1..).unwrap_or_default());
                }
            }
        });
    }

    /// A composite's type implies that of a literal, except for a vector, which may be built from smaller ones.
    pub fn get_constituent_context(&self, composite_type: Id, constituent: Id) -> Precedence {
        let is_vector = |type_id| Type::from_id(self.module, type_id).is_some_and(Type::is_vector);
        let is_subvector = is_vector(composite_type) && self.module.get_type_id(constituent).is_some_and(is_vector);
        if self.is_literal(constituent) && !is_subvector { Precedence::Typed } else { Precedence::Any }
    }

    fn write_shuffle(&mut self, type_id: Id, swizzles: &[(Id, String)]) {
        let write_swizzle = |writer: &mut Self, (vector, letters): &(Id, String)| {
            writer.write_value(*vector, Precedence::Postfix);
            writer.push(".");
            writer.push(letters);
        };
        if let [swizzle] = swizzles {
            return write_swizzle(self, swizzle);
        }
        self.write_type_name(type_id);
        self.write_list(swizzles, write_swizzle);
    }
}
