//! Writes decorations: as a comment on a declaration, and as `@Attribute(value)` around an inlined value.

use hashbrown::HashSet;
use rspirv::spirv::{self, Op};

use super::operators::Precedence;
use super::side_tables::{Flag, SideTables};
use super::type_class::{ScalarKind, classify_type};
use super::writer::Writer;
use crate::analysis::{Analysis, AppliedDecoration, IndexStep, IndexedAccess, Type};
use crate::disassemble::{Printer, Sink, Token};
use crate::grammar::Class;
use crate::limits;
use crate::module::{Id, Instruction, Operand, OperandValue};

/// Sets [`Flag::Decorated`] and [`Flag::PrecisionOverride`] in `tables`.
pub fn mark_attributes(analysis: &Analysis, tables: &mut SideTables) {
    let (mut relaxed_ids, mut has_relaxed_member) = (HashSet::new(), false);
    let (module, annotations) = (analysis.module(), analysis.annotations());
    for id in annotations.target_ids() {
        for decoration in annotations.get_decorations(id, None) {
            if is_relaxed_precision(&decoration) {
                relaxed_ids.insert(id);
            } else {
                tables.set_id_flag(module, id, Flag::Decorated);
            }
        }
        let member_count = module.get_member_types(id).len();
        has_relaxed_member |= (0..member_count as u32).any(|member| is_relaxed_member(analysis, (id, member)));
    }
    if relaxed_ids.is_empty() && !has_relaxed_member {
        return;
    }
    for instruction in module.instructions() {
        let (Some(type_id), Some(id)) = (instruction.result_type(), instruction.result_id()) else { continue };
        let is_inferred = infers_relaxed_precision(analysis, instruction, &relaxed_ids);
        let has_precision = match classify_type(module, type_id) {
            Some(class) => !matches!(class.kind, ScalarKind::Bool | ScalarKind::Pointer),
            None => !matches!(Type::from_id(module, type_id), Some(Type::Void | Type::Struct { .. })),
        };
        // A pointer or a Boolean inherits the precision, whether or not it has the decoration.
        if is_inferred && !has_precision {
            relaxed_ids.insert(id);
        } else if is_inferred != relaxed_ids.contains(&id) {
            tables.set_id_flag(module, id, Flag::PrecisionOverride);
        }
    }
}

/// Whether `pointer` has exactly the decorations that are written around `load`.
pub fn have_equal_attributes(analysis: &Analysis, tables: &SideTables, load: Id, pointer: Id) -> bool {
    let get_words =
        |id| get_attributes(analysis, id).map(|decoration| &decoration.instruction.words[decoration.word_offset..]);
    !tables.has_id_flag(analysis.module(), pointer, Flag::PrecisionOverride) && get_words(load).eq(get_words(pointer))
}

fn is_relaxed_precision(decoration: &AppliedDecoration) -> bool {
    decoration.instruction.words[decoration.word_offset..] == [spirv::Decoration::RelaxedPrecision as u32]
}

fn is_relaxed_member(analysis: &Analysis, (struct_id, member): (Id, u32)) -> bool {
    analysis.annotations().has_decoration(struct_id, Some(member), spirv::Decoration::RelaxedPrecision)
}

fn get_attributes(analysis: &Analysis, id: Id) -> impl Iterator<Item = AppliedDecoration<'_>> {
    analysis.annotations().get_decorations(id, None).filter(|decoration| !is_relaxed_precision(decoration))
}

/// GLSL's rule: a result has the highest precision of its operands, among which constants and Booleans do not count.
fn infers_relaxed_precision(analysis: &Analysis, instruction: Instruction, relaxed_ids: &HashSet<Id>) -> bool {
    let module = analysis.module();
    if let Some(access) = IndexedAccess::from_instruction(instruction) {
        let is_relaxed_step = |step| matches!(step, IndexStep::Member(member) if is_relaxed_member(analysis, member));
        return relaxed_ids.contains(&access.base) || access.decode_steps(analysis).any(is_relaxed_step);
    }
    let mut operands = module.collect_operands(instruction).into_iter().skip(2).filter_map(|operand| {
        let OperandValue::Id(id) = operand.value else { return None };
        let definition = module.get_definition(id)?;
        let is_bool =
            classify_type(module, definition.result_type()?).is_some_and(|class| class.kind == ScalarKind::Bool);
        (!is_bool && definition.class() != Class::Constant).then(|| relaxed_ids.contains(&id))
    });
    // The pointer, function or image alone determines the precision of these.
    let is_first_decisive = matches!(instruction.op(), Op::Load | Op::FunctionCall | Op::SampledImage)
        || instruction.opcode.is_some_and(|opcode| opcode.name.starts_with("OpImage"));
    operands.next() == Some(true) && (is_first_decisive || operands.all(|is_relaxed| is_relaxed))
}

impl<S: Sink> Writer<'_, S> {
    /// `write` writes the inlined value `id`, and receives the precedence of its context.
    pub fn write_with_attributes(
        &mut self,
        id: Id,
        min_precedence: Precedence,
        write: impl FnOnce(&mut Self, Precedence),
    ) {
        if !self.module.get_definition(id).is_some_and(|definition| self.tables.has_attributes(definition.index)) {
            return write(self, min_precedence);
        }
        self.write_compound_token(Token::Enum, |writer| {
            let decorations = get_attributes(writer.analysis, id);
            let has_decorations = writer.write_decorations(decorations, ["@", " @"], ["<", ">"]);
            if writer.tables.has_id_flag(writer.module, id, Flag::PrecisionOverride) {
                let is_relaxed =
                    writer.analysis.annotations().has_decoration(id, None, spirv::Decoration::RelaxedPrecision);
                writer.push(if has_decorations { " " } else { "" });
                writer.push(if is_relaxed { "@RelaxedPrecision" } else { "@FullPrecision" });
            }
        });
        self.write_parenthesized(true, |writer| write(writer, min_precedence.min(Precedence::Any)));
    }

    pub fn write_trailing_decorations(&mut self, id: Id, member: Option<u32>) {
        self.write_decoration_comment(id, member, ["  // ", ""]);
    }

    pub fn write_inline_decorations(&mut self, id: Id) {
        self.write_decoration_comment(id, None, [" /* ", " */"]);
    }

    fn write_decoration_comment(&mut self, id: Id, member: Option<u32>, [open, close]: [&str; 2]) {
        let mut decorations = self.analysis.annotations().get_decorations(id, member).peekable();
        if decorations.peek().is_some() {
            self.write_compound_token(Token::Comment, |writer| {
                writer.write_decorations(decorations, [open, ", "], [" ", ""]);
                writer.push(close);
            });
        }
    }

    /// `prefixes` precede the first decoration and each later one, and `delimiters` enclose their parameters.
    /// Returns whether there were any.
    fn write_decorations<'d>(
        &mut self,
        decorations: impl Iterator<Item = AppliedDecoration<'d>>,
        prefixes: [&str; 2],
        delimiters: [&str; 2],
    ) -> bool {
        let mut decoration_count = 0;
        for decoration in decorations.take(limits::MAX_PSEUDOCODE_DECORATIONS + 1) {
            self.push(prefixes[decoration_count.min(1)]);
            decoration_count += 1;
            let operands = self.module.collect_operands(decoration.instruction);
            match &operands[operands.partition_point(|operand| operand.word_offset < decoration.word_offset)..] {
                _ if decoration_count > limits::MAX_PSEUDOCODE_DECORATIONS => self.push("…"),
                [name, parameters @ ..] if !parameters.is_empty() => {
                    self.write_assembly_operands(&[*name]);
                    self.push(delimiters[0]);
                    self.write_assembly_operands(parameters);
                    self.push(delimiters[1]);
                }
                name => self.write_assembly_operands(name),
            }
        }
        decoration_count > 0
    }

    /// Writes `operands` as in assembly, but with the identifiers and literals of pseudo-code for IDs.
    pub fn write_assembly_operands(&mut self, operands: &[Operand]) {
        for (operand_index, operand) in operands.iter().enumerate() {
            self.push(if operand_index == 0 { "" } else { " " });
            match operand.value {
                OperandValue::Id(id) => self.write_type_operand(id),
                OperandValue::String(text) => self.write_string(Token::StringLiteral, text),
                literal => Printer::with_raw_ids(self.module).write_operand(literal, self.sink),
            }
        }
    }
}
