//! Writes any instruction as a call.

use rspirv::spirv::{ImageOperands, Op};

use super::operators::{self, Precedence};
use super::type_class::{ScalarKind, classify_type};
use super::writer::Writer;
use crate::analysis::Type;
use crate::disassemble::{Printer, Sink, Token};
use crate::grammar::{Class, Opcode};
use crate::module::{Id, Instruction, Operand, OperandValue, get_string_bytes};

impl<'a, S: Sink> Writer<'a, S> {
    /// Writes `instruction` as a call. Its result type follows the name for a conversion, and where neither the context
    /// nor the operands imply it.
    pub fn write_call(&mut self, instruction: Instruction<'a>, opcode: &Opcode, min_precedence: Precedence) {
        let all_operands = self.module.collect_operands(instruction);
        let mut operands = &all_operands[all_operands.len().min(opcode.result_word_offset.map_or(0, usize::from))..];
        match operands {
            [_, Operand { value: OperandValue::Extended(set, inner_opcode), .. }, rest @ ..] => {
                self.write_token(Token::InnerOpcode, &operators::get_extended_name(set, inner_opcode));
                operands = rest;
            }
            [Operand { value: OperandValue::SpecOpcode(inner_opcode), .. }, rest @ ..] => {
                self.write_token(Token::InnerOpcode, inner_opcode.unprefixed_name());
                operands = rest;
            }
            _ if has_mismatched_lod(instruction) => self.write_token(Token::InnerOpcode, opcode.unprefixed_name()),
            _ => self.write_token(Token::InnerOpcode, operators::get_function_name(opcode)),
        }
        let is_conversion = opcode.op == Op::Bitcast || opcode.name.contains("Convert");
        if let Some(type_id) = instruction.result_type()
            && (is_conversion
                || min_precedence > Precedence::Typed
                    && !self.is_result_type_implied(opcode.op, type_id, all_operands.get(2..).unwrap_or_default()))
        {
            self.write_type_argument(type_id);
        }
        if let (true, [Operand { value: OperandValue::Id(source), .. }]) = (is_conversion, operands) {
            return self.write_parenthesized(true, |writer| writer.write_value(*source, Precedence::Any));
        }
        if let [rest @ .., Operand { value: OperandValue::Enum(kind, 0), .. }] = operands
            && kind.is_mask
        {
            operands = rest;
        }
        self.push("(");
        self.write_operands(operands);
        self.push(")");
    }

    /// Whether `type_id` is the one result type that a call without a type argument has for these operands.
    fn is_result_type_implied(&self, op: Op, type_id: Id, operands: &[Operand]) -> bool {
        let module = self.module;
        // An integer literal does not show its signedness.
        let first_type = operands.iter().find_map(|operand| match operand.value {
            OperandValue::Id(id) if !self.is_integer_literal(id) => module.get_type_id(id),
            _ => None,
        });
        let is_operand_type =
            first_type.is_some_and(|first| first == type_id || module.get_pointee_type(first) == Some(type_id));
        let Some(class) = classify_type(module, type_id) else {
            return is_operand_type
                || op == Op::Image
                || !module.is_defined(type_id)
                || Type::from_id(module, type_id) == Some(Type::Void);
        };
        let is_in_range = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
        match (op, operands) {
            _ if class.kind == ScalarKind::Bool => true,
            (Op::Dot | Op::Transpose | Op::OuterProduct | Op::ImageQueryLod | Op::ImageTexelPointer, _) => true,
            (Op::ArrayLength | Op::UntypedArrayLengthKHR, _) => (class.kind, class.width) == (ScalarKind::Unsigned, 32),
            _ if is_in_range(Op::ImageQueryFormat, Op::ImageQuerySamples) => {
                (class.kind, class.width) == (ScalarKind::Signed, 32)
            }
            (Op::ImageRead, _) if Type::from_id(module, type_id).and_then(Type::component_count) != Some(4) => false,
            _ if is_in_range(Op::ImageSampleImplicitLod, Op::ImageRead) => {
                let image = first_type.and_then(|image_type| Type::from_id(module, image_type)?.get_image(module));
                image.is_some_and(|image| image.sampled_type() == class.component)
            }
            (_, [_, Operand { value: OperandValue::Extended(set, inner_opcode), .. }, ..])
                if set.name == "GLSL.std.450" =>
            {
                let is_packing = inner_opcode.name.starts_with("Pack") && class.kind == ScalarKind::Unsigned;
                class.kind == ScalarKind::Float || is_packing || is_operand_type
            }
            _ => is_operand_type,
        }
    }

    /// Writes `operands` as an argument list, in which an enumerant precedes its parameters, as in `Lod: 0.0`.
    pub fn write_operands(&mut self, operands: &[Operand]) {
        let mut separator = "";
        for operand in operands {
            self.push(std::mem::replace(&mut separator, ", "));
            match (operand.value, self.analysis.get_enumerant_name(operand)) {
                (OperandValue::Id(id), Some(name)) => self.write_token(Token::Id(id), &name),
                (OperandValue::Id(id), _) => match self.module.get_definition(id) {
                    Some(definition) if definition.class() == Class::Type => self.write_type_name(id),
                    Some(import) if import.op() == Op::ExtInstImport => {
                        self.write_string(Token::Id(id), get_string_bytes(&import.words[2..]))
                    }
                    _ => self.write_argument(id, Precedence::Any),
                },
                (OperandValue::Number(number), _) => self.write_token(Token::Number, &number.format_shortest()),
                (OperandValue::String(text), _) => self.write_string(Token::StringLiteral, text),
                (literal, _) => Printer::with_raw_ids(self.module).write_operand(literal, self.sink),
            }
            if matches!(operand.value, OperandValue::Enum(kind, word) if kind.iter_enumerants(word).any(|constituent| !constituent.parameters.is_empty()))
            {
                separator = ": ";
            }
        }
    }
}

/// `texture` stands for two opcodes, which only a `Lod` or `Grad` operand distinguishes.
fn has_mismatched_lod(instruction: Instruction) -> bool {
    let has_lod =
        instruction.words.get(5).is_some_and(|mask| mask & (ImageOperands::LOD | ImageOperands::GRAD).bits() != 0);
    instruction.op() == if has_lod { Op::ImageSampleImplicitLod } else { Op::ImageSampleExplicitLod }
}
