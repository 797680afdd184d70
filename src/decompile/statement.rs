//! Writes statements and declarations.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};

use super::line::{Jump, Line, LineKind};
use super::operators::Precedence;
use super::writer::Writer;
use crate::analysis::Type;
use crate::disassemble::{Sink, Token};
use crate::grammar::{Class, tables};
use crate::limits;
use crate::module::{Id, Instruction};

impl<'a, S: Sink> Writer<'a, S> {
    pub fn write_line(&mut self, line: Line) {
        let instruction = self.module.get_instruction(line.instruction_index);
        let get_id = |word_offset: usize| instruction.get_id(word_offset).unwrap_or_default();
        self.sink.push_spaces(4 * (line.depth as usize).min(limits::MAX_INDENT_DEPTH));
        match line.kind {
            LineKind::Blank => {}
            LineKind::Mode => self.write_mode(instruction),
            LineKind::StructStart => {
                self.write_keyword("struct ");
                self.write_name(get_id(1));
                self.push(" {");
                self.write_trailing_decorations(get_id(1), None);
            }
            LineKind::Member(member_index) => {
                self.write_memory_type(get_id(2 + member_index as usize));
                self.push(" ");
                self.write_member_name((get_id(1), member_index));
                self.push(";");
                self.write_trailing_decorations(get_id(1), Some(member_index));
            }
            LineKind::StructEnd => self.push("};"),
            LineKind::Signature => {
                self.write_declaration(get_id(2));
                self.write_list(self.module.iter_parameters(get_id(2)), |writer, parameter| {
                    writer.write_declaration(parameter);
                    writer.write_inline_decorations(parameter);
                });
                self.push(" {");
                self.write_trailing_decorations(get_id(2), None);
            }
            LineKind::Instruction => self.write_instruction(instruction),
            LineKind::DeclaringStore => {
                self.write_declaration(get_id(1));
                self.write_assigned_value(get_id(2));
                self.write_memory_operands(instruction, 3);
                self.write_trailing_decorations(get_id(1), None);
            }
            LineKind::PhiCopy { phi, value } => {
                self.write_name(phi);
                self.write_assigned_value(value);
            }
            LineKind::ParallelCopy { start, end } => self.write_parallel_copies(start as usize..end as usize),
            LineKind::Label => {
                self.write_name(get_id(1));
                self.push(":");
            }
            LineKind::Jump(jump) => self.write_jump(jump),
            LineKind::If { is_negated } => self.write_condition("if", get_id(1), is_negated, " {"),
            LineKind::ElseIf { is_negated } => {
                self.push("} ");
                self.write_condition("else if", get_id(1), is_negated, " {");
            }
            LineKind::Else => {
                self.push("} ");
                self.write_keyword("else");
                self.push(" {");
            }
            LineKind::Guard { is_negated, jump } => {
                self.write_condition("if", get_id(1), is_negated, " ");
                self.write_jump(jump);
            }
            LineKind::Loop => {
                self.write_keyword("while");
                self.push(" (true) {");
            }
            LineKind::While { is_negated } => self.write_condition("while", get_id(1), is_negated, " {"),
            LineKind::Switch => self.write_condition("switch", get_id(1), false, " {"),
            LineKind::Case(word_offset) => {
                self.write_keyword("case ");
                // Decode a switch that has only this case, because walking all cases for each would take quadratic
                // time.
                let words = Vec::from_iter(
                    instruction.words[..3].iter().chain(&instruction.words[word_offset as usize..]).take(6).copied(),
                );
                self.write_operands(
                    self.module
                        .collect_operands(Instruction { words: &words, ..instruction })
                        .get(2..3)
                        .unwrap_or_default(),
                );
                self.push(":");
            }
            LineKind::Default => {
                self.write_keyword("default");
                self.push(":");
            }
            LineKind::ClosingBrace => self.push("}"),
        }
    }

    /// Writes the type and the identifier of `id`.
    fn write_declaration(&mut self, id: Id) {
        let (data_type, type_id) =
            (self.module.get_variable_data_type(id), self.module.get_type_id(id).unwrap_or_default());
        match (self.module.get_defining_op(id), data_type) {
            (Some(Op::UntypedVariableKHR), None) => self.push("void"),
            (Some(Op::UntypedVariableKHR), Some(data_type)) => self.write_memory_type(data_type),
            (Some(Op::FunctionParameter), _) if self.is_reference(id) => {
                self.write_type_name(self.module.get_pointee_type(type_id).unwrap_or(type_id));
                self.write_storage_class(type_id);
                self.push("&");
            }
            _ => self.write_type_name(data_type.unwrap_or(type_id)),
        }
        self.push(" ");
        self.write_name(id);
    }

    fn write_assigned_value(&mut self, value: Id) {
        self.push(" = ");
        self.write_value(value, Precedence::Typed);
        self.push(";");
    }

    fn write_instruction(&mut self, instruction: Instruction<'a>) {
        match (instruction.op(), instruction.operand_ids(), instruction.result_id()) {
            (Op::Store, &[pointer, value, ..], _) => {
                self.write_lvalue(pointer, self.module.get_type_id(value), Precedence::Any);
                self.write_assigned_value(value);
                return self.write_memory_operands(instruction, 3);
            }
            (Op::Return, ..) => self.write_keyword("return"),
            (Op::Kill, ..) => self.write_keyword("discard"),
            (Op::Unreachable, ..) => self.write_keyword("unreachable"),
            (Op::ReturnValue, &[value], _) => {
                self.write_keyword("return ");
                self.write_value(value, Precedence::Typed);
            }
            (Op::Phi, _, Some(id)) => self.write_declaration(id),
            (Op::Variable | Op::UntypedVariableKHR, &[_, _, _, ref rest @ ..], Some(id)) => {
                let storage_class = instruction.words[3];
                if storage_class != StorageClass::Function as u32 {
                    self.write_token(Token::Enum, &tables::StorageClass.format_value(storage_class));
                    self.push(" ");
                }
                self.write_declaration(id);
                if let Some(initializer) = rest.get(usize::from(instruction.op() != Op::Variable)) {
                    self.push(" = ");
                    self.write_value(*initializer, Precedence::Typed);
                }
            }
            (_, _, Some(id))
                if instruction.result_type().is_some_and(|id| Type::from_id(self.module, id) != Some(Type::Void)) =>
            {
                if instruction.class() == Class::Constant {
                    self.write_keyword("const ");
                }
                self.write_declaration(id);
                self.push(" = ");
                if self.has_scalar_literal(instruction) {
                    self.write_literal(instruction, Precedence::Typed, 0);
                } else {
                    self.write_expression(instruction, Precedence::Typed);
                }
            }
            _ => self.write_expression(instruction, Precedence::Any),
        }
        self.push(";");
        instruction.result_id().into_iter().for_each(|id| self.write_trailing_decorations(id, None));
    }

    /// An entry point's interface is omitted, because the functions show it.
    fn write_mode(&mut self, mode: Instruction<'a>) {
        let operands = self.module.collect_operands(mode);
        let operand_count = if mode.op() == Op::EntryPoint { operands.len().min(3) } else { operands.len() };
        self.write_compound_token(Token::Comment, |writer| {
            writer.push(&format!("// {} ", mode.opcode.map_or("", |opcode| opcode.unprefixed_name())));
            writer.write_assembly_operands(&operands[..operand_count]);
        });
    }

    fn write_parallel_copies(&mut self, range: Range<usize>) {
        let copies = &self.tables.parallel_copies[range];
        self.write_list(copies, |writer, copy| writer.write_name(copy.phi));
        self.push(" = ");
        self.write_list(copies, |writer, copy| writer.write_value(copy.value, Precedence::Typed));
        self.push(";");
    }

    fn write_jump(&mut self, jump: Jump) {
        match jump {
            Jump::Break => self.write_keyword("break"),
            Jump::Continue => self.write_keyword("continue"),
            Jump::Goto(label) => {
                self.write_keyword("goto ");
                self.write_name(label);
            }
        }
        self.push(";");
    }

    fn write_condition(&mut self, keyword: &str, condition: Id, is_negated: bool, suffix: &str) {
        self.write_keyword(keyword);
        self.push(" (");
        let invert_comparison = |op| if op == Op::IEqual { Op::INotEqual } else { Op::IEqual };
        match self.get_mergeable_definition(condition).map(|definition| (definition.op(), definition.operand_ids())) {
            _ if !is_negated => self.write_value(condition, Precedence::Any),
            Some((Op::LogicalNot, &[_, _, operand])) => self.write_value(operand, Precedence::Any),
            Some((op @ (Op::IEqual | Op::INotEqual), [type_id, _, operands @ ..]))
                if let Some(operation) = self.find_operation(invert_comparison(op), operands) =>
            {
                self.write_operation(&operation, *type_id, Precedence::Any)
            }
            _ => {
                self.push("!");
                self.write_value(condition, Precedence::Postfix);
            }
        }
        self.push(")");
        self.push(suffix);
    }
}
